// What needs QuickJS's private structures.
#pragma once

#include "quickjs.h"

#define MAX_FRAMES 32

// The mod's frames, in the form that interpreters/wit describes. It allocates nothing, and the text
// lasts until the next call.
const char *script_frames(JSContext *context, int most);

// The frames of the mod's latest `throw` of something that is no Error, and so has no stack.
const char *frames_of_plain_throw(void);

// Ends the call with a fault at the present frames. main.c defines it.
_Noreturn void fail_here(JSContext *context, const char *message);
