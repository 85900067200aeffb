#include "play/live.h"

#include "base/error.h"
#include "base/number.h"

#include <limits.h>
#include <stance/lens.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

/* Nobody knows in which folder a browser will save the scenario, so the path is made whole. */
static void note_path(const char *setting, const char *path) {
    char folder[PATH_MAX], whole[2 * PATH_MAX];
    bool is_relative = path[0] != '/' && getcwd(folder, sizeof folder);
    if (is_relative)
        (void)snprintf(whole, sizeof whole, "%s/%s", folder, path);
    stance_debugger_note_setting(live.debugger, setting, is_relative ? whole : path);
}

void live_note_settings(void) {
    const cli_source_desc *desc = &live.player->desc;
    note_path("script", desc->path);
    if (desc->model && strpbrk(desc->model, "./"))
        note_path("model", desc->model);
    else
        stance_debugger_note_setting(live.debugger, "model", desc->model);
    stance_debugger_note_setting(live.debugger, "functions", desc->functions);
    uint32_t copies = live.player->population.copies;
    if (copies > 1)
        stance_debugger_note_setting(live.debugger, "count", stn_number_text(copies).text);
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
