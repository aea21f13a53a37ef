// Starts QuickJS, loads the SDK, and gives it the few things that JavaScript cannot do itself.

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bridge.h"
#include "internals.h"

// No path in a mod starts with a slash.
#define SDK_FOLDER "/.craftbox/"
// Room for the deepest of QuickJS's own frames past its check, and for `craftbox_whereabouts`.
#define STACK_RESERVE (64 * 1024)

// `compile` writes this table, which ends in a row with no path.
extern const struct sdk_file {
    const char *path, *text;
} sdk_files[];

__attribute__((import_module("craftbox:script/host"), import_name("fail"))) _Noreturn void host_fail(
    bool is_syntax_error, const char *message, size_t message_length, const char *frames, size_t frames_length);

static JSContext *context;
// The exports of root.js, once it has loaded.
static JSValue root = JS_UNDEFINED;
static bool has_rejections;
// The scratch memory below this is kept by the adapter for WASI, which takes it at its first call.
static ScratchMark scratch_floor;

__attribute__((export_name("craftbox_whereabouts"))) const char *whereabouts(void) {
    return context ? script_frames(context, MAX_FRAMES) : "";
}

void fail_here(JSContext *failing, const char *message) {
    const char *frames = script_frames(failing, MAX_FRAMES);
    host_fail(false, message, strlen(message), frames, strlen(frames));
}

// For an exception that the SDK could not report itself.
static _Noreturn void fail_with(JSValue thrown) {
    const char *message = JS_ToCString(context, thrown);
    fail_here(context, message && *message ? message : "it threw something that cannot be shown");
}

static JSValue call_root(const char *name, int count, JSValueConst *arguments) {
    JSValue function = JS_GetPropertyStr(context, root, name);
    JSValue answer = JS_Call(context, function, JS_UNDEFINED, count, arguments);
    JS_FreeValue(context, function);
    return answer;
}

static char *resolve_module(JSContext *context, const char *importer, const char *specifier, void *opaque) {
    if (JS_IsUndefined(root)) {
        if (specifier[0] != '.') return js_strdup(context, specifier);
        char *path = js_malloc(context, sizeof SDK_FOLDER + strlen(specifier));
        return strcat(strcpy(path, SDK_FOLDER), specifier + strlen("./"));
    }
    JSValue arguments[] = {JS_NewString(context, importer), JS_NewString(context, specifier)};
    JSValue resolved = call_root("resolve", 2, arguments);
    JS_FreeValue(context, arguments[0]);
    JS_FreeValue(context, arguments[1]);
    const char *text = JS_IsException(resolved) ? NULL : JS_ToCString(context, resolved);
    char *path = text ? js_strdup(context, text) : NULL;
    JS_FreeCString(context, text);
    JS_FreeValue(context, resolved);
    return path;
}

// `text` has a NUL after its end.
static JSModuleDef *compile(const char *path, const char *text, size_t length) {
    JSValue compiled = JS_Eval(context, text, length, path, JS_EVAL_TYPE_MODULE | JS_EVAL_FLAG_COMPILE_ONLY);
    if (JS_IsException(compiled)) return NULL;
    // The context keeps the module.
    JS_FreeValue(context, compiled);
    return JS_VALUE_GET_PTR(compiled);
}

static JSModuleDef *load_module(JSContext *context, const char *path, void *opaque) {
    for (const struct sdk_file *file = sdk_files; file->path; file++) {
        if (strcmp(file->path, path) == 0) return compile(path, file->text, strlen(file->text));
    }
    JSValue name = JS_NewString(context, path), source = call_root("read", 1, &name);
    size_t length;
    const char *bytes = JS_IsException(source) ? NULL : (const char *)JS_GetUint8Array(context, &length, source);
    char *text = bytes ? js_strndup(context, bytes, length) : NULL;
    JS_FreeValue(context, source);
    JS_FreeValue(context, name);
    JSModuleDef *module = text ? compile(path, text, length) : NULL;
    js_free(context, text);
    return module;
}

