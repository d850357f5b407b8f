/* A client for one JSON service over HTTP, with credentials, time-outs and retries. */
#ifndef AK_BASE_HTTP_H
#define AK_BASE_HTTP_H

#include "base/buffer.h"

/* Everything is borrowed. */
typedef struct ak_http_options {
    const char *url;
    const char *user_info;
    const char *token;
    bool overrides_url; /* these credentials win over the URL's own */
    const char *ca_file;
    const char *certificate_file;
    const char *key_file;
    const char *content_type;
    size_t most_reply_bytes;
    const ak_stop *stop;
} ak_http_options;

typedef struct ak_http ak_http;

typedef struct ak_http_request {
    const char *path;    /* escaped, from its first slash */
    const char *body;    /* NULL for a GET */
    uint64_t timeout_ms; /* for all attempts together */
    unsigned retries;
} ak_http_request;

typedef struct ak_http_reply {
    long code;
    ak_view body;     /* until the next request */
    bool unreachable; /* the failure may pass: it is not one of trust or of our own settings */
} ak_http_reply;

ak_status ak_http_new(const ak_http_options *options, ak_http **http, ak_error *error);
void ak_http_free(ak_http *http);

/* The service's URL, with no credentials and no final slash. */
const char *ak_http_url(const ak_http *http);
/* Whether text from the service repeats a credential, and so must not be shown. */
bool ak_http_reveals_secret(const ak_http *http, const char *text);
/* Appends text as one segment of a path. */
void ak_http_append_segment(const ak_http *http, ak_buffer *path, const char *text);

/* Succeeds with any final reply. Codes that mean "try again" are tried again first. */
ak_status ak_http_send(ak_http *http, ak_http_request request, ak_http_reply *reply,
                       ak_error *error);

#endif
