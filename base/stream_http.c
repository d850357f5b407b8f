/* A stream from an HTTP or HTTPS URL. It asks for ranges, so that it can seek and can resume after
 * a dropped connection, and it reads past what it does not want where a server ignores them. */
#include "base/libcurl.h"
#include "base/stop.h"
#include "base/stream.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum {
    RETRIES = 4, /* in a row, with no new byte */
    STALL_MS = 30000,
    LEAST_RANGE = 64 << 10,
    LEAST_SKIP = 1 << 20,
    /* A resumed transfer repeats this much, which shows a change even where no header does. */
    OVERLAP = 1024,
};

typedef struct http_stream {
    ak_stream stream;
    const char *name;
    const ak_stops *stops;
    const ak_libcurl *curl;
    CURLM *multi;
    CURL *handle;

    bool running;
    bool answered;     /* the running request's headers have been judged */
    uint64_t position; /* of the next byte to hand out */
    uint64_t arrival;  /* of the next byte that the request brings */
    uint64_t asked;    /* where the request was to start */
    ak_buffer arrived; /* from `position` on */
    size_t taken;
    ak_buffer recent;  /* the last bytes before those that are still to arrive */
    char version[256]; /* the first answer's ETag or date */
    bool has_answered;
    unsigned failures;
    uint64_t waited_ms;
    uint64_t resume_at_ms; /* no request starts before this */
    ak_error refusal;      /* from inside a callback */
} http_stream;

bool ak_path_is_url(const char *path)
{
    return strncasecmp(path, "http://", strlen("http://")) == 0 ||
           strncasecmp(path, "https://", strlen("https://")) == 0;
}

ak_error ak_path_label(const char *path)
{
    if (!ak_path_is_url(path))
        return ak_printable(ak_view_of(ak_path_name(path)));
    const char *host = strstr(path, "//") + 2;
    const char *end = host + strcspn(host, "?#");
    const char *at = memrchr(host, '@', (size_t)(end - host));
    /* With a ? in a password, all that is known to be safe is what follows the @. */
    if (!at && strchr(end, '@') && !memchr(host, '/', (size_t)(end - host)))
        end = (at = strchr(end, '@')) + strcspn(strchr(end, '@'), "?#");
    const char *shown = at ? at + 1 : host;
    ak_error label;
    ak_error_set(&label, AK_OK, "%.*s%.*s", (int)(host - path), path, (int)(end - shown), shown);
    return label;
}

static const char *header(const http_stream *self, const char *name)
{
    struct curl_header *found;
    return self->curl->easy_header(self->handle, name, 0, CURLH_HEADER, -1, &found) ? ""
                                                                                    : found->value;
}

static bool refuse_change(http_stream *self)
{
    return !ak_error_set(&self->refusal, AK_IO_FAILED,
                         "cannot read %s: it changed while it was being read", self->name);
}

