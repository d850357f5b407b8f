#include "base/varint.h"
#include "schema/adapt.h"

/* A value to compile: a match, or with no node, a writer's value to pass as it is. */
typedef struct value {
    const ak_type *type;
    const ak_match_node *node;
} value;

typedef struct task {
    ak_adapt_step **routine;
    value of;
} task;

typedef struct compiler {
    ak_arena *arena;
    ak_adapt_plan *plan;
    ak_adapt_step **passing;  /* routines by writer's type */
    ak_adapt_step **matching; /* and by node */
    bool *queued_passing;
    bool *queued_matching;
    ak_buffer tasks;
    ak_buffer steps;
    size_t landing; /* a step that some jump leads to, which must not be merged into the last */
    bool failed;
} compiler;

static void add_value(compiler *self, value it);

static void *take(compiler *self, size_t count, size_t size)
{
    void *memory = ak_arena_take(self->arena, count, size);
    self->failed |= !memory;
    return memory;
}

static size_t step_count(const compiler *self)
{
    return AK_ITEM_COUNT(self->steps, ak_adapt_step);
}

static ak_adapt_step *last_step(const compiler *self, ak_adapt_action action)
{
    ak_adapt_step *last = step_count(self) > self->landing
                              ? (ak_adapt_step *)(void *)ak_buffer_end(&self->steps) - 1
                              : NULL;
    return last && last->action == action ? last : NULL;
}

static void add(compiler *self, ak_adapt_step step)
{
    ak_adapt_step *alike = step.action <= AK_PASS_BYTES ? last_step(self, step.action) : NULL;
    self->plan->changes_bytes |= step.action >= AK_ADAPT_FAIL || step.action == AK_PASS_TEXT;
    if (alike && alike->amount <= INT32_MAX)
        alike->amount += step.amount;
    else
        ak_buffer_append(&self->steps, &step, sizeof step);
}

static void add_action(compiler *self, ak_adapt_action action)
{
    add(self, (ak_adapt_step){.action = (uint8_t)action, .amount = action == AK_PASS_SIZED});
}

static void add_bytes(compiler *self, ak_view bytes)
{
    add(self, (ak_adapt_step){AK_ADAPT_EMIT, .amount = (uint32_t)bytes.size, .bytes = bytes.bytes});
}

static void add_position(compiler *self, uint32_t position)
{
    uint8_t *bytes = take(self, AK_VARINT_MAX_BYTES, 1);
    if (bytes)
        add_bytes(self, ak_view_between(bytes, ak_put_long(bytes, position)));
}

static ak_adapt_step *const *routine_for(compiler *self, value it)
{
    size_t index = it.node ? it.node->index : it.type->index;
    bool *queued = &(it.node ? self->queued_matching : self->queued_passing)[index];
    task later = {&(it.node ? self->matching : self->passing)[index], it};
    if (!*queued)
        ak_buffer_append(&self->tasks, &later, sizeof later);
    *queued = true;
    return later.routine;
}

static void add_dropped(compiler *self, const ak_type *type)
{
    /* Neighbours are dropped together. */
    if (last_step(self, AK_ADAPT_DISCARD))
        self->steps.size -= sizeof(ak_adapt_step);
    else
        add_action(self, AK_ADAPT_COPY);
    add_value(self, (value){type, NULL});
    add_action(self, AK_ADAPT_DISCARD);
}

/* Emits the defaults of the reader's fields from `*next` on, up to one that the writer feeds. */
static void add_defaults(compiler *self, const ak_type *reader, const bool *fed, uint32_t *next)
{
    for (; *next < reader->count && !fed[*next]; ++*next)
        add_bytes(self, reader->members[*next].default_value);
}

/* Fields come in the writer's order. Each stretch that is also in the reader's order is a piece,
 * with the defaults that follow it, and the pieces are then put in order if there are several. */
static void add_fields(compiler *self, const ak_match_node *node)
{
    const ak_type *reader = node->reader;
    bool *fed = take(self, reader->count, sizeof *fed);
    uint32_t *piece_at = take(self, reader->count, sizeof *piece_at);
    if (self->failed)
        return;
    bool ordered = true;
    for (uint32_t i = 0, least = 0; i < node->writer->count; i++) {
        uint32_t target = node->parts[i].target;
        if (target != AK_NOT_FOUND) {
            fed[target] = true;
            ordered &= target >= least;
            least = target;
        }
    }
    uint32_t next = 0;
    uint32_t pieces = 0;
    add_defaults(self, reader, fed, &next);
    for (uint32_t i = 0; i < node->writer->count; i++) {
        const ak_match_part *part = &node->parts[i];
        if (part->target == AK_NOT_FOUND) {
            add_dropped(self, node->writer->members[i].type);
            continue;
        }
        if (!ordered && (pieces == 0 || part->target != next)) {
            add_action(self, AK_ADAPT_MARK);
            piece_at[part->target] = ++pieces;
        }
        add_value(self, (value){node->writer->members[i].type, part->node});
        next = part->target + 1;
        add_defaults(self, reader, fed, &next);
    }
    for (uint32_t i = 0, done = 0; i < reader->count; i++) {
        if (piece_at[i])
            piece_at[done++] = piece_at[i] - 1;
    }
    if (!ordered)
        add(self, (ak_adapt_step){AK_ADAPT_REORDER, .amount = pieces, .table = piece_at});
}

