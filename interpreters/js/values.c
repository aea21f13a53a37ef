#include <stdlib.h>

#include "bridge.h"

#define MAX_RESOURCES 16
// A prime, several times the number of fields and cases in the WIT.
#define CACHED_NAMES 1021

// Making an atom hashes its text, and the names here are constants whose addresses will do.
static JSAtom atom_of(JSContext *context, const char *name) {
    static struct {
        const char *name;
        JSAtom atom;
    } cache[CACHED_NAMES];
    size_t at = (uintptr_t)name % CACHED_NAMES;
    while (cache[at].name && cache[at].name != name) at = (at + 1) % CACHED_NAMES;
    if (!cache[at].name) cache[at].atom = JS_NewAtom(context, cache[at].name = name);
    return cache[at].atom;
}

JSClassID class_of(JSContext *context, const Type *handle) {
    static const Type *handles[MAX_RESOURCES];
    static JSClassID classes[MAX_RESOURCES];
    int at = 0;
    while (handles[at] && handles[at] != handle) {
        if (++at == MAX_RESOURCES) abort();
    }
    if (!handles[at]) {
        JSRuntime *runtime = JS_GetRuntime(context);
        handles[at] = handle;
        JS_NewClass(runtime, JS_NewClassID(runtime, &classes[at]), &(JSClassDef){handle->parts->name});
        JS_SetClassProto(context, classes[at], JS_NewObject(context));
    }
    return classes[at];
}

static void put(JSContext *context, JSValueConst object, const char *key, JSValue value) {
    JS_DefinePropertyValue(context, object, atom_of(context, key), value, JS_PROP_C_W_E);
}

static JSValue lift_part(JSContext *context, const Part *part, const char *memory) {
    return part->type ? lift(context, part->type, memory + part->offset) : JS_UNDEFINED;
}

static JSValue lift_span(JSContext *context, const Type *type, Span span) {
    JSValue value;
    if (type->kind == STRING) {
        value = JS_NewStringLen(context, span.start, span.length);
    } else if (type->kind == BYTES) {
        value = JS_NewUint8ArrayCopy(context, span.start, span.length);
    } else {
        const Type *element = type->parts->type;
        value = JS_NewArray(context);
        for (uint32_t at = 0; at < span.length; at++) {
            JSValue lifted = lift(context, element, (const char *)span.start + at * element->size);
            JS_DefinePropertyValueUint32(context, value, at, lifted, JS_PROP_C_W_E);
        }
    }
    return value;
}

JSValue lift(JSContext *context, const Type *type, const char *memory) {
    JSValue value;
    switch (type->kind) {
    case BOOL: return JS_NewBool(context, *memory);
    case U32: return JS_NewUint32(context, *(const uint32_t *)memory);
    case S32: return JS_NewInt32(context, *(const int32_t *)memory);
    case U64: return JS_NewBigUint64(context, *(const uint64_t *)memory);
    case S64: return JS_NewBigInt64(context, *(const int64_t *)memory);
    case F64: return JS_NewNumber(context, *(const double *)memory);
    case STRING:
    case BYTES:
    case LIST: return lift_span(context, type, *(const Span *)memory);
    case RECORD:
        value = JS_NewObject(context);
        for (const Part *field = type->parts; field->name; field++) {
            put(context, value, field->name, lift_part(context, field, memory));
        }
        return value;
    case TUPLE:
        value = JS_NewArray(context);
        for (uint32_t at = 0; at < type->count; at++) {
            JSValue lifted = lift_part(context, &type->parts[at], memory);
            JS_DefinePropertyValueUint32(context, value, at, lifted, JS_PROP_C_W_E);
        }
        return value;
    case ENUM: return JS_AtomToString(context, atom_of(context, type->parts[(uint8_t)*memory].name));
    case VARIANT:
        value = JS_NewObject(context);
        put(context, value, "tag", JS_AtomToString(context, atom_of(context, type->parts[(uint8_t)*memory].name)));
        put(context, value, "val", lift_part(context, &type->parts[(uint8_t)*memory], memory));
        return value;
    case OPTION: return *memory ? lift_part(context, &type->parts[1], memory) : JS_NULL;
    case RESULT: return lift_part(context, &type->parts[(uint8_t)*memory], memory);
    case HANDLE:
        value = JS_NewObjectClass(context, class_of(context, type));
        JS_SetOpaque(value, *(void *const *)memory);
        return value;
    default: abort();
    }
}

// The SDK checks what a mod gives, so this is for mods that change the language's own objects.
static bool mismatch(JSContext *context, const char *expected) {
    JS_ThrowTypeError(context, "the host expected %s", expected);
    return false;
}

