// The part of the C library that Swift's Darwin module gives, as far as Strata needs it.
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <locale.h>
#include <math.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>
#include <xlocale.h>

// Swift refuses these on Darwin.
FILE *popen(const char *, const char *) __attribute__((availability(swift, unavailable, message = "Use posix_spawn")));
int system(const char *) __attribute__((availability(swift, unavailable, message = "Use posix_spawn")));