static void add_record(compiler *self, value it)
{
    for (size_t i = 0; !it.node && i < it.type->count; i++)
        add_value(self, (value){it.type->members[i].type, NULL});
    if (it.node)
        add_fields(self, it.node);
}

static void add_branches(compiler *self, value it)
{
    uint32_t *starts = take(self, it.type->count + 1, sizeof *starts);
    if (!starts)
        return;
    bool same_positions = true;
    for (uint32_t i = 0; it.node && i < it.type->count; i++) {
        const ak_match_node *branch = it.node->parts[i].node;
        same_positions &=
            it.node->reader->kind == AK_UNION && (branch->failure || branch->parts[0].target == i);
    }
    if (!same_positions)
        add_action(self, AK_ADAPT_COPY);
    size_t at = step_count(self);
    add(self, (ak_adapt_step){AK_ADAPT_BRANCH, .type = it.type, .table = starts});
    for (uint32_t i = 0; i < it.type->count; i++) {
        const ak_match_node *branch = it.node ? it.node->parts[i].node : NULL;
        starts[i] = (uint32_t)((self->landing = step_count(self)) - at);
        if (!same_positions)
            add_action(self, AK_ADAPT_DISCARD);
        self->landing = step_count(self);
        add_value(self, (value){it.type->members[i].type,
                                branch && same_positions && !branch->failure ? branch->parts[0].node
                                                                             : branch});
        if (i + 1 < it.type->count && step_count(self) > at + starts[i])
            add_action(self, AK_ADAPT_JUMP);
    }
    /* A branch with no steps, such as null, leads straight to the end. */
    starts[it.type->count] = (uint32_t)((self->landing = step_count(self)) - at);
    ak_adapt_step *steps = AK_ITEMS(self->steps, ak_adapt_step);
    for (uint32_t i = 0; !self->steps.failed && i + 1 < it.type->count; i++) {
        if (starts[i] == starts[i + 1])
            starts[i] = starts[it.type->count];
        else
            steps[at + starts[i + 1] - 1].amount = starts[it.type->count] - starts[i + 1];
    }
}

/* Whether a value surely keeps its size. A record would need a look inside, so it is not sure. */
static bool keeps_size(const ak_match_node *node)
{
    ak_kind kind = node->writer->kind;
    return kind <= AK_STRING && (kind == node->reader->kind || node->reader->kind == AK_LONG);
}

static ak_adapt_action scalar_action(value it)
{
    ak_kind from = it.type->kind;
    ak_kind to = it.node ? it.node->reader->kind : from;
    if (from != to && (to == AK_FLOAT || to == AK_DOUBLE))
        return AK_ADAPT_WIDEN;
    /* A damaged position must not pass for a symbol that only the reader has. */
    if (from == AK_ENUM && it.node &&
        (it.node->moves_symbols || it.node->reader->count > it.type->count))
        return AK_ADAPT_SYMBOL;
    if (from == AK_BYTES || from == AK_STRING)
        return from == AK_BYTES && to == AK_STRING ? AK_PASS_TEXT : AK_PASS_SIZED;
    return from == AK_INT || from == AK_LONG || from == AK_ENUM ? AK_PASS_VARINTS : AK_PASS_BYTES;
}

/* Returns false unless the union is null and one scalar, both of which pass as they are. */
static bool add_optional(compiler *self, value it)
{
    if (!ak_union_is_optional(it.type))
        return false;
    uint32_t null = ak_null_branch(it.type);
    value other = {it.type->members[!null].type, NULL};
    for (uint32_t i = 0; it.node && i < 2; i++) {
        const ak_match_node *branch = it.node->parts[i].node;
        if (it.node->reader->kind != AK_UNION || branch->failure || branch->parts[0].target != i)
            return false;
        other.node = i == null ? other.node : branch->parts[0].node;
    }
    ak_adapt_action action = other.type->kind < AK_RECORD ? scalar_action(other) : AK_ADAPT_CALL;
    if (action <= AK_PASS_BYTES)
        add(self, (ak_adapt_step){(uint8_t)(action + AK_PASS_OPTIONAL_VARINT), (uint8_t)(2 * null),
                                  (uint32_t)other.type->least_bytes, .type = it.type});
    return action <= AK_PASS_BYTES;
}

