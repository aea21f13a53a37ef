// Calls between JavaScript and the host.
#pragma once

#include "contract.h"

// Makes a module of each imported interface, under its name in the WIT.
void add_imports(JSContext *context);

// Gives an export's answer as its one core value, or false with an exception pending.
bool call_export(JSContext *context, JSValueConst callee, const struct function *function, uint64_t *flat, uint64_t *answer);
