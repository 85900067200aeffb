#include "play/record.h"

#include "base/bytes.h"
#include "base/number.h"
#include "base/text.h"
#include "cli.h"

#include <inttypes.h>
#include <stance/inspect.h>
#include <stance/strike.h>
#include <stdio.h>
#include <string.h>

#define TEXT(key, text)                                                                            \
    { key, text, 0 }

target_label log_label(const cli_log *log, stance_target target) {
    return labels_find(&log->labels, log->stage, target);
}

void log_settle(cli_log *log) {
    for (uint32_t i = 0; i < log->exit_count; i++)
        record_write(log, &(log_record){log_label(log, log->leaver).text, NULL, "leaves {path}",
                                        .fields = {TEXT("path", log->exits[i].path)}});
    log->exit_count = 0;
    log->leaver = 0;
}

static bool lies_within(const stance_chart *chart, stance_state_id state, stance_state_id outer) {
    while (state && state != outer)
        state = stance_chart_state(chart, state).parent;
    return state == outer;
}

/* Only the innermost exit of each region is told. */
static void hold_exit(cli_log *log, const stance_report *report, const char *path) {
    const stance_chart *chart = stance_machine_chart(report->machine);
    stance_state_id state = report->notice->state;
    if (log->exit_count == STN_COUNT(log->exits))
        log_settle(log);
    for (uint32_t i = 0; i < log->exit_count; i++)
        if (lies_within(chart, log->exits[i].state, state))
            return;
    log->leaver = report->target;
    log->exits[log->exit_count++] = (log_exit){state, path};
}

/* Takes the held exits whose place `entered` has taken, and gives the first one's path, or NULL. */
static const char *take_exits(cli_log *log, const stance_chart *chart, stance_state_id entered) {
    stance_state_id parent = stance_chart_state(chart, entered).parent;
    stance_state_id region = stance_chart_state(chart, parent).parallel ? entered : parent;
    const char *left = NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < log->exit_count; i++) {
        if (!lies_within(chart, log->exits[i].state, region))
            log->exits[kept++] = log->exits[i];
        else if (!left)
            left = log->exits[i].path;
    }
    log->exit_count = kept;
    return left;
}

/* Writes a record with one text. */
static void write_plain(cli_log *log, const char *target, const char *kind, const char *sentence,
                        const char *key, const char *text) {
    record_write(log, &(log_record){target, kind, sentence, .fields = {TEXT(key, text)}});
}

static const char *blocked_sentence(stance_status status) {
    switch (status) {
    case STANCE_EXIT_LOCKED:
        return "cannot go to {path}: blocked by lock \"{detail}\"";
    case STANCE_EXIT_GUARD:
        return "cannot go to {path}: blocked by exit guard \"{detail}\"";
    case STANCE_ENTER_GUARD:
        return "cannot go to {path}: blocked by enter guard \"{detail}\"";
    case STANCE_EMPTY:
        return "cannot go back: {detail}";
    default:
        return "cannot go to {path}: blocked ({reason})";
    }
}

static const char *dequeued_sentence(const char *reason) {
    if (strcmp(reason, "taken") == 0)
        return NULL;
    return strcmp(reason, "expired") == 0 ? "its queued {path} has expired"
                                          : "drops its queued {path} ({reason})";
}

typedef struct {
    char text[256];
} cause_text;

static cause_text describe_cause(const stance_machine *machine, const stance_transition *change) {
    cause_text cause = {""};
    if (change && change->cause == STANCE_CAUSE_QUEUE)
        return (cause_text){", from the queue"};
    if (!change || !change->rule)
        return cause;
    stance_rule_info rule = stance_chart_rule(stance_machine_chart(machine), change->rule);
    const stance_event *event = stance_machine_event(machine);
    stn_digits number = stn_number_text(rule.updates ? rule.updates : rule.seconds);
    const char *time = rule.time.text ? rule.time.text : number.text;
    if (rule.trigger == STANCE_TRIGGER_EVENT && event)
        (void)snprintf(cause.text, sizeof cause.text, ", on %s", event->name);
    else if (rule.trigger == STANCE_TRIGGER_AFTER || rule.trigger == STANCE_TRIGGER_EVERY)
        (void)snprintf(cause.text, sizeof cause.text, ", %s %s %s",
                       rule.trigger == STANCE_TRIGGER_AFTER ? "after" : "every", time,
                       rule.updates || rule.time_in_updates ? "ticks" : "s");
    size_t size = strlen(cause.text);
    if (rule.when.text) {
        size += stn_text_copy(cause.text + size, sizeof cause.text - size, ", when ");
        stn_text_copy(cause.text + size, sizeof cause.text - size, rule.when.text);
    }
    return cause;
}