// Takes ownership of `value`, which may be an exception.
static bool lower_owned(JSContext *context, const Type *type, JSValue value, char *memory) {
    bool is_done = !JS_IsException(value) && lower(context, type, value, memory);
    JS_FreeValue(context, value);
    return is_done;
}

static void lower_copy(const void *bytes, size_t length, Span *span) {
    *span = (Span){length > 0 ? memcpy(scratch(length), bytes, length) : NULL, length};
}

static bool lower_string(JSContext *context, JSValueConst value, Span *span) {
    if (!JS_IsString(value)) return mismatch(context, "a string");
    size_t length;
    const char *text = JS_ToCStringLen(context, &length, value);
    if (!text) return false;
    lower_copy(text, length, span);
    JS_FreeCString(context, text);
    return true;
}

static bool lower_bytes(JSContext *context, JSValueConst value, Span *span) {
    size_t length;
    const uint8_t *bytes = JS_GetUint8Array(context, &length, value);
    if (!bytes && JS_HasException(context)) return false;
    lower_copy(bytes, bytes ? length : 0, span);
    return true;
}

static bool lower_list(JSContext *context, const Type *element, JSValueConst value, Span *span) {
    int64_t length;
    if (JS_GetLength(context, value, &length) < 0) return false;
    if (length > INT32_MAX / element->size) return mismatch(context, "a shorter array");
    char *elements = scratch(length * element->size);
    *span = (Span){elements, length};
    for (uint32_t at = 0; at < length; at++) {
        JSValue each = JS_GetPropertyUint32(context, value, at);
        if (!lower_owned(context, element, each, elements + at * element->size)) return false;
    }
    return true;
}

static bool lower_tag(JSContext *context, const Type *type, JSValueConst name, char *tag) {
    JSAtom atom = JS_IsString(name) ? JS_ValueToAtom(context, name) : JS_ATOM_NULL;
    for (*tag = 0; *tag < type->count && atom_of(context, type->parts[(uint8_t)*tag].name) != atom;) ++*tag;
    JS_FreeAtom(context, atom);
    return *tag < type->count || mismatch(context, "one of its own names");
}

static bool lower_variant(JSContext *context, const Type *type, JSValueConst value, char *memory) {
    JSValue name = JS_GetProperty(context, value, atom_of(context, "tag"));
    bool is_known = !JS_IsException(name) && lower_tag(context, type, name, memory);
    JS_FreeValue(context, name);
    if (!is_known) return false;
    const Part *chosen = &type->parts[(uint8_t)*memory];
    if (!chosen->type) return true;
    JSValue payload = JS_GetProperty(context, value, atom_of(context, "val"));
    return lower_owned(context, chosen->type, payload, memory + chosen->offset);
}

bool lower_case(JSContext *context, const Type *type, uint8_t tag, JSValueConst payload, char *memory) {
    const Part *chosen = &type->parts[tag];
    *memory = tag;
    return !chosen->type || lower(context, chosen->type, payload, memory + chosen->offset);
}

bool lower(JSContext *context, const Type *type, JSValueConst value, char *memory) {
    switch (type->kind) {
    case BOOL: *memory = JS_ToBool(context, value) > 0; return true;
    case U32:
    case S32: return JS_ToInt32(context, (int32_t *)memory, value) == 0;
    case U64:
    case S64: return JS_ToBigInt64(context, (int64_t *)memory, value) == 0;
    case F64: return JS_ToFloat64(context, (double *)memory, value) == 0;
    case STRING: return lower_string(context, value, (Span *)memory);
    case BYTES: return lower_bytes(context, value, (Span *)memory);
    case LIST: return lower_list(context, type->parts->type, value, (Span *)memory);
    case RECORD:
    case TUPLE:
        for (uint32_t at = 0; at < type->count; at++) {
            const Part *field = &type->parts[at];
            JSValue each = type->kind == TUPLE ? JS_GetPropertyUint32(context, value, at)
                                                    : JS_GetProperty(context, value, atom_of(context, field->name));
            if (!lower_owned(context, field->type, each, memory + field->offset)) return false;
        }
        return true;
    case ENUM: return lower_tag(context, type, value, memory);
    case VARIANT: return lower_variant(context, type, value, memory);
    case OPTION: return lower_case(context, type, !JS_IsNull(value) && !JS_IsUndefined(value), value, memory);
    case RESULT: return lower_case(context, type, 0, value, memory);
    case HANDLE:
        *(void **)memory = JS_GetOpaque(value, class_of(context, type));
        return *(void **)memory || mismatch(context, "a handle");
    default: abort();
    }
}
