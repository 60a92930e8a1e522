#include <civetweb.h>
#include <poll.h>

// The event for a peer that has closed its end. Linux calls it POLLRDHUP, which it declares only under a feature macro.
#ifdef __linux__
static const short peer_has_left = 0x2000;
#else
static const short peer_has_left = POLLHUP;
#endif
