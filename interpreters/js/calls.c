#include "calls.h"

#include <stdlib.h>
#include <string.h>

#include "values.h"

// With more core values than these, the canonical ABI passes an address.
#define MAX_FLAT_PARAMETERS 16
#define MAX_FLAT_RESULTS 1

// A `result` that is an error is thrown, as the `payload` of an Error.
static JSValue lift_answer(JSContext *context, const struct type *type, const uint8_t *memory) {
    JSValue answer = lift(context, type, memory);
    if (type->kind != KIND_RESULT || *memory == 0) return answer;
    JSValue error = JS_NewError(context);
    JS_DefinePropertyValueStr(context, error, "payload", answer, JS_PROP_C_W_E);
    return JS_Throw(context, error);
}

static JSValue call_lowered(JSContext *context, const struct function *function, uint8_t *arguments) {
    uint64_t flat[MAX_FLAT_PARAMETERS + 1] = {0};
    uint32_t count = function->parameters->flat;
    if (count > MAX_FLAT_PARAMETERS) {
        flat[0] = (uintptr_t)arguments;
        count = 1;
    } else {
        transfer(function->parameters, arguments, flat, INTO_FLAT);
    }
    if (!function->result) {
        function->call(flat);
        return JS_UNDEFINED;
    }
    uint8_t *answer = scratch(1, function->result->size);
    flat[count] = (uintptr_t)answer;
    uint64_t returned = function->call(flat);
    if (function->result->flat <= MAX_FLAT_RESULTS) transfer(function->result, answer, &returned, INTO_MEMORY);
    return lift_answer(context, function->result, answer);
}

static JSValue call_import(JSContext *context, JSValueConst self, int count, JSValueConst *given, int magic, void *opaque) {
    const struct function *function = opaque;
    void *mark = scratch_mark();
    uint8_t *arguments = scratch(1, function->parameters->size);
    // A method's first parameter is `this`.
    int at = function->owner ? -1 : 0;
    bool is_lowered = true;
    for (const struct member *each = function->parameters->members; is_lowered && each->name; each++, at++) {
        JSValueConst value = at < 0 ? self : at < count ? given[at] : JS_UNDEFINED;
        is_lowered = lower(context, each->type, value, arguments + each->offset);
    }
    JSValue answer = is_lowered ? call_lowered(context, function, arguments) : JS_EXCEPTION;
    release_scratch(mark);
    return answer;
}

static JSValue drop_handle(JSContext *context, JSValueConst self, int count, JSValueConst *given, int magic, void *opaque) {
    const struct resource *resource = opaque;
    void *handle = JS_GetOpaque(self, resource->class_id);
    if (handle) {
        JS_SetOpaque(self, NULL);
        resource->drop((uintptr_t)handle);
    }
    return JS_UNDEFINED;
}

static JSValue new_import(JSContext *context, const struct function *function) {
    return JS_NewCClosure(context, call_import, function->name, NULL, 0, 0, (void *)function);
}

static void add_class(JSContext *context, struct resource *resource) {
    JSRuntime *runtime = JS_GetRuntime(context);
    JS_NewClass(runtime, JS_NewClassID(runtime, &resource->class_id), &(JSClassDef){"Handle"});
    JSValue symbol = JS_Eval(context, "Symbol.dispose", strlen("Symbol.dispose"), "", JS_EVAL_TYPE_GLOBAL);
    JSValue prototype = JS_NewObject(context), drop = JS_NewCClosure(context, drop_handle, "drop", NULL, 0, 0, resource);
    JS_SetPropertyValue(context, prototype, symbol, drop, JS_PROP_THROW);
    JS_SetClassProto(context, resource->class_id, prototype);
}

static void add_method(JSContext *context, const struct function *method) {
    if (!method->owner->class_id) add_class(context, method->owner);
    JSValue prototype = JS_GetClassProto(context, method->owner->class_id);
    JS_DefinePropertyValueStr(context, prototype, method->name, new_import(context, method), JS_PROP_C_W_E);
    JS_FreeValue(context, prototype);
}

static int fill_module(JSContext *context, JSModuleDef *module) {
    const struct interface *interface = &imported_interfaces[JS_VALUE_GET_INT(JS_GetModulePrivateValue(context, module))];
    for (const struct function *function = interface->functions; function->name; function++) {
        if (function->owner) add_method(context, function);
        else JS_SetModuleExport(context, module, function->name, new_import(context, function));
    }
    return 0;
}

void add_imports(JSContext *context) {
    for (int at = 0; imported_interfaces[at].name; at++) {
        JSModuleDef *module = JS_NewCModule(context, imported_interfaces[at].name, fill_module);
        JS_SetModulePrivateValue(context, module, JS_NewInt32(context, at));
        for (const struct function *function = imported_interfaces[at].functions; function->name; function++) {
            if (!function->owner) JS_AddModuleExport(context, module, function->name);
        }
    }
}

static JSValue call_lifted(JSContext *context, JSValueConst callee, const struct type *parameters, uint64_t *flat) {
    bool is_flat = parameters->flat <= MAX_FLAT_PARAMETERS;
    uint8_t *memory = is_flat ? scratch(1, parameters->size) : (uint8_t *)(uintptr_t)*flat;
    if (is_flat) transfer(parameters, memory, flat, INTO_MEMORY);
    JSValue *arguments = scratch(parameters->count, sizeof(JSValue));
    for (uint32_t at = 0; at < parameters->count; at++) {
        arguments[at] = lift(context, parameters->members[at].type, memory + parameters->members[at].offset);
    }
    if (!is_flat) free(memory);
    JSValue returned = JS_Call(context, callee, JS_UNDEFINED, parameters->count, arguments);
    for (uint32_t at = 0; at < parameters->count; at++) JS_FreeValue(context, arguments[at]);
    return returned;
}

bool call_export(JSContext *context, JSValueConst callee, const struct function *function, uint64_t *flat, uint64_t *answer) {
    // The host has read the previous answer by now.
    release_scratch(NULL);
    const struct type *type = function->result;
    JSValue returned = call_lifted(context, callee, function->parameters, flat);
    bool has_thrown = JS_IsException(returned);
    if (has_thrown && !(type && type->kind == KIND_RESULT)) return false;
    if (has_thrown) returned = JS_GetException(context);

    uint8_t *memory = type ? scratch(1, type->size) : NULL;
    bool is_lowered = !type || (has_thrown ? lower_case(context, type, 1, returned, memory) : lower(context, type, returned, memory));
    JS_FreeValue(context, returned);
    *answer = (uintptr_t)memory;
    if (is_lowered && type && type->flat <= MAX_FLAT_RESULTS) transfer(type, memory, answer, INTO_FLAT);
    return is_lowered;
}
