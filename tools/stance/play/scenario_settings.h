/* The lines of a scenario that have no tick, such as `script fight.bas`. */
#ifndef CLI_PLAY_SCENARIO_SETTINGS_H
#define CLI_PLAY_SCENARIO_SETTINGS_H

#include "play/scenario.h"

/* Gives `desc` the model, clips, bones and functions that it lacks. */
void scenario_fill_source(const scenario_settings *settings, cli_source_desc *desc);

/* `words` are a line's, and there is at least one. */
bool scenario_is_setting(const step_word *words);
/* False with the last error set. */
bool scenario_read_setting(cli_scenario *scenario, const step_word *words, uint32_t count,
                           scenario_settings *settings);

#endif