static void add_value(compiler *self, value it)
{
    const ak_match_node *node = it.node;
    ak_adapt_step step = {.type = it.type, .node = node};
    if (node && node->failure) {
        step.action = AK_ADAPT_FAIL;
    } else if (it.type->kind == AK_UNION) {
        self->plan->changes_bytes |=
            node && node->reader->kind == AK_UNION && node->reader->count > it.type->count;
        if (!add_optional(self, it))
            add_branches(self, it);
        return;
    } else if (node && node->reader->kind == AK_UNION) {
        add_position(self, node->parts[0].target);
        add_value(self, (value){it.type, node->parts[0].node});
        return;
    } else if (it.type->least_bytes == 0 && (!node || node->reader->least_bytes == 0)) {
        /* Nothing comes of nothing, however many empty records it is made of. */
        return;
    } else if (it.type->kind == AK_RECORD && it.type->uses == 1) {
        add_record(self, it);
        return;
    } else if (it.type->kind == AK_RECORD || it.type->item) {
        step.action = !it.type->item                             ? AK_ADAPT_CALL
                      : node && !keeps_size(node->parts[0].node) ? AK_ADAPT_ITEMS
                                                                 : AK_PASS_ITEMS;
        step.routine = routine_for(self, it);
    } else {
        step.action = (uint8_t)scalar_action(it);
        step.amount = (uint32_t)it.type->least_bytes;
    }
    add(self, step);
}

static void finish_routine(compiler *self, ak_adapt_step **routine)
{
    add_action(self, AK_ADAPT_END);
    if ((*routine = take(self, 1, self->steps.size)) && !self->steps.failed)
        memcpy(*routine, self->steps.bytes, self->steps.size);
    self->steps.size = self->landing = 0;
}

static void compile_task(compiler *self, task job)
{
    const ak_type *type = job.of.type;
    if (type->kind == AK_MAP)
        add_action(self, AK_PASS_SIZED);
    if (type->item)
        add_value(self, (value){type->item, job.of.node ? job.of.node->parts[0].node : NULL});
    else
        add_record(self, job.of);
    finish_routine(self, job.routine);
}

ak_status ak_mismatch_report(const ak_mismatch *mismatch, ak_error *error)
{
    const char *path = ak_path_shown(mismatch->path);
    return ak_error_set(error, AK_BAD_DATA, "%s%s%s%s", *path ? "in field " : "", path,
                        *path ? ", " : "", mismatch->message);
}

static compiler start(ak_arena *arena, const ak_schema *writer, size_t nodes, ak_adapt_plan *plan)
{
    *plan = (ak_adapt_plan){0};
    compiler self = {.arena = arena, .plan = plan};
    self.passing = take(&self, ak_schema_type_count(writer), sizeof(ak_adapt_step *));
    self.queued_passing = take(&self, ak_schema_type_count(writer), sizeof(bool));
    self.matching = take(&self, nodes, sizeof(ak_adapt_step *));
    self.queued_matching = take(&self, nodes, sizeof(bool));
    return self;
}

/* Ends the main routine, and compiles those that it calls. */
static ak_status finish(compiler *self, ak_error *error)
{
    finish_routine(self, &self->plan->steps);
    for (size_t i = 0; !self->failed && i < AK_ITEM_COUNT(self->tasks, task); i++)
        compile_task(self, AK_ITEMS(self->tasks, task)[i]);
    bool failed = self->failed || self->tasks.failed || self->steps.failed;
    ak_buffer_clear(&self->tasks);
    ak_buffer_clear(&self->steps);
    return failed ? ak_error_no_memory(error) : AK_OK;
}

ak_status ak_adapt_compile(ak_arena *arena, const ak_schema *writer, const ak_schema *reader,
                           ak_adapt_plan *plan, ak_error *error)
{
    ak_matching matching;
    if (ak_match_schemas(arena, writer, reader, &matching, error))
        return error->status;
    if (matching.refusal) {
        ak_mismatch_report(matching.refusal, error);
        return ak_error_prefix(error, "the reader schema does not fit: ");
    }
    compiler self = start(arena, writer, matching.node_count, plan);
    if (!self.failed)
        add_value(&self, (value){writer->root, matching.root});
    return finish(&self, error);
}

ak_status ak_adapt_compile_marking(ak_arena *arena, const ak_schema *schema, const bool *marked,
                                   ak_adapt_plan *plan, ak_error *error)
{
    const ak_type *root = schema->root;
    compiler self = start(arena, schema, 0, plan);
    for (size_t i = 0; !self.failed && i < (root->kind == AK_RECORD ? root->count : 1); i++) {
        if (marked[i])
            add_action(&self, AK_ADAPT_MARK);
        add_value(&self, (value){root->kind == AK_RECORD ? root->members[i].type : root, NULL});
    }
    add_action(&self, AK_ADAPT_MARK);
    return finish(&self, error);
}
