/* Reading streams of messages, in any envelope and framing. */
#ifndef AK_CONVERT_MESSAGES_CUTTER_H
#define AK_CONVERT_MESSAGES_CUTTER_H

#include "schema/cutter.h"

/* `reading` has a resolver. */
ak_status ak_message_cutter_new(const ak_reading *reading, ak_format envelope, ak_cutter **cutter,
                                ak_error *error);

#endif
