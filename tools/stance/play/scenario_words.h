/* What a step's arguments mean to a chart. */
#ifndef CLI_PLAY_SCENARIO_WORDS_H
#define CLI_PLAY_SCENARIO_WORDS_H

#include "play/scenario.h"

bool scenario_is_word(step_word word, const char *keyword);
/* Whether the argument suits at least one of the group. If not, the last error says why. */
bool scenario_check_argument(const cli_population *population, population_group group,
                             const scenario_step *step, uint32_t index);
/* Sets the last error when an action is heard by no rule, but one spelt much like it is. */
bool scenario_doubt_action(const cli_population *population, population_group group,
                           const char *action);
/* Whether this chart has the variable, state or clip that the argument names. */
bool scenario_argument_fits(const stance_chart *chart, word_kind kind, const char *text);
bool scenario_read_number(step_word word, double *number);
/* 0 to 3 for x, y, z and yaw where the chart has no variable of that name, and otherwise -1. */
int scenario_coordinate(const stance_chart *chart, const char *name);
/* The event as the chart's rules spell it, where the chart ignores case. */
const char *scenario_event_spelling(const stance_chart *chart, const char *event);

#endif
