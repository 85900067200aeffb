/* What happens on a stage, printed as a table for people or as one JSON object a line. */
#ifndef STANCE_CLI_LOG_H
#define STANCE_CLI_LOG_H

#include "base/error.h"
#include "play/labels.h"

#include <stance/stage.h>

typedef enum { LOG_TABLE, LOG_JSON, LOG_NOTHING } log_format;

typedef struct {
    stance_state_id state;
    const char *path;
} log_exit;

/* Set `format`, `stage` and `owner`; the rest starts as zero. */
typedef struct {
    log_format format;
    stance_stage *stage;
    const char *owner; /* stands as the target of what no target did */
    int target_width;
    uint64_t problems; /* the refusals and faults so far */
    bool strict;       /* every fault is an error, and not only those of scripts and ALWAYS */
    bool quiet;        /* no error goes to stderr */
    stance_fault_fn *hear_fault; /* optional, with `hearer` as its data */
    void *hearer;
    bool failed;                /* a record was lost for want of memory */
    uint64_t script_errors[16]; /* the hashes of those that have gone to stderr */
    size_t script_error_count;

    bool headed;
    uint64_t row_tick;
    /* In the table, the exits of a change share a row with the first enter in their region. */
    stance_target leaver;
    log_exit exits[STANCE_MAX_ACTIVE];
    uint32_t exit_count;
    target_labels labels;
    char fault[STN_ERROR_SIZE]; /* the last that was logged and has not yet reached the handler */
} cli_log;

/* False, with the last error set, when this build cannot write that format. */
bool log_format_is_built(log_format format);

/* A stage observer, a fault handler and a source's two hooks. Their data is the log. */
void log_report(stance_stage *stage, const stance_report *report, void *data);
void log_fault(stance_status status, const char *message, void *data);
void log_print(const char *text, void *data);
void log_call(stance_machine *machine, const char *function, const stance_argument *arguments,
              size_t count, void *data);

/* A scenario's step, for the table alone, and what came of it if that was nothing. */
void log_step(cli_log *log, const char *target, const char *text);
void log_unhandled(cli_log *log, stance_target target, const char *event);
void log_refused(cli_log *log, stance_target target, stance_status status, const char *text);

/* Prints an exit that is held back. Call it before a chart is replaced. */
void log_settle(cli_log *log);
void log_end(cli_log *log);

target_label log_label(const cli_log *log, stance_target target);

#endif
