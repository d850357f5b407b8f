/* From records that have been checked to their values. */
#ifndef AK_CONVERT_VALUES_UNPACK_H
#define AK_CONVERT_VALUES_UNPACK_H

#include "schema/cutter.h"
#include <avrokit/records.h>

/* Zeroed but for `reading`, it is ready. */
typedef struct ak_unpacker {
    const ak_reading *reading;
    ak_record record;
    uint64_t replaced; /* sequences of invalid UTF-8, in all records */

    const uint8_t *end;
    ak_buffer values;   /* they point at each other, so it grows only before a record starts */
    size_t wanted;      /* bytes, by the record that did not fit */
    ak_buffer repaired; /* one string while a record is read, and then the whole record */
} ak_unpacker;

/* What the reading must have checked. */
AK_INLINE ak_checks ak_checks_for_values(const ak_source_options *options)
{
    return (ak_checks){.strings = !options->style.replace_invalid};
}

/* Fills `record`, which borrows the padded bytes. With no schema, it is a tombstone. */
ak_status ak_unpack(ak_unpacker *unpacker, const ak_schema *schema, ak_view bytes, ak_error *error);
void ak_unpacker_clear(ak_unpacker *unpacker);

#endif
