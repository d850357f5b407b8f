/* The transform behind --where: it narrows runs to the stretches of records that pass. */
#ifndef AK_CONVERT_SELECT_FILTER_H
#define AK_CONVERT_SELECT_FILTER_H

#include "convert/select/condition.h"
#include "schema/adapt.h"
#include "schema/cutter.h"
#include "schema/plans.h"

/* One batch's plans and working space. Zeroed, it is ready. */
typedef struct ak_filter {
    ak_plans plans;
    ak_adapter adapter;

    ak_buffer scratch;
    ak_buffer old_runs;
} ak_filter;

void ak_filter_apply(ak_filter *filter, ak_batch *batch, const ak_reading *reading,
                     const ak_condition *conditions, size_t count);
void ak_filter_clear(ak_filter *filter);

#endif
