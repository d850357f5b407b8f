/* A registry's replies in turn, each three digits of status and then a body. */
#include "tests/fuzz/harness.h"

#include "base/http.h"
#include <stdlib.h>

static const ak_view *replies;
static size_t replies_given;

/* These take the place of base/http.c, which the linker then leaves in the archive. */

ak_status ak_http_new(const ak_http_options *options, ak_http **http, ak_error *error)
{
    (void)options, (void)error;
    *http = (ak_http *)&replies;
    return AK_OK;
}

void ak_http_free(ak_http *http)
{
    (void)http;
}

const char *ak_http_url(const ak_http *http)
{
    (void)http;
    return "the double";
}

bool ak_http_reveals_secret(const ak_http *http, const char *text)
{
    (void)http;
    return strstr(text, "secret");
}

void ak_http_append_segment(const ak_http *http, ak_buffer *path, const char *text)
{
    (void)http;
    ak_buffer_append_text(path, text);
}

ak_status ak_http_send(ak_http *http, ak_http_request request, ak_http_reply *reply,
                       ak_error *error)
{
    (void)http, (void)request;
    ak_view next = replies_given < MOST_PARTS ? replies[replies_given++] : (ak_view){0};
    *reply = (ak_http_reply){.unreachable = next.size < 3};
    if (next.size < 3)
        return ak_error_set(error, AK_IO_FAILED, "there is no answer");
    for (size_t i = 0; i < 3; i++)
        reply->code = reply->code * 10 + (next.bytes[i] & 15) % 10;
    reply->body = (ak_view){next.bytes + 3, next.size - 3};
    return AK_OK;
}

static ak_status visit(void *context, const ak_entry *entry, ak_error *error)
{
    (void)context;
    ak_error_set(error, AK_OK, "%s %s %s", entry->place, entry->kind, entry->name);
    return AK_OK;
}

static ak_status ask(ak_resolver *resolver, unsigned question, ak_error *error)
{
    const ak_schema *known = schema_of(ak_view_of("\"long\""), AK_STRICT);
    const ak_schema *found;
    ak_schema_id id = {{0, 0, 0, 1}, 4};
    uint64_t fingerprint;
    ak_schema *schema;
    char *text;
    switch (question) {
    case 0:
        return ak_resolve_id(resolver, &id, &found, error);
    case 1:
        return ak_resolve_subject(resolver, "s", &found, error);
    case 2:
        return ak_resolver_list(resolver, visit, NULL, error);
    case 3:
    case 4:
        return ak_resolver_find_id(resolver, "s", known, question == 4, &id, error);
    case 5:
        CHECK_OK(ak_schema_fingerprint(known, &fingerprint, error), *error);
        return ak_resolve_fingerprint(resolver, fingerprint, &found, error);
    default:
        if (ak_resolver_get(resolver, question == 6 ? "s" : NULL, 1, &id, &schema, &text, error))
            return error->status;
        ak_schema_free(schema);
        free(text);
        return AK_OK;
    }
}

void fuzz(const ak_view parts[MOST_PARTS])
{
    replies = parts;
    replies_given = 0;
    ak_resolver *resolver = new_resolver((ak_resolver_options){.registry.url = "the double"});
    /* The second question meets what the first has left behind. */
    for (int i = 0; i < 2; i++) {
        ak_error error;
        accepted(ask(resolver, choose(8), &error), &error);
    }
}
