/* libcurl, loaded on first use: linking it would add several milliseconds to every start. */
#ifndef AK_BASE_LIBCURL_H
#define AK_BASE_LIBCURL_H

#include "base/error.h"
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>

/* clang-format off */
#define AK_CURL_FUNCTIONS(X) \
    X(global_init) X(free) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_cleanup) X(easy_setopt) X(easy_getinfo) X(easy_perform) X(easy_strerror) \
    X(easy_escape) X(url) X(url_cleanup) X(url_get) X(url_set) X(easy_header) \
    X(multi_init) X(multi_cleanup) X(multi_add_handle) X(multi_remove_handle) X(multi_perform) \
    X(multi_poll) X(multi_info_read)
/* clang-format on */

typedef struct ak_libcurl {
#define AK_CURL_MEMBER(name) __typeof__(curl_##name) *(name);
    AK_CURL_FUNCTIONS(AK_CURL_MEMBER)
} ak_libcurl;

/* Safe from any thread. The library stays loaded. */
ak_status ak_libcurl_load(const ak_libcurl **curl, ak_error *error);

/* A handle that speaks HTTP and HTTPS only, and verifies certificates. It follows a few redirects,
 * but none from HTTPS to HTTP, and sends no credentials to another host. NULL if memory runs out.
 */
CURL *ak_libcurl_new_handle(const ak_libcurl *curl, const char *url);

/* Whether a request that ended so is worth trying again. */
bool ak_libcurl_may_pass(CURLcode result, long code);
/* How long to wait before that: longer with each retry, and no less than the server asked for. */
uint64_t ak_libcurl_pause_ms(const ak_libcurl *curl, CURL *handle, unsigned retry);

#endif
