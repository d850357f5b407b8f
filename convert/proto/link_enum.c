/* Lining a Protobuf enum up with strings, or with the symbols of an Avro enum. */
#include "convert/proto/link.h"
#include "convert/proto/naming.h"
#include <stdlib.h>

/* While sorting, `symbol` holds the declared position. */
static int by_number(const void *first, const void *second)
{
    const ak_link_value *a = first;
    const ak_link_value *b = second;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

/* Whether the enum is what --print-proto makes of these symbols, whose names may have suffixes. */
static bool was_made_from(ak_arena *arena, const ak_proto_enum *type, const ak_type *avro,
                          const char *prefix)
{
    if (type->count != avro->count + 1 || type->values[0].number != 0 ||
        !strstr(type->values[0].name, "UNSPECIFIED"))
        return false;
    for (size_t i = 1; i < type->count; i++) {
        json_t *none = json_object();
        const char *start = ak_name_folded(
            arena, ak_name_unique(arena, none,
                                  ak_arena_printf(arena, "%s%s", prefix,
                                                  ak_name_text(avro->members[i - 1].name))));
        json_decref(none);
        const char *name = ak_name_folded(arena, type->values[i].name);
        if (!start || !name || type->values[i].number != (int32_t)i ||
            strncmp(name, start, strlen(start)) != 0 ||
            name[strlen(start) + strspn(name + strlen(start), "0123456789")])
            return false;
    }
    return true;
}

/* A symbol is a value's name, or else that name less the enum's as a prefix, in any case. */
static bool match_symbols(ak_arena *arena, ak_link_enum *link, const ak_proto_enum *type,
                          const ak_type *avro)
{
    const char *prefix = ak_name_folded(arena, ak_short_name(type->name));
    json_t *folded = json_object();
    bool fine =
        prefix && (link->by_symbol = ak_arena_take(arena, avro->count, sizeof *link->by_symbol));
    bool made = fine && was_made_from(arena, type, avro, prefix);
    for (size_t i = 0; fine && i < link->count; i++) {
        const char *name = ak_name_folded(arena, ak_name_text(link->values[i].name));
        fine = name && ak_table_put(folded, name, &link->values[i]);
    }
    for (uint32_t i = 0; fine && i < avro->count; i++) {
        uint32_t position = made ? i + 1 : ak_names_find(&link->positions, avro->members[i].name);
        const char *symbol = ak_name_folded(arena, ak_name_text(avro->members[i].name));
        const char *prefixed = symbol ? ak_arena_printf(arena, "%s%s", prefix, symbol) : NULL;
        const ak_link_value *near =
            (fine = prefixed)
                ? ak_table_get(folded, ak_table_get(folded, prefixed) ? prefixed : symbol)
                : NULL;
        if (position == AK_NOT_FOUND && near && near->symbol == AK_NOT_FOUND &&
            ak_names_find(&avro->positions, near->name) == AK_NOT_FOUND)
            position = (uint32_t)(near - link->values);
        link->by_symbol[i] = position;
        ak_link_value *first =
            position == AK_NOT_FOUND
                ? NULL
                : (ak_link_value *)ak_link_enum_find(link, link->values[position].number);
        if (first && first->symbol == AK_NOT_FOUND)
            first->symbol = i;
    }
    json_decref(folded);
    return fine;
}

const ak_link_enum *ak_link_enum_compile(ak_arena *arena, const ak_proto_enum *type,
                                         const ak_type *avro)
{
    ak_link_enum *link = ak_arena_take(arena, 1, sizeof *link);
    if (!link || !(link->values = ak_arena_take(arena, type->count, sizeof *link->values)) ||
        !ak_names_init(&link->positions, arena, type->count))
        return NULL;
    for (uint32_t i = 0; i < type->count; i++) {
        link->values[i] = (ak_link_value){type->values[i].number, i,
                                          ak_arena_copy(arena, ak_view_of(type->values[i].name))};
        if (!link->values[i].name.bytes)
            return NULL;
    }
    qsort(link->values, link->count = type->count, sizeof *link->values, by_number);
    for (uint32_t i = 0; i < type->count; i++) {
        link->values[i].symbol = AK_NOT_FOUND;
        ak_names_add(&link->positions, link->values[i].name, i);
    }
    return avro->kind != AK_ENUM || match_symbols(arena, link, type, avro) ? link : NULL;
}

const ak_link_value *ak_link_enum_find(const ak_link_enum *type, int32_t number)
{
    const ak_link_value *values = type->values;
    size_t low = (size_t)number;
    /* Most enums count up from zero. */
    if (low < type->count && values[low].number == number &&
        (low == 0 || values[low - 1].number != number))
        return &values[low];
    low = 0;
    for (size_t high = type->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (values[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < type->count && values[low].number == number ? &values[low] : NULL;
}
