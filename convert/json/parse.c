/* The hot paths of the JSON parser: strings, plain numbers, records, arrays and maps. */
#include "base/limits.h"
#include "convert/json/unescape.h"
#include "convert/plain.h"
#include "schema/wire.h"

/* Where a field's value lies in the output, from the first that came out of order. */
typedef struct span {
    uint32_t start_plus_one; /* zero until its key is seen */
    uint32_t size;
} span;

static ak_cursor parse_record(ak_parser *self, ak_parse_node *node, ak_cursor at, uint64_t depth);
static ak_cursor parse_array(ak_parser *self, ak_parse_node *node, ak_cursor at, uint64_t depth);
static ak_cursor parse_map(ak_parser *self, ak_parse_node *node, ak_cursor at, uint64_t depth);

/* `gap` is the likely size of the string's length. */
static AK_OUTLINE ak_cursor parse_long_string(ak_parser *self, ak_cursor at, size_t gap)
{
    ak_cursor end = ak_copy_unescaped(self, (ak_cursor){at.in + 1, at.out + gap});
    return end.in ? (ak_cursor){end.in, ak_fill_gap_with_size(at.out, gap, end.out)} : end;
}

/* A plain string of under 64 bytes has a length of one byte, and needs no loop. */
AK_INLINE ak_cursor parse_string(ak_parser *self, ak_cursor at)
{
    const uint8_t *text = at.in + 1;
    ak_vector bytes = ak_vector_load(text);
    ak_vector_store(at.out + 1, bytes);
    size_t size = ak_plain_size(bytes);
    if (AK_UNLIKELY(text[size] != '"')) {
        ak_vector more = ak_vector_load(text + AK_VECTOR_BYTES);
        ak_vector_store(at.out + 1 + AK_VECTOR_BYTES, more);
        size += size == AK_VECTOR_BYTES ? ak_plain_size(more) : 0;
        if (size == 2 * (size_t)AK_VECTOR_BYTES || text[size] != '"')
            return parse_long_string(
                self, at, ak_vector_equal(bytes, '"') | ak_vector_equal(more, '"') ? 1 : 2);
    }
    *at.out = (uint8_t)(2 * size);
    return (ak_cursor){text + size + 1, at.out + 1 + size};
}

static AK_OUTLINE ak_cursor parse_quoted(ak_parser *self, const ak_parse_node *node, ak_cursor at)
{
    ak_view text;
    if (!ak_parser_has_room(self, at, node->type->size))
        return ak_parse_fail_room(self);
    const uint8_t *after = ak_take_text(self, at, &text);
    if (!after)
        return AK_FAILED;
    uint8_t *out =
        ak_scalar_read_text(at.out, node->type, node->form, text, self->rules, &self->fault->error);
    return out ? (ak_cursor){after, out} : ak_parse_fail_as_said(self, at.in);
}

static AK_OUTLINE ak_cursor parse_unusual(ak_parser *self, ak_parse_node *node, ak_cursor at,
                                          uint64_t depth)
{
    if (ak_json_is_space(*at.in))
        return AK_VARIANT(ak_parse_value)(self, node, at, depth);
    if (node->form == AK_FORM_UNION)
        return ak_parse_union(self, node, at, depth);
    bool quoted = *at.in == '"' && node->form >= AK_FORM_INT && node->form <= AK_FORM_TIME;
    return quoted ? parse_quoted(self, node, at) : ak_parse_scalar(self, node, at);
}

