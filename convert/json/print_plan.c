#include "convert/json/print_plan.h"

/* A routine that some step calls, and that is compiled once the current one is done. */
typedef struct task {
    ak_print_routine *routine;
    const ak_type *type;
    bool keyed;  /* a map's entry */
    bool called; /* a record's own routine, where it is never called again but spelled out */
} task;

/* What steps share, by type, so that a plan's size follows the schema's. */
typedef struct shared {
    ak_print_routine *routine;
    ak_view *symbols;
} shared;

typedef struct compiler {
    ak_arena *arena;
    const ak_dialect *dialect;
    shared *by_type;
    ak_buffer tasks;
    /* The routine under way, and the text that its next step will carry. */
    ak_buffer steps;
    ak_buffer text;
    uint16_t depth;
    uint16_t deepest;
    bool failed;
} compiler;

static void add_value(compiler *self, const ak_type *type);

static void *take(compiler *self, size_t count, size_t size)
{
    void *memory = ak_arena_take(self->arena, count, size);
    self->failed |= !memory;
    return memory;
}

static size_t step_count(const compiler *self)
{
    return AK_ITEM_COUNT(self->steps, ak_print_step);
}

/* Returns the step's position. Text too long for one step goes ahead of it in others. */
static size_t add_step(compiler *self, ak_print_step step)
{
    for (size_t at = 0;; at += sizeof step.text) {
        bool last = self->text.size - at <= sizeof step.text;
        ak_print_step next = last ? step : (ak_print_step){.action = AK_FORM_NULL};
        next.text_size = (uint8_t)ak_min(self->text.size - at, sizeof step.text);
        next.depth = self->depth;
        if (self->text.bytes)
            memcpy(next.text, self->text.bytes + at, next.text_size);
        ak_buffer_append(&self->steps, &next, sizeof next);
        if (last)
            break;
    }
    self->text.size = 0;
    return step_count(self) - 1;
}

/* Makes the step at `from` skip to whatever is added next. */
static void land_here(compiler *self, size_t from)
{
    if (self->text.size)
        add_step(self, (ak_print_step){.action = AK_FORM_NULL});
    if (!self->steps.failed)
        AK_ITEMS(self->steps, ak_print_step)[from].skip = (uint32_t)(step_count(self) - from - 1);
}

static void add_key(compiler *self, const char *before, ak_view name)
{
    ak_buffer_append_text(&self->text, before);
    ak_json_append_string(&self->text, name);
    ak_buffer_append_byte(&self->text, ':');
}

static void add_fields(compiler *self, const ak_type *record)
{
    self->deepest = (uint16_t)ak_max(self->deepest, ++self->depth);
    for (size_t i = 0; i < record->count; i++) {
        const ak_member *field = &record->members[i];
        add_key(self, i ? "," : "{", self->dialect->avro_json ? field->name : field->key);
        if (field->type->kind == AK_RECORD && field->type->uses == 1)
            add_fields(self, field->type);
        else
            add_value(self, field->type);
    }
    ak_buffer_append_text(&self->text, record->count ? "}" : "{}");
    self->depth--;
}

static const ak_print_routine *routine_for(compiler *self, const ak_type *type)
{
    ak_print_routine **routine = &self->by_type[type->index].routine;
    if (!*routine && (*routine = take(self, 1, sizeof **routine))) {
        task later = {*routine, type->item ? type->item : type, type->kind == AK_MAP, !type->item};
        ak_buffer_append(&self->tasks, &later, sizeof later);
    }
    return *routine;
}

static const ak_view *symbols_of(compiler *self, const ak_type *type)
{
    ak_view **symbols = &self->by_type[type->index].symbols;
    if (*symbols || !(*symbols = take(self, type->count, sizeof **symbols)))
        return *symbols;
    ak_buffer quoted = {0};
    for (size_t i = 0; i < type->count; i++) {
        quoted.size = 0;
        ak_json_append_string(&quoted, type->members[i].name);
        (*symbols)[i] = ak_arena_copy(self->arena, ak_buffer_view(&quoted));
        self->failed |= quoted.failed || !(*symbols)[i].bytes;
    }
    ak_buffer_clear(&quoted);
    return *symbols;
}

static void add_branch(compiler *self, const ak_member *branch, bool bare)
{
    bool tagged = !bare && branch->type->kind != AK_NULL;
    if (tagged)
        add_key(self, "{", branch->name);
    add_value(self, branch->type);
    if (tagged)
        ak_buffer_append_byte(&self->text, '}');
}

static void add_optional(compiler *self, const ak_type *type, bool bare)
{
    uint32_t null = ak_null_branch(type);
    size_t at = add_step(self, (ak_print_step){.action = AK_PRINT_OPTIONAL,
                                               .type = type,
                                               .null_byte = (uint8_t)(2 * null)});
    add_branch(self, &type->members[!null], bare);
    land_here(self, at);
}

