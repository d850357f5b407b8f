#include "schema/idl/unit.h"

#include "base/files.h"
#include "base/limits.h"
#include "schema/document.h"
#include "schema/imports.h"
#include <stdlib.h>
#include <sys/stat.h>

enum { DEEPEST_IMPORT = 200 };

typedef struct mark {
    json_t *json;
    ak_idl_place place;
    const char *space; /* NULL but for a reference */
} mark;

ak_status ak_idl_locate(ak_idl_place place, ak_error *error)
{
    if (!place.file || error->status == AK_NO_MEMORY)
        return error->status;
    size_t line = 1;
    size_t column = 1;
    for (const uint8_t *at = place.file->text.bytes; at < place.at; at++) {
        bool breaks = at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
        line += breaks;
        column = breaks ? 1 : column + ((*at & 0xc0) != 0x80);
    }
    ak_error_prefix(error, "line %zu, column %zu: ", line, column);
    return place.file->imported ? ak_error_prefix(error, "imported file %s: ", place.file->path)
                                : error->status;
}

bool ak_idl_mark(ak_idl_unit *unit, json_t *json, ak_idl_place place, const char *space)
{
    if (!json || !ak_buffer_reserve(&unit->marks, sizeof(mark)))
        return false;
    ak_buffer_append(&unit->marks, &(mark){json_incref(json), place, space}, sizeof(mark));
    return true;
}

ak_status ak_idl_blame(const ak_idl_unit *unit, const json_t *suspects, ak_idl_place otherwise,
                       ak_error *error)
{
    const mark *marks = AK_ITEMS(unit->marks, mark);
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const json_t *suspect = json_array_get(suspects, i);
        for (size_t k = 0; k < AK_ITEM_COUNT(unit->marks, mark); k++) {
            if (marks[k].json == suspect)
                return ak_idl_locate(marks[k].place, error);
        }
    }
    return ak_idl_locate(otherwise, error);
}

/* An object keeps its keys in the order they came, so the new names are the last. */
bool ak_idl_declare(ak_idl_unit *unit, const json_t *json, ak_view space, ak_idl_place place)
{
    json_t *all = unit->declarations;
    bool fine = ak_declarations_collect(all, json, space);
    void *it =
        unit->last_marked ? json_object_iter_next(all, unit->last_marked) : json_object_iter(all);
    for (; fine && it; it = json_object_iter_next(all, it)) {
        fine = ak_idl_mark(unit, json_array_get(json_object_iter_value(it), 0), place, NULL);
        unit->last_marked = it;
    }
    return fine;
}

ak_status ak_idl_charge(ak_idl_unit *unit, size_t bytes, ak_error *error)
{
    unit->text_bytes += bytes;
    return unit->text_bytes > unit->limits->schema_bytes
               ? ak_refuse_schema_size(error, unit->limits, "the IDL with its imports")
               : AK_OK;
}

static bool declare_protocol(ak_idl_unit *unit, const json_t *protocol, ak_idl_place place)
{
    ak_view name = ak_view_of_json(json_object_get(protocol, "protocol"));
    ak_view space = ak_namespace_of(name);
    if (space.size == 0)
        space = ak_view_of_json(json_object_get(protocol, "namespace"));
    return ak_idl_declare(unit, json_object_get(protocol, "types"), space, place);
}

static ak_status import_json(ak_idl_unit *unit, ak_idl_import_kind kind, const ak_idl_file *file,
                             ak_idl_place place, ak_error *error)
{
    json_t *json = NULL;
    ak_status status = ak_document_load(file->text, &json, error);
    bool protocol = ak_document_is_protocol(json);
    if (!status && protocol != (kind == AK_IMPORT_PROTOCOL))
        status = ak_error_set(error, AK_BAD_DATA, "it is %s protocol; write `import %s`",
                              protocol ? "a" : "no", protocol ? "protocol" : "schema");
    if (!status && !(protocol ? declare_protocol(unit, json, place)
                              : ak_idl_declare(unit, json, ak_view_of(""), place)))
        status = ak_error_no_memory(error);
    json_decref(json);
    if (!status)
        return AK_OK;
    ak_error_in_input(error, file->path);
    return ak_idl_locate(place, error);
}

/* A file is known by its inode, so that no link or spelling of its path makes it count twice. */
static ak_status note_file(ak_idl_unit *unit, const struct stat *facts, bool *known,
                           ak_error *error)
{
    const uint64_t key[] = {facts->st_dev, facts->st_ino};
    *known = json_object_getn(unit->files_read, (const char *)key, sizeof key) != NULL;
    return json_object_setn_new_nocheck(unit->files_read, (const char *)key, sizeof key,
                                        json_true())
               ? ak_error_no_memory(error)
               : AK_OK;
}

