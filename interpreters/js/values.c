#include "values.h"

#include <stdlib.h>
#include <string.h>

struct span {
    uint8_t *start;
    uint32_t length;
};

static struct block {
    struct block *earlier;
    _Alignas(8) uint8_t bytes[];
} *latest;

void *scratch(size_t count, size_t size) {
    uint64_t bytes = sizeof(struct block) + (uint64_t)count * size;
    // More than any limit allows still has to be asked for, so that the fault names the limit.
    struct block *block = calloc(1, bytes < 1u << 30 ? bytes : 1u << 30);
    if (!block || bytes >= 1u << 30) abort();
    block->earlier = latest;
    latest = block;
    return block->bytes;
}

void *scratch_mark(void) { return latest; }

void release_scratch(void *mark) {
    while (latest != mark) {
        struct block *earlier = latest->earlier;
        free(latest);
        latest = earlier;
    }
}

// The host puts arguments and answers here, and `lift` frees them.
__attribute__((export_name("cabi_realloc"))) void *cabi_realloc(void *old, size_t old_size, size_t align, size_t size) {
    if (size == 0) return (void *)align;
    void *memory = realloc(old_size ? old : NULL, size);
    if (!memory) abort();
    return memory;
}

static JSAtom atom_of(JSContext *context, struct member *member) {
    if (!member->atom) member->atom = JS_NewAtom(context, member->name);
    return member->atom;
}

static struct member tag_key = {"tag"}, payload_key = {"val"};

static void put(JSContext *context, JSValueConst object, struct member *key, JSValue value) {
    JS_DefinePropertyValue(context, object, atom_of(context, key), value, JS_PROP_C_W_E);
}

static JSValue lift_member(JSContext *context, const struct member *member, const uint8_t *memory) {
    return member->type ? lift(context, member->type, memory + member->offset) : JS_UNDEFINED;
}

static JSValue lift_span(JSContext *context, const struct type *type, struct span span) {
    JSValue value;
    if (type->kind == KIND_STRING) {
        value = JS_NewStringLen(context, (const char *)span.start, span.length);
    } else if (type->kind == KIND_BYTES) {
        value = JS_NewUint8ArrayCopy(context, span.start, span.length);
    } else {
        const struct type *element = type->members->type;
        value = JS_NewArray(context);
        for (uint32_t at = 0; at < span.length; at++) {
            JSValue lifted = lift(context, element, span.start + at * element->size);
            JS_DefinePropertyValueUint32(context, value, at, lifted, JS_PROP_C_W_E);
        }
    }
    if (span.length > 0) free(span.start);
    return value;
}

JSValue lift(JSContext *context, const struct type *type, const uint8_t *memory) {
    JSValue value;
    switch (type->kind) {
    case KIND_BOOL: return JS_NewBool(context, *memory);
    case KIND_U32: return JS_NewUint32(context, *(const uint32_t *)memory);
    case KIND_S32: return JS_NewInt32(context, *(const int32_t *)memory);
    case KIND_U64: return JS_NewBigUint64(context, *(const uint64_t *)memory);
    case KIND_S64: return JS_NewBigInt64(context, *(const int64_t *)memory);
    case KIND_F64: return JS_NewNumber(context, *(const double *)memory);
    case KIND_STRING:
    case KIND_BYTES:
    case KIND_LIST: return lift_span(context, type, *(const struct span *)memory);
    case KIND_RECORD:
        value = JS_NewObject(context);
        for (struct member *field = type->members; field->name; field++) {
            put(context, value, field, lift_member(context, field, memory));
        }
        return value;
    case KIND_TUPLE:
        value = JS_NewArray(context);
        for (uint32_t at = 0; at < type->count; at++) {
            JSValue lifted = lift_member(context, &type->members[at], memory);
            JS_DefinePropertyValueUint32(context, value, at, lifted, JS_PROP_C_W_E);
        }
        return value;
    case KIND_ENUM: return JS_AtomToString(context, atom_of(context, &type->members[*memory]));
    case KIND_VARIANT:
        value = JS_NewObject(context);
        put(context, value, &tag_key, JS_AtomToString(context, atom_of(context, &type->members[*memory])));
        put(context, value, &payload_key, lift_member(context, &type->members[*memory], memory));
        return value;
    case KIND_OPTION: return *memory ? lift_member(context, &type->members[1], memory) : JS_NULL;
    case KIND_RESULT: return lift_member(context, &type->members[*memory], memory);
    case KIND_HANDLE:
        value = JS_NewObjectClass(context, type->resource->class_id);
        JS_SetOpaque(value, *(void *const *)memory);
        return value;
    }
}

// The SDK checks what a mod gives, so this is for mods that change the language's own objects.
static bool mismatch(JSContext *context, const char *expected) {
    JS_ThrowTypeError(context, "the host expected %s", expected);
    return false;
}

// Takes ownership of `value`, which may be an exception.
static bool lower_owned(JSContext *context, const struct type *type, JSValue value, uint8_t *memory) {
    bool is_done = !JS_IsException(value) && lower(context, type, value, memory);
    JS_FreeValue(context, value);
    return is_done;
}

static void lower_copy(const void *bytes, size_t length, struct span *span) {
    *span = (struct span){scratch(length, 1), length};
    if (length > 0) memcpy(span->start, bytes, length);
}

