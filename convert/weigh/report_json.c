/* The report as a line of JSON, laid out as docs/weigh.md says. */
#include "convert/weigh/report.h"

#include "schema/emit.h"
#include "schema/jansson_guard.h"
#include <stdlib.h>

enum { RATIO_DIGITS = 4 };

static const char *const format_keys[AK_WEIGHED_FORMATS] = {"json", "avro", "soe", "confluent",
                                                            "protobuf"};

/* Each of these gives NULL if memory runs out, and passes a NULL on. */

static json_t *figure(const ak_weigh_report *report, uint64_t bytes)
{
    uint64_t json = report->total.formats[AK_WEIGH_JSON].bytes;
    return json_pack("{sI so}", "bytes", (json_int_t)bytes, "ratio",
                     json ? json_real((double)bytes / (double)json) : json_null());
}

static json_t *missing(const char *reason)
{
    return json_pack("{sn ss}", "bytes", "reason", reason);
}

static json_t *by_codec(const ak_weigh_report *report, const ak_codec *const *codecs, size_t count,
                        const uint64_t *bytes)
{
    json_t *figures = json_object();
    for (size_t i = 0; i < count; i++)
        figures = ak_json_with(figures, codecs[i]->name, figure(report, bytes[i]));
    return figures;
}

static json_t *describe_format(const ak_weigh_report *report, ak_weighed_format format)
{
    if (format == AK_WEIGH_PROTOBUF && report->no_protobuf)
        return missing(report->no_protobuf);
    const ak_format_weight *weight = &report->total.formats[format];
    json_t *it = figure(report, weight->bytes);
    it = ak_json_with(it, "alone",
                      by_codec(report, ak_message_codecs, AK_MESSAGE_CODECS, weight->alone_bytes));
    return ak_json_with(
        it, "batched",
        by_codec(report, ak_message_codecs, AK_MESSAGE_CODECS, weight->batched_bytes));
}

static json_t *describe_schema(const ak_ledger *ledger)
{
    json_t *fields = json_array();
    for (size_t i = 1; i < AK_ITEM_COUNT(ledger->fields, ak_weighed_field); i++) {
        const ak_weighed_field *field = &AK_ITEMS(ledger->fields, ak_weighed_field)[i];
        fields = ak_json_appended(fields, json_pack("{ss sI}", "path", ak_path_shown(field->path),
                                                    "bytes", (json_int_t)field->bytes));
    }
    json_t *descriptor = ledger->no_descriptor.status
                             ? missing(ledger->no_descriptor.message)
                             : json_pack("{sI}", "bytes", (json_int_t)ledger->descriptor_bytes);
    return json_pack("{ss ss sI s{sI} so so}", "name", ak_name_text(ledger->schema->root->name),
                     "fingerprint", ak_fingerprint_format(ledger->fingerprint).text, "records",
                     (json_int_t)ledger->weights.records, "canonical", "bytes",
                     (json_int_t)ledger->canonical_bytes, "descriptor", descriptor, "fields",
                     fields);
}

bool ak_weigh_report_json(const ak_weigh_report *report, ak_buffer *out)
{
    const ak_weights *total = &report->total;
    json_t *formats = json_object();
    for (ak_weighed_format format = 0; format < AK_WEIGHED_FORMATS; format++)
        formats = ak_json_with(formats, format_keys[format], describe_format(report, format));
    json_t *schemas = json_array();
    for (const ak_ledger *ledger = report->ledgers; ledger; ledger = ledger->next)
        schemas = ak_json_appended(schemas, describe_schema(ledger));
    json_t *whole = json_pack(
        "{sI sI sI so so so}", "records", (json_int_t)total->records, "tombstones",
        (json_int_t)report->tombstones, "batches", (json_int_t)total->batches, "formats", formats,
        "containers",
        by_codec(report, ak_container_codecs, AK_CONTAINER_CODECS, total->container_bytes),
        "schemas", schemas);
    /* ASCII, so that a name cannot bring a terminal's eight-bit controls. */
    char *text = ak_jansson_dump(whole, JSON_COMPACT | JSON_ENSURE_ASCII |
                                            JSON_REAL_PRECISION(RATIO_DIGITS));
    json_decref(whole);
    if (!text)
        return false;
    ak_buffer_append_text(out, text);
    ak_buffer_append_byte(out, '\n');
    free(text);
    return !out->failed;
}
