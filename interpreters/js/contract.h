// The WIT as tables, which `interpreter-tool js-tables` writes.
#pragma once

#include <stdint.h>

#include "quickjs.h"

enum kind {
    KIND_BOOL, KIND_U32, KIND_S32, KIND_U64, KIND_S64, KIND_F64, KIND_STRING, KIND_BYTES, KIND_LIST,
    KIND_RECORD, KIND_TUPLE, KIND_ENUM, KIND_VARIANT, KIND_OPTION, KIND_RESULT, KIND_HANDLE,
};

// A field, a case, or a list's element.
struct member {
    const char *name;
    // NULL for a case that holds nothing.
    const struct type *type;
    uint32_t offset;
    // The name again, once it has been needed.
    JSAtom atom;
};

struct resource {
    void (*drop)(uint32_t handle);
    JSClassID class_id;
};

struct type {
    enum kind kind;
    uint32_t size;
    // How many core values it is as a parameter.
    uint32_t flat;
    uint32_t count;
    struct member *members;
    struct resource *resource;
};

struct function {
    const char *name;
    // A tuple.
    const struct type *parameters;
    const struct type *result;
    // Only an import has these two, and only a method the second.
    uint64_t (*call)(const uint64_t *flat);
    struct resource *owner;
};

// Both lists end in a row with no name.
struct interface {
    const char *name;
    const struct function *functions;
};
extern const struct interface imported_interfaces[];

// Calls `object[function->name]` of the root module.
uint64_t run_export(const char *object, const struct function *function, uint64_t *flat);

// Every core value is kept as 64 bits, so the cases of a variant can share them.
union flat {
    uint64_t bits;
    double real;
};
static inline uint64_t flat_of_real(double real) { return (union flat){.real = real}.bits; }
static inline uint64_t flat_of_integer(uint64_t bits) { return bits; }
#define TO_FLAT(value) _Generic((value), double: flat_of_real, default: flat_of_integer)(value)
#define FROM_FLAT(type, flat_bits) \
    _Generic((type)0, double: (union flat){.bits = flat_bits}.real, default: (type)(flat_bits))
