#include "schema/emit.h"
#include "schema/idl/parser.h"
#include "schema/idl/words.h"
#include <strings.h>

const char *ak_idl_take_name(ak_idl_parser *parser, const char *what)
{
    ak_lexer *lexer = &parser->lexer;
    if (lexer->token.kind != AK_TOKEN_WORD) {
        ak_lexer_want(lexer, what);
        return "";
    }
    ak_view word = ak_lexer_take(lexer).text;
    char *name = ak_arena_take(&parser->unit->arena, word.size + 1, 1);
    if (!ak_lexer_check(lexer, name != NULL))
        return "";
    size_t size = 0;
    for (size_t i = 0; i < word.size; i++) {
        if (word.bytes[i] != '`')
            name[size++] = (char)word.bytes[i];
    }
    if ((word.size - size) % 2 || !ak_idl_is_identifier(ak_view_of(name)))
        ak_lexer_fail(lexer, word.bytes,
                      "invalid IDL: \"%s\" is not %s: a name has letters, digits and underscores",
                      ak_excerpt_of(word).text, what);
    return name;
}

void ak_idl_set(ak_idl_parser *parser, json_t *object, const char *key, json_t *value,
                const uint8_t *at)
{
    if (json_object_get(object, key))
        ak_lexer_fail(&parser->lexer, at, "invalid IDL: \"%s\" is given twice; remove @%s",
                      ak_excerpt_of(ak_view_of(key)).text, ak_excerpt_of(ak_view_of(key)).text);
    ak_lexer_check(&parser->lexer, json_object_set_new(object, key, value) == 0);
}

json_t *ak_idl_take_annotations(ak_idl_parser *parser)
{
    ak_lexer *lexer = &parser->lexer;
    json_t *annotations = NULL;
    while (ak_view_is(lexer->token.text, "@")) {
        const uint8_t *at = ak_lexer_take(lexer).text.bytes;
        const char *name = ak_idl_take_name(parser, "the name of an annotation");
        ak_lexer_expect(lexer, "(");
        if (!annotations)
            annotations = json_object();
        ak_idl_set(parser, annotations, name, ak_idl_take_value(lexer), at);
        ak_lexer_expect(lexer, ")");
    }
    return annotations;
}

void ak_idl_annotate(ak_idl_parser *parser, json_t *object, json_t *annotations, const uint8_t *at)
{
    for (void *it = json_object_iter(annotations); it; it = json_object_iter_next(annotations, it))
        ak_idl_set(parser, object, json_object_iter_key(it),
                   json_incref(json_object_iter_value(it)), at);
    json_decref(annotations);
}

void ak_idl_document(ak_idl_parser *parser, json_t *object, ak_view doc, const uint8_t *at)
{
    ak_buffer *text = &parser->lexer.scratch;
    text->size = 0;
    if (!doc.bytes || !ak_lexer_check(&parser->lexer, ak_buffer_reserve(text, doc.size)))
        return;
    ak_idl_append_doc(text, doc);
    ak_idl_set(parser, object, "doc", json_stringn((const char *)text->bytes, text->size), at);
}

json_t *ak_idl_take_integer(ak_idl_parser *parser)
{
    ak_lexer *lexer = &parser->lexer;
    return lexer->token.kind == AK_TOKEN_NUMBER ? ak_idl_take_value(lexer)
                                                : ak_lexer_want(lexer, "a whole number");
}

static json_t *take_decimal(ak_idl_parser *parser)
{
    ak_lexer *lexer = &parser->lexer;
    ak_lexer_expect(lexer, "(");
    json_t *type = ak_json_with(json_pack("{ss ss}", "type", "bytes", "logicalType", "decimal"),
                                "precision", ak_idl_take_integer(parser));
    if (ak_lexer_accept(lexer, ","))
        type = ak_json_with(type, "scale", ak_idl_take_integer(parser));
    ak_lexer_expect(lexer, ")");
    return type;
}

static json_t *take_collection(ak_idl_parser *parser, const char *kind, const char *attribute)
{
    ak_lexer_expect(&parser->lexer, "<");
    json_t *item = ak_idl_take_type(parser);
    ak_lexer_expect(&parser->lexer, ">");
    return ak_json_with(json_pack("{ss}", "type", kind), attribute, item);
}

