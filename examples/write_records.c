/* Writes three orders to a container file:
 *
 *     cc write_records.c $(pkg-config --cflags --libs avrokit) -o write_records
 *     ./write_records orders.avsc new.avro
 */
#include <avrokit/avrokit.h>
#include <stdio.h>

static ak_status put_order(ak_writer *writer, int64_t id, ak_error *error)
{
    ak_value line[] = {ak_string("CUP"), ak_long(id)}; /* in the schema's order */
    ak_value lines[] = {ak_record_of(line, 2)};
    /* By name, in any order. The coupon takes its default. */
    ak_value fields[] = {
        ak_named("id", ak_long(id)),
        ak_named("customer", ak_string("Corner Café")),
        ak_named("placed", ak_string("2024-03-01T09:15:00Z")),
        ak_named("status", ak_string("PLACED")),
        ak_named("total", ak_string("4.50")),
        ak_named("lines", ak_array_of(lines, 1)),
    };
    ak_value order = ak_record_of(fields, sizeof fields / sizeof *fields);
    return ak_writer_put(writer, &order, error);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: write_records SCHEMA OUTPUT\n", stderr);
        return 2;
    }
    ak_schema *schema = NULL;
    ak_output *output = NULL;
    ak_sink *sink = NULL;
    ak_writer *writer = NULL;
    ak_error error;
    bool failed = ak_schema_load(argv[1], NULL, &schema, &error) ||
                  ak_output_open(argv[2], &output, &error) ||
                  ak_sink_new_container(output, &(ak_container_options){.codec = "zstandard"},
                                        &sink, &error) ||
                  ak_writer_new(sink, schema, NULL, &writer, &error);
    for (int64_t id = 1; !failed && id <= 3; id++)
        failed = put_order(writer, id, &error);
    /* Only the commit puts the file in its place. */
    failed = failed || ak_writer_finish(writer, &error) || ak_output_commit(output, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    ak_writer_free(writer);
    ak_sink_free(sink);
    ak_output_free(output);
    ak_schema_free(schema);
    return failed;
}
