#include <avrokit/avro_c.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Past this many schemas, the one that was first met longest ago makes way. */
enum { MOST_TWINS = 128, FIRST_ROOM = 4096 };

/* What avro-c makes of one of our schemas. */
typedef struct twin {
    ak_schema *ours;
    avro_schema_t theirs;
    avro_schema_t checked; /* the last schema of the caller's that proved equal */
    avro_value_iface_t *class;
    avro_value_t value;
} twin;

struct ak_bridge {
    twin twins[MOST_TWINS];
    size_t made;
    twin *last;
    const twin *lent; /* whose value the caller has, and may hand back to be written */
    avro_reader_t input;
    avro_writer_t output;
    char *bytes;
    size_t room;
};

static ak_status no_memory(ak_error *error)
{
    ak_error_set(error, AK_NO_MEMORY, "out of memory");
    return AK_NO_MEMORY;
}

/* Its words are kept for ENOMEM too, which it also gives for a fixed of no bytes, and for two types
 * that it takes for one. */
static ak_status check(int code, const char *doing, ak_error *error)
{
    if (code == 0)
        return AK_OK;
    ak_status status = code == ENOMEM ? AK_NO_MEMORY : AK_BAD_DATA;
    ak_error_set(error, status, "avro-c cannot %s: %s", doing, avro_strerror());
    return status;
}

static void clear_twin(twin *it)
{
    if (it->value.self)
        avro_value_decref(&it->value);
    if (it->class)
        avro_value_iface_decref(it->class);
    avro_schema_decref(it->checked);
    avro_schema_decref(it->theirs);
    ak_schema_free(it->ours);
    *it = (twin){0};
}

ak_status ak_bridge_new(ak_bridge **bridge, ak_error *error)
{
    ak_bridge *self = *bridge = calloc(1, sizeof *self);
    if (self && (self->input = avro_reader_memory(NULL, 0)) &&
        (self->output = avro_writer_memory(NULL, 0)) &&
        (self->bytes = malloc(self->room = FIRST_ROOM))) {
        self->last = self->twins;
        return AK_OK;
    }
    ak_bridge_free(self);
    *bridge = NULL;
    return no_memory(error);
}

void ak_bridge_free(ak_bridge *bridge)
{
    if (!bridge)
        return;
    for (size_t i = 0; i < MOST_TWINS; i++)
        clear_twin(&bridge->twins[i]);
    if (bridge->input)
        avro_reader_free(bridge->input);
    if (bridge->output)
        avro_writer_free(bridge->output);
    free(bridge->bytes);
    free(bridge);
}

/* The canonical form leaves out all that avro-c would ignore or stumble on. */
static ak_status make_twin(twin *it, const ak_schema *schema, ak_error *error)
{
    char *text;
    clear_twin(it);
    if (ak_schema_canonical(schema, &text, error))
        return error->status;
    int code = avro_schema_from_json_length(text, strlen(text), &it->theirs);
    free(text);
    if (code)
        it->theirs = NULL;
    else if ((it->class = avro_generic_class_from_schema(it->theirs)))
        code = avro_generic_value_new(it->class, &it->value);
    else
        code = EINVAL;
    it->ours = code ? NULL : ak_schema_share(schema);
    return check(code, "take the schema", error);
}

/* Leaves it as `last`. */
static ak_status find_twin(ak_bridge *self, const ak_schema *schema, ak_error *error)
{
    for (size_t i = 0; self->last->ours != schema && i < MOST_TWINS; i++)
        self->last = &self->twins[i];
    if (self->last->ours == schema)
        return AK_OK;
    do
        self->last = &self->twins[self->made++ % MOST_TWINS];
    while (self->last == self->lent);
    return make_twin(self->last, schema, error);
}

