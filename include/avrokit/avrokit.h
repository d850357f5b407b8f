/* All of libavrokit. To convert records, make an ak_source and an ak_sink, and hand both to
 * ak_pipeline_run. */
#ifndef AVROKIT_AVROKIT_H
#define AVROKIT_AVROKIT_H

#include <avrokit/compat.h>
#include <avrokit/pipeline.h>
#include <avrokit/show.h>
#include <avrokit/version.h>
#include <avrokit/weigh.h>

#endif
