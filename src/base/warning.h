/* Warnings: flaws that a call succeeds in spite of. */
#ifndef STN_BASE_WARNING_H
#define STN_BASE_WARNING_H

#include "base/error.h"

#include <string.h>

/* Gives the last error to `handler`, which may be NULL, as a warning, and clears it. */
static inline void stn_pass_warning(stance_warning_fn *handler, void *data) {
    /* A copy, since the handler may call the library. */
    char message[STN_ERROR_SIZE];
    memcpy(message, stance_last_error(), strlen(stance_last_error()) + 1);
    if (handler)
        handler(message, data);
    stn_clear_error();
}

#define stn_warn(handler, data, ...) (stn_set_error(__VA_ARGS__), stn_pass_warning(handler, data))

#endif
