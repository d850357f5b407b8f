/* What the parts of the schema parser share. NULL and false mean that `fault` is set. `space` is
 * the namespace that the JSON stands in. */
#ifndef AK_SCHEMA_BUILD_H
#define AK_SCHEMA_BUILD_H

#include "schema/fault.h"
#include "schema/imports.h"

typedef struct ak_builder {
    ak_schema *schema;
    const ak_limits *limits;
    bool strict;
    json_t *declared; /* full name to index */
    ak_buffer full_name;
    ak_fault fault;
    ak_imports *imports;
    size_t import_depth;
    size_t depth;
    bool imported;
} ak_builder;

/* parse.c */
void *ak_build_fail(ak_builder *self, const char *format, ...) AK_PRINTF(2);
void *ak_build_starve(ak_builder *self);
/* As a failure travels outwards, it lists the JSON that it passes. */
void ak_build_suspect(const ak_builder *self, const json_t *json);
ak_view ak_build_keep(ak_builder *self, ak_view name);
ak_type *ak_build_blank(ak_builder *self, ak_kind kind, const json_t *json);
ak_type *ak_build_type(ak_builder *self, const json_t *json, ak_view space);
ak_type *ak_build_object(ak_builder *self, const json_t *json, ak_view space);

/* build_name.c */
bool ak_build_check_name(ak_builder *self, const char *what, ak_view name, bool dotted);
bool ak_build_check_attributes(ak_builder *self, const json_t *json, bool of_field);
ak_type *ak_build_reference(ak_builder *self, ak_view name, const json_t *json, ak_view space);
ak_type *ak_build_named(ak_builder *self, ak_kind kind, const json_t *json, ak_view space);

/* build_body.c */
bool ak_build_body(ak_builder *self, ak_type *type);
ak_type *ak_build_union(ak_builder *self, const json_t *json, ak_view space);

#endif
