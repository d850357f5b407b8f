/* The report as tables for people, within 80 columns unless a name or a reason is long. Names from
 * the data end their lines, so their widths do not matter. */
#include "convert/weigh/report.h"

#include <inttypes.h>
#include <stdio.h>

enum { BAR_CELLS = 24, FIELDS_SHOWN = 15 };

static const char *const format_labels[AK_WEIGHED_FORMATS] = {"JSON", "raw Avro", "single-object",
                                                              "Confluent", "Protobuf"};

typedef struct page {
    const ak_weigh_report *report;
    ak_buffer *out;
    uint64_t longest_bar;
} page;

typedef struct cell {
    char text[32]; /* 20 digits and 6 commas */
} cell;

static void AK_PRINTF(2) put(page *self, const char *format, ...)
{
    char text[2 * AK_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ak_buffer_append_text(self->out, text);
}

static const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static cell with_commas(uint64_t number)
{
    cell it = {""};
    cell digits;
    int left = snprintf(digits.text, sizeof digits.text, "%" PRIu64, number);
    char *out = it.text;
    for (const char *digit = digits.text; left; digit++) {
        *out++ = *digit;
        if (--left && left % 3 == 0)
            *out++ = ',';
    }
    return it;
}

static cell percent(uint64_t part, uint64_t whole)
{
    cell it = {"-"};
    if (whole)
        (void)snprintf(it.text, sizeof it.text, "%.1f%%", 100.0 * (double)part / (double)whole);
    return it;
}

static cell of_json(const page *self, uint64_t bytes)
{
    return percent(bytes, self->report->total.formats[AK_WEIGH_JSON].bytes);
}

/* Returns how many cells it took. Any weight at all shows as an eighth of one. */
static int put_bar(page *self, uint64_t bytes, uint64_t longest)
{
    static const char *const ends[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    int eighths =
        bytes ? (int)ak_max((uint64_t)(8.0 * BAR_CELLS * (double)bytes / (double)longest), 1) : 0;
    for (int i = 0; i < eighths / 8; i++)
        put(self, "█");
    put(self, "%s", ends[eighths % 8]);
    return (eighths + 7) / 8;
}

static void put_heading(page *self, const char *title, const char *whole)
{
    put(self, "\n%-16s%15s%12s%10s\n", title, "bytes", "a record", whole);
}

static void put_figures(page *self, const char *label, uint64_t bytes, uint64_t records, cell share)
{
    put(self, "  %-14s%15s", label, with_commas(bytes).text);
    if (records)
        put(self, "%12.1f", (double)bytes / (double)records);
    else
        put(self, "%12s", "-");
    put(self, "%10s  ", share.text);
}

static void put_row(page *self, const char *label, uint64_t bytes)
{
    put_figures(self, label, bytes, self->report->total.records, of_json(self, bytes));
    put_bar(self, bytes, self->longest_bar);
    put(self, "\n");
}

static bool is_weighed(const page *self, ak_weighed_format format)
{
    return format != AK_WEIGH_PROTOBUF || !self->report->no_protobuf;
}

static void put_messages(page *self)
{
    put_heading(self, "Messages", "of JSON");
    for (ak_weighed_format format = 0; format < AK_WEIGHED_FORMATS; format++) {
        if (is_weighed(self, format))
            put_row(self, format_labels[format], self->report->total.formats[format].bytes);
        else
            put(self, "  %-14snot weighed: %s\n", format_labels[format], self->report->no_protobuf);
    }
}

static void put_containers(page *self)
{
    put_heading(self, self->report->ledgers->next ? "Containers" : "Container", "of JSON");
    for (size_t i = 0; i < AK_CONTAINER_CODECS; i++)
        put_row(self, ak_container_codecs[i]->name, self->report->total.container_bytes[i]);
}

static void put_compressed(page *self)
{
    const ak_weights *total = &self->report->total;
    put(self, "\n%-27s%-30s in %s batch%s\n%-16s", "Compressed, of plain JSON", "one at a time",
        with_commas(total->batches).text, plural(total->batches, "es"), "");
    for (size_t i = 0; i < 2 * (size_t)AK_MESSAGE_CODECS; i++)
        put(self, "%*s", i % AK_MESSAGE_CODECS ? 10 : 12,
            ak_message_codecs[i % AK_MESSAGE_CODECS]->name);
    for (ak_weighed_format format = 0; format < AK_WEIGHED_FORMATS; format++) {
        if (!is_weighed(self, format))
            continue;
        const ak_format_weight *weight = &total->formats[format];
        put(self, "\n  %-14s", format_labels[format]);
        for (size_t i = 0; i < AK_MESSAGE_CODECS; i++)
            put(self, "%*s", i ? 10 : 12, of_json(self, weight->alone_bytes[i]).text);
        for (size_t i = 0; i < AK_MESSAGE_CODECS; i++)
            put(self, "%*s", i ? 10 : 12, of_json(self, weight->batched_bytes[i]).text);
    }
    put(self, "\n");
}

static void put_fields(page *self, const ak_ledger *ledger)
{
    const ak_weighed_field *fields = AK_ITEMS(ledger->fields, ak_weighed_field);
    size_t count = AK_ITEM_COUNT(ledger->fields, ak_weighed_field) - 1;
    if (count == 0 || fields[0].bytes == 0)
        return;
    put(self, "\n%-*s%15s%12s\n", 2 + BAR_CELLS, "Heaviest fields", "bytes", "of raw Avro");
    for (size_t i = 1; i <= ak_min(count, FIELDS_SHOWN); i++) {
        put(self, "  ");
        int cells = put_bar(self, fields[i].bytes, fields[1].bytes);
        put(self, "%*s%15s%12s  %s\n", BAR_CELLS - cells, "", with_commas(fields[i].bytes).text,
            percent(fields[i].bytes, fields[0].bytes).text,
            ak_printable(ak_view_of(ak_path_shown(fields[i].path))).message);
    }
    if (count > FIELDS_SHOWN)
        put(self, "  and %s more, which --json lists\n", with_commas(count - FIELDS_SHOWN).text);
}

static void put_schema(page *self, const ak_ledger *ledger)
{
    put(self, "\nSchema %s (%s), %s record%s\n", ak_printable(ledger->schema->root->name).message,
        ak_fingerprint_format(ledger->fingerprint).text, with_commas(ledger->weights.records).text,
        plural(ledger->weights.records, "s"));
    put(self, "  %-20s%9s bytes\n", "Avro canonical form",
        with_commas(ledger->canonical_bytes).text);
    if (ledger->no_descriptor.status)
        put(self, "  %-20s not weighed: %s\n", "Protobuf descriptor",
            ledger->no_descriptor.message);
    else
        put(self, "  %-20s%9s bytes\n", "Protobuf descriptor",
            with_commas(ledger->descriptor_bytes).text);
    put_fields(self, ledger);
}

bool ak_weigh_report_table(const ak_weigh_report *report, ak_buffer *out)
{
    const ak_weights *total = &report->total;
    page self = {report, out, 0};
    for (ak_weighed_format format = 0; format < AK_WEIGHED_FORMATS; format++)
        self.longest_bar =
            ak_max(self.longest_bar, is_weighed(&self, format) ? total->formats[format].bytes : 0);
    for (size_t i = 0; i < AK_CONTAINER_CODECS; i++)
        self.longest_bar = ak_max(self.longest_bar, total->container_bytes[i]);

    put(&self, "%s record%s", with_commas(total->records).text, plural(total->records, "s"));
    if (report->tombstones)
        put(&self, ", and %s tombstone%s left out", with_commas(report->tombstones).text,
            plural(report->tombstones, "s"));
    put(&self, "\n");
    if (total->records) {
        put_messages(&self);
        put_compressed(&self);
    }
    if (report->ledgers)
        put_containers(&self);
    for (const ak_ledger *ledger = report->ledgers; ledger; ledger = ledger->next)
        put_schema(&self, ledger);
    return !out->failed;
}
