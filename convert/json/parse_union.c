/* Choosing a union's branch: by the value's kind, by a tag, or by trying each branch. */
#include "base/varint.h"
#include "convert/json/parser.h"
#include <math.h>
#include <stdlib.h>

/* Where several branches are tried, unions inside them would be tried again for each, and again
 * inside those. Remembering each choice keeps that from growing exponentially. */
typedef struct ak_choice {
    uint64_t record_serial;
    const uint8_t *in;
    const ak_parse_node *node;
    bool dropping;
    enum { UNDECIDED, BY_TAG, BARE, NONE, AMBIGUOUS } how;
    uint32_t branch;
    uint32_t rival; /* if ambiguous */
} ak_choice;

/* A union's value, and its tag if it seems to have one. */
typedef struct value {
    ak_parse_node *node;
    ak_cursor at;
    uint64_t depth;
    ak_json_kind kind;
    uint32_t tag;          /* the branch that an object's first key names, or AK_NOT_FOUND */
    const uint8_t *tagged; /* that key's value */
} value;

/* The key after the brace or comma at `in`, as it is written. Returns its value, or NULL. */
static const uint8_t *next_key(const uint8_t *in, ak_view *key)
{
    const uint8_t *quote = ak_json_skip_space(in + 1);
    const uint8_t *after = *quote == '"' ? ak_json_skip_string(quote) : NULL;
    if (!after)
        return NULL;
    *key = ak_view_between(quote + 1, after - 1);
    after = ak_json_skip_space(after);
    return *after == ':' ? ak_json_skip_space(after + 1) : NULL;
}

/* Python escapes all that is not ASCII, so a tag may need decoding. */
static uint32_t find_tag(const ak_parse_node *node, const uint8_t *in, const uint8_t **tagged)
{
    ak_view key;
    if (*in != '{' || !(*tagged = next_key(in, &key)))
        return AK_NOT_FOUND;
    uint32_t tag = ak_names_find(&node->type->positions, key);
    uint8_t plain[1024 + 8];
    if (tag != AK_NOT_FOUND || key.size > 1024 || !memchr(key.bytes, '\\', key.size))
        return tag;
    uint8_t *out = plain;
    uint64_t replaced = 0;
    for (in = key.bytes; in < key.bytes + key.size;) {
        if (*in == '\\')
            in = ak_json_unescape(in + 1, &out, &replaced);
        else
            *out++ = *in++;
    }
    memset(out, 0, 8);
    return ak_names_find(&node->type->positions, ak_view_between(plain, out));
}

static ak_cursor parse_branch(ak_parser *parser, const value *it, uint32_t branch,
                              const uint8_t *in)
{
    ak_cursor at = {in, ak_put_long(it->at.out, branch)};
    return parser->parse_value(parser, it->node->branches[branch], at, it->depth);
}

static ak_cursor parse_by_tag(ak_parser *parser, const value *it)
{
    ak_cursor at = parse_branch(parser, it, it->tag, it->tagged);
    if (!at.in)
        return at;
    at.in = ak_json_skip_space(at.in);
    return *at.in == '}' ? (ak_cursor){at.in + 1, at.out}
                         : ak_parse_fail_expecting(parser, at.in, "the \"}\" of a union's tag");
}

/* Reads the value by a tag or as one branch, and takes back all that it did. */
static bool fits(ak_parser *parser, const value *it, bool by_tag, uint32_t branch)
{
    ak_parse_counts counts = parser->counts;
    size_t spans = parser->spans.size;
    size_t keys = parser->keys.size;
    parser->trials++;
    ak_cursor at = by_tag ? parse_by_tag(parser, it) : parse_branch(parser, it, branch, it->at.in);
    parser->trials--;
    parser->counts = counts;
    parser->spans.size = spans;
    parser->keys.size = keys;
    if (!at.in && !ak_parser_gave_up(parser))
        parser->fault->error.status = AK_OK;
    return at.in != NULL;
}

static bool gave_up(const ak_parser *parser)
{
    return parser->fault->error.status != AK_OK;
}

/* Whether a float or double holds the number with no loss. At best it prints back the same and is
 * what a double would hold. Failing that, a float may print back the same, and a double may round
 * a fraction, as it does outside a union. */