static bool write_change(cli_log *log, const char *target, const stance_report *report,
                         const char *path) {
    const char *left =
        take_exits(log, stance_machine_chart(report->machine), report->notice->state);
    if (!left)
        return false;
    cause_text cause = describe_cause(report->machine, report->notice->transition);
    record_write(
        log, &(log_record){target,
                           NULL,
                           "{from} -> {path}{cause}",
                           {TEXT("from", left), TEXT("path", path), TEXT("cause", cause.text)}});
    return true;
}

static void write_notice(cli_log *log, const char *target, const stance_report *report) {
    const stance_notice *notice = report->notice;
    const stance_chart *chart = stance_machine_chart(report->machine);
    const char *path = stance_chart_state_path(chart, notice->state);
    log_record record = {target,
                         .fields = {TEXT("state", stance_chart_state_name(chart, notice->state)),
                                    TEXT("path", path)}};
    switch (notice->kind) {
    case STANCE_NOTICE_EXIT:
        record.kind = "exit";
        if (log->format == LOG_TABLE)
            hold_exit(log, report, path);
        break;
    case STANCE_NOTICE_ENTER:
        record.kind = "enter";
        if (!write_change(log, target, report, path))
            record.sentence = "enters {path}";
        break;
    case STANCE_NOTICE_REFUSED:
        log->problems++;
        record.kind = "blocked";
        if (notice->status == STANCE_UNKNOWN_STATE || notice->status == STANCE_AMBIGUOUS_NAME)
            record.fields[0].text = record.fields[1].text = notice->text;
        record.sentence = blocked_sentence(notice->status);
        record.fields[2] = (record_field)TEXT("reason", stance_status_name(notice->status));
        record.fields[3] = (record_field)TEXT("detail", notice->text);
        break;
    case STANCE_NOTICE_QUEUED:
        record.kind = "queued";
        record.sentence = "queues {path}";
        break;
    case STANCE_NOTICE_DEQUEUED:
        record.kind = "dequeued";
        record.sentence = dequeued_sentence(notice->text);
        record.fields[2] = (record_field)TEXT("reason", notice->text);
        break;
    case STANCE_NOTICE_LOCKED:
    case STANCE_NOTICE_UNLOCKED:
        record.kind = notice->kind == STANCE_NOTICE_LOCKED ? "locked" : "unlocked";
        record.sentence = notice->kind == STANCE_NOTICE_LOCKED ? "takes lock \"{name}\" on {path}"
                                                               : "frees lock \"{name}\"";
        record.fields[2] = (record_field)TEXT("name", notice->text);
        break;
    case STANCE_NOTICE_PRINT:
        record = (log_record){target, "print", "says: {text}", {TEXT("text", notice->text)}};
        break;
    case STANCE_NOTICE_FAULT:
        log->problems++;
        stn_text_copy(log->fault, sizeof log->fault, notice->text);
        record = (log_record){target, "fault", "FAULT: {text}", {TEXT("text", notice->text)}};
        break;
    default:
        break;
    }
    record_write(log, &record);
}

static void write_animation(cli_log *log, const char *target, const stance_report *report) {
    static const char *const forms[][2] = {
        [STANCE_ANIM_MARKER] = {"marker", "marker \"{name}\" in clip {clip}"},
        [STANCE_ANIM_FINISHED] = {"action_finished", "clip {clip} finishes"},
        [STANCE_ANIM_INTERRUPTED] = {"action_interrupted", "clip {clip} is interrupted"},
        [STANCE_ANIM_CANCELLED] = {"action_cancelled", "clip {clip} is cancelled"}};
    const stance_anim_event *event = report->animation;
    log_record record = {target,
                         forms[event->kind][0],
                         forms[event->kind][1],
                         {TEXT("clip", report->text), {"generation", NULL, event->generation}}};
    if (event->kind == STANCE_ANIM_MARKER)
        record.fields[2] = (record_field)TEXT("name", event->name);
    record_write(log, &record);
}

static void write_contact(cli_log *log, const char *target, const stance_report *report) {
    bool begins = report->kind == STANCE_REPORT_COLLIDE;
    target_label other = log_label(log, report->other);
    record_write(log, &(log_record){target,
                                    begins ? "collide" : "separate",
                                    begins ? "touches {other}" : "parts from {other}",
                                    {TEXT("other", other.text), TEXT("tag", report->text)}});
}

static void write_strike(cli_log *log, const char *target, const stance_report *report) {
    const stance_strike *strike = report->strike;
    target_label other = log_label(log, report->other);
    record_write(log, &(log_record){target,
                                    "strike",
                                    *strike->hurtbox ? "strikes {other} with {hitbox}, on {hurtbox}"
                                                     : "strikes {other} with {hitbox}",
                                    {TEXT("other", other.text), TEXT("hitbox", strike->hitbox),
                                     TEXT("hurtbox", strike->hurtbox)}});
}

