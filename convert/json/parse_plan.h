/* The plan that reads JSON: a node for each type.
 *
 * A record's keys are not looked up one by one. The plan remembers the exact text that came
 * between each value and the next (such as `, "name": `), and tries it first as one vector. So any
 * spacing and any key order are quick, as long as records resemble each other. */
#ifndef AK_CONVERT_JSON_PARSE_PLAN_H
#define AK_CONVERT_JSON_PARSE_PLAN_H

#include "convert/json/guess.h"
#include "convert/json/unions.h"
#include "schema/plans.h"

/* A node's action is its ak_form, or this: a bare union of null and one other type. */
enum { AK_PARSE_OPTIONAL = AK_FORM_COUNT };

typedef struct ak_parse_node ak_parse_node;
typedef struct ak_parse_field ak_parse_field;

/* The text expected next in an object, up to a value or past the closing brace. */
typedef struct ak_key_guess {
    ak_text_guess text;
    ak_parse_field *field; /* NULL for the closing brace */
} ak_key_guess;

AK_INLINE void ak_key_guess_learn(ak_key_guess *guess, ak_view text, ak_parse_field *field)
{
    ak_text_guess_learn(&guess->text, text);
    guess->field = field;
}

typedef enum ak_tag_use { AK_TAG_UNSEEN, AK_TAG_ONLY, AK_TAG_OR_KEY } ak_tag_use;

struct ak_parse_field {
    ak_key_guess after;
    ak_parse_node *node;
    uint32_t position;
    uint8_t action; /* the node's */
};

struct ak_parse_node {
    const ak_type *type;
    uint8_t action;
    ak_form form;
    /* A collection's items, or an optional's other type. */
    ak_parse_node *inner;
    uint8_t null_byte;

    ak_parse_field *fields;
    const ak_names *keys;
    ak_key_guess first;

    ak_parse_node **branches;
    ak_tag_use *tag_uses; /* of each branch's name, found when it is first met */
    ak_union_shape shape;
};

typedef struct ak_parse_options {
    ak_dialect dialect;
    bool drop_unknown;
    bool no_tags; /* the text was not made for Avro, so an object is never a union's tag */
} ak_parse_options;

/* It takes ak_parse_options, and gives the root's node. */
ak_plan_compiler ak_parse_plan_compile;

/* The node for another type of the same schema. */
AK_INLINE ak_parse_node *ak_parse_node_for(ak_parse_node *node, const ak_type *type)
{
    return node - node->type->index + type->index;
}

#endif