static bool real_holds(ak_form form, const uint8_t *in, bool at_best)
{
    ak_numeral number;
    if (!ak_numeral_scan(ak_json_word_at(in), &number) || number.significant == 0)
        return true;
    double wide = fabs(ak_read_double(in, in + number.text.size));
    float narrow = fabsf(ak_read_float(in, in + number.text.size));
    if (form == AK_FORM_FLOAT)
        return narrow != 0 && isfinite(narrow) && (!at_best || narrow == wide) &&
               ak_numeral_equals(&number, ak_shortest_float(narrow));
    return wide != 0 && isfinite(wide) &&
           (ak_numeral_equals(&number, ak_shortest_double(wide)) ||
            (!at_best && ak_numeral_last_place(&number) < 0));
}

static uint32_t sole_branch_of_kind(const value *it)
{
    uint32_t first = it->node->shape.owner[it->kind];
    for (size_t i = (size_t)first + 1; i < it->node->type->count; i++) {
        if (ak_json_kind_of(it->node->branches[i]->form) == it->kind)
            return AK_NOT_FOUND;
    }
    return first;
}

static bool record_knows(const value *it, size_t branch, ak_view key)
{
    const ak_type *type = it->node->branches[branch]->type;
    return type->kind == AK_RECORD && ak_names_find(&type->keys, key) != AK_NOT_FOUND;
}

/* Dropping keys must not turn one branch's object into another's. So a record may drop only keys
 * that no branch knows, and must know one of them if there is a choice. */
static bool may_drop_keys(const ak_parser *parser, const value *it, uint32_t branch)
{
    bool claimed = sole_branch_of_kind(it) == branch;
    ak_json_stop stop;
    for (const uint8_t *in = it->at.in;
         in && (in == it->at.in || *(in = ak_json_skip_space(in)) == ',');) {
        ak_view key;
        if (!(in = next_key(in, &key)))
            break;
        bool known = record_knows(it, branch, key);
        for (size_t other = 0; !known && other < it->node->type->count; other++) {
            if (record_knows(it, other, key))
                return false;
        }
        claimed |= known;
        in = ak_json_skip_value(in, parser->most_depth, &stop);
    }
    return claimed;
}

static bool is_negative_zero(const uint8_t *in)
{
    ak_numeral number;
    return ak_numeral_scan(ak_json_word_at(in), &number) && number.negative &&
           number.significant == 0;
}

static bool branch_fits(ak_parser *parser, const value *it, uint32_t branch, bool at_best)
{
    ak_form form = it->node->branches[branch]->form;
    bool same_kind = ak_json_kind_of(form) == it->kind;
    if (!same_kind && (at_best || (it->kind != AK_JSON_NUMBER && it->kind != AK_JSON_STRING)))
        return false;
    if (it->kind == AK_JSON_NUMBER && (form == AK_FORM_FLOAT || form == AK_FORM_DOUBLE) &&
        !real_holds(form, it->at.in, at_best))
        return false;
    if (form == AK_FORM_RECORD && !at_best && !may_drop_keys(parser, it, branch))
        return false;
    if (at_best && (form == AK_FORM_INT || form == AK_FORM_LONG) && is_negative_zero(it->at.in))
        return false;
    return !gave_up(parser) && fits(parser, it, false, branch);
}

/* The first branch that holds the value. At best, it is of the value's kind and drops no key. */
static void choose_bare(ak_parser *parser, const value *it, bool at_best, ak_choice *choice)
{
    bool dropping = parser->options.drop_unknown;
    parser->options.drop_unknown &= !at_best;
    for (uint32_t i = 0; i < it->node->type->count; i++) {
        bool record = it->node->branches[i]->form == AK_FORM_RECORD;
        if ((choice->how == BARE && !record) || !branch_fits(parser, it, i, at_best))
            continue;
        *(choice->how == BARE ? &choice->rival : &choice->branch) = i;
        choice->how = choice->how == BARE ? AMBIGUOUS : BARE;
        if (!record || choice->how == AMBIGUOUS)
            break;
    }
    parser->options.drop_unknown = dropping;
}

