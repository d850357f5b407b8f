/* Finding a block from any place in a container, by the sync marker before it: for splits, and to
 * go on after damage. */
#ifndef AK_OCF_SEEK_H
#define AK_OCF_SEEK_H

#include "ocf/header.h"

/* Moves an input that has just given its header to the first block of a split. A block belongs to
 * the split in which the marker before it starts, so blocks from `*end` on are another's. */
ak_status ak_seek_split(ak_input *input, const ak_header *header, ak_split split, uint64_t *end,
                        ak_error *error);

/* Moves an input from the start of a damaged block to the next place where a block or a container
 * could start, or else to its end. */
ak_status ak_seek_past_damage(ak_input *input, const ak_header *header, ak_error *error);

#endif