/* Leaves the text empty, with NULL for its bytes, if the file has been read before. */
static ak_status read_once(ak_idl_unit *unit, ak_idl_file *file, ak_error *error)
{
    struct stat facts;
    bool known;
    if (stat(file->path, &facts) != 0)
        return ak_error_from_errno(error, "import", file->path);
    if (!S_ISREG(facts.st_mode))
        return ak_error_set(error, AK_BAD_DATA, "cannot import %s: it is not a regular file",
                            file->path);
    ak_status status = note_file(unit, &facts, &known, error);
    if (status || known)
        return status;
    ak_buffer text = {0};
    if (!(status = ak_file_read(file->path, unit->limits->schema_bytes + 1, &text, error)) &&
        !(status = ak_idl_charge(unit, text.size, error)) &&
        !(file->text = ak_arena_copy(&unit->arena, ak_buffer_view(&text))).bytes)
        status = ak_error_no_memory(error);
    ak_buffer_clear(&text);
    return status;
}

static const char *path_beside(ak_idl_unit *unit, const char *importer, const char *name)
{
    const char *slash = importer && name[0] != '/' ? strrchr(importer, '/') : NULL;
    if (slash)
        return ak_arena_printf(&unit->arena, "%.*s/%s", (int)(slash - importer), importer, name);
    /* Alone, a dash would be standard input. */
    return ak_arena_printf(&unit->arena, "%s", strcmp(name, "-") == 0 ? "./-" : name);
}

ak_status ak_idl_import(ak_idl_unit *unit, ak_idl_import_kind kind, const char *name,
                        ak_idl_place place, ak_error *error)
{
    ak_idl_file *file = ak_arena_take(&unit->arena, 1, sizeof *file);
    if (!file || !(file->path = path_beside(unit, place.file->path, name)))
        return ak_error_no_memory(error);
    file->imported = true;
    if (unit->import_depth == DEEPEST_IMPORT
            ? ak_error_set(error, AK_OVER_LIMIT,
                           "imports pass the fixed limit of %d levels; import more files directly",
                           DEEPEST_IMPORT)
            : read_once(unit, file, error))
        return ak_idl_locate(place, error);
    if (!file->text.bytes)
        return AK_OK;
    if (kind != AK_IMPORT_IDL)
        return import_json(unit, kind, file, place, error);
    unit->import_depth++;
    ak_status status = ak_idl_parse(unit, file, error);
    unit->import_depth--;
    return status;
}

/* A short name means the type in its own namespace, or failing that, one that has none. Only when
 * every file has been read is it known which. */
static bool qualify(const ak_idl_unit *unit, json_t *reference, const char *space)
{
    const char *name = json_string_value(reference);
    if (!space || !*space || strchr(name, '.'))
        return true;
    json_t *full = json_sprintf("%s.%s", space, name);
    bool fine = full != NULL;
    if (fine && (json_object_get(unit->declarations, json_string_value(full)) ||
                 !json_object_get(unit->declarations, name)))
        fine = json_string_set(reference, json_string_value(full)) == 0;
    json_decref(full);
    return fine;
}

static ak_status start(ak_idl_unit *unit, ak_error *error)
{
    unit->declarations = json_object();
    unit->files_read = json_object();
    return unit->declarations && unit->files_read ? AK_OK : ak_error_no_memory(error);
}

ak_status ak_idl_read(ak_idl_unit *unit, const char *path, ak_view text, ak_error *error)
{
    ak_idl_file *file = ak_arena_take(&unit->arena, 1, sizeof *file);
    if (!file)
        return ak_error_no_memory(error);
    *file = (ak_idl_file){.path = path, .text = text};
    struct stat facts;
    bool known;
    if (start(unit, error) || ak_idl_charge(unit, text.size, error) ||
        (path && stat(path, &facts) == 0 && note_file(unit, &facts, &known, error)) ||
        ak_idl_parse(unit, file, error))
        return error->status;
    const mark *marks = AK_ITEMS(unit->marks, mark);
    for (size_t i = 0; i < AK_ITEM_COUNT(unit->marks, mark); i++) {
        if (!qualify(unit, marks[i].json, marks[i].space))
            return ak_error_no_memory(error);
    }
    return AK_OK;
}

ak_status ak_idl_read_protocol(ak_idl_unit *unit, const json_t *protocol, ak_error *error)
{
    return start(unit, error) || !declare_protocol(unit, protocol, (ak_idl_place){0})
               ? ak_error_no_memory(error)
               : AK_OK;
}

void ak_idl_unit_clear(ak_idl_unit *unit)
{
    for (size_t i = 0; i < AK_ITEM_COUNT(unit->marks, mark); i++)
        json_decref(AK_ITEMS(unit->marks, mark)[i].json);
    ak_buffer_clear(&unit->marks);
    json_decref(unit->declarations);
    json_decref(unit->main);
    json_decref(unit->files_read);
    ak_arena_clear(&unit->arena);
}
