#include "jobs.h"
#include <stdio.h>

ak_error error;

void must(ak_status status)
{
    if (status) {
        (void)fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

static char *copy_of(ak_view view)
{
    return view.bytes ? memcpy(allocate(view.size, 1), view.bytes, view.size) : NULL;
}

/* Returns how many values it took. */
static size_t copy(const ak_type *declared, const ak_value *value, item *to)
{
    ak_view text = {0};
    ak_type_facts facts = ak_type_inspect(value->type);
    *to = (item){value->kind,
                 declared == value->type ? -1 : (int)ak_type_find_member(declared, facts.name),
                 .integer = value->kind == AK_BOOLEAN ? value->boolean : value->position,
                 .count = ak_count(value)};
    ak_as_long(value, &to->integer);
    ak_as_double(value, &to->real);
    if (ak_as_string(value, &text) || ak_as_bytes(value, &text))
        to->text = copy_of(text);
    to->size = text.size;
    to->items = to->count ? allocate(to->count, sizeof *to) : NULL;
    size_t values = 1;
    for (size_t i = 0; i < to->count; i++) {
        values += copy(facts.item ? facts.item : ak_type_member_type(value->type, i),
                       &value->items.first[i], &to->items[i]);
        to->items[i].key = value->kind == AK_MAP ? copy_of(value->items.first[i].name) : NULL;
    }
    return values;
}

void load_sample(const char *path, sample *loaded)
{
    ak_source *source;
    ak_reader *reader;
    const ak_record *record;
    must(ak_source_new(&path, 1, &(ak_source_options){0}, &source, &error));
    must(ak_reader_new(source, &(ak_pipeline_options){.has_limit = true, .limit = SAMPLE_RECORDS},
                       &reader, &error));
    for (; must(ak_reader_next(reader, &record, &error)), record; loaded->count++) {
        if (!loaded->schema)
            loaded->schema = ak_schema_share(record->schema);
        size_t values =
            copy(ak_schema_root(record->schema), &record->value, &loaded->records[loaded->count]);
        loaded->most_values = values > loaded->most_values ? values : loaded->most_values;
    }
    ak_reader_free(reader);
    ak_source_free(source);
}

static void clear(item *it)
{
    for (size_t i = 0; i < it->count; i++)
        clear(&it->items[i]);
    free(it->items);
    free(it->key);
    free(it->text);
}

void clear_sample(sample *loaded)
{
    for (size_t i = 0; i < loaded->count; i++)
        clear(&loaded->records[i]);
    ak_schema_free(loaded->schema);
}
