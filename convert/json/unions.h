/* How a union looks in JSON: bare where the kind of a value tells its branch, and otherwise
 * tagged, as {"branch": value}. Printing and parsing must agree on this, so it is decided here. */
#ifndef AK_CONVERT_JSON_UNIONS_H
#define AK_CONVERT_JSON_UNIONS_H

#include "convert/form.h"
#include "convert/json/syntax.h"

typedef struct ak_union_shape {
    bool bare;
    /* The first branch of each kind, or AK_NOT_FOUND. */
    uint32_t owner[AK_JSON_KINDS];
    /* Some values stray from their branch's kind: a NaN is a string, and a date past year 9999 is
     * a number. Where another branch owns that kind, such a value alone is tagged. */
    bool tags_stray_reals;
    bool tags_stray_times;
} ak_union_shape;

ak_json_kind ak_json_kind_of(ak_form form);
ak_union_shape ak_union_shape_of(const ak_type *type, const ak_dialect *dialect);

AK_INLINE bool ak_union_tags_strays(const ak_union_shape *shape)
{
    return shape->tags_stray_reals || shape->tags_stray_times;
}

/* Whether a bare union takes this branch's name as a tag, before the value at `in`. It does for a
 * stray value, and so also for an object that would otherwise look like one of these tags. */
bool ak_union_takes_tag(const ak_union_shape *shape, uint32_t branch, const uint8_t *in);

#endif
