#include "play/live.h"

#include "base/error.h"

#include <stance/lens.h>
#include <stdio.h>

/* A script's call brings no pointer of ours, and the program has only one stage. */
static struct {
    cli_player *player;
    cli_scenario *scenario;
    stance_debugger *debugger;
    const char *address;
} live;

void live_offer(cli_player *player, cli_scenario *scenario) {
    live.player = player;
    live.scenario = scenario;
}

stance_debugger *live_debugger(void) {
    return live.debugger;
}

#ifdef STANCE_HAS_LENS

static void rewind_scenario(uint64_t tick, void *data) {
    (void)data;
    cli_scenario *scenario = live.scenario;
    while (scenario->next > 0 && scenario->steps[scenario->next - 1].tick >= tick)
        scenario->next--;
    (void)population_roll_call(&live.player->population);
}

const char *live_open_for_script(stance_stage *stage, uint16_t port) {
    if (!live.player) {
        stn_set_error("only \"stance run\" opens the Lens");
        return NULL;
    }
    if (stage != live.player->stage)
        return stance_lens_open(stage, port);
    if (live.address)
        return live.address;
    const stance_lens *lens =
        stance_lens_stage(stage, &(stance_lens_desc){.port = port,
                                                     .title = live.player->desc.path,
                                                     .quiet = true,
                                                     .always_watches = true,
                                                     .options.on_rewind = rewind_scenario});
    if (!lens)
        return NULL;
    live.debugger = stance_lens_debugger(lens);
    live.address = stance_lens_address(lens);
    (void)fprintf(live.player->format == LOG_JSON ? stderr : stdout,
                  "The Lens is at %s until you press Ctrl+C.\n", live.address);
    return live.address;
}

#else

const char *live_open_for_script(stance_stage *stage, uint16_t port) {
    (void)stage, (void)port;
    stn_set_error("this build has no Lens, which needs libmicrohttpd");
    return NULL;
}

#endif

bool live_open(uint16_t port) {
    if (live_open_for_script(live.player->stage, port))
        return true;
    cli_fail("stance: %s", stance_last_error());
    return false;
}