AK_INLINE ak_cursor parse_by_action(ak_parser *self, ak_parse_node *node, uint8_t action,
                                    ak_cursor at, uint64_t depth)
{
    ak_cursor done = AK_FAILED;
    switch (action) {
    case AK_FORM_BOOLEAN:
        done = ak_try_boolean(at);
        break;
    case AK_FORM_INT:
        done = ak_try_whole(at, AK_INT);
        break;
    case AK_FORM_LONG:
        done = ak_try_whole(at, AK_LONG);
        break;
    case AK_FORM_FLOAT:
        done = ak_try_real(at, AK_FLOAT);
        break;
    case AK_FORM_DOUBLE:
        done = ak_try_real(at, AK_DOUBLE);
        break;
    case AK_FORM_STRING:
        if (AK_LIKELY(*at.in == '"'))
            return parse_string(self, at);
        break;
    case AK_FORM_TIME:
        if (*at.in != '"')
            done = ak_try_whole(at, node->type->kind);
        break;
    case AK_FORM_RECORD:
        return parse_record(self, node, at, depth + 1);
    case AK_FORM_ARRAY:
        return parse_array(self, node, at, depth + 1);
    case AK_FORM_MAP:
        return parse_map(self, node, at, depth + 1);
    default:
        break;
    }
    return AK_LIKELY(done.in) ? done : parse_unusual(self, node, at, depth);
}

AK_INLINE ak_cursor parse_value(ak_parser *self, ak_parse_node *node, uint8_t action, ak_cursor at,
                                uint64_t depth)
{
    if (AK_UNLIKELY(!ak_parser_has_room(self, at, 0)))
        return ak_parse_fail_room(self);
    const ak_parse_node *optional = NULL;
    if (action == AK_PARSE_OPTIONAL && AK_LIKELY(*at.in > ' ')) {
        if (ak_json_at(at.in, "null")) {
            *at.out = node->null_byte;
            return (ak_cursor){at.in + 4, at.out + 1};
        }
        *at.out++ = node->null_byte ^ 2;
        optional = node;
        node = node->inner;
        action = node->action;
    }
    ak_cursor done = parse_by_action(self, node, action, at, depth);
    return AK_LIKELY(done.in) || !optional ? done : ak_parse_failed_in_union(self, optional, at.in);
}

static AK_OUTLINE ak_cursor parse_any(ak_parser *self, ak_parse_node *node, ak_cursor at,
                                      uint64_t depth)
{
    return parse_value(self, node, node->action, at, depth);
}

/* A record can go straight to its fields, without the dispatch. */
AK_INLINE bool is_ready_record(const ak_parser *self, const ak_parse_node *node, ak_cursor at)
{
    return node->action == AK_FORM_RECORD && ak_parser_has_room(self, at, 0);
}

ak_cursor AK_VARIANT(ak_parse_value)(ak_parser *parser, ak_parse_node *node, ak_cursor at,
                                     uint64_t depth)
{
    at.in = ak_json_skip_space(at.in);
    return is_ready_record(parser, node, at) ? parse_record(parser, node, at, depth + 1)
                                             : parse_any(parser, node, at, depth);
}

/* Leaves `guess->field` as the field that comes next. A key that was seen in another place is
 * found here too, if it is compact and plain, since records may each have their own order. */
static AK_OUTLINE const uint8_t *find_key(ak_parser *self, ak_parse_node *record,
                                          ak_key_guess *guess, ak_cursor at, uint64_t depth)
{
    const uint8_t *quote = at.in + 1 + (at.in[1] == ' ');
    if (*at.in == (guess == &record->first ? '{' : ',') && *quote == '"') {
        ak_view key = {quote + 1, ak_plain_size(ak_vector_load(quote + 1))};
        const uint8_t *after = key.bytes + key.size;
        uint32_t position =
            ak_json_at(after, "\":") ? ak_names_find(record->keys, key) : AK_NOT_FOUND;
        if (position != AK_NOT_FOUND) {
            after += 2 + (after[2] == ' ');
            ak_key_guess_learn(guess, ak_view_between(at.in, after), &record->fields[position]);
            return after;
        }
    }
    return ak_parse_next_key(self, record, guess, at, depth);
}

AK_INLINE const uint8_t *next_key(ak_parser *self, ak_parse_node *record, ak_key_guess *guess,
                                  ak_cursor at, uint64_t depth)
{
    if (ak_text_guess_holds(&guess->text, at.in))
        return at.in + guess->text.size;
    return find_key(self, record, guess, at, depth);
}

