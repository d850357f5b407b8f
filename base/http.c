#include "base/http.h"

#include "base/arena.h"
#include "base/binary_text.h"
#include "base/libcurl.h"
#include "base/stop.h"
#include "base/stream.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

struct ak_http {
    ak_http_options options;
    const ak_libcurl *curl;
    CURL *handle;
    struct curl_slist *headers;
    ak_arena arena;
    const char *url;
    const char *secrets[2]; /* a password or token, and how it is sent */
    ak_buffer reply;
    char detail[CURL_ERROR_SIZE];
};

/* "" if the URL lacks that part. */
static const char *url_part(ak_http *self, CURLU *url, CURLUPart part, unsigned flags)
{
    char *text = NULL;
    self->curl->url_get(url, part, &text, flags);
    const char *kept = ak_arena_printf(&self->arena, "%s", text ? text : "");
    self->curl->free(text);
    return kept ? kept : "";
}

/* The URL is never quoted in an error, since a faulty one could hold a password anywhere. */
static ak_status split_url(ak_http *self, const char **user_info, ak_error *error)
{
    CURLU *url = self->curl->url();
    if (!url)
        return ak_error_no_memory(error);
    errno = 0;
    bool valid = !self->curl->url_set(url, CURLUPART_URL, self->options.url, CURLU_GUESS_SCHEME);
    const char *user = url_part(self, url, CURLUPART_USER, CURLU_URLDECODE);
    const char *password = url_part(self, url, CURLUPART_PASSWORD, CURLU_URLDECODE);
    *user_info = *user || *password ? ak_arena_printf(&self->arena, "%s:%s", user, password) : NULL;
    self->curl->url_set(url, CURLUPART_USER, NULL, 0);
    self->curl->url_set(url, CURLUPART_PASSWORD, NULL, 0);
    const char *bare = url_part(self, url, CURLUPART_URL, 0);
    self->curl->url_cleanup(url);
    if (errno == ENOMEM)
        return ak_error_no_memory(error);

    size_t size = strlen(bare);
    if (!valid || strpbrk(bare, "@?#") ||
        (strncmp(bare, "http://", 7) != 0 && strncmp(bare, "https://", 8) != 0))
        return ak_error_set(error, AK_BAD_USAGE,
                            "the URL must be http:// or https:// with no query, and with any / @ ? "
                            "or # in a password percent-encoded");
    while (bare[size - 1] == '/')
        size--;
    self->url = ak_arena_printf(&self->arena, "%.*s", (int)size, bare);
    return self->url ? AK_OK : ak_error_no_memory(error);
}

static bool has_controls(const char *text)
{
    while ((uint8_t)*text >= ' ')
        text++;
    return *text != '\0';
}

static ak_status set_credentials(ak_http *self, const char *from_url, ak_error *error)
{
    bool url_wins = from_url && !self->options.overrides_url;
    const char *user_info = url_wins ? from_url : self->options.user_info;
    const char *token = url_wins ? NULL : self->options.token;
    const char *secret = token ? token : user_info;
    if (!secret)
        return AK_OK;
    if (has_controls(secret) || (!token && !strchr(user_info, ':')))
        return ak_error_set(error, AK_BAD_USAGE,
                            "credentials are user:password or a token, on one line");
    uint8_t *encoded = ak_arena_take(&self->arena, 2 * strlen(secret) + 5, 1);
    if (!encoded)
        return ak_error_no_memory(error);
    ak_put_base64(encoded, ak_view_of(secret));
    self->secrets[0] = token ? token : strchr(user_info, ':') + 1;
    self->secrets[1] = (const char *)encoded;
    const ak_libcurl *curl = self->curl;
    if (curl->easy_setopt(self->handle, CURLOPT_HTTPAUTH,
                          token ? CURLAUTH_BEARER : CURLAUTH_BASIC) ||
        curl->easy_setopt(self->handle, token ? CURLOPT_XOAUTH2_BEARER : CURLOPT_USERPWD, secret))
        return ak_error_no_memory(error);
    return AK_OK;
}

static size_t on_bytes(const char *bytes, size_t one, size_t size, void *context)
{
    (void)one;
    ak_http *self = context;
    if (self->reply.size + size > self->options.most_reply_bytes)
        return 0;
    ak_buffer_append(&self->reply, bytes, size);
    return self->reply.failed ? 0 : size;
}

static int on_progress(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return ak_stop_requested(((ak_http *)context)->options.stop);
}

static bool add_header(ak_http *self, const char *name, const char *value)
{
    const char *line = ak_arena_printf(&self->arena, "%s: %s", name, value);
    struct curl_slist *longer = line ? self->curl->slist_append(self->headers, line) : NULL;
    self->headers = longer ? longer : self->headers;
    return longer != NULL;
}