/* Learns where the body starts, and checks that it is still the same file. */
static bool judge_answer(http_stream *self, long code)
{
    curl_off_t length = -1;
    self->curl->easy_getinfo(self->handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    const char *range = header(self, "Content-Range");
    const char *total = strchr(range, '/');
    uint64_t size = code == 200                ? (uint64_t)length
                    : total && total[1] != '*' ? strtoull(total + 1, NULL, 10)
                                               : AK_UNKNOWN_SIZE;
    self->arrival = code == 206 ? strtoull(range + strcspn(range, "0123456789"), NULL, 10) : 0;
    self->answered = true;
    if (code == 206 && (!total || self->arrival > self->asked))
        return !ak_error_set(&self->refusal, AK_IO_FAILED,
                             "cannot read %s: the server sent another range than was asked for",
                             self->name);

    char version[sizeof self->version];
    (void)snprintf(version, sizeof version, "%s",
                   *header(self, "ETag") ? header(self, "ETag") : header(self, "Last-Modified"));
    if (self->has_answered &&
        ((*version && *self->version && strcmp(version, self->version) != 0) ||
         (size != AK_UNKNOWN_SIZE && self->stream.size != AK_UNKNOWN_SIZE &&
          size != self->stream.size)))
        return refuse_change(self);
    if (!self->has_answered)
        memcpy(self->version, version, sizeof version);
    self->has_answered = true;
    self->stream.size = ak_min(self->stream.size, size);
    return true;
}

static void remember(ak_buffer *recent, ak_view bytes)
{
    size_t added = ak_min(bytes.size, OVERLAP);
    size_t kept = ak_min(recent->size, OVERLAP - added);
    if (kept)
        memmove(recent->bytes, ak_buffer_end(recent) - kept, kept);
    recent->size = kept;
    ak_buffer_append(recent, bytes.bytes + bytes.size - added, added);
}

static uint64_t wanted_next(const http_stream *self)
{
    return self->position + self->arrived.size - self->taken;
}

static size_t on_bytes(const char *text, size_t one, size_t size, void *context)
{
    (void)one;
    http_stream *self = context;
    long code = 0;
    self->curl->easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &code);
    if ((code != 200 && code != 206) || (!self->answered && !judge_answer(self, code)))
        return 0;
    const uint8_t *bytes = (const uint8_t *)text;
    uint64_t wanted = wanted_next(self);
    size_t old = ak_min(size, wanted - ak_min(wanted, self->arrival));
    for (size_t i = old; i-- && wanted - (self->arrival + i) <= self->recent.size;) {
        if (bytes[i] != *(ak_buffer_end(&self->recent) - (wanted - (self->arrival + i))))
            return refuse_change(self);
    }
    self->arrival += size;
    self->waited_ms = 0;
    if (old < size) {
        self->failures = 0;
        ak_buffer_append(&self->arrived, bytes + old, size - old);
        remember(&self->recent, (ak_view){bytes + old, size - old});
    }
    return ak_buffer_status(&self->arrived, &self->refusal) ? 0 : size;
}

static void stop_request(http_stream *self)
{
    if (self->running)
        self->curl->multi_remove_handle(self->multi, self->handle);
    self->running = false;
}

static bool start_request(http_stream *self)
{
    uint64_t wanted = wanted_next(self);
    uint64_t horizon = self->stream.horizon;
    char range[48];
    self->asked = wanted - self->recent.size;
    int size = snprintf(range, sizeof range, "%" PRIu64 "-", self->asked);
    /* Past the horizon, each range is as long as the way from it so far. */
    if (horizon != AK_UNKNOWN_SIZE)
        (void)snprintf(range + size, sizeof range - (size_t)size, "%" PRIu64,
                       ak_max(horizon, 2 * wanted - ak_min(horizon, wanted)) + LEAST_RANGE - 1);
    self->answered = false;
    self->waited_ms = 0;
    return (self->running = !self->curl->easy_setopt(self->handle, CURLOPT_RANGE, range) &&
                            !self->curl->multi_add_handle(self->multi, self->handle));
}

/* After a request: the stream has ended, or goes on with another, or fails. curl's own detailed
 * message is not used, since it may quote the URL. */
static ak_status conclude(http_stream *self, CURLcode result, ak_error *error)
{
    long code = 0;
    self->curl->easy_getinfo(self->handle, CURLINFO_RESPONSE_CODE, &code);
    /* After a redirect that led nowhere, the code is still the redirect's. */
    if (code / 100 == 3 && result && result != CURLE_WRITE_ERROR)
        code = 0;
    bool good = code == 200 || code == 206;
    if (!self->answered && (code == 416 || (good && !result)))
        judge_answer(self, code);
    stop_request(self);
    if (self->refusal.status)
        return (*error = self->refusal).status;
    /* A whole answer ends the file, unless another has said that it is longer. */
    if (self->stream.size == AK_UNKNOWN_SIZE &&
        ((code == 416 && wanted_next(self) == 0) ||
         (code == 200 && !result && self->arrival == wanted_next(self))))
        self->stream.size = wanted_next(self);
    if (wanted_next(self) >= self->stream.size || (code == 206 && !result && self->failures++ == 0))
        return AK_OK;
    bool may_pass =
        ak_libcurl_may_pass(good || !code ? result : CURLE_OK, code) || (good && !result);
    if (may_pass && self->failures < RETRIES) {
        self->resume_at_ms =
            ak_now_ms() + ak_libcurl_pause_ms(self->curl, self->handle, self->failures++);
        return AK_OK;
    }
    if (code && !good)
        return ak_error_set(error, AK_IO_FAILED, "cannot read %s: HTTP %ld", self->name, code);
    return ak_error_set(error, AK_IO_FAILED, "cannot read %s at byte %" PRIu64 ": %s", self->name,
                        wanted_next(self),
                        result ? self->curl->easy_strerror(result) : "the server sends no more");
}