/* Rewrites the values from `start` on in the schema's order, with defaults for missing keys. */
AK_INLINE ak_cursor put_in_order(ak_parser *self, const ak_parse_node *node, size_t first,
                                 const span *spans, uint8_t *start, ak_cursor at)
{
    uint8_t *ordered = at.out + AK_VECTOR_BYTES;
    at.out = ordered;
    for (size_t i = first; i < node->type->count; i++, spans++) {
        ak_view value = ak_missing_value(&node->type->members[i]);
        if (spans->start_plus_one)
            value = (ak_view){start + spans->start_plus_one - 1, spans->size};
        if (AK_UNLIKELY(!value.bytes)) {
            ak_parse_fail(self, at.in - 1,
                          "the key is missing, and the field has no default and cannot be null");
            return ak_parse_failed_in_field(self, node->type, i);
        }
        if (AK_UNLIKELY(!ak_parser_has_room(self, at, value.size)))
            return ak_parse_fail_room(self);
        at.out = ak_put_padded(at.out, value.bytes, value.size);
    }
    size_t size = (size_t)(at.out - ordered);
    return (ak_cursor){at.in, (uint8_t *)memmove(start, ordered, size) + size};
}

/* The rest of a record, from the first `field` that is not the one at `first`. */
static AK_OUTLINE ak_cursor parse_unordered(ak_parser *self, ak_parse_node *node, size_t first,
                                            ak_parse_field *field, ak_cursor at, uint64_t depth)
{
    size_t base = self->spans.size;
    size_t size = (node->type->count - first) * sizeof(span);
    if (!ak_buffer_reserve(&self->spans, size))
        return ak_parse_fail_memory(self);
    memset(ak_buffer_end(&self->spans), 0, size);
    self->spans.size += size;
    uint8_t *start = at.out;
    while (field) {
        /* Values may nest, and so move the spans. */
        size_t index = base / sizeof(span) + field->position - first;
        ak_cursor value = at;
        if (field->position < first || AK_ITEMS(self->spans, span)[index].start_plus_one)
            at = ak_parse_fail(self, at.in, "the key is repeated");
        else
            at = parse_value(self, field->node, field->action, at, depth);
        if (AK_UNLIKELY(!at.in))
            return ak_parse_failed_in_field(self, node->type, field->position);
        AK_ITEMS(self->spans, span)
        [index] = (span){(uint32_t)(value.out - start + 1), (uint32_t)(at.out - value.out)};
        if (!(at.in = next_key(self, node, &field->after, at, depth)))
            return AK_FAILED;
        field = field->after.field;
    }
    self->spans.size = base;
    return put_in_order(self, node, first, AK_ITEMS(self->spans, span) + base / sizeof(span), start,
                        at);
}

AK_INLINE ak_cursor parse_fields(ak_parser *self, ak_parse_node *node, ak_cursor at, uint64_t depth)
{
    if (AK_UNLIKELY(depth > self->most_depth))
        return ak_parse_fail_depth(self, at.in);
    ak_key_guess *guess = &node->first;
    for (ak_parse_field *expected = node->fields;; expected++) {
        if (AK_UNLIKELY(!(at.in = next_key(self, node, guess, at, depth))))
            return AK_FAILED;
        if (guess->field != expected) {
            size_t position = (size_t)(expected - node->fields);
            if (AK_LIKELY(!guess->field && position == node->type->count))
                return at;
            return parse_unordered(self, node, position, guess->field, at, depth);
        }
        at = parse_value(self, expected->node, expected->action, at, depth);
        if (AK_UNLIKELY(!at.in))
            return ak_parse_failed_in_field(self, node->type, expected->position);
        guess = &expected->after;
    }
}

static ak_cursor parse_record(ak_parser *self, ak_parse_node *node, ak_cursor at, uint64_t depth)
{
    return parse_fields(self, node, at, depth);
}

/* Returns the first item, or the closer, or NULL after a failure. */
AK_INLINE const uint8_t *open_collection(ak_parser *self, const ak_parse_node *node,
                                         const uint8_t *in, uint8_t opener, uint64_t depth)
{
    in = ak_json_skip_space(in);
    if (AK_UNLIKELY(*in != opener))
        return ak_parse_fail_type(self, in, node->type).in;
    if (AK_UNLIKELY(depth > self->most_depth))
        return ak_parse_fail_depth(self, in).in;
    return ak_json_skip_space(in + 1);
}

