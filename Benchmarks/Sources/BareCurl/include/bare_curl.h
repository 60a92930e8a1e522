/// Makes `count` GET requests, `width` at a time, with nothing but libcurl. Returns how many got a 200.
int bare_curl(const char *url, const char *authorization, int count, int width);