/* avro-c ends a key at its first NUL, and merges the entries of equal keys. */
static bool keeps_keys(const ak_value *ours, const avro_value_t *theirs)
{
    size_t count = ak_count(ours);
    size_t kept = count;
    avro_value_t branch;
    if (count && avro_value_get_type(theirs) == AVRO_UNION &&
        avro_value_get_current_branch(theirs, &branch) == 0)
        theirs = &branch;
    if (count && (avro_value_get_size(theirs, &kept) != 0 || kept != count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const ak_value *item = ak_at(ours, i);
        avro_value_t child;
        if ((ours->kind == AK_MAP && memchr(item->name.bytes, 0, item->name.size)) ||
            (ak_count(item) &&
             (avro_value_get_by_index(theirs, i, &child, NULL) != 0 || !keeps_keys(item, &child))))
            return false;
    }
    return true;
}

ak_status ak_bridge_value(ak_bridge *bridge, const ak_record *record, avro_value_t **value,
                          ak_error *error)
{
    *value = NULL;
    if (!record->schema)
        return AK_OK;
    avro_reader_memory_set_source(bridge->input, (const char *)record->bytes.bytes,
                                  (int64_t)record->bytes.size);
    if (find_twin(bridge, record->schema, error) ||
        check(avro_value_read(bridge->input, &bridge->last->value), "read the record", error))
        return error->status;
    if (!keeps_keys(&record->value, &bridge->last->value))
        return ak_error_set(
            error, AK_BAD_DATA,
            "a map has a key that is repeated or holds a NUL, which avro-c would lose");
    *value = &bridge->last->value;
    bridge->lent = bridge->last;
    return AK_OK;
}

ak_status ak_bridge_next(ak_bridge *bridge, ak_reader *reader, avro_value_t **value,
                         ak_error *error)
{
    const ak_record *record;
    *value = NULL;
    ak_status status = ak_reader_next(reader, &record, error);
    if (status || !record)
        return status;
    if (!record->schema)
        return ak_error_set(
            error, AK_BAD_DATA,
            "a tombstone has no value; set skip_tombstones, or use ak_bridge_value");
    return ak_bridge_value(bridge, record, value, error);
}

ak_status ak_bridge_new_value(ak_bridge *bridge, const ak_schema *schema, avro_value_t *value,
                              ak_error *error)
{
    return find_twin(bridge, schema, error)
               ? error->status
               : check(avro_generic_value_new(bridge->last->class, value), "make a value", error);
}

/* The twin that a value was made from, if that is known. All values of a primitive type share one
 * schema, which so tells nothing. */
static const twin *origin_of(const ak_bridge *self, const avro_value_t *value, avro_schema_t given)
{
    if (is_avro_primitive(given))
        return self->lent && self->lent->value.self == value->self ? self->lent : NULL;
    for (size_t i = 0; i < MOST_TWINS; i++) {
        if (self->twins[i].theirs == given)
            return &self->twins[i];
    }
    return NULL;
}

/* Bytes of another schema may well pass for this one's, and avro-c knows no logical types. */
static ak_status check_schema(ak_bridge *self, const avro_value_t *value, ak_error *error)
{
    twin *it = self->last;
    avro_schema_t given = avro_value_get_schema(value);
    if (!is_avro_primitive(given) && (given == it->theirs || given == it->checked))
        return AK_OK;
    const twin *origin = origin_of(self, value, given);
    ak_error difference;
    if (origin && origin->ours && origin != it &&
        ak_schema_check_alike(origin->ours, it->ours, &difference))
        return ak_error_set(error, difference.status,
                            "the value has another schema than the one to write: %s",
                            difference.message);
    if (!avro_schema_equal(given, it->theirs))
        return ak_error_set(error, AK_BAD_DATA,
                            "the value has another schema than the one to write");
    avro_schema_decref(it->checked);
    it->checked = avro_schema_incref(given);
    return AK_OK;
}

static ak_status encode(ak_bridge *self, const ak_schema *schema, avro_value_t *value,
                        ak_view *record, ak_error *error)
{
    if (find_twin(self, schema, error) || check_schema(self, value, error))
        return error->status;
    for (;;) {
        avro_writer_memory_set_dest(self->output, self->bytes, (int64_t)self->room);
        int code = avro_value_write(self->output, value);
        *record =
            (ak_view){(const unsigned char *)self->bytes, (size_t)avro_writer_tell(self->output)};
        if (code != ENOSPC)
            return check(code, "write the value", error);
        char *more = realloc(self->bytes, 2 * self->room);
        if (!more)
            return no_memory(error);
        self->bytes = more;
        self->room *= 2;
    }
}

ak_status ak_bridge_put(ak_bridge *bridge, ak_writer *writer, avro_value_t *value, ak_error *error)
{
    ak_view record = {0};
    return encode(bridge, ak_writer_schema(writer), value, &record, error)
               ? error->status
               : ak_writer_put_encoded(writer, record, error);
}

ak_status ak_bridge_serialize(ak_bridge *bridge, ak_serializer *serializer, avro_value_t *value,
                              ak_view *message, ak_error *error)
{
    ak_view record = {0};
    return encode(bridge, ak_serializer_schema(serializer), value, &record, error)
               ? error->status
               : ak_serialize_encoded(serializer, record, message, error);
}
