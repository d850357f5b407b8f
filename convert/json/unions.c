#include "convert/json/unions.h"

#include "base/integer_text.h"

ak_json_kind ak_json_kind_of(ak_form form)
{
    switch (form) {
    case AK_FORM_NULL:
        return AK_JSON_NULL;
    case AK_FORM_BOOLEAN:
        return AK_JSON_BOOLEAN;
    case AK_FORM_INT:
    case AK_FORM_LONG:
    case AK_FORM_FLOAT:
    case AK_FORM_DOUBLE:
        return AK_JSON_NUMBER;
    case AK_FORM_ARRAY:
        return AK_JSON_ARRAY;
    case AK_FORM_DURATION:
    case AK_FORM_RECORD:
    case AK_FORM_MAP:
        return AK_JSON_OBJECT;
    default:
        return AK_JSON_STRING;
    }
}

ak_union_shape ak_union_shape_of(const ak_type *type, const ak_dialect *dialect)
{
    ak_union_shape shape = {.bare = !dialect->avro_json};
    memset(shape.owner, 0xff, sizeof shape.owner);
    bool has_real = false;
    bool has_time = false;
    for (uint32_t i = 0; i < type->count; i++) {
        ak_form form = ak_form_of(type->members[i].type, dialect);
        uint32_t *owner = &shape.owner[ak_json_kind_of(form)];
        shape.bare &= *owner == AK_NOT_FOUND;
        *owner = (uint32_t)ak_min(*owner, i);
        has_real |= form == AK_FORM_FLOAT || form == AK_FORM_DOUBLE;
        has_time |= form == AK_FORM_TIME;
    }
    shape.tags_stray_reals = shape.bare && has_real && shape.owner[AK_JSON_STRING] != AK_NOT_FOUND;
    shape.tags_stray_times = shape.bare && has_time && shape.owner[AK_JSON_NUMBER] != AK_NOT_FOUND;
    return shape;
}

bool ak_union_takes_tag(const ak_union_shape *shape, uint32_t branch, const uint8_t *in)
{
    if (branch == shape->owner[AK_JSON_NUMBER] && shape->tags_stray_reals) {
        in += *in == '"';
        return ak_json_at(in, "NaN") || ak_json_at(in + (*in == '-'), "Infinity");
    }
    if (branch == shape->owner[AK_JSON_STRING] && shape->tags_stray_times)
        return ak_is_digit(in[*in == '-']);
    return branch == shape->owner[AK_JSON_OBJECT] && ak_union_tags_strays(shape) && *in == '{';
}
