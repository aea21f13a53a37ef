// A label stands in for an object's address, in hashes and in `tostring`. Addresses depend on what an instance did before.
// Labels start again with each call, so they are the same on a new instance, and so is the order of `pairs`.

#include "bridge.h"
#include "lobject.h"

// Above the numbers that C functions have for addresses. `labels_of_init` is 0 until `init` is over.
static unsigned labels = 0x10000, labels_of_init;

void craftbox_born(GCObject *object) {
    // In a call it waits until it needs one, so that filling a cache does not shift the others.
    object->label = labels_of_init ? 0 : ++labels;
}

unsigned craftbox_label(GCObject *object) {
    if (!object->label) object->label = ++labels;
    return object->label;
}

void restart_labels(void) {
    if (!labels_of_init) labels_of_init = labels;
    labels = labels_of_init;
}
