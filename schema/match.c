#include "schema/match.h"

/* Named types can refer to each other in chains far longer than a schema's text can nest. */
enum { DEEPEST = 4000 };

typedef struct matcher {
    ak_arena *arena;
    ak_matching *result;
    ak_match_node **by_writer;
    ak_buffer mismatches;
    ak_buffer path;
    size_t depth;
    bool too_deep;
    bool starved;
} matcher;

/* Returns NULL once `too_deep` or `starved` is set. */
static ak_match_node *match(matcher *self, const ak_type *writer, const ak_type *reader);

static void *take(matcher *self, size_t count, size_t size)
{
    void *memory = ak_arena_take(self->arena, count, size);
    self->starved |= !memory;
    return memory;
}

static const ak_mismatch *AK_PRINTF(2) report(matcher *self, const char *format, ...)
{
    ak_error said;
    va_list arguments;
    va_start(arguments, format);
    ak_error_vset(&said, AK_BAD_DATA, format, arguments);
    va_end(arguments);
    size_t shown = ak_min(self->path.size, 200);
    ak_view path = {shown ? ak_buffer_end(&self->path) - shown : NULL, shown};
    ak_mismatch *mismatch = take(self, 1, sizeof *mismatch);
    if (mismatch) {
        *mismatch =
            (ak_mismatch){ak_arena_printf(self->arena, "%s%s", shown < self->path.size ? "..." : "",
                                          ak_printable(path).message),
                          ak_arena_printf(self->arena, "%s", said.message)};
        self->starved |= !mismatch->path || !mismatch->message;
        ak_buffer_append(&self->mismatches, (const void *)&mismatch, sizeof(ak_mismatch *));
    }
    return mismatch;
}

static size_t enter(matcher *self, const char *mark, ak_view name)
{
    size_t before = self->path.size;
    ak_buffer_append_text(&self->path, mark);
    ak_buffer_append(&self->path, name.bytes, name.size);
    return before;
}

static ak_view short_name(ak_view name)
{
    size_t skip = ak_namespace_of(name).size;
    return skip ? (ak_view){name.bytes + skip + 1, name.size - skip - 1} : name;
}

/* An alias with no dots lies in its type's namespace. */
static bool has_alias(const ak_type *reader, ak_view name)
{
    const json_t *aliases = json_object_get(reader->json, "aliases");
    for (size_t i = 0; i < json_array_size(aliases); i++) {
        ak_view alias = ak_view_of_json(json_array_get(aliases, i));
        if (alias.size && alias.bytes[0] == '.')
            alias = (ak_view){alias.bytes + 1, alias.size - 1};
        if (alias.bytes && (ak_view_equal(alias, name) ||
                            (ak_view_equal(alias, short_name(name)) &&
                             ak_view_equal(ak_namespace_of(name), ak_namespace_of(reader->name)))))
            return true;
    }
    return false;
}

static bool promotes(ak_kind from, ak_kind to)
{
    return (from >= AK_INT && from < to && to <= AK_DOUBLE) ||
           (from == AK_STRING && to == AK_BYTES) || (from == AK_BYTES && to == AK_STRING);
}

typedef enum closeness { UNRELATED, PROMOTED, SAME_SHORT_NAME, ALIASED, SAME } closeness;

static closeness closeness_of(const ak_type *writer, const ak_type *reader)
{
    if (writer->kind != reader->kind)
        return promotes(writer->kind, reader->kind) ? PROMOTED : UNRELATED;
    if (ak_view_equal(writer->name, reader->name))
        return SAME;
    if (has_alias(reader, writer->name))
        return ALIASED;
    /* Some writers give their records no name at all. */
    return writer->name.size == 0 ||
                   ak_view_equal(short_name(writer->name), short_name(reader->name))
               ? SAME_SHORT_NAME
               : UNRELATED;
}

/* Other tools compare only the types beneath, and so turn 12.3400 into 1234.00. */
static void check_meaning(matcher *self, ak_match_node *node)
{
    const ak_type *writer = node->writer;
    const ak_type *reader = node->reader;
    const char *what = NULL;
    if (!writer->logical || !reader->logical)
        return;
    if (strcmp(writer->logical_name, reader->logical_name) != 0)
        what = writer->logical == AK_TEMPORAL && reader->logical == AK_TEMPORAL ? "time unit"
                                                                                : "logical type";
    else if (writer->scale != reader->scale || writer->precision > reader->precision)
        what = writer->scale != reader->scale ? "scale" : "precision";
    if (!what)
        return;
    node->failure =
        report(self, "the %s differs, so %s would be misread as %s; keep it, or add a new field",
               what, ak_describe(writer).text, ak_describe(reader).text);
    if (!self->result->refusal)
        self->result->refusal = node->failure;
}

