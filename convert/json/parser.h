/* What the parts of the JSON parser share. parse.c has the hot paths, for the usual spellings of
 * values; the other parse_*.c files have the rest, and the errors.
 *
 * The output never moves during a record. Before each value there is room for all the input that
 * is left, which no string or number outgrows by more than a constant. When that no longer holds,
 * the parser fails with `needs_room`, and the record is read again into a larger buffer. */
#ifndef AK_CONVERT_JSON_PARSER_H
#define AK_CONVERT_JSON_PARSER_H

#include "convert/cursor.h"
#include "convert/json/parse_plan.h"
#include "convert/map_keys.h"
#include "convert/scalar.h"
#include "schema/fault.h"

enum { AK_PARSE_SPARE_ROOM = AK_SCALAR_ROOM + AK_SCALAR_TEXT_GAP + 256 };

/* What reading a record adds to, and a failed attempt takes back. */
typedef struct ak_parse_counts {
    uint64_t empty_items;
    uint64_t dropped_fields;
    uint64_t replaced;
} ak_parse_counts;

typedef struct ak_parser ak_parser;

/* Reads one value, after any space, at a depth of nesting. */
typedef ak_cursor ak_value_parser(ak_parser *parser, ak_parse_node *node, ak_cursor at,
                                  uint64_t depth);
AK_DECLARE_VARIANTS(ak_value_parser, ak_parse_value);

struct ak_parser {
    intptr_t most_lead; /* the greatest `out - in` that leaves that room */
    const uint8_t *end; /* of the text, where a NUL stands */
    uint64_t most_depth;
    const ak_limits *limits;
    ak_value_parser *parse_value;
    ak_parse_options options;
    ak_scalar_rules rules;
    ak_parse_counts counts;

    /* After a failure. */
    ak_fault *fault;
    const uint8_t *failed_at;
    bool needs_room;
    bool hinted;

    ak_buffer spans; /* for the fields of records whose keys are out of order */
    ak_buffer keys;  /* of the maps under way */
    ak_buffer key_table;
    ak_buffer repaired;
    /* For choosing a union's branch by trial. */
    uint64_t trials;
    struct ak_choice *choices;
    size_t choice_slots;
    size_t choice_count;
    uint64_t record_serial; /* choices from earlier records are void */
};

AK_INLINE bool ak_parser_has_room(const ak_parser *parser, ak_cursor at, size_t more)
{
    return (intptr_t)((uintptr_t)at.out + more - (uintptr_t)at.in) <= parser->most_lead;
}

/* Whether the failure is of a kind that no other reading of the text could avoid. */
AK_INLINE bool ak_parser_gave_up(const ak_parser *parser)
{
    return parser->needs_room || parser->fault->error.status != AK_BAD_DATA;
}

/* parse_fault.c: each records a failure at `in` and returns AK_FAILED. */
ak_cursor ak_parse_fail(ak_parser *parser, const uint8_t *in, const char *format, ...) AK_PRINTF(3);
/* The fault's error is already filled in. */
ak_cursor ak_parse_fail_as_said(ak_parser *parser, const uint8_t *in);
ak_cursor ak_parse_fail_expecting(ak_parser *parser, const uint8_t *in, const char *expected);
ak_cursor ak_parse_fail_type(ak_parser *parser, const uint8_t *in, const ak_type *type);
/* `in` is the byte that a string cannot hold, or the backslash of a bad escape. */
ak_cursor ak_parse_fail_in_string(ak_parser *parser, const uint8_t *in);
ak_cursor ak_parse_fail_encoding(ak_parser *parser, ak_view raw_string);
ak_cursor ak_parse_fail_depth(ak_parser *parser, const uint8_t *in);
ak_cursor ak_parse_fail_room(ak_parser *parser);
ak_cursor ak_parse_fail_memory(ak_parser *parser);
/* These add to the failure that has happened. */
ak_cursor ak_parse_failed_in_field(ak_parser *parser, const ak_type *record, size_t position);
ak_cursor ak_parse_failed_in_item(ak_parser *parser, uint64_t index);

/* parse_token.c: values that are not spelled the usual way. */

/* Reads a key and its colon, after any space, and returns the start of the value or NULL. The key
 * may lie in the room after `at.out`, where it lasts until that is written to. */
const uint8_t *ak_parse_key(ak_parser *parser, ak_cursor at, ak_view *key);
/* For a string that is not UTF-8, read from `start` to `end`: fails, or replaces what is wrong. */
ak_cursor ak_parse_invalid_string(ak_parser *parser, ak_cursor start, ak_cursor end);
/* Any scalar that is not a string, or a duration. */
ak_cursor ak_parse_scalar(ak_parser *parser, const ak_parse_node *node, ak_cursor at);

/* parse_keys.c */

/* Reads from the start of a record or the end of a value to the next value, or past the closing
 * brace, and makes that the guess. Returns NULL after a failure. */
const uint8_t *ak_parse_next_key(ak_parser *parser, ak_parse_node *record, ak_key_guess *guess,
                                 ak_cursor at, uint64_t depth);

/* Takes the keys of a map off `keys`, from the `first`, and fails if one is repeated. */
bool ak_parse_check_map_keys(ak_parser *parser, size_t first);

/* parse_union.c */
ak_cursor ak_parse_union(ak_parser *parser, ak_parse_node *node, ak_cursor at, uint64_t depth);
/* Adds a hint to the failure of a bare union, if the value was a tag. */
ak_cursor ak_parse_failed_in_union(ak_parser *parser, const ak_parse_node *node, const uint8_t *in);

#endif