/* `slot` is the byte that was left for the count. */
AK_INLINE ak_cursor close_collection(uint8_t *slot, uint64_t count, ak_cursor at)
{
    at.out = ak_fill_gap(slot, 1, count, at.out);
    *at.out = 0;
    return (ak_cursor){at.in + 1, at.out + (count != 0)};
}

static ak_cursor parse_array(ak_parser *self, ak_parse_node *node, ak_cursor at, uint64_t depth)
{
    uint8_t *slot = at.out++;
    uint64_t count = 0;
    ak_parse_node *item = node->inner;
    if (!(at.in = open_collection(self, node, at.in, '[', depth)))
        return AK_FAILED;
    for (bool more = *at.in != ']'; more; count++) {
        /* A call would cost as much as a small record's fields. */
        at = is_ready_record(self, item, at) ? parse_fields(self, item, at, depth + 1)
                                             : parse_value(self, item, item->action, at, depth);
        if (AK_UNLIKELY(!at.in))
            return ak_parse_failed_in_item(self, count);
        at.in = ak_json_skip_space(at.in);
        if ((more = *at.in == ','))
            at.in = ak_json_skip_space(at.in + 1);
        else if (AK_UNLIKELY(*at.in != ']'))
            return ak_parse_fail_expecting(self, at.in, "\",\" or \"]\"");
    }
    if (AK_UNLIKELY(item->type->least_bytes == 0) &&
        !ak_tally_empty_items(&self->counts.empty_items, count, self->limits)) {
        ak_refuse_empty_items(&self->fault->error, self->limits);
        return ak_parse_fail_as_said(self, at.in);
    }
    return close_collection(slot, count, at);
}

AK_INLINE ak_cursor parse_entry(ak_parser *self, ak_parse_node *item, ak_cursor at, uint64_t depth)
{
    if (AK_UNLIKELY(*at.in != '"'))
        return ak_parse_fail_expecting(self, at.in, "a key in double quotes");
    if (AK_UNLIKELY(!ak_parser_has_room(self, at, 0)))
        return ak_parse_fail_room(self);
    ak_cursor value = parse_string(self, at);
    if (!value.in)
        return value;
    const uint8_t *text = at.out;
    while (*text++ & 0x80)
        continue;
    ak_map_key key = {ak_view_between(text, value.out), {at.in}};
    ak_buffer_append(&self->keys, &key, sizeof key);
    value.in = ak_json_skip_space(value.in);
    if (AK_UNLIKELY(*value.in != ':'))
        return ak_parse_fail_expecting(self, value.in, "\":\"");
    value.in = ak_json_skip_space(value.in + 1);
    if (AK_UNLIKELY(!(value = parse_value(self, item, item->action, value, depth)).in) &&
        !self->trials)
        ak_fault_in_key(self->fault, key.text);
    return value;
}

static ak_cursor parse_map(ak_parser *self, ak_parse_node *node, ak_cursor at, uint64_t depth)
{
    uint8_t *slot = at.out++;
    uint64_t count = 0;
    size_t first_key = AK_ITEM_COUNT(self->keys, ak_map_key);
    if (!(at.in = open_collection(self, node, at.in, '{', depth)))
        return AK_FAILED;
    for (bool more = *at.in != '}'; more; count++) {
        if (!(at = parse_entry(self, node->inner, at, depth)).in)
            return at;
        at.in = ak_json_skip_space(at.in);
        if ((more = *at.in == ','))
            at.in = ak_json_skip_space(at.in + 1);
        else if (AK_UNLIKELY(*at.in != '}'))
            return ak_parse_fail_expecting(self, at.in, "\",\" or \"}\"");
    }
    return ak_parse_check_map_keys(self, first_key) ? close_collection(slot, count, at) : AK_FAILED;
}
