#include "convert/weigh/descriptor.h"

#include "convert/proto/descriptor_numbers.h"
#include "convert/proto/protoc.h"
#include "convert/proto/to_schema.h"
#include "convert/proto/wire.h"

/* What becomes of a field of google/protobuf/descriptor.proto: it is kept, left out, or is itself
 * a message to strip. */
typedef enum part { KEPT, LEFT_OUT, FILE_PART, MESSAGE_PART, FIELD_PART, ENUM_PART, PARTS } part;

enum { FIELD_NUMBERS = FIELD_JSON_NAME + 1 };

/* Oneofs and enum values are kept whole, as no printed file gives them options. */
static const part parts[PARTS][FIELD_NUMBERS] = {
    [FILE_PART] = {[NAME] = LEFT_OUT,
                   [FILE_MESSAGE] = MESSAGE_PART,
                   [FILE_ENUM] = ENUM_PART,
                   [FILE_OPTIONS] = LEFT_OUT,
                   [FILE_SOURCE] = LEFT_OUT},
    [MESSAGE_PART] = {[MESSAGE_FIELD] = FIELD_PART,
                      [MESSAGE_NESTED] = MESSAGE_PART,
                      [MESSAGE_ENUM] = ENUM_PART,
                      [MESSAGE_OPTIONS] = LEFT_OUT},
    [FIELD_PART] = {[FIELD_OPTIONS] = LEFT_OUT, [FIELD_JSON_NAME] = LEFT_OUT},
    [ENUM_PART] = {[ENUM_OPTIONS] = LEFT_OUT},
};

static uint64_t stripped_size(part kind, const uint8_t *in, const uint8_t *end)
{
    uint64_t size = 0;
    for (ak_wire_field field; in < end && ak_wire_take(in, end, &field); in = field.end) {
        part inner = field.tag >> 3 < FIELD_NUMBERS ? parts[kind][field.tag >> 3] : KEPT;
        if (inner == KEPT) {
            size += (uint64_t)(field.end - in);
        } else if (inner != LEFT_OUT) {
            uint64_t content = stripped_size(inner, field.begin, field.end);
            size += ak_varint_size(field.tag) + ak_varint_size(content) + content;
        }
    }
    return size;
}

ak_status ak_descriptor_weigh(const ak_proto_message *message, const ak_limits *limits,
                              uint64_t *bytes, ak_error *error)
{
    ak_buffer text = {0};
    ak_descriptors descriptors = {0};
    json_t *document = NULL;
    ak_status status = ak_proto_print(&text, message, error);
    if (!status) {
        document = json_pack("{s s%}", "schema", (const char *)text.bytes, text.size);
        status = document ? ak_protoc_compile_document(document, limits, &descriptors, error)
                          : ak_error_no_memory(error);
    }
    if (!status) {
        ak_view file = ak_descriptors_main_file(&descriptors)->encoded;
        *bytes = stripped_size(FILE_PART, file.bytes, file.bytes + file.size);
    }
    json_decref(document);
    ak_descriptors_clear(&descriptors);
    ak_buffer_clear(&text);
    return status;
}
