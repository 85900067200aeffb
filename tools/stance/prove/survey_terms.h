/* The survey of expressions and of the events that rules listen for. */
#ifndef CLI_PROVE_SURVEY_TERMS_H
#define CLI_PROVE_SURVEY_TERMS_H

#include "prove/survey.h"

/* Whether `other` has that tag, where "" is any. */
bool survey_has_tag(const chart_facts *other, const char *tag);

/* Each gives what it depends on. */
unsigned survey_expression(survey_site site, stance_expression_info expression);
unsigned survey_event(survey *found, chart_facts *facts, const char *event, input_facts **input);

void survey_note_target(survey_site site, stance_term_list terms);
void survey_note_sent(survey *found, uint32_t scope, const char *event);
input_facts *survey_input(survey *found, chart_facts *facts, const char *name, input_kind kind);
/* `value` goes to something that is compared with `numbers`, so it is compared with them too. */
void survey_note_flow(survey_site site, stance_term_list value, const number_set *numbers);
/* For `hp -= amount`: the amounts that take it from its first value to one that matters. */
void survey_note_amounts(survey_site site, const stance_statement_info *set);
void clock_note_time(clock_facts *clock, double ticks);
void numbers_add(number_set *set, double number);

#endif
