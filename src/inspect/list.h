/* What the `next` functions of <stance/inspect.h> share. */
#ifndef STN_INSPECT_LIST_H
#define STN_INSPECT_LIST_H

#include "base/error.h"

/* False, after a fault, when either is null. */
static inline bool stn_list_step_given(const void *list, const void *item) {
    if (!list || !item)
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "the list or the place for its item is null");
    return list && item;
}

#endif
