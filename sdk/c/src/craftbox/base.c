// Failure, the arena and text.

// ---- Failure ----

void cb_fail_at(const char *file, int line, const char *format, ...) {
    fflush(stdout);
    if (file) fprintf(stderr, "%s:%d: ", strncmp(file, "./", 2) ? file : file + 2, line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    fflush(stderr);
    __builtin_trap();
}

// A line in here would tell the author nothing; the fault's backtrace has their function.
#define MISUSE(...) cb_fail_at(NULL, 0, __VA_ARGS__)

// In place of libc's, which would lose a line that `printf` has begun.
_Noreturn void __assert_fail(const char *condition, const char *file, int line, const char *function) {
    cb_fail_at(file, line, "assertion failed in %s: %s", function, condition);
}

// ---- The arena ----

typedef struct chunk {
    struct chunk *previous;
    size_t size, used;
    _Alignas(max_align_t) char bytes[];
} chunk;

enum { CHUNK_SIZE = 16 * 1024, ALIGNMENT = _Alignof(max_align_t) };

static chunk *arena;

typedef void *allocator(size_t count, size_t size);

// The bindings do not free an empty list, so none is allocated.
static void *heap_alloc(size_t count, size_t size) {
    if (count == 0) return NULL;
    void *memory = calloc(count, size);
    if (!memory) MISUSE("out of memory");
    return memory;
}

void *cb_alloc(size_t count, size_t size) {
    uint64_t wanted = (uint64_t)count * size;
    if (wanted > SIZE_MAX / 2) MISUSE("out of memory: %zu times %zu bytes", count, size);
    size_t bytes = (wanted + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena || arena->size - arena->used < bytes) {
        size_t room = bytes > CHUNK_SIZE ? bytes : CHUNK_SIZE;
        chunk *added = malloc(sizeof(chunk) + room);
        if (!added) MISUSE("out of memory");
        *added = (chunk){arena, room, 0};
        arena = added;
    }
    arena->used += bytes;
    return memset(arena->bytes + arena->used - bytes, 0, bytes);
}

static const char *called;

// Ends every export. One chunk stays, as most calls need no more.
static void finish(void) {
    fflush(stdout);
    fflush(stderr);
    called = NULL;
    while (arena && (arena->previous || arena->size > CHUNK_SIZE)) {
        chunk *previous = arena->previous;
        free(arena);
        arena = previous;
    }
    if (arena) arena->used = 0;
}

static void *copy_array(const void *source, size_t count, size_t size, size_t room) {
    void *copy = cb_alloc(room, size);
    return count ? memcpy(copy, source, count * size) : copy;
}

static char *copy_bytes(const void *bytes, size_t length) { return copy_array(bytes, length, 1, length + 1); }

// ---- Text ----

static size_t length_of(const char *text) {
    // Address 0 can be read in WebAssembly, so this would pass for "".
    if (!text) MISUSE("a string that was given to craftbox is NULL");
    return strlen(text);
}

static char *copy_text(const char *text) { return copy_bytes(text, length_of(text)); }

static guest_string_t view(const char *text) { return (guest_string_t){(uint8_t *)text, length_of(text)}; }

// A string as an import's argument.
#define STRING(text) ((guest_string_t[]){view(text)})

const char *cb_format(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    if (length < 0) MISUSE("cannot format \"%s\"", format);
    char *text = cb_alloc((size_t)length + 1, 1);
    vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

bool cb_is(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }
const char *cb_called(void) { return called; }

static char *trim(char *text) {
    while (isspace((unsigned char)*text)) text++;
    for (size_t end = strlen(text); end && isspace((unsigned char)text[end - 1]);) text[--end] = 0;
    return text;
}

// Gives a copy of what follows the count. One that is no number stays in the id, where the host
// reports it.
static char *split_count(const char *text, uint32_t *count) {
    char *start = trim(copy_text(text)), *end = start;
    uint64_t number = 0;
    while (isdigit((unsigned char)*end) && number <= UINT32_MAX) number = number * 10 + (*end++ - '0');
    bool counted = *end == ' ' && number <= UINT32_MAX;
    *count = counted ? number : 1;
    return counted ? trim(end) : start;
}