static void choose(ak_parser *parser, const value *it, ak_choice *choice)
{
    if (it->tag != AK_NOT_FOUND && fits(parser, it, true, 0)) {
        choice->how = BY_TAG;
    } else if (it->node->shape.bare) {
        choice->branch = it->node->shape.owner[AK_JSON_OBJECT];
        choice->how = choice->branch == AK_NOT_FOUND ? NONE : BARE;
    } else {
        choose_bare(parser, it, true, choice);
        /* A tag that does not fit must not be dropped as an unknown key. */
        if (choice->how == UNDECIDED && it->tag == AK_NOT_FOUND &&
            (it->kind != AK_JSON_OBJECT || parser->options.drop_unknown))
            choose_bare(parser, it, false, choice);
        if (choice->how == UNDECIDED)
            choice->how = NONE;
    }
}

static ak_choice *find_choice(const ak_parser *parser, const ak_choice *wanted)
{
    uint64_t hash = ak_hash_mix(ak_hash_mix(0, (uintptr_t)wanted->in), (uintptr_t)wanted->node);
    for (;; hash++) {
        ak_choice *slot = &parser->choices[hash & (parser->choice_slots - 1)];
        if (slot->record_serial != parser->record_serial ||
            (slot->in == wanted->in && slot->node == wanted->node &&
             slot->dropping == wanted->dropping))
            return slot;
    }
}

static bool remember(ak_parser *parser, const ak_choice *choice)
{
    if (2 * ++parser->choice_count > parser->choice_slots) {
        ak_choice *old = parser->choices;
        size_t old_slots = parser->choice_slots;
        ak_choice *grown = calloc(ak_max(4 * old_slots, 64), sizeof *grown);
        if (!grown)
            return ak_parse_fail_memory(parser).in;
        parser->choices = grown;
        parser->choice_slots = ak_max(4 * old_slots, 64);
        for (size_t i = 0; old && i < old_slots; i++) {
            if (old[i].record_serial == parser->record_serial)
                *find_choice(parser, &old[i]) = old[i];
        }
        free(old);
    }
    *find_choice(parser, choice) = *choice;
    return true;
}

/* Where just one reading was plausible, its own failure says the most. */
static ak_cursor explain_no_fit(ak_parser *parser, const value *it)
{
    uint32_t sole = sole_branch_of_kind(it);
    if (!parser->trials && it->tag != AK_NOT_FOUND)
        return parse_by_tag(parser, it);
    ak_json_stop stop;
    if (!parser->trials && !ak_json_skip_value(it->at.in, parser->most_depth, &stop) &&
        !stop.too_deep)
        return ak_parse_fail_expecting(parser, stop.at, "valid JSON");
    if (!parser->trials && sole != AK_NOT_FOUND && it->kind != AK_JSON_NUMBER)
        return parse_branch(parser, it, sole, it->at.in);
    ak_parse_fail_type(parser, it->at.in, it->node->type);
    if (!parser->trials && it->node->shape.owner[it->kind] != AK_NOT_FOUND)
        ak_error_append(&parser->fault->error, ", which no branch holds without loss");
    return AK_FAILED;
}

static ak_cursor parse_by_trial(ak_parser *parser, const value *it)
{
    ak_choice choice = {
        parser->record_serial, it->at.in, it->node, parser->options.drop_unknown, UNDECIDED, 0, 0};
    bool nests = it->kind == AK_JSON_OBJECT || it->kind == AK_JSON_ARRAY;
    if (nests && parser->choices &&
        find_choice(parser, &choice)->record_serial == parser->record_serial) {
        choice = *find_choice(parser, &choice);
    } else {
        choose(parser, it, &choice);
        if (gave_up(parser) || (nests && parser->trials && !remember(parser, &choice)))
            return AK_FAILED;
    }
    if (choice.how == BY_TAG)
        return parse_by_tag(parser, it);
    if (choice.how == BARE)
        return parse_branch(parser, it, choice.branch, it->at.in);
    if (choice.how == NONE)
        return explain_no_fit(parser, it);
    ak_excerpt first = ak_excerpt_of(it->node->type->members[choice.branch].name);
    return ak_parse_fail(
        parser, it->at.in,
        "the object fits both %s and %s, so it is ambiguous; tag it, as in {\"%s\": {...}}",
        first.text, ak_excerpt_of(it->node->type->members[choice.rival].name).text, first.text);
}