static ak_status advance(http_stream *self, uint64_t deadline, ak_error *error)
{
    if (!self->running && ak_now_ms() >= self->resume_at_ms && !start_request(self))
        return ak_error_no_memory(error);
    int count;
    self->curl->multi_perform(self->multi, &count);
    const CURLMsg *done = self->curl->multi_info_read(self->multi, &count);
    if (done || (self->running && self->waited_ms >= STALL_MS))
        return conclude(self, done ? done->data.result : CURLE_OPERATION_TIMEDOUT, error);
    if (self->taken < self->arrived.size)
        return AK_OK;
    struct curl_waitfd stops[] = {
        {ak_stop_descriptor(self->stops->from_caller), CURL_WAIT_POLLIN, 0},
        {ak_stop_descriptor(self->stops->from_pipeline), CURL_WAIT_POLLIN, 0}};
    uint64_t now = ak_now_ms();
    if (!self->running)
        deadline = ak_min(deadline, self->resume_at_ms);
    self->curl->multi_poll(self->multi, stops, AK_COUNT(stops),
                           (int)ak_min(ak_max(deadline, now) - now, 1000), NULL);
    self->waited_ms += ak_now_ms() - now;
    return AK_OK;
}

static ak_status read_http(ak_stream *stream, ak_buffer *into, size_t most, uint64_t deadline,
                           ak_error *error)
{
    http_stream *self = (http_stream *)stream;
    ak_status status = AK_OK;
    for (bool tried = false; !status && self->taken == self->arrived.size; tried = true) {
        self->taken = self->arrived.size = 0;
        if ((status = ak_stops_status(self->stops, error)) ||
            (stream->ended = self->position >= stream->size) || (tried && ak_now_ms() >= deadline))
            return status;
        status = advance(self, deadline, error);
    }
    size_t size = ak_min(most, self->arrived.size - self->taken);
    if (size)
        ak_buffer_append(into, self->arrived.bytes + self->taken, size);
    self->taken += size;
    self->position += size;
    return status;
}

static bool seek_http(ak_stream *stream, uint64_t offset)
{
    http_stream *self = (http_stream *)stream;
    stop_request(self);
    self->position = offset;
    self->taken = self->arrived.size = self->recent.size = 0;
    return true;
}

static void free_http(ak_stream *stream)
{
    http_stream *self = (http_stream *)stream;
    stop_request(self);
    self->curl->easy_cleanup(self->handle);
    self->curl->multi_cleanup(self->multi);
    ak_buffer_clear(&self->arrived);
    ak_buffer_clear(&self->recent);
    free(self);
}

ak_status ak_stream_open_url(const char *url, const char *name, const ak_stops *stops,
                             ak_stream **stream, ak_error *error)
{
    const ak_libcurl *curl;
    if (ak_libcurl_load(&curl, error))
        return error->status;
    http_stream *self = malloc(sizeof *self);
    if (!self)
        return ak_error_no_memory(error);
    *self =
        (http_stream){{read_http, seek_http, free_http, .may_stall = true, .size = AK_UNKNOWN_SIZE,
                       .horizon = AK_UNKNOWN_SIZE, .least_skip = LEAST_SKIP},
                      name,
                      stops,
                      curl,
                      curl->multi_init(),
                      .handle = ak_libcurl_new_handle(curl, url)};
    if (!self->multi || !self->handle ||
        curl->easy_setopt(self->handle, CURLOPT_WRITEFUNCTION, on_bytes) ||
        curl->easy_setopt(self->handle, CURLOPT_WRITEDATA, self) ||
        curl->easy_setopt(self->handle, CURLOPT_BUFFERSIZE, 256L << 10) ||
        curl->easy_setopt(self->handle, CURLOPT_CONNECTTIMEOUT, 10L) ||
        (getenv("CURL_CA_BUNDLE") &&
         curl->easy_setopt(self->handle, CURLOPT_CAINFO, getenv("CURL_CA_BUNDLE")))) {
        free_http(&self->stream);
        return ak_error_no_memory(error);
    }
    *stream = &self->stream;
    return AK_OK;
}
