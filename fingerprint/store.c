#include "fingerprint/store.h"

#include "base/binary_text.h"
#include "base/files.h"
#include "base/stream.h"
#include "schema/emit.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXTENSION ".avsc"

enum { LIST_AGAIN_AFTER_MS = 1000 };

typedef struct file {
    const char *path;
    uint64_t fingerprint; /* that its name claims */
    bool claims;
    bool named_by_user;
    bool read;
} file;

static ak_status note_file(ak_store *store, const char *path, const char *name, bool named_by_user,
                           ak_error *error)
{
    file found = {.named_by_user = named_by_user};
    bool idl = ak_path_ends_with(name, AK_IDL_EXTENSION);
    if (!found.named_by_user && !idl && !ak_path_ends_with(name, EXTENSION))
        return AK_OK;
    ak_view digits = {(const uint8_t *)name, 2 * sizeof found.fingerprint};
    found.claims = !found.named_by_user && !idl &&
                   strlen(name) == digits.size + strlen(EXTENSION) &&
                   ak_decode_hex((uint8_t *)&found.fingerprint, digits);
    found.path = ak_name_text(ak_arena_copy(&store->arena, ak_view_of(path)));
    ak_buffer_append(&store->files, &found, sizeof found);
    return found.path ? ak_buffer_status(&store->files, error) : ak_error_no_memory(error);
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* The directories that lead to one, by which a link back to any of them is seen. */
typedef struct ancestry {
    struct stat facts;
    const struct ancestry *parent;
} ancestry;

/* Links are followed, but what is named as a schema gets no stat, which would take most of the
 * time. fts would do this, but it crashes if memory runs out. */
static ak_status list_directory(ak_store *store, const char *path, const ancestry *self,
                                ak_error *error)
{
    for (const ancestry *it = self->parent; it; it = it->parent) {
        if (it->facts.st_dev == self->facts.st_dev && it->facts.st_ino == self->facts.st_ino)
            return AK_OK;
    }
    struct dirent **entries;
    int count = scandir(path, &entries, is_shown, by_name);
    if (count < 0)
        return ak_error_from_errno(error, "read the store", path);
    ak_status status = AK_OK;
    ak_buffer joined = {0};
    for (int i = 0; i < count; free(entries[i++]), joined.size = 0) {
        const char *name = entries[i]->d_name;
        ak_buffer_append_text(&joined, path);
        ak_buffer_append_text(&joined, ak_path_ends_with(path, "/") ? "" : "/");
        ak_buffer_append(&joined, name, strlen(name) + 1);
        if (status || (status = ak_buffer_status(&joined, error)))
            continue;
        const char *inner = (const char *)joined.bytes;
        ancestry child = {.parent = self};
        bool descends = (entries[i]->d_type == DT_DIR || !ak_path_ends_with(name, EXTENSION)) &&
                        stat(inner, &child.facts) == 0 && S_ISDIR(child.facts.st_mode);
        status = descends ? list_directory(store, inner, &child, error)
                          : note_file(store, inner, name, false, error);
    }
    ak_buffer_clear(&joined);
    free((void *)entries);
    return status;
}

static ak_status list_path(ak_store *store, const char *path, ak_error *error)
{
    ancestry root = {0};
    if (stat(path, &root.facts) != 0)
        return ak_error_from_errno(error, "read the store", path);
    return S_ISDIR(root.facts.st_mode) ? list_directory(store, path, &root, error)
                                       : note_file(store, path, path, true, error);
}

/* After a failure, `files` holds those of the other paths, and the next call starts again. */
static ak_status list(ak_store *store, ak_error *error)
{
    if (store->listed)
        return AK_OK;
    store->files.size = 0;
    store->listed_at_ms = ak_now_ms();
    ak_status status = AK_OK;
    for (size_t i = 0; i < store->path_count; i++) {
        ak_error later;
        ak_status listed = list_path(store, store->paths[i], status ? &later : error);
        status = status ? status : listed;
    }
    store->listed = !status;
    return status;
}

/* A file that cannot be read declares nothing, and says why when its own turn comes. The same goes
 * for a directory, which may be one that adding a schema is about to make. */
static const json_t *declarations(void *context)
{
    ak_store *store = context;
    ak_error error;
    if (store->declarations || list(store, &error) == AK_NO_MEMORY ||
        !(store->declarations = json_object()))
        return store->declarations;
    ak_buffer text = {0};
    for (size_t i = 0; i < AK_ITEM_COUNT(store->files, file); i++, text.size = 0) {
        const char *path = AK_ITEMS(store->files, file)[i].path;
        if (!ak_path_ends_with(path, ".avro") &&
            !ak_file_read(path, store->limits->schema_bytes, &text, &error))
            ak_declarations_add_source(store->declarations,
                                       &(ak_schema_source){.text = ak_buffer_view(&text),
                                                           .path = path,
                                                           .limits = store->limits});
    }
    ak_buffer_clear(&text);
    return store->declarations;
}

ak_imports ak_store_imports(ak_store *store)
{
    return (ak_imports){.declarations = declarations, .context = store};
}

static ak_status add_branches(ak_store *store, const ak_schema *schema, const char *path,
                              ak_error *error)
{
    ak_status status = AK_OK;
    const ak_type *root = schema->root;
    for (size_t i = 0; !status && root->kind == AK_UNION && i < root->count; i++) {
        ak_schema *branch = NULL;
        if (ak_type_is_named(root->members[i].type) &&
            !(status =
                  ak_schema_of_type(schema, root->members[i].type, store->limits, &branch, error)))
            status = ak_catalog_add(&store->catalog, branch, path, error);
        ak_schema_free(branch);
    }
    return status;
}

/* IDL offers each named type that it declares, and so does a schema that lists several. */
static ak_status add_contents(ak_store *store, const ak_contents *contents, const char *path,
                              ak_error *error)
{
    const ak_schema *main = contents->main;
    bool among_declared = main && contents->declared && ak_type_is_named(main->root);
    if (main && !among_declared && ak_catalog_add(&store->catalog, main, path, error))
        return error->status;
    const ak_schema *list = contents->declared ? contents->declared : main;
    return list ? add_branches(store, list, path, error) : AK_OK;
}

/* Where the store has several versions of a type that the file uses, it is entered with each. */
static ak_status read_file(ak_store *store, file *it, ak_error *error)
{
    ak_imports imports = ak_store_imports(store);
    size_t known = store->catalog.entries.size;
    ak_status status;
    do {
        ak_contents contents = {0};
        if (!(status = store->read_file(it->path, AK_LENIENT, &imports, store->limits, &contents,
                                        error)))
            status = add_contents(store, &contents, it->path, error);
        ak_contents_clear(&contents);
    } while (!status && ak_imports_advance(&imports, &status, error));
    if (status)
        store->catalog.entries.size = known;
    if (status && (it->named_by_user || status == AK_NO_MEMORY))
        return status;
    if (status && store->unreadable++ == 0)
        store->first_unreadable = *error;
    it->read = true;
    return AK_OK;
}

/* With a fingerprint, files whose names claim another are left unread. */
static ak_status read_files(ak_store *store, const uint64_t *fingerprint, ak_error *error)
{
    ak_status status = list(store, error);
    for (size_t i = 0; !status && i < AK_ITEM_COUNT(store->files, file); i++) {
        file *it = &AK_ITEMS(store->files, file)[i];
        if (!it->read && !(fingerprint && it->claims && it->fingerprint != *fingerprint))
            status = read_file(store, it, error);
    }
    return status;
}

ak_status ak_store_read_all(ak_store *store, ak_error *error)
{
    return read_files(store, NULL, error);
}

static int by_path(const void *a, const void *b)
{
    return strcmp(((const file *)a)->path, ((const file *)b)->path);
}

/* Adds the files that have come since the store was listed. */
static ak_status list_again(ak_store *store, ak_error *error)
{
    ak_store fresh = {.paths = store->paths, .path_count = store->path_count};
    size_t known = AK_ITEM_COUNT(store->files, file);
    ak_status status = list(&fresh, error);
    store->listed_at_ms = fresh.listed_at_ms;
    ak_buffer sorted = {0};
    ak_buffer_append(&sorted, store->files.bytes, store->files.size);
    if (!status && !(status = ak_buffer_status(&sorted, error)) && sorted.bytes)
        qsort(sorted.bytes, known, sizeof(file), by_path);
    for (size_t i = 0; !status && i < AK_ITEM_COUNT(fresh.files, file); i++) {
        file found = AK_ITEMS(fresh.files, file)[i];
        if (sorted.bytes && bsearch(&found, sorted.bytes, known, sizeof found, by_path))
            continue;
        if ((found.path = ak_name_text(ak_arena_copy(&store->arena, ak_view_of(found.path)))))
            ak_buffer_append(&store->files, &found, sizeof found);
        status = found.path ? ak_buffer_status(&store->files, error) : ak_error_no_memory(error);
        json_decref(store->declarations);
        store->declarations = NULL;
    }
    ak_buffer_clear(&sorted);
    ak_store_clear(&fresh);
    return status;
}

ak_status ak_store_search(ak_store *store, uint64_t fingerprint, ak_match *match, ak_error *error)
{
    if (read_files(store, &fingerprint, error) ||
        ak_catalog_search(&store->catalog, fingerprint, store->limits, match, error))
        return error->status;
    if (!match->schema && ak_now_ms() > store->listed_at_ms + LIST_AGAIN_AFTER_MS &&
        list_again(store, error))
        return error->status;
    /* A file may have been edited since it got its name. */
    if (!match->schema &&
        (ak_store_read_all(store, error) ||
         ak_catalog_search(&store->catalog, fingerprint, store->limits, match, error)))
        return error->status;
    return AK_OK;
}

static ak_status add_file(ak_store *store, const ak_schema *schema, uint64_t fingerprint,
                          const char *path, ak_error *error)
{
    /* Another process may have added it since the store was listed. */
    file present = {.path = path, .named_by_user = true};
    bool exists = access(path, F_OK) == 0;
    size_t known = AK_ITEM_COUNT(store->catalog.entries, ak_catalog_entry);
    if (exists && read_file(store, &present, error))
        return ak_error_append(error, "; remove that file to add the schema again");
    if (exists &&
        AK_ITEMS(store->catalog.entries, ak_catalog_entry)[known].fingerprint != fingerprint)
        return ak_error_set(error, AK_BAD_DATA,
                            "%s holds another schema than its name says; rename it", path);
    ak_match match = {(ak_schema *)schema, "the new schema"};
    if (read_files(store, &fingerprint, error) ||
        ak_catalog_search(&store->catalog, fingerprint, store->limits, &match, error))
        return error->status;
    if (exists)
        return AK_OK;
    const char *line = ak_arena_printf(&store->arena, "%s\n", ak_name_text(schema->text));
    return line ? ak_file_write(path, ak_view_of(line), error) : ak_error_no_memory(error);
}

ak_status ak_store_add(ak_store *store, const ak_schema *schema, ak_error *error)
{
    if (store->path_count == 0)
        return ak_error_set(error, AK_BAD_USAGE,
                            "adding a schema needs a directory: give one with --store");
    const char *directory = store->paths[0];
    uint64_t fingerprint;
    if (ak_schema_fingerprint(schema, &fingerprint, error) ||
        ak_directory_make(directory, 0777, error))
        return error->status;
    const char *path = ak_arena_printf(&store->arena, "%s/%s" EXTENSION, directory,
                                       ak_fingerprint_format(fingerprint).text);
    if (!path)
        return ak_error_no_memory(error);
    int lock = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    ak_status status = lock >= 0 && flock(lock, LOCK_EX) == 0
                           ? add_file(store, schema, fingerprint, path, error)
                           : ak_error_from_errno(error, "add to the store", directory);
    if (lock >= 0)
        close(lock);
    return status;
}

void ak_store_clear(ak_store *store)
{
    ak_buffer_clear(&store->files);
    ak_arena_clear(&store->arena);
    ak_catalog_clear(&store->catalog);
    json_decref(store->declarations);
}
