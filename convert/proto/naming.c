#include "convert/proto/naming.h"

#include "convert/proto/model.h"
#include <ctype.h>

const char *ak_name_folded(ak_arena *arena, const char *name)
{
    char *folded = name ? ak_arena_take(arena, strlen(name) + 1, 1) : NULL;
    for (char *out = folded; folded && *name; name++) {
        if (*name != '_')
            *out++ = (char)tolower((uint8_t)*name);
    }
    return folded;
}

const char *ak_name_unique(ak_arena *arena, json_t *taken, const char *name)
{
    char *valid =
        name ? ak_arena_printf(arena, "%s%s", !*name || isdigit((uint8_t)*name) ? "_" : "", name)
             : NULL;
    for (char *at = valid; valid && *at; at++)
        *at = isalnum((uint8_t)*at) ? *at : '_';
    const char *base = ak_name_folded(arena, valid);
    const char *folded = base;
    /* Each name remembers its last suffix, so that many alike do not each count from 2. */
    json_int_t suffix = base ? json_integer_value(json_object_get(taken, base)) : 0;
    for (name = valid; folded && json_object_get(taken, folded);
         folded = ak_name_folded(arena, name))
        name = ak_arena_printf(arena, "%s_%" JSON_INTEGER_FORMAT, valid, ++suffix);
    return folded && !json_object_set_new(taken, base, json_integer(suffix)) &&
                   !json_object_set_new(taken, folded, json_integer(1))
               ? name
               : NULL;
}

const char *ak_name_snake(ak_arena *arena, const char *name, bool upper)
{
    char *snake = name ? ak_arena_take(arena, 2 * strlen(name) + 1, 1) : NULL;
    char *out = snake;
    for (size_t i = 0; snake && name[i]; i++) {
        uint8_t letter = (uint8_t)name[i];
        if (i && isupper(letter) && islower((uint8_t)name[i - 1]))
            *out++ = '_';
        *out++ = (char)(upper ? toupper(letter) : tolower(letter));
    }
    return snake;
}

/* The message that protoc declares for a map: order_lines gives OrderLinesEntry. */
static const char *entry_name(ak_arena *arena, const char *map)
{
    char *camel = ak_arena_take(arena, strlen(map) + 1, 1);
    for (size_t i = 0, size = 0; camel && map[i]; i++) {
        if (map[i] != '_')
            camel[size++] = (char)(i == 0 || map[i - 1] == '_' ? toupper((uint8_t)map[i]) : map[i]);
    }
    return camel ? ak_arena_printf(arena, "%sEntry", camel) : NULL;
}

/* That message shares the scope of the fields, so the map gives way to a field of its name. */
static const char *name_for_map(ak_arena *arena, json_t *taken, const json_t *fields,
                                const char *name)
{
    const char *entry = NULL;
    while (name && (entry = entry_name(arena, name)) && json_object_get(fields, entry))
        name = ak_name_unique(arena, taken, name);
    return entry ? name : NULL;
}

const char **ak_member_names(ak_arena *arena, const ak_type *type)
{
    const char **names = (const char **)ak_arena_take(arena, type->count, sizeof *names);
    json_t *taken = json_object();
    json_t *fields = json_object();
    for (size_t i = 0; names && i < type->count; i++) {
        const char *name = ak_name_text(type->members[i].name);
        if (type->kind == AK_UNION && (name = ak_name_snake(arena, ak_short_name(name), false)))
            name = ak_arena_printf(arena, "%s_value", name);
        if (!(names[i] = ak_name_unique(arena, taken, name)) ||
            !ak_table_put(fields, names[i], type))
            names = NULL;
    }
    for (size_t i = 0; names && type->kind == AK_RECORD && i < type->count; i++) {
        if (type->members[i].type->kind == AK_MAP &&
            !(names[i] = name_for_map(arena, taken, fields, names[i])))
            names = NULL;
    }
    json_decref(taken);
    json_decref(fields);
    return names;
}
