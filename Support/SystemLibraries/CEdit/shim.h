#include <histedit.h>
#include <sys/ioctl.h>
#include <wchar.h>

// Swift cannot call variadic functions, so each shape of argument gets a wrapper.

typedef char *(*el_prompt_function)(EditLine *);
typedef unsigned char (*el_key_function)(EditLine *, int);

static inline void el_set_number(EditLine *editor, int option, int value) { el_set(editor, option, value); }
static inline void el_set_text(EditLine *editor, int option, const char *value) { el_set(editor, option, value); }
static inline void el_set_prompt(EditLine *editor, el_prompt_function prompt, char fence) {
    el_set(editor, EL_PROMPT_ESC, prompt, fence);
}
static inline void el_set_reader(EditLine *editor, el_rfunc_t reader) { el_set(editor, EL_GETCFN, reader); }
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

// The C library declares this only under a feature macro, which Swift does not set.
int wcwidth(wchar_t);