static void track_rejection(JSContext *context, JSValueConst promise, JSValueConst reason, bool is_handled, void *opaque) {
    if (JS_IsUndefined(root)) return;
    has_rejections = true;
    JS_FreeValue(context, call_root("trackRejection", 3, (JSValueConst[]){promise, reason, JS_NewBool(context, is_handled)}));
}

static JSValue run_jobs(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    JSContext *failed;
    int status;
    while ((status = JS_ExecutePendingJob(JS_GetRuntime(context), &failed)) > 0) {}
    return status < 0 ? JS_EXCEPTION : JS_UNDEFINED;
}

static JSValue innermost_frame(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    return JS_NewString(context, script_frames(context, 1));
}

static JSValue plain_throw_frames(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    return JS_NewString(context, frames_of_plain_throw());
}

static JSValue decode(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    size_t length;
    const char *bytes = (const char *)JS_GetUint8Array(context, &length, arguments[0]);
    return bytes ? JS_NewStringLen(context, bytes, length) : JS_EXCEPTION;
}

// QuickJS's own generator has a state, so its numbers would depend on when the instance was started.
static JSValue draw_random(JSContext *context, JSValueConst self, int count, JSValueConst *arguments) {
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0) abort();
    return JS_NewFloat64(context, (bits >> 11) * 0x1p-53);
}

static const JSCFunctionListEntry natives[] = {
    JS_CFUNC_DEF("runJobs", 0, run_jobs),
    JS_CFUNC_DEF("innermostFrame", 0, innermost_frame),
    JS_CFUNC_DEF("plainThrowFrames", 0, plain_throw_frames),
    JS_CFUNC_DEF("decode", 1, decode),
    JS_CFUNC_DEF("random", 0, draw_random),
};
#define NATIVES (sizeof natives / sizeof *natives)

static int fill_natives(JSContext *context, JSModuleDef *module) {
    return JS_SetModuleExportList(context, module, natives, NATIVES);
}

static void start(void) {
    // It asks WASI for the seeds of its hash tables.
    JSRuntime *runtime = JS_NewRuntime();
    scratch_floor = scratch_mark();
    JS_SetMaxStackSize(runtime, STACK_BYTES - STACK_RESERVE);
    JS_SetModuleLoaderFunc(runtime, resolve_module, load_module, NULL);
    JS_SetHostPromiseRejectionTracker(runtime, track_rejection, NULL);
    context = JS_NewContext(runtime);
    add_imports(context);
    JS_AddModuleExportList(context, JS_NewCModule(context, "craftbox:script/natives", fill_natives), natives, NATIVES);

    JSModuleDef *module = load_module(context, SDK_FOLDER "root.js", NULL);
    JSValue loading = module ? JS_EvalFunction(context, JS_DupValue(context, JS_MKPTR(JS_TAG_MODULE, module))) : JS_EXCEPTION;
    if (JS_IsException(loading)) fail_with(JS_GetException(context));
    if (JS_PromiseState(context, loading) != JS_PROMISE_FULFILLED) fail_with(JS_PromiseResult(context, loading));
    root = JS_GetModuleNamespace(context, module);
}

Flat run_export(int number, const Flat *flats) {
    const Function *function = &exports[number];
    if (!context) start();
    JSValue object = JS_GetPropertyStr(context, root, function->interface);
    JSValue callee = JS_GetPropertyStr(context, object, function->name);
    Flat answer;
    if (!call_export(context, callee, function, flats, scratch_floor, &answer)) fail_with(JS_GetException(context));
    JS_FreeValue(context, callee);
    JS_FreeValue(context, object);
    // Left for later, a promise's callbacks would run on another call's fuel, and with its rights.
    if (has_rejections || JS_IsJobPending(JS_GetRuntime(context))) {
        if (JS_IsException(call_root("settle", 0, NULL))) fail_with(JS_GetException(context));
        has_rejections = false;
    }
    return answer;
}
