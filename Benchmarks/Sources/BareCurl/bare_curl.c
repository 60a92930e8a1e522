#include "bare_curl.h"

#include <curl/curl.h>

static size_t discard(char *bytes, size_t size, size_t count, void *context) { return size * count; }

int bare_curl(const char *url, const char *authorization, int count, int width) {
    struct curl_slist *headers = curl_slist_append(NULL, authorization);
    CURLM *multi = curl_multi_init();
    int started = 0, finished = 0, succeeded = 0, ignored;
    for (; started < width; started++) {
        CURL *easy = curl_easy_init();
        curl_easy_setopt(easy, CURLOPT_URL, url);
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
        curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
        curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, discard);
        curl_multi_add_handle(multi, easy);
    }
    while (finished < count) {
        curl_multi_poll(multi, NULL, 0, 100, NULL);
        curl_multi_perform(multi, &ignored);
        for (CURLMsg *message; (message = curl_multi_info_read(multi, &ignored)); finished++) {
            CURL *easy = message->easy_handle;
            long status = 0;
            curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
            succeeded += status == 200;
            curl_multi_remove_handle(multi, easy);
            if (started++ < count) curl_multi_add_handle(multi, easy);
            else curl_easy_cleanup(easy);
        }
    }
    curl_multi_cleanup(multi);
    curl_slist_free_all(headers);
    return succeeded;
}
