#include "internals.h"

static void note_plain_throw(JSContext *context);

// With quickjs.patch applied.
#include "quickjs.c"

#define MAX_NAME_BYTES 100
#define MAX_PATH_BYTES 1024

static char frames[8192], thrown_at[sizeof frames];

// Writes UTF-8 that cannot be taken for the end of a field.
static char *put_text(char *out, JSString *text, size_t most) {
    const char *end = out + most - UTF8_CHAR_LEN_MAX;
    for (int at = 0; at < text->len && out < end;) {
        uint32_t code = string_getc(text, &at);
        out += utf8_encode((uint8_t *)out, code < ' ' || is_surrogate(code) ? '?' : code);
    }
    return out;
}

static char *put_name(char *out, JSObject *function) {
    JSProperty *name;
    JSShapeProperty *shape = find_own_property(&name, function, JS_ATOM_name);
    bool is_text = shape && (shape->flags & JS_PROP_TMASK) == JS_PROP_NORMAL && JS_VALUE_GET_TAG(name->u.value) == JS_TAG_STRING;
    return is_text ? put_text(out, JS_VALUE_GET_STRING(name->u.value), MAX_NAME_BYTES) : out;
}

// NULL for native functions, for the SDK, whose paths start with a slash, and for `eval`.
static JSString *file_of(JSRuntime *runtime, JSStackFrame *frame) {
    if (!JS_IsObject(frame->cur_func)) return NULL;
    JSObject *function = JS_VALUE_GET_OBJ(frame->cur_func);
    if (!js_class_has_bytecode(function->class_id)) return NULL;
    JSAtom name = function->u.func.function_bytecode->filename;
    if (name == JS_ATOM_NULL || __JS_AtomIsTaggedInt(name)) return NULL;
    JSString *file = runtime->atom_array[name];
    return file->len > 0 && string_get(file, 0) != '/' && string_get(file, 0) != '<' ? file : NULL;
}

const char *script_frames(JSContext *context, int most) {
    char *out = frames;
    const char *end = frames + sizeof frames - (MAX_PATH_BYTES + MAX_NAME_BYTES + 32);
    for (JSStackFrame *frame = context->rt->current_stack_frame; frame && most > 0 && out < end; frame = frame->prev_frame) {
        JSString *file = file_of(context->rt, frame);
        if (!file) continue;
        JSObject *function = JS_VALUE_GET_OBJ(frame->cur_func);
        JSFunctionBytecode *code = function->u.func.function_bytecode;
        int column, line = code->line_num;
        if (frame->cur_pc > code->byte_code_buf) line = find_line_num(context, code, frame->cur_pc - code->byte_code_buf - 1, &column);
        out = put_text(out, file, MAX_PATH_BYTES);
        *out++ = '\t';
        out += i32toa(out, line);
        *out++ = '\t';
        out = put_name(out, function);
        *out++ = '\n';
        most--;
    }
    *out = 0;
    return frames;
}

static void note_plain_throw(JSContext *context) {
    if (file_of(context->rt, context->rt->current_stack_frame)) strcpy(thrown_at, script_frames(context, MAX_FRAMES));
}

const char *frames_of_plain_throw(void) { return thrown_at; }
