/* All of libavrokit. Records come from an ak_source and go to an ak_sink. ak_pipeline_run joins the
 * two, and an ak_reader or ak_writer (records.h) puts your own code in the place of one. For single
 * messages in memory, see message.h. */
#ifndef AVROKIT_AVROKIT_H
#define AVROKIT_AVROKIT_H

#include <avrokit/compat.h>
#include <avrokit/message.h>
#include <avrokit/pipeline.h>
#include <avrokit/show.h>
#include <avrokit/version.h>
#include <avrokit/weigh.h>

#endif
