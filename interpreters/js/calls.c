#include "bridge.h"

// A `result` that is an error is thrown, as the `payload` of an Error.
static JSValue lift_answer(JSContext *context, const Type *type, const char *memory) {
    JSValue answer = lift(context, type, memory);
    if (type->kind != RESULT || *memory == 0) return answer;
    JSValue error = JS_NewError(context);
    JS_DefinePropertyValueStr(context, error, "payload", answer, JS_PROP_C_W_E);
    return JS_Throw(context, error);
}

static JSValue call_lowered(JSContext *context, const Function *function, const char *arguments) {
    Flat flats[MAX_FLATS] = {0};
    flatten(function->parameters, arguments, flats);
    // An answer of several core values is written to an address that follows the parameters.
    char *answer = function->result ? scratch(function->result->size) : NULL;
    flats[function->parameters->flats] = (uintptr_t)answer;
    function->call(flats);
    if (!answer) return JS_UNDEFINED;
    if (function->result->flats == 1) unflatten(function->result, answer, flats);
    return lift_answer(context, function->result, answer);
}

// The type of a method's `this`, or NULL for a plain function.
static const Type *owner_of(const Function *function) {
    const Type *first = function->parameters->parts->type;
    return first && first->kind == HANDLE ? first : NULL;
}

static JSValue call_import(JSContext *context, JSValueConst self, int count, JSValueConst *given, int number) {
    const Function *function = &imports[number];
    ScratchMark mark = scratch_mark();
    char *arguments = scratch(function->parameters->size);
    int at = owner_of(function) ? -1 : 0;
    bool is_lowered = true;
    for (const Part *each = function->parameters->parts; is_lowered && each->name; each++, at++) {
        JSValueConst value = at < 0 ? self : at < count ? given[at] : JS_UNDEFINED;
        is_lowered = lower(context, each->type, value, arguments + each->offset);
    }
    JSValue answer = is_lowered ? call_lowered(context, function, arguments) : JS_EXCEPTION;
    scratch_release(mark);
    return answer;
}

static JSValue new_import(JSContext *context, const Function *function) {
    return JS_NewCFunctionMagic(context, call_import, function->name, 0, JS_CFUNC_generic_magic, function - imports);
}

// The method with no name drops the handle.
static void add_method(JSContext *context, const Function *method) {
    static const char dispose[] = "Symbol.dispose";
    JSValue prototype = JS_GetClassProto(context, class_of(context, owner_of(method)));
    JSValue key = *method->name ? JS_NewString(context, method->name) : JS_Eval(context, dispose, strlen(dispose), "", 0);
    JS_SetPropertyValue(context, prototype, key, new_import(context, method), JS_PROP_THROW);
    JS_FreeValue(context, prototype);
}

static bool is_beside(const Function *function, const Function *first) {
    return function->name && strcmp(function->interface, first->interface) == 0;
}

static int fill_module(JSContext *context, JSModuleDef *module) {
    const Function *first = &imports[JS_VALUE_GET_INT(JS_GetModulePrivateValue(context, module))];
    for (const Function *function = first; is_beside(function, first); function++) {
        if (owner_of(function)) add_method(context, function);
        else JS_SetModuleExport(context, module, function->name, new_import(context, function));
    }
    return 0;
}

void add_imports(JSContext *context) {
    for (const Function *first = imports, *function = imports; first->name; first = function) {
        JSModuleDef *module = JS_NewCModule(context, first->interface, fill_module);
        JS_SetModulePrivateValue(context, module, JS_NewInt32(context, first - imports));
        for (; is_beside(function, first); function++) {
            if (!owner_of(function)) JS_AddModuleExport(context, module, function->name);
        }
    }
}

static JSValue call_lifted(JSContext *context, JSValueConst callee, const Type *parameters, const Flat *flats, ScratchMark floor) {
    char *memory = scratch(parameters->size);
    unflatten(parameters, memory, flats);
    JSValue arguments[MAX_FLATS];
    for (uint32_t at = 0; at < parameters->count; at++) {
        arguments[at] = lift(context, parameters->parts[at].type, memory + parameters->parts[at].offset);
    }
    scratch_release(floor);
    JSValue returned = JS_Call(context, callee, JS_UNDEFINED, parameters->count, arguments);
    for (uint32_t at = 0; at < parameters->count; at++) JS_FreeValue(context, arguments[at]);
    return returned;
}

bool call_export(JSContext *context, JSValueConst callee, const Function *function, const Flat *flats, ScratchMark floor, Flat *answer) {
    const Type *type = function->result;
    JSValue returned = call_lifted(context, callee, function->parameters, flats, floor);
    bool has_thrown = JS_IsException(returned);
    // Only an export whose type is a `result` may throw, and what it throws is the error.
    if (has_thrown && !(type && type->kind == RESULT)) return false;
    if (has_thrown) returned = JS_GetException(context);

    char *memory = type ? scratch(type->size) : NULL;
    bool is_lowered = !type || (has_thrown ? lower_case(context, type, 1, returned, memory) : lower(context, type, returned, memory));
    JS_FreeValue(context, returned);
    *answer = (uintptr_t)memory;
    if (is_lowered && type && type->flats == 1) flatten(type, memory, answer);
    return is_lowered;
}
