/* A sketch of the values seen at one place in some JSON, from which a type is then chosen.
 *
 * Each batch draws its own, and they are merged in order. How the input was cut does not show in
 * the result: facts only add up, and keys are ordered by where they first stood. The one exception
 * is an object so heavy that it is judged before the end, and threads do not move the cuts. */
#ifndef AK_CONVERT_INFER_SKETCH_H
#define AK_CONVERT_INFER_SKETCH_H

#include "convert/json/parser.h"

/* Objects with more distinct keys than this are keyed by data, whatever else is true of them. */
enum { AK_MOST_TOP_KEYS = 16384, AK_MOST_INNER_KEYS = 1024 };

enum {
    AK_SAW_NULL = 1 << 0,
    AK_SAW_BOOLEAN = 1 << 1,
    AK_SAW_WHOLE = 1 << 2,
    AK_SAW_WIDE_WHOLE = 1 << 3, /* that a double would change */
    AK_SAW_FRACTION = 1 << 4,
    AK_SAW_NONFINITE = 1 << 5,
    AK_SAW_EXACT = 1 << 6, /* that only a decimal holds */
    AK_SAW_STRING = 1 << 7,
    AK_SAW_ARRAY = 1 << 8,
    AK_SAW_OBJECT = 1 << 9,
    AK_SAW_ROUNDED = 1 << 10, /* past a long, with a point or exponent; a double changes it */
};

typedef struct ak_sketch ak_sketch;
typedef struct ak_sketch_field ak_sketch_field;

/* As the parser's guesses: the text before the next value, or up to the closing brace. */
typedef struct ak_sketch_guess {
    ak_text_guess text;
    ak_sketch_field *field;
} ak_sketch_guess;

struct ak_sketch {
    unsigned saw;
    uint32_t whole_digits; /* the most before any number's point, and after it */
    uint32_t places;
    ak_sketch *items;
    /* Objects have fields, or else all their values in one sketch. */
    uint64_t objects;
    ak_sketch *values;
    ak_sketch_field **fields;
    size_t field_count;
    size_t field_room;
    uint64_t weight; /* fields that merging has made here and below */
    ak_names positions;
    ak_sketch_guess first;
};

struct ak_sketch_field {
    ak_sketch_guess after;
    ak_view key;
    uint64_t first_seen;
    uint64_t objects;     /* that have it */
    uint64_t last_object; /* so that a repeated key counts once */
    ak_sketch value;
};

/* Each returns NULL or false if memory runs out. `top` says that the sketch is of whole records. */
ak_sketch *ak_sketch_part(ak_arena *arena, ak_sketch **part);
/* The field for a padded key, which is added if it is new. */
ak_sketch_field *ak_sketch_field_for(ak_arena *arena, ak_sketch *sketch, ak_view key,
                                     uint64_t seen_at);
/* Whether there are many keys, of which an object has few. */
bool ak_sketch_is_sparse(const ak_sketch *sketch, bool top);
/* Gives up the fields for one sketch of all values. */
bool ak_sketch_make_map(ak_arena *arena, ak_sketch *sketch);
bool ak_sketch_merge(ak_arena *arena, ak_sketch *into, const ak_sketch *from, bool top);

typedef struct ak_sketcher {
    ak_parser *parser; /* for its text, limits and failures */
    ak_arena arena;
    ak_sketch records;
    const uint8_t *text;
    uint64_t text_offset; /* in all the inputs */
    ak_buffer scratch;
} ak_sketcher;

/* Adds the record at `in`, and returns the byte after it, or NULL with the parser's fault set. */
typedef const uint8_t *ak_record_sketcher(ak_sketcher *sketcher, const uint8_t *in);
AK_DECLARE_VARIANTS(ak_record_sketcher, ak_sketch_record);

/* choose.c. It may turn objects of the sketch into maps. */
ak_status ak_sketch_to_schema(ak_arena *arena, ak_sketch *records, const ak_limits *limits,
                              ak_schema **schema, ak_error *error);

#endif
