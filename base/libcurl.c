#include "base/libcurl.h"

#include "base/stop.h"
#include <avrokit/version.h>
#include <dlfcn.h>
#include <pthread.h>
#include <strings.h>

enum { LONGEST_PAUSE_SECONDS = 60 };

static ak_libcurl loaded;
static ak_error load_failure;

static void load(void)
{
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    bool whole = library != NULL;
#define LOOK_UP(name) whole = whole && (*(void **)&loaded.name = dlsym(library, "curl_" #name));
    AK_CURL_FUNCTIONS(LOOK_UP)
    if (!whole)
        ak_error_set(&load_failure, AK_IO_FAILED, "HTTP needs libcurl (Debian's libcurl4): %s",
                     dlerror());
    else if (loaded.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        ak_error_set(&load_failure, AK_IO_FAILED, "libcurl failed to start");
}

ak_status ak_libcurl_load(const ak_libcurl **curl, ak_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *curl = &loaded;
    if (load_failure.status)
        *error = load_failure;
    return load_failure.status;
}

CURL *ak_libcurl_new_handle(const ak_libcurl *curl, const char *url)
{
    const char *onward = strncasecmp(url, "https:", strlen("https:")) ? "http,https" : "https";
    CURL *handle = curl->easy_init();
    if (handle && (curl->easy_setopt(handle, CURLOPT_URL, url) ||
                   curl->easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https") ||
                   curl->easy_setopt(handle, CURLOPT_REDIR_PROTOCOLS_STR, onward) ||
                   curl->easy_setopt(handle, CURLOPT_FOLLOWLOCATION, 1L) ||
                   curl->easy_setopt(handle, CURLOPT_MAXREDIRS, 5L) ||
                   curl->easy_setopt(handle, CURLOPT_NOSIGNAL, 1L) ||
                   curl->easy_setopt(handle, CURLOPT_USERAGENT, "avrokit/" AK_VERSION))) {
        curl->easy_cleanup(handle);
        return NULL;
    }
    return handle;
}

bool ak_libcurl_may_pass(CURLcode result, long code)
{
    static const CURLcode passing[] = {
        CURLE_COULDNT_RESOLVE_PROXY,
        CURLE_COULDNT_RESOLVE_HOST,
        CURLE_COULDNT_CONNECT,
        CURLE_OPERATION_TIMEDOUT,
        CURLE_GOT_NOTHING,
        CURLE_SEND_ERROR,
        CURLE_RECV_ERROR,
        CURLE_PARTIAL_FILE,
        CURLE_HTTP2,
        CURLE_HTTP2_STREAM,
        CURLE_WEIRD_SERVER_REPLY,
        CURLE_SSL_CONNECT_ERROR,
        CURLE_UNSUPPORTED_PROTOCOL,
        CURLE_BAD_CONTENT_ENCODING,
    };
    for (size_t i = 0; i < AK_COUNT(passing); i++) {
        if (result == passing[i])
            return true;
    }
    return !result && (code == 408 || code == 429 || code == 500 || (code >= 502 && code <= 504));
}

uint64_t ak_libcurl_pause_ms(const ak_libcurl *curl, CURL *handle, unsigned retry)
{
    curl_off_t seconds = 0; /* negative for a date that has passed */
    curl->easy_getinfo(handle, CURLINFO_RETRY_AFTER, &seconds);
    uint64_t asked = seconds > 0 ? ak_min((uint64_t)seconds, LONGEST_PAUSE_SECONDS) : 0;
    return ak_max(ak_back_off_ms(retry), 1000 * asked);
}
