/* From values to records, with every check that the binary encoding relies on. */
#ifndef AK_CONVERT_VALUES_PACK_H
#define AK_CONVERT_VALUES_PACK_H

#include "base/vector.h"
#include "schema/fault.h"
#include "schema/type.h"
#include <avrokit/value.h>

typedef struct ak_packer {
    const ak_schema *schema;
    const ak_limits *limits;
    ak_buffer *out;
    bool as_read; /* the values were read with this schema, and keep their odd UUIDs and keys */
    /* Of the last record. */
    size_t start;
    uint64_t empty_items;
    ak_fault fault;

    ak_buffer fields; /* of the records under way whose fields are out of order */
    ak_buffer keys;
    ak_buffer key_table;
} ak_packer;

/* Returns false with the fault set. */
typedef bool ak_value_packer(ak_packer *packer, const ak_type *type, const ak_value *value);
AK_DECLARE_VARIANTS(ak_value_packer, ak_pack_value);

/* Appends one record. Returns false, with the fault set, having appended nothing. */
bool ak_pack(ak_packer *packer, const ak_value *value);
/* The same for a record that is encoded already. */
bool ak_pack_encoded(ak_packer *packer, ak_view record);
void ak_packer_clear(ak_packer *packer);

#endif
