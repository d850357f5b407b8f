#include "convert/select/condition.h"

#include "schema/pick.h"
#include "schema/wire.h"

/* What is done with a value on the way to the one that is compared. */
struct ak_test {
    const ak_type *type;
    enum { IS_FIXED, COMPARES, ENTERS_FIELD, ENTERS_BRANCH, SEARCHES } action;
    ak_order order;    /* if it is fixed */
    uint32_t position; /* of the field */
    bool seeks_key;    /* of a map, and not something in its values */
    ak_test *parts;    /* the field's, each branch's, or the items' */
    ak_literal literal;
};

static bool asks_for_order(const ak_condition *condition)
{
    return !(condition->accepts & AK_UNLIKE) && condition->accepts != AK_EQUAL;
}

/* As text, the value in "name=Ana and age>3" would quietly match nothing. */
static bool joins_conditions(const char *value)
{
    static const char *const joints[] = {" and ", " or ", "&&", "||"};
    for (size_t i = 0; i < AK_COUNT(joints); i++) {
        const char *joint = strcasestr(value, joints[i]);
        if (joint && strpbrk(joint, "=<>~"))
            return true;
    }
    return false;
}

static bool is_in_quotes(ak_view value)
{
    if (value.size < 2 || !strchr("\"'", value.bytes[0]) ||
        value.bytes[value.size - 1] != value.bytes[0])
        return false;
    /* In "a" or b="c", the first quote has closed long before. */
    const char *closing = strchr((const char *)value.bytes + 1, value.bytes[0]);
    return !joins_conditions(closing);
}

ak_status ak_condition_parse(const char *text, ak_condition *condition, ak_error *error)
{
    static const struct {
        const char *sign;
        unsigned accepts;
    } operators[] = {
        {"==", AK_EQUAL},
        {"!=", AK_LESS | AK_GREATER | AK_UNLIKE},
        {"<>", AK_LESS | AK_GREATER | AK_UNLIKE},
        {"<=", AK_LESS | AK_EQUAL},
        {">=", AK_GREATER | AK_EQUAL},
        {"=", AK_EQUAL},
        {"<", AK_LESS},
        {">", AK_GREATER},
        {"~", AK_EQUAL},
    };
    const char *sign = text + strcspn(text, "=!<>~");
    size_t found = 0;
    while (found < AK_COUNT(operators) &&
           !ak_view_starts_with(ak_view_of(sign), ak_view_of(operators[found].sign)))
        found++;
    const char *rest = found < AK_COUNT(operators) ? sign + strlen(operators[found].sign) : NULL;
    /* =~ and => are other languages' operators, and no start of a value. */
    if (!rest || sign == text || (*rest && strchr("=<>~", *rest)))
        return ak_error_set(
            error, AK_BAD_USAGE,
            "--where takes a field, one of = != < <= > >= ~ and a value, not \"%s\"", text);
    ak_view value = ak_view_trim(ak_view_of(rest));
    bool quoted = is_in_quotes(value);
    if (!quoted && joins_conditions(rest))
        return ak_error_set(error, AK_BAD_USAGE,
                            "--where takes one condition: repeat it for \"and\", use jq for "
                            "\"or\", or put quotes around a value like \"%s\"",
                            ak_excerpt_of(value).text);
    if (quoted)
        value = (ak_view){value.bytes + 1, value.size - 2};
    else if (ak_view_is(value, "null") && *sign != '~')
        value = (ak_view){0};
    *condition =
        (ak_condition){ak_view_trim((ak_view){(const uint8_t *)text, (size_t)(sign - text)}),
                       operators[found].accepts, *sign == '~', quoted, value};
    return value.bytes || !asks_for_order(condition)
               ? AK_OK
               : ak_error_set(error, AK_BAD_USAGE, "null has no order; test it with = or !=");
}

typedef struct compiler {
    ak_arena *arena;
    const ak_condition *condition;
    const ak_dialect *dialect;
    bool can_hold;   /* some value on the path can be compared */
    ak_error *error; /* why the last could not */
    bool failed;
} compiler;

static bool add_parts(compiler *self, ak_test *test, size_t count)
{
    self->failed |= !(test->parts = ak_arena_take(self->arena, count, sizeof *test->parts));
    return !self->failed;
}

static void compile_scalar(compiler *self, ak_test *test, bool contains)
{
    ak_status status = ak_literal_read(self->arena, &test->literal, test->type, self->dialect,
                                       self->condition->value, contains, self->error);
    if (!status && test->literal.form == AK_FORM_STRING && test->literal.is_number &&
        asks_for_order(self->condition) && !self->condition->is_quoted)
        status = ak_error_set(self->error, AK_BAD_USAGE,
                              "it is text, where 9 comes after 10; give it a numeric type in a "
                              "schema, or put quotes around \"%s\" to compare text",
                              ak_excerpt_of(self->condition->value).text);
    self->failed |= status == AK_NO_MEMORY;
    self->can_hold |= !status;
    test->action = status ? IS_FIXED : COMPARES;
}

