/* The thread's last error, and the results that go with it. Formats take no floating-point
 * conversions, which follow the locale: pass stn_number_text instead. */
#ifndef STN_ERROR_H
#define STN_ERROR_H

#include "base/compiler.h"

#include <stance/base.h>
#include <stdarg.h>

enum { STN_ERROR_SIZE = 4096 };

/* Shared libraries export only public names, so that is how they all reach the one buffer. */
#if defined(STANCE_BUILDING_SHARED)
#define stn_error_text ((char *)stance_last_error())
#else
extern STN_THREAD_LOCAL char stn_error_buffer[STN_ERROR_SIZE];
#define stn_error_text stn_error_buffer
#endif

typedef struct {
    stance_fault_fn *handler;
    void *data;
} stn_faults;

static inline void stn_clear_error(void) {
    stn_error_text[0] = '\0';
}

/* For STANCE_OK, STANCE_DEFERRED and STANCE_SAME_STATE. */
static inline stance_result stn_accept(stance_status status) {
    return (stance_result){true, status, ""};
}

static inline stance_result stn_ok(void) {
    return stn_accept(STANCE_OK);
}

/* A refusal that leaves the last error as it is. */
static inline stance_result stn_failure(stance_status status) {
    return (stance_result){false, status, stance_status_name(status)};
}

/* These replace the last error. An argument may be the last error itself. */
void stn_set_error(const char *format, ...) STN_PRINTF(1, 2);
void stn_set_error_list(const char *format, va_list arguments) STN_PRINTF(1, 0);
void stn_append_error(const char *format, ...) STN_PRINTF(1, 2);

/* Gives the last error to the fault handler. NULL means the default handler. */
void stn_report_fault(const stn_faults *faults, stance_status status);

/* Macros, so that static analysis sees that the result is not ok. */
#define stn_refuse(status, ...) (stn_set_error(__VA_ARGS__), stn_failure(status))
#define stn_fault(faults, status, ...)                                                             \
    (stn_set_error(__VA_ARGS__), stn_report_fault(faults, status), stn_failure(status))

/* Returns the result of `call` from the calling function unless it is ok. */
#define STN_TRY(call)                                                                              \
    do {                                                                                           \
        stance_result stn_tried = (call);                                                          \
        if (!stn_tried.ok)                                                                         \
            return stn_tried;                                                                      \
    } while (0)

static inline stance_result stn_out_of_memory(void) {
    return stn_refuse(STANCE_OUT_OF_MEMORY, "out of memory");
}

#endif