static bool start_parts(matcher *self, ak_match_node *node, size_t count)
{
    node->parts = take(self, count, sizeof *node->parts);
    for (size_t i = 0; node->parts && i < count; i++)
        node->parts[i].target = AK_NOT_FOUND;
    return node->parts != NULL;
}

/* The writer's field that feeds a reader's: the one of its name, or else of one of its aliases. */
static uint32_t source_of(matcher *self, const ak_match_node *node, const ak_member *field)
{
    const ak_names *names = &node->writer->positions;
    uint32_t found = ak_names_find(names, field->name);
    const json_t *aliases = json_object_get(field->json, "aliases");
    for (size_t i = 0; found == AK_NOT_FOUND && i < json_array_size(aliases); i++) {
        ak_view alias = ak_arena_copy(self->arena, ak_view_of_json(json_array_get(aliases, i)));
        self->starved |= !alias.bytes;
        found = alias.bytes ? ak_names_find(names, alias) : AK_NOT_FOUND;
        if (found != AK_NOT_FOUND &&
            (node->parts[found].node ||
             ak_names_find(&node->reader->positions, alias) != AK_NOT_FOUND))
            found = AK_NOT_FOUND;
    }
    return found;
}

static void match_fields(matcher *self, ak_match_node *node)
{
    const ak_mismatch *first = NULL;
    for (uint32_t i = 0; i < node->reader->count; i++) {
        const ak_member *field = &node->reader->members[i];
        uint32_t source = source_of(self, node, field);
        size_t path = enter(self, ".", field->name);
        const ak_mismatch *failure = NULL;
        if (source != AK_NOT_FOUND) {
            node->parts[source] =
                (ak_match_part){i, match(self, node->writer->members[source].type, field->type)};
            failure = node->parts[source].node ? node->parts[source].node->failure : NULL;
        } else if (!field->default_value.bytes) {
            failure = report(self, "the writer has no such field, and the reader's has no default; "
                                   "give it a default, or an alias for its old name");
        }
        first = first ? first : failure;
        self->path.size = path;
    }
    node->failure = first;
}

static void match_symbols(matcher *self, ak_match_node *node)
{
    ak_view fallback =
        ak_arena_copy(self->arena, ak_view_of_json(json_object_get(node->reader->json, "default")));
    self->starved |= !fallback.bytes;
    uint32_t otherwise = fallback.bytes && fallback.size
                             ? ak_names_find(&node->reader->positions, fallback)
                             : AK_NOT_FOUND;
    ak_error missing = {0};
    size_t count = 0;
    for (size_t i = 0; i < node->writer->count; i++) {
        ak_view symbol = node->writer->members[i].name;
        uint32_t found = ak_names_find(&node->reader->positions, symbol);
        if ((node->parts[i].target = found == AK_NOT_FOUND ? otherwise : found) == AK_NOT_FOUND &&
            count++ <= 8)
            ak_error_append(&missing, "%s%s", count > 1 ? ", " : "",
                            count > 8 ? "..." : ak_excerpt_of(symbol).text);
    }
    if (count)
        node->partial = report(self, "the reader's %s lacks %s; add %s, or give the enum a default",
                               ak_describe(node->reader).text, missing.message,
                               count == 1 ? "that symbol" : "those symbols");
    node->failure = count == node->writer->count ? node->partial : NULL;
}

static void match_branches(matcher *self, ak_match_node *node)
{
    const ak_mismatch *first = NULL;
    bool any = node->writer->count == 0;
    for (size_t i = 0; i < node->writer->count; i++) {
        const ak_match_node *branch = node->parts[i].node =
            match(self, node->writer->members[i].type, node->reader);
        any |= !branch || !branch->failure;
        first = first || !branch ? first : branch->failure;
    }
    node->failure = any ? NULL : first;
}