/* A value that is not there, since a record above it is null or of another type, counts as null.
 * It has no `pick`. */
static void compile(compiler *self, ak_test *test, const ak_type *type, const ak_pick *pick,
                    bool contains)
{
    static const ak_type key = {.kind = AK_STRING};
    bool seeks_null = !self->condition->value.bytes;
    bool null = !pick || type->kind == AK_NULL;
    *test = (ak_test){type, IS_FIXED, .order = null && seeks_null ? AK_EQUAL : AK_UNLIKE};
    if (null || (seeks_null && pick->whole && type->kind != AK_UNION)) {
        self->can_hold |= seeks_null && pick;
    } else if (type->kind == AK_UNION) {
        test->action = ENTERS_BRANCH;
        size_t count = add_parts(self, test, type->count) ? type->count : 0;
        for (uint32_t i = 0; i < count; i++)
            compile(self, &test->parts[i], type->members[i].type, ak_pick_part(pick, i), contains);
    } else if (type->kind == AK_RECORD && !pick->whole) {
        test->action = ENTERS_FIELD;
        test->position = pick->parts->position;
        if (add_parts(self, test, 1))
            compile(self, test->parts, type->members[test->position].type, pick->parts, contains);
    } else if (type->item && self->condition->contains) {
        test->action = SEARCHES;
        test->seeks_key = type->kind == AK_MAP && pick->whole;
        if (add_parts(self, test, 1))
            compile(self, test->parts, test->seeks_key ? &key : type->item, ak_pick_part(pick, 0),
                    false);
    } else if (type->item) {
        ak_error_set(self->error, AK_BAD_USAGE,
                     "%s has many values; ~ finds an item or a key, and jq can do more",
                     ak_describe(type).text);
    } else {
        compile_scalar(self, test, contains);
    }
}

ak_status ak_test_compile(ak_arena *arena, const ak_condition *condition, const ak_type *root,
                          const ak_dialect *dialect, const ak_test **test, ak_error *error)
{
    ak_pick pick = {0};
    ak_test *made = ak_arena_take(arena, 1, sizeof *made);
    if (!made)
        return ak_error_no_memory(error);
    if (ak_pick_add(arena, &pick, root, condition->path, error))
        return error->status;
    ak_error_set(error, AK_BAD_USAGE, "it is always null");
    compiler self = {arena, condition, dialect, .error = error};
    compile(&self, made, root, &pick, condition->contains);
    *test = made;
    if (self.failed)
        return ak_error_no_memory(error);
    error->status = self.can_hold ? AK_OK : AK_BAD_USAGE;
    return self.can_hold
               ? AK_OK
               : ak_error_prefix(
                     error, "--where cannot compare %s: ", ak_excerpt_of(condition->path).text);
}

uint32_t ak_test_enter(const ak_test **test)
{
    const ak_test *outer = *test;
    *test = outer->action == ENTERS_FIELD ? outer->parts : outer;
    return outer->position;
}

static ak_order search(const ak_test *test, ak_walk *walk, const uint8_t *in, ak_buffer *scratch)
{
    const ak_type *type = test->type;
    if (type->kind == AK_ARRAY && type->item->least_bytes == 0)
        return AK_UNLIKE;
    for (ak_item_group group; (in = ak_take_group(in, walk->end, &group));) {
        if (group.count == 0)
            return AK_UNLIKE;
        for (uint64_t i = 0; i < group.count; i++) {
            const uint8_t *item =
                type->kind == AK_MAP ? ak_take_sized(in, walk->end, &(ak_view){0}) : in;
            if (!item)
                return AK_UNREADABLE;
            ak_order order = ak_test_run(test->parts, walk, test->seeks_key ? in : item, scratch);
            if (!order || order == AK_EQUAL)
                return order;
            in = ak_walk_record(walk, type->item, item);
            if (!in)
                return AK_UNREADABLE;
        }
    }
    return AK_UNREADABLE;
}

ak_order ak_test_run(const ak_test *test, ak_walk *walk, const uint8_t *in, ak_buffer *scratch)
{
    for (size_t branch; ak_is_within(in, walk->end);) {
        switch (test->action) {
        case IS_FIXED:
            return test->order;
        case COMPARES:
            return ak_literal_compare(&test->literal, in, walk->end, scratch);
        case SEARCHES:
            return search(test, walk, in, scratch);
        case ENTERS_BRANCH:
            in = ak_take_position(in, test->type, &branch);
            test = &test->parts[in ? branch : 0];
            break;
        default:
            for (uint32_t i = 0; in && i < test->position; i++)
                in = ak_walk_record(walk, test->type->members[i].type, in);
            test = test->parts;
        }
    }
    return AK_UNREADABLE;
}
