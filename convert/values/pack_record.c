#include "base/limits.h"
#include "convert/values/pack.h"
#include "schema/walk.h"

/* Nothing of a failed record stays, not even that an allocation failed. */
static bool take_back(ak_packer *self)
{
    self->out->size = self->start;
    self->out->failed = false;
    ak_packer_clear(self);
    return false;
}

bool ak_pack(ak_packer *packer, const ak_value *value)
{
    const ak_type *root = packer->schema->root;
    packer->start = packer->out->size;
    packer->empty_items = root->least_bytes == 0;
    if (!value)
        return !ak_fault_set(&packer->fault, AK_BAD_DATA, "there is no such value");
    return AK_BEST_VARIANT(ak_pack_value)(packer, root, value) || take_back(packer);
}

bool ak_pack_encoded(ak_packer *packer, ak_view record)
{
    ak_buffer *out = packer->out;
    packer->start = out->size;
    ak_fault_unplace(&packer->fault);
    if (record.size > packer->limits->block_bytes)
        return !ak_refuse_size(&packer->fault.error, packer->limits, "the record");
    if (!ak_buffer_reserve(out, record.size))
        return ak_error_no_memory(&packer->fault.error) && take_back(packer);
    ak_buffer_append(out, record.bytes, record.size);
    ak_walk walk = {ak_buffer_end(out), packer->limits, {.strings = true}, .fault = &packer->fault};
    const uint8_t *end = ak_walk_record(&walk, packer->schema->root, out->bytes + packer->start);
    packer->empty_items = walk.empty_items;
    if (end && end != walk.end)
        ak_fault_set(&packer->fault, AK_BAD_DATA,
                     "%td bytes are left over, so the record has another schema", walk.end - end);
    return end == walk.end || take_back(packer);
}

void ak_packer_clear(ak_packer *packer)
{
    ak_buffer_clear(&packer->fields);
    ak_buffer_clear(&packer->keys);
    ak_buffer_clear(&packer->key_table);
}