static bool some_branch_takes_key(const ak_parse_node *node, ak_view key)
{
    for (size_t i = node->shape.owner[AK_JSON_OBJECT]; i < node->type->count; i++) {
        const ak_type *type = node->branches[i]->type;
        if (type->kind == AK_MAP || type->logical == AK_DURATION ||
            (type->kind == AK_RECORD && ak_names_find(&type->keys, key) != AK_NOT_FOUND))
            return true;
    }
    return false;
}

/* Whether some branch could take the object as it stands, with its seeming tag as a key. */
static bool could_be_bare(const value *it)
{
    ak_tag_use *use = &it->node->tag_uses[it->tag];
    if (*use == AK_TAG_UNSEEN)
        *use = some_branch_takes_key(it->node, it->node->type->members[it->tag].name)
                   ? AK_TAG_OR_KEY
                   : AK_TAG_ONLY;
    return *use == AK_TAG_OR_KEY;
}

static void hint(ak_parser *parser, const char *text)
{
    if (!parser->hinted && !parser->trials && !ak_parser_gave_up(parser))
        ak_error_append(&parser->fault->error, "%s", text);
    parser->hinted = true;
}

ak_cursor ak_parse_failed_in_union(ak_parser *parser, const ak_parse_node *node, const uint8_t *in)
{
    const uint8_t *tagged;
    if (find_tag(node, in, &tagged) != AK_NOT_FOUND)
        hint(parser, "; if unions are tagged as in Avro's own JSON, use --from avro-json");
    return AK_FAILED;
}

/* A number may be in quotes, and a decimal or a time may be a number. */
static uint32_t branch_for_kind(const value *it)
{
    const uint32_t *owner = it->node->shape.owner;
    if (owner[it->kind] != AK_NOT_FOUND)
        return owner[it->kind];
    if (it->kind == AK_JSON_STRING)
        return owner[AK_JSON_NUMBER];
    uint32_t text = owner[AK_JSON_STRING];
    bool takes = it->kind == AK_JSON_NUMBER && text != AK_NOT_FOUND &&
                 ak_form_takes_numbers(it->node->branches[text]->form);
    return takes ? text : AK_NOT_FOUND;
}

static ak_cursor parse_bare_union(ak_parser *parser, const value *it)
{
    bool has_tag = it->tag != AK_NOT_FOUND;
    if (has_tag && ak_union_takes_tag(&it->node->shape, it->tag, it->tagged))
        return could_be_bare(it) ? parse_by_trial(parser, it) : parse_by_tag(parser, it);
    uint32_t branch = has_tag && !could_be_bare(it) ? AK_NOT_FOUND : branch_for_kind(it);
    ak_cursor at = branch == AK_NOT_FOUND ? ak_parse_fail_type(parser, it->at.in, it->node->type)
                                          : parse_branch(parser, it, branch, it->at.in);
    return at.in ? at : ak_parse_failed_in_union(parser, it->node, it->at.in);
}

ak_cursor ak_parse_union(ak_parser *parser, ak_parse_node *node, ak_cursor at, uint64_t depth)
{
    value it = {node, at, depth, ak_json_kind_at(at.in), AK_NOT_FOUND, NULL};
    if (it.kind == AK_JSON_KINDS)
        return ak_parse_fail_type(parser, at.in, node->type);
    it.tag = parser->options.no_tags ? AK_NOT_FOUND : find_tag(node, at.in, &it.tagged);
    if (node->shape.bare)
        return parse_bare_union(parser, &it);
    if (it.kind == AK_JSON_NULL && node->shape.owner[AK_JSON_NULL] != AK_NOT_FOUND)
        return parse_branch(parser, &it, node->shape.owner[AK_JSON_NULL], at.in);
    bool avro_json = parser->options.dialect.avro_json;
    if (it.tag != AK_NOT_FOUND && (avro_json || !could_be_bare(&it)))
        return parse_by_tag(parser, &it);
    if (!avro_json)
        return parse_by_trial(parser, &it);
    ak_parse_fail_type(parser, at.in, node->type);
    hint(parser, "; avro-json tags a union's value, as in {\"string\": \"x\"}, and plain JSON is "
                 "read with --from json");
    return AK_FAILED;
}
