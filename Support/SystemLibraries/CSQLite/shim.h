#include <sqlite3.h>

// The count takes a lock at every allocation. Apple's SQLite keeps none, and is shared with the system's frameworks.
static inline int sqlite3_stop_counting_memory(void) {
#ifdef __linux__
    return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
#else
    return SQLITE_OK;
#endif
}

// Without this, a misspelt "column" is read as a string. Swift cannot call the variadic function itself.
static inline int sqlite3_refuse_double_quoted_strings(sqlite3 *database) {
    return sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, (int *)0);
}
