/* The user's metadata for a container that is being written. Zeroed, it is empty. */
#ifndef AK_OCF_METADATA_H
#define AK_OCF_METADATA_H

#include "base/arena.h"
#include "ocf/header.h"
#include <jansson.h>

typedef struct ak_metadata {
    ak_buffer entries; /* of ak_meta */
    json_t *positions; /* of the entries, by key */
    size_t chosen;     /* the leading entries, which the caller gave and no input overrides */
    ak_buffer lost;    /* of ak_meta: those that have been named */
    ak_arena arena;
} ak_metadata;

/* Takes the caller's entries. Of two with one key, the later stands. */
ak_status ak_metadata_choose(ak_metadata *metadata, const ak_meta *meta, size_t count,
                             ak_error *error);
/* Adds the user's entries of an input, but for keys that it has. */
ak_status ak_metadata_inherit(ak_metadata *metadata, const ak_preamble *input, ak_error *error);
/* An entry of the input that the metadata lacks or contradicts, or NULL. Each key comes once, and
 * after a screenful no more come. */
const ak_meta *ak_metadata_next_lost(ak_metadata *metadata, const ak_preamble *input);
void ak_metadata_clear(ak_metadata *metadata);

#endif
