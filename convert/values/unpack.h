/* From records to their values, many at a time. Like a plan, it only notices that a record is bad,
 * and a walk explains it. */
#ifndef AK_CONVERT_VALUES_UNPACK_H
#define AK_CONVERT_VALUES_UNPACK_H

#include "schema/cutter.h"
#include <avrokit/records.h>

/* Zeroed but for `reading`, it is ready. */
typedef struct ak_unpacker {
    const ak_reading *reading;
    ak_buffer records; /* of ak_record */
    uint64_t replaced; /* sequences of invalid UTF-8, in all records so far */

    const uint8_t *end;
    ak_buffer values; /* they point at each other, so it grows only while it is empty */
    size_t wanted;    /* bytes of it; more than it has if that is why a record failed */
    uint64_t empty_items;
    ak_buffer repaired; /* one string while a record is read, and then the whole record */
} ak_unpacker;

/* What unpacking checks. */
AK_INLINE ak_checks ak_checks_for_values(const ak_source_options *options)
{
    return (ak_checks){.strings = !options->style.replace_invalid};
}

/* Returns the byte after one record, or NULL. */
typedef const uint8_t *ak_value_unpacker(ak_unpacker *unpacker, const ak_type *type,
                                         const uint8_t *in, ak_value *to);
AK_DECLARE_VARIANTS(ak_value_unpacker, ak_unpack_value);

/* Fills `records` from the front of a run, and drops them from it. Nothing of a bad run comes out,
 * so the first call checks what it leaves. Returns false with the batch's fault set. */
bool ak_unpack_run(ak_unpacker *unpacker, ak_batch *batch, ak_run *run, bool first_call);
void ak_unpacker_clear(ak_unpacker *unpacker);

#endif
