// libcsv has no pkg-config file, and Homebrew's folder on Apple silicon is not searched by default.
#if __has_include("/opt/homebrew/include/csv.h")
#include "/opt/homebrew/include/csv.h"
#else
#include <csv.h>
#endif
