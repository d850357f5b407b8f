/* usage: with_library JOB CONTAINER COUNT */
#include "jobs.h"
#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static sample records;
    if (argc != 4)
        must(ak_error_set(&error, AK_BAD_USAGE, "usage: with_library JOB CONTAINER COUNT"));
    const char *job = argv[1];
    size_t count = strtoul(argv[3], NULL, 10);
    if (strncmp(job, "read", 4) != 0)
        load_sample(argv[2], &records);
    if (strcmp(job, "read-avrokit") == 0)
        printf("%" PRIu64 "\n", read_with_avrokit(argv[2]));
    else if (strcmp(job, "read-avro-c") == 0)
        printf("%" PRIu64 "\n", read_with_avro_c(argv[2]));
    else if (strcmp(job, "write-avrokit") == 0)
        write_with_avrokit(&records, count);
    else if (strcmp(job, "write-avro-c") == 0)
        write_with_avro_c(&records, count);
    else if (strcmp(job, "encode") == 0 || strcmp(job, "encode-decode") == 0)
        printf("%" PRIu64 "\n", serialize_with_avrokit(&records, count, strchr(job, '-')));
    else
        must(ak_error_set(&error, AK_BAD_USAGE, "there is no job %s", job));
    clear_sample(&records);
    return 0;
}
