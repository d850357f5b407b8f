#include "convert/csv/columns.h"

#include "base/varint.h"

enum { MOST_DOTS = 64, MOST_VISITS = 16 * AK_CSV_MOST_COLUMNS };

typedef struct flattener {
    ak_arena *arena;
    const ak_dialect *dialect;
    ak_buffer list;
    ak_buffer queue;
    uint32_t *reached_from; /* by type: the last record, plus one, whose search came there */
    size_t cells;
    size_t visits;
    bool failed;
} flattener;

static void enqueue(flattener *self, const ak_type *type, uint32_t search)
{
    if (type && self->reached_from[type->index] != search) {
        self->reached_from[type->index] = search;
        ak_buffer_append(&self->queue, (const void *)&type, sizeof(ak_type *));
    }
}

static bool holds_itself(flattener *self, const ak_type *record)
{
    uint32_t search = (uint32_t)self->visits;
    const ak_type *type = record;
    self->queue.size = 0;
    for (size_t next = 0; record->uses > 1; type = AK_ITEMS(self->queue, const ak_type *)[next++]) {
        enqueue(self, type->item, search);
        for (size_t i = 0; type->kind != AK_ENUM && i < type->count; i++)
            enqueue(self, type->members[i].type, search);
        if (self->reached_from[record->index] == search)
            return true;
        if (next == AK_ITEM_COUNT(self->queue, ak_type *))
            break;
    }
    return false;
}

static ak_view dotted(flattener *self, ak_view outer, ak_view inner)
{
    if (!outer.bytes)
        return inner;
    uint8_t *name = ak_arena_take(self->arena, outer.size + inner.size + 2, 1);
    self->failed |= !name;
    if (!name)
        return inner;
    uint8_t *dot = ak_put_bytes(name, outer.bytes, outer.size);
    return ak_view_between(name, ak_put_bytes(AK_PUT_LITERAL(dot, "."), inner.bytes, inner.size));
}

static bool add_value(flattener *self, ak_csv_column column, size_t dots);

/* Each returns whether some cell that it added is never empty. */
static bool add_fields(flattener *self, const ak_csv_column *outer, size_t dots)
{
    bool shows = false;
    for (size_t i = 0; i < outer->type->count && self->visits < MOST_VISITS; i++) {
        const ak_member *field = &outer->type->members[i];
        shows |= add_value(self,
                           (ak_csv_column){.type = field->type,
                                           .name = dotted(self, outer->name, field->key),
                                           .avro_name = dotted(self, outer->avro_name, field->name),
                                           .default_value = field->default_value},
                           dots);
    }
    return shows;
}

/* Takes the columns back if a null record could not be told from one of nulls. */
static bool try_group(flattener *self, ak_csv_column group, size_t dots, bool *shows)
{
    size_t index = AK_ITEM_COUNT(self->list, ak_csv_column);
    size_t cells = self->cells;
    group.action = AK_CSV_GROUP;
    ak_buffer_append(&self->list, &group, sizeof group);
    *shows = add_fields(self, &group, dots + 1);
    if (self->list.failed || (group.optional && !*shows)) {
        self->list.size = index * sizeof group;
        self->cells = cells;
        return false;
    }
    ak_csv_column *added = &AK_ITEMS(self->list, ak_csv_column)[index];
    added->entries = (uint32_t)(AK_ITEM_COUNT(self->list, ak_csv_column) - index - 1);
    added->cells = (uint32_t)(self->cells - cells);
    return true;
}

static bool add_value(flattener *self, ak_csv_column column, size_t dots)
{
    const ak_type *declared = column.type;
    self->visits++;
    column.cell = AK_NOT_FOUND;
    column.null = declared->null_value;
    if ((column.optional = declared->kind == AK_UNION && ak_union_is_optional(declared))) {
        column.null_byte = (uint8_t)(2 * ak_null_branch(declared));
        column.type = declared->members[!column.null_byte].type;
    }
    ak_form form = ak_form_of(column.type, self->dialect);
    bool shows;
    if (form == AK_FORM_RECORD && column.type->count && dots < MOST_DOTS &&
        !holds_itself(self, column.type) && try_group(self, column, dots, &shows))
        return shows && !column.optional;
    column.action = (uint8_t)form;
    if (form >= AK_FORM_DURATION) {
        column.action = AK_CSV_JSON;
        column.optional = false;
        column.type = declared;
    }
    ak_buffer_append(&self->list, &column, sizeof column);
    self->cells++;
    return !column.null.bytes;
}

ak_status ak_csv_refuse_width(ak_error *error)
{
    return ak_error_set(error, AK_OVER_LIMIT, "the columns pass the fixed limit of %d",
                        AK_CSV_MOST_COLUMNS);
}

ak_status ak_csv_columns_of(ak_arena *arena, const ak_schema *schema, const ak_dialect *dialect,
                            ak_csv_columns *columns, ak_error *error)
{
    flattener self = {arena, dialect,
                      .reached_from =
                          ak_arena_take(arena, ak_schema_type_count(schema), sizeof(uint32_t))};
    if (!self.reached_from)
        return ak_error_no_memory(error);
    ak_csv_column whole = {.type = schema->root};
    if (schema->root->kind == AK_RECORD && schema->root->count) {
        add_fields(&self, &whole, 0);
    } else {
        whole.name = whole.avro_name = ak_arena_copy(arena, ak_view_of("value"));
        self.failed = !whole.name.bytes;
        add_value(&self, whole, 0);
    }
    ak_csv_column *list = ak_arena_take(arena, 1, self.list.size);
    bool failed = self.failed || self.list.failed || self.queue.failed || !list || !self.list.bytes;
    if (!failed) {
        memcpy(list, self.list.bytes, self.list.size);
        *columns =
            (ak_csv_columns){list, list + AK_ITEM_COUNT(self.list, ak_csv_column), self.cells};
    }
    ak_buffer_clear(&self.list);
    ak_buffer_clear(&self.queue);
    if (failed)
        return ak_error_no_memory(error);
    return self.cells > AK_CSV_MOST_COLUMNS || self.visits >= MOST_VISITS
               ? ak_csv_refuse_width(error)
               : AK_OK;
}
