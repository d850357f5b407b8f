/* Between the two halves of the grammar: types and fields in parse_type.c, and files and their
 * declarations in parse.c. JSON results are new references, and may be NULL after a failure. */
#ifndef AK_SCHEMA_IDL_PARSER_H
#define AK_SCHEMA_IDL_PARSER_H

#include "schema/idl/lexer.h"

typedef struct ak_idl_parser {
    ak_lexer lexer;
    ak_idl_unit *unit;
    const char *space; /* of the record being read, or else of the file */
    bool optional;     /* whether the last type ended with a question mark */
} ak_idl_parser;

AK_INLINE ak_idl_place ak_idl_here(const ak_idl_parser *parser)
{
    return (ak_idl_place){parser->lexer.file, parser->lexer.token.text.bytes};
}

/* Without its backquotes. It lasts as long as the unit, and is empty after a failure. */
const char *ak_idl_take_name(ak_idl_parser *parser, const char *what);
/* An object, or NULL if there are none. */
json_t *ak_idl_take_annotations(ak_idl_parser *parser);
json_t *ak_idl_take_integer(ak_idl_parser *parser);
json_t *ak_idl_take_type(ak_idl_parser *parser);
/* What follows a field's or a parameter's type, which is borrowed. */
json_t *ak_idl_take_variable(ak_idl_parser *parser, json_t *type, ak_view shared_doc);

/* Each adds to a declaration that starts at `at`, and refuses an attribute that it already has.
 * They take the references to `value` and `annotations`. */
void ak_idl_set(ak_idl_parser *parser, json_t *object, const char *key, json_t *value,
                const uint8_t *at);
void ak_idl_annotate(ak_idl_parser *parser, json_t *object, json_t *annotations, const uint8_t *at);
void ak_idl_document(ak_idl_parser *parser, json_t *object, ak_view doc, const uint8_t *at);

#endif