static bool configure(ak_http *self)
{
    const ak_http_options *options = &self->options;
    __typeof__(curl_easy_setopt) *set = self->curl->easy_setopt;
    CURL *handle = self->handle;
    return add_header(self, "Content-Type", options->content_type) &&
           !set(handle, CURLOPT_HTTPHEADER, self->headers) &&
           !set(handle, CURLOPT_POSTREDIR, (long)(CURL_REDIR_POST_301 | CURL_REDIR_POST_302)) &&
           !set(handle, CURLOPT_ACCEPT_ENCODING, "") &&
           !set(handle, CURLOPT_ERRORBUFFER, self->detail) &&
           !set(handle, CURLOPT_WRITEFUNCTION, on_bytes) && !set(handle, CURLOPT_WRITEDATA, self) &&
           !set(handle, CURLOPT_XFERINFOFUNCTION, on_progress) &&
           !set(handle, CURLOPT_XFERINFODATA, self) && !set(handle, CURLOPT_NOPROGRESS, 0L) &&
           !set(handle, CURLOPT_SSLCERT, options->certificate_file) &&
           !set(handle, CURLOPT_SSLKEY, options->key_file) &&
           (!options->ca_file || !set(handle, CURLOPT_CAINFO, options->ca_file));
}

ak_status ak_http_new(const ak_http_options *options, ak_http **http, ak_error *error)
{
    ak_http *self = calloc(1, sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    self->options = *options;
    const char *user_info = NULL;
    ak_status status = ak_libcurl_load(&self->curl, error);
    if (!status)
        status = split_url(self, &user_info, error);
    if (!status &&
        !((self->handle = ak_libcurl_new_handle(self->curl, self->url)) && configure(self)))
        status = ak_error_no_memory(error);
    if (!status)
        status = set_credentials(self, user_info, error);
    if (status)
        ak_http_free(self);
    else
        *http = self;
    return status;
}

void ak_http_free(ak_http *http)
{
    if (!http)
        return;
    if (http->handle) {
        http->curl->easy_cleanup(http->handle);
        http->curl->slist_free_all(http->headers);
    }
    ak_buffer_clear(&http->reply);
    ak_arena_clear(&http->arena);
    free(http);
}

const char *ak_http_url(const ak_http *http)
{
    return http->url;
}

bool ak_http_reveals_secret(const ak_http *http, const char *text)
{
    for (size_t i = 0; i < AK_COUNT(http->secrets); i++) {
        if (http->secrets[i] && *http->secrets[i] && strstr(text, http->secrets[i]))
            return true;
    }
    return false;
}

void ak_http_append_segment(const ak_http *http, ak_buffer *path, const char *text)
{
    /* Bare, these two would climb the path. */
    bool dots = strcmp(text, ".") == 0 || strcmp(text, "..") == 0;
    char *escaped = http->curl->easy_escape(http->handle, text, 0);
    path->failed |= !escaped;
    if (escaped)
        ak_buffer_append_text(path, !dots ? escaped : text[1] ? "%2E%2E" : "%2E");
    http->curl->free(escaped);
}

static CURLcode attempt(ak_http *self, uint64_t deadline, ak_http_reply *reply)
{
    uint64_t now = ak_now_ms();
    self->reply.size = 0;
    self->detail[0] = '\0';
    self->curl->easy_setopt(self->handle, CURLOPT_TIMEOUT_MS,
                            (long)(ak_max(deadline, now + 1) - now));
    CURLcode result = self->curl->easy_perform(self->handle);
    *reply = (ak_http_reply){.body = ak_buffer_view(&self->reply)};
    self->curl->easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &reply->code);
    reply->unreachable = ak_libcurl_may_pass(result, reply->code);
    return result;
}

static ak_status explain(const ak_http *self, CURLcode result, ak_error *error)
{
    if (ak_stop_requested(self->options.stop))
        return ak_error_set(error, AK_STOPPED, "stopped");
    if (self->reply.failed)
        return ak_error_no_memory(error);
    if (result == CURLE_WRITE_ERROR)
        return ak_error_set(error, AK_IO_FAILED,
                            "the reply passes the limit of %zu bytes; raise it with --max-schema",
                            self->options.most_reply_bytes);
    bool usable = self->detail[0] && !ak_http_reveals_secret(self, self->detail);
    return ak_error_set(error, AK_IO_FAILED, "%s",
                        usable ? self->detail : self->curl->easy_strerror(result));
}

ak_status ak_http_send(ak_http *http, ak_http_request request, ak_http_reply *reply,
                       ak_error *error)
{
    char *url;
    *reply = (ak_http_reply){0};
    if (asprintf(&url, "%s%s", http->url, request.path) < 0)
        return ak_error_no_memory(error);
    CURLcode result = http->curl->easy_setopt(http->handle, CURLOPT_URL, url);
    free(url);
    if (result)
        return explain(http, result, error);
    if (request.body)
        http->curl->easy_setopt(http->handle, CURLOPT_POSTFIELDS, request.body);
    else
        http->curl->easy_setopt(http->handle, CURLOPT_HTTPGET, 1L);

    uint64_t deadline = ak_now_ms() + request.timeout_ms;
    for (unsigned retry = 0;; retry++) {
        result = attempt(http, deadline, reply);
        uint64_t pause = ak_libcurl_pause_ms(http->curl, http->handle, retry);
        if (!reply->unreachable || retry == request.retries || ak_now_ms() + pause >= deadline ||
            ak_stop_wait(http->options.stop, pause))
            return result ? explain(http, result, error) : AK_OK;
    }
}
