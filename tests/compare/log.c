/* The dice, and the log of all that a game could see. Messages are left out, as they may improve.
 */
#include "game.h"

#include <stdarg.h>
#include <string.h>

uint32_t roll(game *played, size_t bound) {
    played->random = played->random * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((played->random >> 33) % bound);
}

void log_line(game *played, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (const char *at = line; *at; at++)
        played->log_hash = (played->log_hash ^ (uint8_t)*at) * 1099511628211U;
    if (played->log)
        (void)fprintf(played->log, "%s\n", line);
}

const char *note_status(game *played, stance_status status) {
    played->overflowed |= status == STANCE_FULL;
    return stance_status_name(status);
}

/* Corrected: a negative speed is reported, and all else about it is as it was. */
static bool is_new_fault(const char *message) {
    return strstr(message, "counts as 0 while it is negative") != NULL;
}

void log_fault(stance_status status, const char *message, void *data) {
    if (!is_new_fault(message))
        log_line(data, "fault %s", note_status(data, status));
}

void log_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    if (notice->kind == STANCE_NOTICE_FAULT && is_new_fault(notice->text))
        return;
    log_line(data, "notice %d of %d: state %u rule %u %s %s", (int)notice->kind,
             stance_machine_target(machine), notice->state, notice->rule,
             note_status(data, notice->status),
             notice->kind == STANCE_NOTICE_FAULT ? "" : notice->text);
}

void log_report(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage;
    if (report->kind == STANCE_REPORT_NOTICE)
        log_notice(report->machine, report->notice, data);
    else if (report->animation)
        log_line(data, "animation %d of %d: %s", (int)report->animation->kind, report->target,
                 report->text);
    else
        log_line(data, "report %d of %d: other %d state %u %s", (int)report->kind, report->target,
                 report->other, report->state, report->text);
}
