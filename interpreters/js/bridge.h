// Between JavaScript and the host. Values have the shapes that componentize-qjs gives them, which
// sdk/js/src/wit.d.ts describes, so that one SDK serves scripts and built mods.
#pragma once

#include "abi.h"
#include "quickjs.h"

// values.c. A result is lifted as its payload, whichever case it is. Lowering gives false with an exception pending.
JSValue lift(JSContext *context, const Type *type, const char *memory);
bool lower(JSContext *context, const Type *type, JSValueConst value, char *memory);
bool lower_case(JSContext *context, const Type *type, uint8_t tag, JSValueConst payload, char *memory);
// The class of a resource's handles.
JSClassID class_of(JSContext *context, const Type *handle);

// calls.c. Each imported interface becomes a module, under its name in the WIT.
void add_imports(JSContext *context);
// Gives false with an exception pending. The scratch memory above `floor` is the previous call's, and is released.
bool call_export(JSContext *context, JSValueConst callee, const Function *function, const Flat *flats, ScratchMark floor, Flat *answer);
