/* Prints the records of container files as JSON:
 *
 *     cc print_records.c $(pkg-config --cflags --libs avrokit) -o print_records
 *     ./print_records orders.avro
 */
#include <avrokit/avrokit.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    ak_source *source = NULL;
    ak_output *output = NULL;
    ak_sink *sink = NULL;
    ak_report report;
    ak_error error;
    /* Zeroed options are the defaults. */
    bool failed = ak_source_new((const char *const *)argv + 1, (size_t)argc - 1,
                                &(ak_source_options){0}, &source, &error) ||
                  ak_output_open("-", &output, &error) ||
                  ak_sink_new_json(output, &(ak_json_options){0}, &sink, &error) ||
                  ak_pipeline_run(source, sink, &(ak_pipeline_options){0}, &report, &error) ||
                  ak_output_commit(output, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    ak_sink_free(sink);
    ak_output_free(output);
    ak_source_free(source);
    return failed;
}
