#include "convert/json/parse_plan.h"

static bool link_record(ak_arena *arena, ak_parse_node *nodes, ak_parse_node *record)
{
    const ak_type *type = record->type;
    record->fields = ak_arena_take(arena, type->count, sizeof *record->fields);
    if (!record->fields)
        return false;
    for (uint32_t i = 0; i < type->count; i++) {
        const ak_member *field = &type->members[i];
        ak_parse_node *node = &nodes[field->type->index];
        record->fields[i] = (ak_parse_field){.node = node, .position = i, .action = node->action};
    }
    return true;
}

static bool link_union(ak_arena *arena, ak_parse_node *nodes, ak_parse_node *node,
                       const ak_parse_options *options)
{
    const ak_type *type = node->type;
    node->branches = ak_arena_take(arena, type->count, sizeof(ak_parse_node *));
    node->tag_uses = ak_arena_take(arena, type->count, sizeof *node->tag_uses);
    if (!node->branches || !node->tag_uses)
        return false;
    for (size_t i = 0; i < type->count; i++)
        node->branches[i] = &nodes[type->members[i].type->index];
    node->shape = ak_union_shape_of(type, &options->dialect);
    /* Where unknown keys are dropped, a tag could vanish as one, so objects take the long way. */
    bool guarded = options->drop_unknown && node->shape.owner[AK_JSON_OBJECT] != AK_NOT_FOUND;
    if (node->shape.bare && ak_union_is_optional(type) && !guarded) {
        uint32_t null = ak_null_branch(type);
        node->action = AK_PARSE_OPTIONAL;
        node->null_byte = (uint8_t)(2 * null);
        node->inner = node->branches[!null];
    }
    return true;
}

void *ak_parse_plan_compile(ak_arena *arena, const ak_schema *schema, const void *options,
                            ak_error *error)
{
    (void)error;
    const ak_parse_options *parsing = options;
    size_t count = ak_schema_type_count(schema);
    ak_parse_node *nodes = ak_arena_take(arena, count, sizeof *nodes);
    if (!nodes)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const ak_type *type = ak_schema_type(schema, i);
        ak_form form = ak_form_of(type, &parsing->dialect);
        nodes[i] = (ak_parse_node){type, (uint8_t)form, form,
                                   .inner = type->item ? &nodes[type->item->index] : NULL};
        nodes[i].keys = parsing->dialect.avro_json ? &type->positions : &type->keys;
        if (form == AK_FORM_UNION && !link_union(arena, nodes, &nodes[i], parsing))
            return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (nodes[i].form == AK_FORM_RECORD && !link_record(arena, nodes, &nodes[i]))
            return NULL;
    }
    return &nodes[schema->root->index];
}
