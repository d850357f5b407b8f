/* Changes orders with avro-c's calls, and writes them as single-object messages:
 *
 *     cc with_avro_c.c $(pkg-config --cflags --libs avrokit-avro-c) -o with_avro_c
 *     ./with_avro_c orders.avro | avro-cat -s orders.avro
 */
#include <avrokit/avro_c.h>
#include <stdio.h>

static ak_status hide_customer(avro_value_t *order, ak_error *error)
{
    avro_value_t customer;
    if (avro_value_get_by_name(order, "customer", &customer, NULL) ||
        avro_value_set_string(&customer, "hidden"))
        return ak_error_set(error, AK_BAD_DATA, "%s", avro_strerror());
    return AK_OK;
}

int main(int argc, char **argv)
{
    ak_source *source = NULL;
    ak_reader *reader = NULL;
    ak_output *output = NULL;
    ak_sink *sink = NULL;
    ak_writer *writer = NULL;
    ak_bridge *bridge = NULL;
    ak_preamble preamble;
    avro_value_t *order;
    ak_error error;
    bool failed = ak_source_new((const char *const *)argv + 1, (size_t)argc - 1,
                                &(ak_source_options){0}, &source, &error) ||
                  ak_source_preamble(source, &preamble, &error) ||
                  ak_output_open("-", &output, &error) ||
                  ak_sink_new_messages(output, &(ak_message_options){.envelope = AK_FORMAT_SOE},
                                       &sink, &error) ||
                  ak_writer_new(sink, preamble.schema, NULL, &writer, &error) ||
                  ak_reader_new(source, NULL, &reader, &error) || ak_bridge_new(&bridge, &error);
    while (!failed && !(failed = ak_bridge_next(bridge, reader, &order, &error)) && order)
        failed = hide_customer(order, &error) || ak_bridge_put(bridge, writer, order, &error);
    failed = failed || ak_writer_finish(writer, &error) || ak_output_commit(output, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    ak_bridge_free(bridge);
    ak_writer_free(writer);
    ak_sink_free(sink);
    ak_output_free(output);
    ak_reader_free(reader);
    ak_source_free(source);
    return failed;
}
