/* A container's header: magic bytes, a map of metadata, and the sync marker. */
#ifndef AK_OCF_HEADER_H
#define AK_OCF_HEADER_H

#include "base/input.h"
#include "ocf/codec.h"
#include <avrokit/source.h>
#include <stdatomic.h>

#define AK_OCF_MAGIC "Obj\x01"

enum { AK_OCF_MAGIC_BYTES = 4, AK_SYNC_BYTES = 16 };

/* It never changes once read, and the batches cut under it share it. */
typedef struct ak_header {
    atomic_size_t owners;
    ak_buffer bytes; /* as they stood in the file */
    ak_buffer meta;  /* of ak_meta, which point into `bytes` */
    const uint8_t *sync;
    ak_schema *schema;
    ak_view codec_name;
    const ak_codec *codec; /* NULL if unknown, which matters only once a block is opened */
} ak_header;

/* Reads the header at the input's position. It takes the schema from `earlier` (which may be
 * NULL) if the text is the same, which saves parsing it and compiling its plans. */
ak_status ak_header_read(ak_input *input, const ak_limits *limits, const ak_header *earlier,
                         ak_header **header, ak_error *error);
ak_header *ak_header_share(ak_header *header);
void ak_header_free(ak_header *header);
ak_preamble ak_header_preamble(const ak_header *header);

/* `meta` has the user's entries only. */
void ak_header_write_up_to_marker(ak_buffer *out, const ak_schema *schema, const ak_codec *codec,
                                  const ak_meta *meta, size_t meta_count);

/* The last entry with this key, as in any map, or NULL. */
const ak_meta *ak_meta_find(const ak_meta *meta, size_t count, ak_view key);
ak_view ak_codec_name_in(const ak_preamble *preamble);
bool ak_meta_is_reserved(ak_view key);

#endif
