/* The transform behind --where: it narrows runs to the stretches of records that pass. */
#ifndef AK_CONVERT_SELECT_FILTER_H
#define AK_CONVERT_SELECT_FILTER_H

#include "convert/select/condition.h"
#include "convert/transform.h"

void ak_filter_apply(ak_transform *filter, ak_batch *batch, const ak_reading *reading,
                     const ak_condition *conditions, size_t count);

#endif
