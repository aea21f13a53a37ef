// Between JavaScript's values and the canonical ABI. The shapes are those of componentize-qjs, which
// sdk/js/src/wit.d.ts describes, so that one SDK serves scripts and built mods.
#pragma once

#include "contract.h"

// Frees the strings and lists that `memory` points to. A result gives its payload, whichever case it is.
JSValue lift(JSContext *context, const struct type *type, const uint8_t *memory);

// Gives false with an exception pending. Strings and lists go into scratch memory.
bool lower(JSContext *context, const struct type *type, JSValueConst value, uint8_t *memory);
bool lower_case(JSContext *context, const struct type *type, uint8_t tag, JSValueConst payload, uint8_t *memory);

// Copies a value between its form in memory and its core values.
enum direction { INTO_FLAT, INTO_MEMORY };
void transfer(const struct type *type, uint8_t *memory, uint64_t *flat, enum direction direction);

// Zeroed memory, which lasts until a mark from before it is released. NULL is the earliest mark.
void *scratch(size_t count, size_t size);
void *scratch_mark(void);
void release_scratch(void *mark);