static bool lower_string(JSContext *context, JSValueConst value, struct span *span) {
    if (!JS_IsString(value)) return mismatch(context, "a string");
    size_t length;
    const char *text = JS_ToCStringLen(context, &length, value);
    if (!text) return false;
    lower_copy(text, length, span);
    JS_FreeCString(context, text);
    return true;
}

static bool lower_bytes(JSContext *context, JSValueConst value, struct span *span) {
    size_t length;
    const uint8_t *bytes = JS_GetUint8Array(context, &length, value);
    if (!bytes && JS_HasException(context)) return false;
    lower_copy(bytes, bytes ? length : 0, span);
    return true;
}

static bool lower_list(JSContext *context, const struct type *element, JSValueConst value, struct span *span) {
    int64_t length;
    if (JS_GetLength(context, value, &length) < 0) return false;
    if (length > UINT32_MAX) return mismatch(context, "an array");
    *span = (struct span){scratch(length, element->size), length};
    for (uint32_t at = 0; at < length; at++) {
        JSValue each = JS_GetPropertyUint32(context, value, at);
        if (!lower_owned(context, element, each, span->start + at * element->size)) return false;
    }
    return true;
}

static bool lower_tag(JSContext *context, const struct type *type, JSValueConst name, uint8_t *tag) {
    JSAtom atom = JS_IsString(name) ? JS_ValueToAtom(context, name) : JS_ATOM_NULL;
    for (*tag = 0; *tag < type->count && atom_of(context, &type->members[*tag]) != atom;) ++*tag;
    JS_FreeAtom(context, atom);
    return *tag < type->count || mismatch(context, "one of its own names");
}

static bool lower_variant(JSContext *context, const struct type *type, JSValueConst value, uint8_t *memory) {
    JSValue name = JS_GetProperty(context, value, atom_of(context, &tag_key));
    bool is_known = !JS_IsException(name) && lower_tag(context, type, name, memory);
    JS_FreeValue(context, name);
    if (!is_known) return false;
    const struct member *chosen = &type->members[*memory];
    if (!chosen->type) return true;
    JSValue payload = JS_GetProperty(context, value, atom_of(context, &payload_key));
    return lower_owned(context, chosen->type, payload, memory + chosen->offset);
}

bool lower_case(JSContext *context, const struct type *type, uint8_t tag, JSValueConst payload, uint8_t *memory) {
    const struct member *chosen = &type->members[*memory = tag];
    return !chosen->type || lower(context, chosen->type, payload, memory + chosen->offset);
}

bool lower(JSContext *context, const struct type *type, JSValueConst value, uint8_t *memory) {
    switch (type->kind) {
    case KIND_BOOL: *memory = JS_ToBool(context, value) > 0; return true;
    case KIND_U32:
    case KIND_S32: return JS_ToInt32(context, (int32_t *)memory, value) == 0;
    case KIND_U64:
    case KIND_S64: return JS_ToBigInt64(context, (int64_t *)memory, value) == 0;
    case KIND_F64: return JS_ToFloat64(context, (double *)memory, value) == 0;
    case KIND_STRING: return lower_string(context, value, (struct span *)memory);
    case KIND_BYTES: return lower_bytes(context, value, (struct span *)memory);
    case KIND_LIST: return lower_list(context, type->members->type, value, (struct span *)memory);
    case KIND_RECORD:
    case KIND_TUPLE:
        for (uint32_t at = 0; at < type->count; at++) {
            struct member *field = &type->members[at];
            JSValue each = type->kind == KIND_TUPLE ? JS_GetPropertyUint32(context, value, at)
                                                    : JS_GetProperty(context, value, atom_of(context, field));
            if (!lower_owned(context, field->type, each, memory + field->offset)) return false;
        }
        return true;
    case KIND_ENUM: return lower_tag(context, type, value, memory);
    case KIND_VARIANT: return lower_variant(context, type, value, memory);
    case KIND_OPTION: return lower_case(context, type, !JS_IsNull(value) && !JS_IsUndefined(value), value, memory);
    case KIND_RESULT: return lower_case(context, type, 0, value, memory);
    case KIND_HANDLE:
        *(void **)memory = JS_GetOpaque(value, type->resource->class_id);
        return *(void **)memory || mismatch(context, "a handle");
    }
}

// Wasm is little-endian, so a narrow value is the first bytes of its 64 bits.
static void transfer_scalar(size_t size, uint8_t *memory, uint64_t *flat, enum direction direction) {
    if (direction == INTO_MEMORY) {
        memcpy(memory, flat, size);
    } else {
        *flat = 0;
        memcpy(flat, memory, size);
    }
}

void transfer(const struct type *type, uint8_t *memory, uint64_t *flat, enum direction direction) {
    switch (type->kind) {
    case KIND_STRING:
    case KIND_BYTES:
    case KIND_LIST:
        transfer_scalar(4, memory, flat, direction);
        transfer_scalar(4, memory + 4, flat + 1, direction);
        break;
    case KIND_RECORD:
    case KIND_TUPLE:
        for (const struct member *field = type->members; field->name; flat += field++->type->flat) {
            transfer(field->type, memory + field->offset, flat, direction);
        }
        break;
    case KIND_VARIANT:
    case KIND_OPTION:
    case KIND_RESULT: {
        transfer_scalar(1, memory, flat, direction);
        const struct member *chosen = &type->members[*memory];
        if (chosen->type) transfer(chosen->type, memory + chosen->offset, flat + 1, direction);
        break;
    }
    default: transfer_scalar(type->size, memory, flat, direction);
    }
}
