#include <sqlite3.h>

// The count takes a lock at every allocation. Apple's SQLite keeps none, and is shared with the system's frameworks.
static inline int sqlite3_stop_counting_memory(void) {
#ifdef __linux__
    return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
#else
    return SQLITE_OK;
#endif
}