static json_t *take_union(ak_idl_parser *parser)
{
    json_t *branches = json_array();
    ak_lexer_expect(&parser->lexer, "{");
    do
        branches = ak_json_appended(branches, ak_idl_take_type(parser));
    while (ak_lexer_accept(&parser->lexer, ","));
    ak_lexer_expect(&parser->lexer, "}");
    return branches;
}

static json_t *take_reference(ak_idl_parser *parser)
{
    ak_idl_place place = ak_idl_here(parser);
    json_t *name = json_string(ak_idl_take_name(parser, "a type"));
    ak_lexer_check(&parser->lexer, ak_idl_mark(parser->unit, name, place, parser->space));
    return name;
}

/* Only what is `annotated` needs an object where a name in quotes would do. */
static json_t *take_bare_type(ak_idl_parser *parser, bool annotated)
{
    ak_lexer *lexer = &parser->lexer;
    const ak_idl_type_word *word = ak_idl_type_of_word(lexer->token.text);
    if (word) {
        ak_lexer_take(lexer);
        return annotated || word->logical_name
                   ? ak_json_with_text(json_pack("{ss}", "type", word->type), "logicalType",
                                       word->logical_name)
                   : json_string(word->type);
    }
    if (ak_lexer_accept(lexer, "decimal"))
        return take_decimal(parser);
    if (ak_lexer_accept(lexer, "array"))
        return take_collection(parser, "array", "items");
    if (ak_lexer_accept(lexer, "map"))
        return take_collection(parser, "map", "values");
    return ak_lexer_accept(lexer, "union") ? take_union(parser) : take_reference(parser);
}

static json_t *marked(ak_idl_parser *parser, json_t *json, ak_idl_place place)
{
    ak_lexer_check(&parser->lexer, ak_idl_mark(parser->unit, json, place, NULL));
    return json;
}

json_t *ak_idl_take_type(ak_idl_parser *parser)
{
    ak_lexer *lexer = &parser->lexer;
    ak_idl_place place = ak_idl_here(parser);
    if (!ak_lexer_descend(lexer))
        return NULL;
    json_t *annotations = ak_idl_take_annotations(parser);
    json_t *type = marked(parser, take_bare_type(parser, annotations != NULL), place);
    lexer->depth--;
    if (annotations && !json_is_object(type))
        ak_lexer_fail(lexer, place.at,
                      "invalid IDL: a union or a type's name takes no annotations; those of a "
                      "field go between its type and its name");
    ak_idl_annotate(parser, type, annotations, place.at);
    parser->optional = ak_lexer_accept(lexer, "?");
    return parser->optional ? marked(parser, json_pack("[s o]", "null", type), place) : type;
}

/* Java takes these in any case, and writes them in lower case. */
static void lower_order(ak_idl_parser *parser, json_t *order)
{
    static const char *const orders[] = {"ascending", "descending", "ignore"};
    for (size_t i = 0; json_is_string(order) && i < AK_COUNT(orders); i++) {
        if (strcasecmp(json_string_value(order), orders[i]) == 0)
            ak_lexer_check(&parser->lexer, json_string_set(order, orders[i]) == 0);
    }
}

json_t *ak_idl_take_variable(ak_idl_parser *parser, json_t *type, ak_view shared_doc)
{
    ak_lexer *lexer = &parser->lexer;
    ak_idl_place place = ak_idl_here(parser);
    ak_view doc = lexer->token.doc.bytes ? lexer->token.doc : shared_doc;
    json_t *annotations = ak_idl_take_annotations(parser);
    const char *name = ak_idl_take_name(parser, "the name of a field");
    json_t *value = ak_lexer_accept(lexer, "=") ? ak_idl_take_value(lexer) : NULL;
    /* Before Avro 1.12, a default had to fit the first branch. */
    bool null_last = parser->optional && value && !json_is_null(value);
    json_t *field = json_pack("{ss so}", "name", name, "type",
                              null_last ? json_pack("[O s]", json_array_get(type, 1), "null")
                                        : json_incref(type));
    ak_idl_document(parser, field, doc, place.at);
    if (value)
        ak_idl_set(parser, field, "default", value, place.at);
    lower_order(parser, json_object_get(annotations, "order"));
    ak_idl_annotate(parser, field, annotations, place.at);
    return marked(parser, field, place);
}
