/* Reads the fields of the orders in container files:
 *
 *     cc read_fields.c $(pkg-config --cflags --libs avrokit) -o read_fields
 *     ./read_fields orders.avro
 */
#include <avrokit/avrokit.h>
#include <inttypes.h>
#include <stdio.h>

static ak_status print_order(const ak_value *order, ak_error *error)
{
    int64_t id;
    ak_view customer;
    char total[32];
    if (!ak_as_long(ak_get(order, "id"), &id) ||
        !ak_as_string(ak_get(order, "customer"), &customer))
        return ak_error_set(error, AK_BAD_DATA, "this record is no order");
    if (ak_as_text(ak_get(order, "total"), total, sizeof total, error))
        return error->status;

    int64_t pieces = 0;
    const ak_value *lines = ak_get(order, "lines");
    for (size_t i = 0; i < ak_count(lines); i++) {
        int64_t quantity;
        if (!ak_as_long(ak_get(ak_at(lines, i), "qty"), &quantity))
            return ak_error_set(error, AK_BAD_DATA, "a line has no quantity");
        pieces += quantity;
    }
    printf("%" PRId64 ": %.*s pays %s for %" PRId64 "\n", id, (int)customer.size,
           (const char *)customer.bytes, total, pieces);
    return AK_OK;
}

int main(int argc, char **argv)
{
    ak_source *source = NULL;
    ak_reader *reader = NULL;
    const ak_record *record;
    ak_error error;
    bool failed = ak_source_new((const char *const *)argv + 1, (size_t)argc - 1,
                                &(ak_source_options){0}, &source, &error) ||
                  ak_reader_new(source, NULL, &reader, &error);
    while (!failed && !(failed = ak_reader_next(reader, &record, &error)) && record)
        failed = print_order(&record->value, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    ak_reader_free(reader);
    ak_source_free(source);
    return failed;
}
