// The header is good C++, and its layouts and numbers are those that programs have been built with.

#include <cstddef>
#include <cstring>

#include "craftbox_host.h"

static_assert(sizeof(craftbox_slot) == 12 && offsetof(craftbox_slot, count) == 4 && offsetof(craftbox_slot, data) == 8);
static_assert(sizeof(craftbox_tick_event) == 32 && offsetof(craftbox_tick_event, code) == 12);
static_assert(offsetof(craftbox_tick_event, position) == 16);
static_assert(sizeof(craftbox_tank_level) == 24 && offsetof(craftbox_tank_level, thing) == 16);
static_assert(sizeof(craftbox_answer) == 32 && offsetof(craftbox_answer, integer) == 8);
static_assert(sizeof(craftbox_code) == 4 && CRAFTBOX_CODE_OK == 0 && CRAFTBOX_CODE_BAD_PEER == 18);

int main() {
    craftbox_handle loader = 0;
    auto function = [](void *, const char *) { return true; };
    if (craftbox_new_loader(nullptr, &loader) || craftbox_add_function(loader, "f", function, nullptr, nullptr)) return 1;
    return craftbox_free(loader) || std::strlen(craftbox_version()) < 5;
}
