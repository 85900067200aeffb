#include "chart/describe.h"

#include "base/number.h"
#include "chart/statements.h"

#include <string.h>

/* Writes `before` and `text`, or nothing when `text` is NULL. */
static void describe_part(stn_writer *out, const char *before, const char *text) {
    if (!text)
        return;
    stn_write_bytes(out, before, strlen(before));
    stn_write_bytes(out, text, strlen(text));
}

static void describe_duration(stn_writer *out, const char *before, stn_duration duration) {
    if (duration.seconds > 0) {
        describe_part(out, before, stn_float_text((float)duration.seconds).text);
        describe_part(out, "", " s");
        before = " or ";
    }
    if (duration.updates > 0) {
        describe_part(out, before, stn_number_text(duration.updates).text);
        describe_part(out, "", duration.updates == 1 ? " tick" : " ticks");
    }
}

static void describe_branch(stn_writer *out, const stance_chart *chart, const char *word,
                            const stn_statement *first) {
    if (!first)
        return;
    describe_part(out, word, first->next ? "(" : "");
    stn_describe_statements(out, chart, first);
    describe_part(out, "", first->next ? ")" : "");
}

static const char *statement_subject(const stance_chart *chart, const stn_statement *statement) {
    switch (stn_statement_form_of(statement->kind)->subject) {
    case STN_NAMES_VARIABLE:
        return chart->variables[statement->id - 1].name;
    case STN_NAMES_STATE:
        return chart->states[statement->id]->name;
    case STN_NAMES_CUE:
        return statement->cue->label;
    default:
        return statement->name;
    }
}

void stn_describe_statement(stn_writer *out, const stance_chart *chart,
                            const stn_statement *statement) {
    const stn_statement_form *form = stn_statement_form_of(statement->kind);
    const char *value = statement->value ? statement->value->text : NULL;
    describe_part(out, "", form->verb);
    describe_part(out, *form->verb ? " " : "", statement_subject(chart, statement));
    if (form->traits & STN_STATEMENT_PRINTS) {
        describe_part(out, " \"", value);
        describe_part(out, "", "\"");
        return;
    }
    describe_part(out, form->value_word ? form->value_word : " ", value);
    describe_branch(out, chart, " then ", statement->then);
    describe_branch(out, chart, " else ", statement->otherwise);
    describe_duration(out, form->time_word ? form->time_word : " for ", statement->duration);
    if (form->subject == STN_NAMES_LOCK && statement->id)
        describe_part(out, " until ", chart->releases[statement->id - 1]);
    if ((form->traits & STN_STATEMENT_REQUESTS) && statement->force)
        describe_part(out, " ", "(force)");
}

void stn_describe_statements(stn_writer *out, const stance_chart *chart,
                             const stn_statement *first) {
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        stn_describe_statement(out, chart, statement);
        describe_part(out, "", statement->next ? "; " : NULL);
    }
}

static void describe_options(stn_writer *out, const stn_rule *rule, size_t start) {
    const char *const words[] = {rule->push ? "push" : NULL, rule->force ? "force" : NULL,
                                 rule->late ? "late" : NULL, rule->buffer ? "buffer" : NULL};
    size_t before = out->size;
    const char *opening = out->size > start ? " (" : "(";
    if (rule->priority != 0) {
        describe_part(out, opening, "priority ");
        describe_part(out, "", stn_number_text(rule->priority).text);
    }
    for (size_t i = 0; i < STN_COUNT(words); i++)
        describe_part(out, out->size > before ? ", " : opening, words[i]);
    describe_duration(out, " ", rule->lifetime);
    describe_part(out, "", out->size > before ? ")" : NULL);
}

void stn_describe_rule(stn_writer *out, const stance_chart *chart, const stn_rule *rule) {
    size_t start = out->size;
    for (uint32_t i = 0; i < rule->event_count; i++)
        describe_part(out, i > 0 ? ", " : "", rule->events[i]);
    describe_duration(out, rule->trigger == STN_TRIGGER_EVERY ? "every " : "after ", rule->time);
    if (rule->when || rule->condition) {
        describe_part(out, out->size > start ? " [" : "[", rule->when ? rule->when->text : "");
        describe_part(out, rule->when ? " and " : "", rule->condition ? "callback" : NULL);
        describe_part(out, "", "]");
    }
    if (rule->statements || rule->action || rule->pop) {
        describe_part(out, out->size > start ? " " : "", "/ ");
        size_t actions = out->size;
        stn_describe_statements(out, chart, rule->statements);
        describe_part(out, out->size > actions ? "; " : "", rule->action ? "callback" : NULL);
        describe_part(out, out->size > actions ? "; " : "", rule->pop ? "pop" : NULL);
    }
    describe_options(out, rule, start);
}
