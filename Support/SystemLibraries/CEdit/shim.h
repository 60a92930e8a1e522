#include <histedit.h>
#include <signal.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <errno.h>
#include <wchar.h>

// libedit, and the few other calls of the terminal's that Swift cannot make.

// Swift cannot call variadic functions, so each shape of argument gets a wrapper.

typedef char *(*el_prompt_function)(EditLine *);
typedef unsigned char (*el_key_function)(EditLine *, int);
typedef int (*el_reader_function)(EditLine *, wchar_t *);

static inline void el_set_number(EditLine *editor, int option, int value) { el_set(editor, option, value); }
static inline void el_set_text(EditLine *editor, int option, const char *value) { el_set(editor, option, value); }
static inline void el_set_prompt(EditLine *editor, el_prompt_function prompt, char fence) {
    el_set(editor, EL_PROMPT_ESC, prompt, fence);
}
// In Apple's libedit, only the wide form passes characters beyond ASCII.
static inline void el_set_reader(EditLine *editor, el_reader_function reader) { el_wset(editor, EL_GETCFN, reader); }
static inline void el_set_history(EditLine *editor, History *lines) { el_set(editor, EL_HIST, history, lines); }
static inline void el_set_owner(EditLine *editor, void *owner) { el_set(editor, EL_CLIENTDATA, owner); }
static inline void *el_get_owner(EditLine *editor) {
    void *owner = NULL;
    el_get(editor, EL_CLIENTDATA, &owner);
    return owner;
}
static inline void el_add_function(EditLine *editor, const char *name, el_key_function function) {
    el_set(editor, EL_ADDFN, name, name, function);
}
static inline void el_bind_key(EditLine *editor, const char *key, const char *function) {
    el_set(editor, EL_BIND, key, function, NULL);
}
static inline void el_redraw(EditLine *editor) { el_set(editor, EL_REFRESH); }

static inline void history_number(History *lines, int operation, int value) {
    HistEvent event;
    history(lines, &event, operation, value);
}
static inline void history_text(History *lines, int operation, const char *value) {
    HistEvent event;
    history(lines, &event, operation, value);
}

static inline int history_count(History *lines) {
    HistEvent event;
    history(lines, &event, H_GETSIZE);
    return event.num;
}

static inline struct winsize terminal_size(int descriptor) {
    struct winsize size = {0};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return size;
}

// Returns 1 if `first` can be read, else 2 if `second` can or is closed, else 0. With -1 milliseconds it has no limit.
// It uses select, whose macros Swift cannot call, since poll does not work on Darwin's terminals.
static inline int wait_for_input(int first, int second, int milliseconds) {
    struct timeval limit = {milliseconds / 1000, milliseconds % 1000 * 1000};
    fd_set watched;
    FD_ZERO(&watched);
    FD_SET(first, &watched);
    FD_SET(second, &watched);
    int count = select((first > second ? first : second) + 1, &watched, NULL, NULL, milliseconds < 0 ? NULL : &limit);
    if (count <= 0) return count < 0 && errno == EBADF ? 2 : 0;
    return FD_ISSET(first, &watched) ? 1 : 2;
}

// Starts /bin/sh with every signal as it usually is, and with `input` as its standard input unless that is -1.
// It is C because the types of posix_spawn differ between systems.
static inline pid_t start_program(char *const *words, int input) {
    extern char **environ;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, ignored;
    pid_t child;
    sigemptyset(&none);
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    sigaddset(&ignored, SIGXFSZ);
    posix_spawn_file_actions_init(&actions);
    if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, 0);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int failure = posix_spawn(&child, "/bin/sh", &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure ? -1 : child;
}

// The C library declares this only under a feature macro, which Swift does not set.
int wcwidth(wchar_t);
