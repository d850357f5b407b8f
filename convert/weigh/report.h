/* The figures of a whole run, as text. */
#ifndef AK_CONVERT_WEIGH_REPORT_H
#define AK_CONVERT_WEIGH_REPORT_H

#include "convert/weigh/ledger.h"

/* The ledgers are done with, so their fields are no tree any more, but go from the heaviest down,
 * after the entry for the whole record. */
typedef struct ak_weigh_report {
    const ak_ledger *ledgers; /* in the order that their schemas came */
    ak_weights total;
    uint64_t tombstones;
    const char *no_protobuf; /* why there are no figures for it, or NULL */
} ak_weigh_report;

/* Each appends, and returns false if memory runs out. */
bool ak_weigh_report_json(const ak_weigh_report *report, ak_buffer *out);
bool ak_weigh_report_table(const ak_weigh_report *report, ak_buffer *out);

#endif
