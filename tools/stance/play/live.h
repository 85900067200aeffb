/* `run --lens`: the live Lens on the program's stage. */
#ifndef STANCE_CLI_LIVE_H
#define STANCE_CLI_LIVE_H

#include "play/player.h"
#include "play/scenario.h"

#include <stance/debugger.h>

/* For a script's `stage:lens()`. One that asks for the Lens on the program's own stage gets what
 * --lens gives. */
const char *live_open_for_script(stance_stage *stage, uint16_t port);
/* Before the script is loaded. */
void live_offer(cli_player *player, cli_scenario *scenario);
/* Does nothing if the Lens is open already. False after printing why. */
bool live_open(uint16_t port);
/* NULL unless the Lens is open. */
stance_debugger *live_debugger(void);
/* Has a scenario that the Lens saves begin with the script and the options of this run. */
void live_note_settings(void);

#endif