static void write_report(cli_log *log, const char *target, const stance_report *report) {
    const char *text = report->text;
    switch (report->kind) {
    case STANCE_REPORT_NOTICE:
        write_notice(log, target, report);
        break;
    case STANCE_REPORT_GAIT:
        write_plain(log, target, "gait", "gait: {name}", "name", text);
        break;
    case STANCE_REPORT_ANIMATION:
        write_animation(log, target, report);
        break;
    case STANCE_REPORT_PRESSED:
        write_plain(log, target, "pressed", "{action} is pressed", "action", text);
        break;
    case STANCE_REPORT_RELEASED:
        write_plain(log, target, "released", "{action} is released", "action", text);
        break;
    case STANCE_REPORT_COLLIDE:
    case STANCE_REPORT_SEPARATE:
        write_contact(log, target, report);
        break;
    case STANCE_REPORT_STRIKE:
        write_strike(log, target, report);
        break;
    case STANCE_REPORT_RESTARTED:
        write_plain(log, target, "restarted", "restarts, since {path} is gone", "path", text);
        break;
    case STANCE_REPORT_RELOADED:
        write_plain(log, text, "reloaded", "is reloaded", NULL, NULL);
        break;
    default:
        break;
    }
}

void log_report(stance_stage *stage, const stance_report *report, void *data) {
    cli_log *log = data;
    if (log->format == LOG_NOTHING)
        return;
    log->failed |= !labels_note(&log->labels, stage, report);
    if (report->target != log->leaver)
        log_settle(log);
    write_report(log, report->target ? log_label(log, report->target).text : log->owner, report);
}

/* An update callback may fail on every tick, for every target, so each error is shown once. */
static void show_script_error(cli_log *log, const char *message) {
    uint64_t hash = stn_hash_bytes(0, message, strlen(message));
    for (size_t i = 0; i < log->script_error_count; i++)
        if (log->script_errors[i] == hash)
            return;
    if (log->script_error_count < STN_COUNT(log->script_errors)) {
        log->script_errors[log->script_error_count++] = hash;
        cli_fail("%s", message);
    }
}

/* A target's fault has just reached the observers, which know the target. */
void log_fault(stance_status status, const char *message, void *data) {
    cli_log *log = data;
    log->problems++;
    if (log->hear_fault)
        log->hear_fault(status, message, log->hearer);
    if (strcmp(message, log->fault) != 0)
        write_plain(log, log->owner, "fault", "FAULT: {text}", "text", message);
    log->fault[0] = '\0';
    bool is_error = log->strict || status == STANCE_BROKEN_INVARIANT;
    if (!log->quiet && (is_error || (status == STANCE_SCRIPT_ERROR && log->format != LOG_NOTHING)))
        show_script_error(log, message);
}

void log_print(const char *text, void *data) {
    cli_log *log = data;
    write_plain(log, log->owner, "print", "says: {text}", "text", text);
}

void log_call(stance_machine *machine, const char *function, const stance_argument *arguments,
              size_t count, void *data) {
    cli_log *log = data;
    char text[STN_ERROR_SIZE] = "";
    size_t size = 0;
    for (size_t i = 0; i < count && size < sizeof text; i++) {
        stn_digits digits = stn_number_text(arguments[i].number);
        const char *quote = arguments[i].text ? "\"" : "";
        size += (size_t)snprintf(text + size, sizeof text - size, "%s%s%s%s", i ? ", " : "", quote,
                                 arguments[i].text ? arguments[i].text : digits.text, quote);
    }
    stance_target target = stance_machine_target(machine);
    record_write(log, &(log_record){target ? log_label(log, target).text : log->owner,
                                    "call",
                                    "calls {name}({arguments})",
                                    {TEXT("name", function), TEXT("arguments", text)}});
}

void log_step(cli_log *log, const char *target, const char *text) {
    log_settle(log);
    write_plain(log, target, NULL, "scenario: {step}", "step", text);
}

void log_unhandled(cli_log *log, stance_target target, const char *event) {
    write_plain(log, log_label(log, target).text, "unhandled", "nothing takes \"{name}\"", "name",
                event);
}

void log_refused(cli_log *log, stance_target target, stance_status status, const char *text) {
    record_write(log,
                 &(log_record){log_label(log, target).text,
                               "refused",
                               "refused: {text}",
                               {TEXT("reason", stance_status_name(status)), TEXT("text", text)}});
}

void log_end(cli_log *log) {
    char hash[17];
    log_settle(log);
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, stance_stage_hash(log->stage));
    write_plain(log, NULL, "end", "the end; the stage's hash is {hash}", "hash", hash);
}
