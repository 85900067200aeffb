#include "chart/describe.h"

#include "base/number.h"
#include "chart/expression/print.h"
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

static void describe_time(stn_writer *out, const char *before, const stn_expression *time,
                          bool in_updates) {
    describe_part(out, before, time ? time->text : NULL);
    describe_part(out, " ", time && in_updates ? "ticks" : NULL);
}

static void describe_arguments(stn_writer *out, const stn_statement *statement) {
    const stn_node *item = statement->arguments ? statement->arguments->root : NULL;
    if (item && !statement->variables) {
        describe_part(out, "(", statement->arguments->text);
        describe_part(out, "", ")");
    }
    for (size_t i = 0; item && statement->variables; item = item->next, i++) {
        describe_part(out, i > 0 ? ", " : " with ", statement->variables[i]);
        describe_part(out, "", " = ");
        stn_write_node(out, item);
    }
}

static void describe_choices(stn_writer *out, const stance_chart *chart,
                             const stn_statement *first) {
    for (const stn_statement *choice = first; choice; choice = choice->next) {
        describe_part(out, choice == first ? " " : ", ", chart->states[choice->id]->name);
        describe_arguments(out, choice);
        describe_part(out, " weight ", choice->value ? choice->value->text : NULL);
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
    if (form->traits & STN_STATEMENT_CHOOSES) {
        describe_choices(out, chart, statement->then);
        return;
    }
    if (!statement->variables)
        describe_arguments(out, statement);
    describe_part(out, " to ", statement->tag);
    describe_part(out, form->value_word ? form->value_word : " ", form->most > 0 ? value : NULL);
    if (statement->variables)
        describe_arguments(out, statement);
    describe_branch(out, chart, " then ", statement->then);
    describe_branch(out, chart, " else ", statement->otherwise);
    const char *time_word = form->time_word ? form->time_word : " for ";
    describe_duration(out, time_word, statement->duration);
    describe_time(out, time_word, statement->time, statement->time_in_updates);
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
    describe_part(out, " while ", rule->buffer_while ? rule->buffer_while->text : NULL);
    describe_part(out, out->size > before ? ", " : opening, rule->arguments ? "with " : NULL);
    describe_part(out, "", rule->arguments ? rule->arguments->text : NULL);
    describe_part(out, "", out->size > before ? ")" : NULL);
}

void stn_describe_rule(stn_writer *out, const stance_chart *chart, const stn_rule *rule) {
    size_t start = out->size;
    for (uint32_t i = 0; i < rule->event_count; i++)
        describe_part(out, i > 0 ? ", " : "", rule->events[i]);
    for (uint32_t i = 0; i < rule->values.count; i++)
        describe_part(out, i > 0 ? ", " : "(", rule->values.names[i].name);
    describe_part(out, "", rule->values.count > 0 ? ")" : NULL);
    const char *timer_word = rule->trigger == STN_TRIGGER_EVERY ? "every " : "after ";
    describe_duration(out, timer_word, rule->time);
    describe_time(out, timer_word, rule->timer, rule->timer_in_updates);
    describe_part(out, " ", rule->overall ? "overall" : NULL);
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
