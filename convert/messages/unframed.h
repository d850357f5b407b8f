/* Finding the ends of messages that stand back to back, which takes walking each by its schema. */
#ifndef AK_CONVERT_MESSAGES_UNFRAMED_H
#define AK_CONVERT_MESSAGES_UNFRAMED_H

#include "convert/messages/opener.h"
#include "soe/frame.h"

/* As ak_frames_split. A fault is in the message at the splitter's `at`. */
ak_status ak_unframed_split(ak_opener *opener, ak_splitter *splitter, ak_view bytes, bool ended,
                            ak_fault *fault);

#endif
