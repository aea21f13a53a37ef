// Between a value's layout in memory and the core values that it is passed as.

#include "abi.h"

static void copy(const Type *type, char *memory, Flat *flats, bool is_to_flats);

static void copy_scalar(char *memory, size_t size, Flat *flat, bool is_to_flats) {
    if (is_to_flats) *flat = size == 1 ? *(uint8_t *)memory : size == 4 ? *(uint32_t *)memory : *(uint64_t *)memory;
    else if (size == 1) *(uint8_t *)memory = (uint8_t)*flat;
    else if (size == 4) *(uint32_t *)memory = (uint32_t)*flat;
    else *(uint64_t *)memory = *flat;
}

static void copy_case(const Type *type, char *memory, Flat *flats, bool is_to_flats) {
    copy_scalar(memory, 1, flats, is_to_flats);
    const Part *chosen = &type->parts[flats[0]];
    if (chosen->type) copy(chosen->type, memory + chosen->offset, flats + 1, is_to_flats);
}

static void copy(const Type *type, char *memory, Flat *flats, bool is_to_flats) {
    switch (type->kind) {
    case BOOL: case U32: case S32: case U64: case S64: case F64: case SLOT_NUMBER: case HANDLE:
        copy_scalar(memory, type->size, flats, is_to_flats);
        return;
    case STRING: case BYTES: case LIST: case SLOTS: case DATA: case VALUE:
        copy_scalar(memory, 4, flats, is_to_flats);
        copy_scalar(memory + 4, 4, flats + 1, is_to_flats);
        return;
    case RECORD: case TUPLE: case STACK:
        for (const Part *part = type->parts; part < type->parts + type->count; part++) {
            copy(part->type, memory + part->offset, flats, is_to_flats);
            flats += part->type->flats;
        }
        return;
    case ENUM: case VARIANT: case OPTION: case RESULT:
        copy_case(type, memory, flats, is_to_flats);
        return;
    }
}

void flatten(const Type *type, const char *memory, Flat *flats) {
    copy(type, (char *)memory, flats, true);
}

void unflatten(const Type *type, char *memory, const Flat *flats) {
    copy(type, memory, (Flat *)flats, false);
}
