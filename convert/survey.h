/* Adding up what the batches of each file held, for an inspector. */
#ifndef AK_CONVERT_SURVEY_H
#define AK_CONVERT_SURVEY_H

#include "schema/batch.h"

/* Zeroed but for the inspector, it is ready. */
typedef struct ak_survey {
    const ak_inspector *inspector;
    ak_summary summary;
    ak_excerpt codec;
    ak_excerpt unknown_codec;
} ak_survey;

ak_status ak_survey_add(ak_survey *survey, const ak_batch *batch, ak_error *error);
void ak_survey_clear(ak_survey *survey);

#endif
