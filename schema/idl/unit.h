/* An IDL file or a JSON protocol, with all that it imports, as declarations in Avro's JSON. The
 * schema parser takes them as imports, and so remains the only judge of what a schema may say. */
#ifndef AK_SCHEMA_IDL_UNIT_H
#define AK_SCHEMA_IDL_UNIT_H

#include "schema/type.h"

typedef struct ak_idl_file {
    const char *path; /* NULL for text that is in no file */
    ak_view text;
    bool imported;
} ak_idl_file;

typedef struct ak_idl_place {
    const ak_idl_file *file;
    const uint8_t *at;
} ak_idl_place;

typedef struct ak_idl_unit {
    /* Set by the owner; the rest starts zeroed. */
    const ak_limits *limits;

    json_t *declarations; /* as ak_declarations_add fills them */
    json_t *main;         /* the type after `schema`, or NULL */
    ak_idl_place main_place;

    ak_arena arena;
    ak_buffer marks;
    void *last_marked; /* an iterator in `declarations` */
    json_t *files_read;
    size_t import_depth;
    uint64_t text_bytes;
} ak_idl_unit;

/* Both borrow the text until the unit is cleared. Imports are found beside `path`, or without one,
 * in the current directory. */
ak_status ak_idl_read(ak_idl_unit *unit, const char *path, ak_view text, ak_error *error);
ak_status ak_idl_read_protocol(ak_idl_unit *unit, const json_t *protocol, ak_error *error);
void ak_idl_unit_clear(ak_idl_unit *unit);

/* Puts the place of the first suspect that has one before the error, or else `otherwise`, which may
 * be zeroed. */
ak_status ak_idl_blame(const ak_idl_unit *unit, const json_t *suspects, ak_idl_place otherwise,
                       ak_error *error);

/* For the parser. Those that return bool fail only if memory runs out. */

ak_status ak_idl_locate(ak_idl_place place, ak_error *error);
/* Remembers where some JSON came from. A reference also has the namespace that it stands in. */
bool ak_idl_mark(ak_idl_unit *unit, json_t *json, ak_idl_place place, const char *space);
bool ak_idl_declare(ak_idl_unit *unit, const json_t *json, ak_view space, ak_idl_place place);
/* Counts text against the limit on a schema's size. */
ak_status ak_idl_charge(ak_idl_unit *unit, size_t bytes, ak_error *error);

typedef enum ak_idl_import_kind {
    AK_IMPORT_IDL,
    AK_IMPORT_PROTOCOL,
    AK_IMPORT_SCHEMA
} ak_idl_import_kind;

ak_status ak_idl_import(ak_idl_unit *unit, ak_idl_import_kind kind, const char *name,
                        ak_idl_place place, ak_error *error);
/* parse.c */
ak_status ak_idl_parse(ak_idl_unit *unit, const ak_idl_file *file, ak_error *error);

#endif
