#include "soe/envelope.h"

#include "base/binary_text.h"
#include "base/names.h"
#include <stdlib.h>

ak_prefix ak_prefix_of_fingerprint(uint64_t fingerprint)
{
    ak_prefix prefix = {AK_SOE_MAGIC, AK_SOE_PREFIX_BYTES};
    ak_store64(prefix.bytes + 2, fingerprint);
    return prefix;
}

ak_prefix ak_prefix_of_id(const ak_schema_id *id)
{
    ak_prefix prefix = {{id->size == AK_UUID_BYTES}, (uint8_t)(1 + id->size)};
    memcpy(prefix.bytes + 1, id->bytes, id->size);
    return prefix;
}

ak_status ak_prefix_for_writing(const ak_schema_id *id, ak_prefix *prefix, ak_error *error)
{
    *prefix = ak_prefix_of_id(id);
    return id->size ? AK_OK
                    : ak_error_set(error, AK_BAD_USAGE,
                                   "Confluent messages need a schema id: give --schema-id, or "
                                   "--subject and a registry");
}

ak_status ak_prefix_add_indexes(ak_prefix *prefix, ak_view indexes, ak_error *error)
{
    if (indexes.size > sizeof prefix->bytes - prefix->size)
        return ak_error_set(error, AK_OVER_LIMIT,
                            "the message indexes pass the fixed limit of %zu bytes",
                            sizeof prefix->bytes - prefix->size);
    memcpy(prefix->bytes + prefix->size, indexes.bytes, indexes.size);
    prefix->size += (uint8_t)indexes.size;
    return AK_OK;
}

uint64_t ak_prefix_fingerprint(const ak_prefix *prefix)
{
    return ak_load64(prefix->bytes + 2);
}

ak_schema_id ak_prefix_id(const ak_prefix *prefix)
{
    ak_schema_id id = {.size = prefix->bytes[0] ? AK_UUID_BYTES : sizeof(uint32_t)};
    memcpy(id.bytes, prefix->bytes + 1, id.size);
    return id;
}

static const char *hint_for(ak_format envelope, ak_view message)
{
    if (ak_prefix_size(AK_FORMAT_SOE, message))
        return "it is a single-object message, so use --from soe";
    if (message.size > 6 && ak_prefix_size(AK_FORMAT_SOE, (ak_view){message.bytes + 4, 2}))
        return "a length seems to stand before it, so use --in-framing len32";
    if (message.bytes[0] == 0 && envelope == AK_FORMAT_SOE)
        return "if it has Confluent's five-byte prefix, use --from confluent";
    return "check --from and --in-framing";
}

ak_status ak_refuse_envelope(ak_format envelope, ak_view message, ak_error *error)
{
    if (message.size == 0)
        return ak_error_set(error, AK_BAD_DATA, "the message is empty");
    if (ak_prefix_size(envelope, message))
        return ak_error_set(error, AK_BAD_DATA, "the message is truncated inside its prefix");
    uint8_t start[2 * 4 + 1];
    *ak_put_hex(start, (ak_view){message.bytes, ak_min(message.size, 4)}) = '\0';
    bool soe = envelope == AK_FORMAT_SOE;
    return ak_error_set(
        error, AK_BAD_DATA,
        "not a %s message, which starts with the magic %s, since it starts with %s; %s",
        soe ? "single-object" : "Confluent", soe ? "bytes c301" : "byte 00 or 01", start,
        hint_for(envelope, message));
}

static struct ak_prefix_slot *find(const ak_prefix_table *table, const ak_prefix *prefix)
{
    uint64_t hash = ak_hash_mix(ak_load64(prefix->bytes) ^ (uintptr_t)table->slots,
                                ak_load64(prefix->bytes + 8) << 1);
    for (hash = ak_hash_mix(hash, 0);; hash++) {
        struct ak_prefix_slot *slot = &table->slots[hash & table->mask];
        if (!slot->value || ak_prefix_equal(&slot->prefix, prefix))
            return slot;
    }
}

void *ak_prefix_table_get(const ak_prefix_table *table, const ak_prefix *prefix)
{
    return table->slots ? find(table, prefix)->value : NULL;
}

bool ak_prefix_table_put(ak_prefix_table *table, const ak_prefix *prefix, void *value)
{
    if (4 * table->count >= table->mask) {
        ak_prefix_table grown = {.mask = ak_names_slots_for(2 * table->count + 2) - 1,
                                 .count = table->count};
        if (!(grown.slots = calloc(grown.mask + 1, sizeof *grown.slots)))
            return false;
        for (size_t i = 0; table->slots && i <= table->mask; i++) {
            if (table->slots[i].value)
                *find(&grown, &table->slots[i].prefix) = table->slots[i];
        }
        free(table->slots);
        *table = grown;
    }
    struct ak_prefix_slot *slot = find(table, prefix);
    table->count += !slot->value;
    *slot = (struct ak_prefix_slot){*prefix, value};
    return true;
}

void ak_prefix_table_clear(ak_prefix_table *table)
{
    free(table->slots);
    *table = (ak_prefix_table){0};
}
