#include <curl/curl.h>
#include <locale.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

// Swift cannot call variadic functions, so each shape of argument gets a wrapper.

typedef size_t (*curl_bytes_callback)(char *bytes, size_t size, size_t count, void *context);

static inline CURLcode curl_set_number(CURL *easy, CURLoption option, long value) {
    return curl_easy_setopt(easy, option, value);
}
static inline CURLcode curl_set_text(CURL *easy, CURLoption option, const char *value) {
    return curl_easy_setopt(easy, option, value);
}
static inline CURLcode curl_set_pointer(CURL *easy, CURLoption option, void *value) {
    return curl_easy_setopt(easy, option, value);
}
static inline CURLcode curl_set_callback(CURL *easy, CURLoption option, curl_bytes_callback value) {
    return curl_easy_setopt(easy, option, value);
}
static inline CURLMcode curl_multi_set_number(CURLM *multi, CURLMoption option, long value) {
    return curl_multi_setopt(multi, option, value);
}
static inline long curl_get_number(CURL *easy, CURLINFO info) {
    long value = 0;
    curl_easy_getinfo(easy, info, &value);
    return value;
}
static inline curl_socket_t curl_get_socket(CURL *easy) {
    curl_socket_t value = CURL_SOCKET_BAD;
    curl_easy_getinfo(easy, CURLINFO_ACTIVESOCKET, &value);
    return value;
}

// Sets `*flag` once a connection is ready, just before the request is written to it.
static inline int curl_raise_flag(void *flag, char *remote, char *local, int remote_port, int local_port) {
    *(int *)flag = 1;
    return CURL_PREREQFUNC_OK;
}
static inline void curl_flag_when_sending(CURL *easy, int *flag) {
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, curl_raise_flag);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, flag);
}

// The kernel would take megabytes of an upload at once, and a slow link would then look like a stalled one.
static inline int curl_limit_queue(void *context, curl_socket_t socket, curlsocktype purpose) {
    int bytes = 32768;
    setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &bytes, sizeof bytes);
    return CURL_SOCKOPT_OK;
}
static inline void curl_keep_send_queue_short(CURL *easy) {
    curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, curl_limit_queue);
}

// Without this, ending a transfer waits until its name lookup has ended. libcurl has it from 7.87.
static inline void curl_abandon_lookups(CURL *easy) {
#if LIBCURL_VERSION_NUM >= 0x075700
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
}

// A host name in Punycode, for curl_free, or NULL. libcurl has it from 7.88, and reads the name in the thread's locale.
static inline char *curl_ascii_host(const char *url) {
    char *host = NULL;
#if LIBCURL_VERSION_NUM >= 0x075800
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    CURLU *parts = curl_url();
    if (curl_url_set(parts, CURLUPART_URL, url, 0) == CURLUE_OK) curl_url_get(parts, CURLUPART_HOST, &host, CURLU_PUNYCODE);
    curl_url_cleanup(parts);
    uselocale(before);
    if (utf8) freelocale(utf8);
#endif
    return host;
}
