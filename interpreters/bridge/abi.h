// What every interpreter needs to pass values to and from the host. `glue.c`, which is generated from the WIT,
// describes every type and function.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    BOOL, U32, S32, U64, F64, STRING, BYTES, LIST, RECORD, TUPLE, ENUM, VARIANT, OPTION, RESULT,
    // These have a form of their own in Lua.
    DATA, VALUE, STACK, SLOTS, SLOT_NUMBER,
    // Only JavaScript meets these.
    S64, HANDLE,
} Kind;

typedef struct Type Type;

// A field, an element or a case. A case without a payload has no type.
typedef struct {
    const char *name;
    const Type *type;
    uint32_t offset;
} Part;

// Its layout in the component model's canonical ABI. `flats` counts the core values that it is passed as.
struct Type {
    Kind kind;
    uint32_t size, flats, count;
    const Part *parts;
};

// A core value of any type, by its bits.
typedef uint64_t Flat;
enum { MAX_FLATS = 17 };

typedef struct {
    const char *interface, *name;
    // A tuple.
    const Type *parameters;
    const Type *result;
    // Imports only. It leaves a direct result in `flats[0]`.
    void (*call)(Flat *flats);
} Function;

typedef struct {
    const void *start;
    uint32_t length;
} Span;

extern const Function imports[], exports[];

// scratch.c: memory that lasts while a value crosses.
typedef struct {
    size_t used;
    struct Overflow *overflow;
} ScratchMark;
void *scratch(size_t size);
ScratchMark scratch_mark(void);
void scratch_release(ScratchMark mark);
// The host reads a call's answer after the call, so its memory is freed only when more is asked for.
void scratch_release_later(void);

// flat.c
void flatten(const Type *type, const char *memory, Flat *flats);
void unflatten(const Type *type, char *memory, const Flat *flats);

// Each interpreter defines this, and the glue's exports call it with their place in `exports`.
Flat run_export(int number, const Flat *flats);
