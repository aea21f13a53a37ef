// The SDK, over the bindings that are generated from the WIT. Its enums are in the WIT's order.
//
// What the host gives is from `malloc`: `lift_*` moves it to the arena and frees it. What the host
// is given, `lower_*` builds in the arena, or with `malloc` for an export's answer, which the
// bindings free once the host has read it.

#include "craftbox.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>

#include "guest.h"

#define TYPE(name) craftbox_mods_types_##name##_t
#define REGISTRY(name) craftbox_mods_registry_##name
#define EXPORT(name) exports_craftbox_mods_##name
#define CONTENT(name) CRAFTBOX_MODS_TYPES_CONTENT_##name
#define DAMAGE_KEY "craftbox:damage"

// One translation unit, so that the parts share `static` names which a mod's own cannot clash with.
#include "craftbox/base.c"
#include "craftbox/values.c"
#include "craftbox/convert.c"
#include "craftbox/callbacks.c"
#include "craftbox/equipment.c"
#include "craftbox/registry.c"
#include "craftbox/host.c"
#include "craftbox/world.c"
#include "craftbox/exports.c"
#include "craftbox/reactions.c"