static void add_careful_union(compiler *self, const ak_type *type, ak_union_shape shape)
{
    ak_careful_union *careful =
        take(self, 1, sizeof *careful + type->count * sizeof(ak_print_routine));
    if (!careful)
        return;
    careful->shape = shape;
    for (size_t i = 0; i < type->count; i++) {
        task later = {.routine = &careful->branches[i], .type = type->members[i].type};
        ak_buffer_append(&self->tasks, &later, sizeof later);
    }
    add_step(self,
             (ak_print_step){.action = AK_PRINT_CAREFUL_UNION, .type = type, .careful = careful});
}

static void add_branches(compiler *self, const ak_type *type, bool bare)
{
    uint32_t *starts = take(self, type->count + 1, sizeof *starts);
    if (!starts)
        return;
    size_t at = add_step(
        self, (ak_print_step){.action = AK_FORM_UNION, .type = type, .branch_starts = starts});
    starts[0] = 1;
    for (size_t i = 0; i < type->count; i++) {
        add_branch(self, &type->members[i], bare);
        starts[i + 1] =
            (uint32_t)(add_step(self, (ak_print_step){.action = AK_PRINT_JUMP}) + 1 - at);
    }
    for (size_t i = 0; i < type->count; i++)
        land_here(self, at + starts[i + 1] - 1);
}

static void add_union(compiler *self, const ak_type *type)
{
    ak_union_shape shape = ak_union_shape_of(type, self->dialect);
    if (ak_union_tags_strays(&shape))
        add_careful_union(self, type, shape);
    else if (ak_union_is_optional(type))
        add_optional(self, type, shape.bare);
    else
        add_branches(self, type, shape.bare);
}

static void add_value(compiler *self, const ak_type *type)
{
    ak_form form = ak_form_of(type, self->dialect);
    ak_print_step step = {.action = (uint8_t)form, .type = type};
    if (form == AK_FORM_NULL) {
        ak_buffer_append_text(&self->text, "null");
    } else if (form == AK_FORM_UNION) {
        add_union(self, type);
    } else {
        if (form == AK_FORM_ENUM)
            step.symbols = symbols_of(self, type);
        else if (form >= AK_FORM_RECORD)
            step.routine = routine_for(self, type);
        add_step(self, step);
    }
}

static void compile_routine(compiler *self, task job, char separator)
{
    self->steps.size = self->deepest = 0;
    if (job.keyed) {
        add_step(self, (ak_print_step){.action = AK_FORM_STRING});
        ak_buffer_append_byte(&self->text, ':');
    }
    if (job.type->kind == AK_RECORD && (job.called || job.type->uses == 1))
        add_fields(self, job.type);
    else
        add_value(self, job.type);
    ak_buffer_append_byte(&self->text, (uint8_t)separator);
    add_step(self, (ak_print_step){.action = AK_PRINT_END});

    void *steps = take(self, 1, self->steps.size);
    if (steps && !self->steps.failed)
        *job.routine =
            (ak_print_routine){memcpy(steps, self->steps.bytes, self->steps.size), self->deepest};
}

ak_print_routine *ak_print_plan_compile_each(ak_arena *arena, const ak_schema *schema,
                                             const ak_dialect *dialect, const ak_type *const *types,
                                             size_t count)
{
    compiler self = {.arena = arena, .dialect = dialect};
    self.by_type = take(&self, ak_schema_type_count(schema), sizeof(shared));
    ak_print_routine *lines = take(&self, count, sizeof *lines);
    for (size_t i = 0; !self.failed && i < count; i++) {
        if (types[i])
            compile_routine(&self, (task){.routine = &lines[i], .type = types[i]}, '\n');
    }
    for (size_t i = 0; !self.failed && i < AK_ITEM_COUNT(self.tasks, task); i++)
        compile_routine(&self, AK_ITEMS(self.tasks, task)[i], ',');
    bool failed = self.failed || self.tasks.failed || self.steps.failed || self.text.failed;
    ak_buffer_clear(&self.tasks);
    ak_buffer_clear(&self.steps);
    ak_buffer_clear(&self.text);
    return failed ? NULL : lines;
}

void *ak_print_plan_compile(ak_arena *arena, const ak_schema *schema, const void *dialect,
                            ak_error *error)
{
    (void)error;
    return ak_print_plan_compile_each(arena, schema, dialect, &schema->root, 1);
}

ak_checks ak_checks_for(const ak_dialect *dialect)
{
    bool strict = !dialect->style.replace_invalid;
    return (ak_checks){
        .strings = strict,
        .bytes_as_text = strict && !dialect->avro_json && dialect->style.bytes == AK_BYTES_TEXT,
        .decimals = !dialect->avro_json,
    };
}
