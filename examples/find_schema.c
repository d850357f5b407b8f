/* Fingerprints a schema, and finds it again by that in a directory of schemas:
 *
 *     cc find_schema.c $(pkg-config --cflags --libs avrokit) -o find_schema
 *     ./find_schema orders.avsc .
 */
#include <avrokit/avrokit.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: find_schema SCHEMA STORE\n", stderr);
        return 2;
    }
    /* Setting `registry.url` would add a registry, which is asked after the stores. */
    ak_resolver_options options = {.stores = (const char *const *)argv + 2, .store_count = 1};
    ak_schema *schema = NULL;
    ak_resolver *resolver = NULL;
    const ak_schema *found;
    uint64_t fingerprint;
    ak_error error;
    bool failed = ak_schema_load(argv[1], NULL, &schema, &error) ||
                  ak_schema_fingerprint(schema, &fingerprint, &error) ||
                  ak_resolver_new(&options, &resolver, &error) ||
                  ak_resolve_fingerprint(resolver, fingerprint, &found, &error);
    if (failed)
        (void)fprintf(stderr, "%s\n", error.message);
    else
        printf("%s is %s\n", ak_fingerprint_format(fingerprint).text,
               ak_type_inspect(ak_schema_root(found)).name);
    ak_resolver_free(resolver);
    ak_schema_free(schema);
    return failed;
}
