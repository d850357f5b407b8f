/* Reading streams of messages, in any envelope and framing. */
#ifndef AK_CONVERT_MESSAGES_READER_H
#define AK_CONVERT_MESSAGES_READER_H

#include "schema/reader.h"

/* `reading` has a resolver. */
ak_status ak_message_reader_new(const ak_reading *reading, ak_format envelope, ak_reader **reader,
                                ak_error *error);

#endif
