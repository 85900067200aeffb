#include "base/error.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *stance_status_name(stance_status status) {
    static const char *const names[] = {
        [STANCE_OK] = "ok",
        [STANCE_DEFERRED] = "deferred",
        [STANCE_SAME_STATE] = "same_state",
        [STANCE_UNKNOWN_STATE] = "unknown_state",
        [STANCE_BAD_NAME] = "bad_name",
        [STANCE_DUPLICATE_NAME] = "duplicate_name",
        [STANCE_CONFLICT] = "conflict",
        [STANCE_EXIT_LOCKED] = "exit_locked",
        [STANCE_EXIT_GUARD] = "exit_guard",
        [STANCE_ENTER_GUARD] = "enter_guard",
        [STANCE_SHUTTING_DOWN] = "shutting_down",
        [STANCE_BAD_ARGUMENT] = "bad_argument",
        [STANCE_REENTRANT] = "reentrant",
        [STANCE_CHAIN_TOO_LONG] = "chain_too_long",
        [STANCE_EVENT_OVERFLOW] = "event_overflow",
        [STANCE_NOT_FINITE] = "not_finite",
        [STANCE_SCRIPT_ERROR] = "script_error",
        [STANCE_AMBIGUOUS_NAME] = "ambiguous_name",
        [STANCE_UNKNOWN_NAME] = "unknown_name",
        [STANCE_UNKNOWN_CLIP] = "unknown_clip",
        [STANCE_ACTION_BUSY] = "action_busy",
        [STANCE_STALE_TARGET] = "stale_target",
        [STANCE_BAD_EXPRESSION] = "bad_expression",
        [STANCE_UNHANDLED] = "unhandled",
        [STANCE_EMPTY] = "empty",
        [STANCE_FULL] = "full",
        [STANCE_IN_USE] = "in_use",
        [STANCE_TOO_LARGE] = "too_large",
        [STANCE_OUT_OF_MEMORY] = "out_of_memory",
        [STANCE_IO_ERROR] = "io_error",
        [STANCE_BAD_FILE] = "bad_file",
        [STANCE_UNSUPPORTED] = "unsupported",
        [STANCE_MISMATCH] = "mismatch",
        [STANCE_BROKEN_INVARIANT] = "broken_invariant",
    };
    return (size_t)status < STN_COUNT(names) ? names[status] : "unknown";
}

static STN_PRINTF(2, 0) void write_error_at(size_t offset, const char *format, va_list arguments) {
    /* Formatted apart, because an argument may point into the last error. One byte longer, so
     * that the copy sees where a character would be cut. */
    char text[STN_ERROR_SIZE + 1];
    if (vsnprintf(text, sizeof text, format, arguments) < 0)
        text[0] = '\0';
    stn_text_copy(stn_error_text + offset, STN_ERROR_SIZE - offset, text);
}

void stn_set_error_list(const char *format, va_list arguments) {
    write_error_at(0, format, arguments);
}

void stn_set_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error_at(0, format, arguments);
    va_end(arguments);
}

void stn_append_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error_at(strlen(stn_error_text), format, arguments);
    va_end(arguments);
}

static void print_fault(const char *message) {
    (void)fprintf(stderr, "stance: %s\n", message);
}

void stn_report_fault(const stn_faults *faults, stance_status status) {
    if (!faults || !faults->handler) {
        print_fault(stn_error_text);
        return;
    }
    /* The handler may call the library, which would change the last error under it. */
    char message[STN_ERROR_SIZE];
    stn_text_copy(message, sizeof message, stn_error_text);
    faults->handler(status, message, faults->data);
    stn_text_copy(stn_error_text, STN_ERROR_SIZE, message);
}

void stance_fault_abort(stance_status status, const char *message, void *data) {
    (void)status;
    (void)data;
    print_fault(message);
    abort();
}
