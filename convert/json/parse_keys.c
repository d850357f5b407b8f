/* Keys that no guess foresaw: finding their fields, and refusing unknown and repeated ones. */
#include "convert/json/parser.h"

/* Returns the byte after the value of an unknown key, or NULL. */
static const uint8_t *drop_value(ak_parser *parser, const uint8_t *in, uint64_t depth)
{
    ak_json_stop stop;
    const uint8_t *after = ak_json_skip_value(in, parser->most_depth - depth, &stop);
    parser->counts.dropped_fields++;
    if (after)
        return after;
    if (stop.too_deep)
        return ak_parse_fail_depth(parser, stop.at).in;
    return ak_parse_fail_expecting(parser, stop.at, "valid JSON").in;
}

/* Returns the start of a key, or of the closing brace, or NULL. */
static const uint8_t *pass_separator(ak_parser *parser, const ak_parse_node *record,
                                     const uint8_t *in, bool first)
{
    in = ak_json_skip_space(in);
    if (first)
        return *in == '{' ? ak_json_skip_space(in + 1)
                          : ak_parse_fail_type(parser, in, record->type).in;
    if (*in == '}')
        return in;
    if (*in != ',')
        return ak_parse_fail_expecting(parser, in, "\",\" or \"}\"").in;
    in = ak_json_skip_space(in + 1);
    return *in == '}' ? ak_parse_fail_expecting(parser, in, "a key after the comma").in : in;
}

const uint8_t *ak_parse_next_key(ak_parser *parser, ak_parse_node *record, ak_key_guess *guess,
                                 ak_cursor at, uint64_t depth)
{
    const uint8_t *start = at.in;
    const uint8_t *next = NULL;
    ak_parse_field *field = NULL;
    bool dropped = false;
    for (; !next; dropped |= !next) {
        if (!(at.in = pass_separator(parser, record, at.in, guess == &record->first && !dropped)))
            return NULL;
        if (*at.in == '}') {
            next = at.in + 1;
            continue;
        }
        ak_view key;
        const uint8_t *value = ak_parse_key(parser, at, &key);
        if (!value)
            return NULL;
        uint32_t position = ak_names_find(record->keys, key);
        if (position != AK_NOT_FOUND) {
            field = &record->fields[position];
            next = value;
        } else if (!parser->options.drop_unknown) {
            return ak_parse_fail(
                       parser, at.in,
                       "%s has no field \"%s\"; add it to the schema, or use --unknown drop",
                       ak_describe(record->type).text, ak_excerpt_of(key).text)
                .in;
        } else if (!(at.in = drop_value(parser, value, depth))) {
            return NULL;
        }
    }
    ak_key_guess_learn(guess, ak_view_between(start, next), field);
    /* What was dropped must be counted each time. */
    if (dropped)
        guess->text.bits = 0;
    return next;
}

bool ak_parse_check_map_keys(ak_parser *parser, size_t first)
{
    const ak_map_key *repeat = ak_map_keys_pop(&parser->keys, first, &parser->key_table);

    if (parser->keys.failed || parser->key_table.failed)
        return ak_parse_fail_memory(parser).in;
    return !repeat ||
           ak_parse_fail(parser, repeat->source, AK_REPEATED_KEY, ak_excerpt_of(repeat->text).text)
               .in;
}