/* The closest branch, and of equals the first. Its own name finds it at once in a wide union. */
static void match_into_union(matcher *self, ak_match_node *node)
{
    const ak_type *writer = node->writer;
    const ak_type *reader = node->reader;
    uint32_t best = ak_names_find(&reader->positions, writer->name);
    closeness closest =
        best == AK_NOT_FOUND ? UNRELATED : closeness_of(writer, reader->members[best].type);
    for (uint32_t i = 0; closest != SAME && i < reader->count; i++) {
        closeness near = closeness_of(writer, reader->members[i].type);
        best = near > closest ? i : best;
        closest = near > closest ? near : closest;
    }
    if (closest == UNRELATED) {
        node->failure =
            report(self, "the writer's %s is not in the reader's union of %s; add it there",
                   ak_describe(writer).text, ak_describe(reader).text);
        return;
    }
    node->parts[0] = (ak_match_part){best, match(self, writer, reader->members[best].type)};
    node->failure = node->parts[0].node ? node->parts[0].node->failure : NULL;
}

static void match_items(matcher *self, ak_match_node *node)
{
    size_t path = enter(self, "[]", ak_view_of(""));
    node->parts[0].node = match(self, node->writer->item, node->reader->item);
    node->failure = node->parts[0].node ? node->parts[0].node->failure : NULL;
    self->path.size = path;
}

static void match_alike(matcher *self, ak_match_node *node)
{
    const ak_type *writer = node->writer;
    const ak_type *reader = node->reader;
    if (closeness_of(writer, reader) == UNRELATED)
        node->failure = report(self, "the writer's %s cannot be read as %s; %s",
                               ak_describe(writer).text, ak_describe(reader).text,
                               writer->kind == reader->kind
                                   ? "give the reader's type the old name as an alias"
                                   : "keep the type, or make the reader's a union with both");
    else if (writer->size != reader->size)
        node->failure = report(self, "the size of %s differs: %zu bytes against %zu; keep it",
                               ak_excerpt_of(reader->name).text, writer->size, reader->size);
    else if (writer->kind == AK_RECORD)
        match_fields(self, node);
    else if (writer->kind == AK_ENUM)
        match_symbols(self, node);
    else if (writer->item)
        match_items(self, node);
    else
        check_meaning(self, node);
}

/* A pair is matched once, which ends recursion and keeps reused types from multiplying the work. */
static ak_match_node *match(matcher *self, const ak_type *writer, const ak_type *reader)
{
    ak_match_node *node = self->by_writer[writer->index];
    /* A union is met in one place only, so pairs with one need not be remembered. */
    bool reusable = ak_type_is_named(writer) && ak_type_is_named(reader);
    while (node && node->reader != reader)
        node = node->next_for_writer;
    if (node || (self->too_deep |= self->depth == DEEPEST) || self->starved ||
        !(node = take(self, 1, sizeof *node)))
        return node;
    *node = (ak_match_node){writer, reader, .index = (uint32_t)self->result->node_count++,
                            .next_for_writer = self->by_writer[writer->index]};
    if (reusable)
        self->by_writer[writer->index] = node;
    if (!start_parts(self, node, ak_max(writer->count, 1)))
        return NULL;
    self->depth++;
    (writer->kind == AK_UNION   ? match_branches
     : reader->kind == AK_UNION ? match_into_union
                                : match_alike)(self, node);
    self->depth--;
    return node;
}

ak_status ak_match_schemas(ak_arena *arena, const ak_schema *writer, const ak_schema *reader,
                           ak_matching *matching, ak_error *error)
{
    *matching = (ak_matching){0};
    matcher self = {.arena = arena, .result = matching};
    self.by_writer = take(&self, ak_schema_type_count(writer), sizeof(ak_match_node *));
    matching->root = self.by_writer ? match(&self, writer->root, reader->root) : NULL;
    matching->mismatches =
        (const ak_mismatch **)ak_arena_copy(arena, ak_buffer_view(&self.mismatches)).bytes;
    matching->mismatch_count = AK_ITEM_COUNT(self.mismatches, ak_mismatch *);
    bool starved =
        self.starved || self.mismatches.failed || self.path.failed || !matching->mismatches;
    ak_buffer_clear(&self.mismatches);
    ak_buffer_clear(&self.path);
    if (self.too_deep)
        return ak_error_set(
            error, AK_OVER_LIMIT,
            "matching the schemas passes the fixed limit of %d types inside each other", DEEPEST);
    if (starved || !matching->root)
        return ak_error_no_memory(error);
    matching->refusal = matching->refusal ? matching->refusal : matching->root->failure;
    return AK_OK;
}
