/* What the stance program reads besides scripts: scenarios and traces. */
#include "fuzz.h"

#include "gltf/sample.h"
#include "lens/viewer.h"
#include "play/player.h"
#include "play/scenario.h"
#include "play/scenario_read.h"
#include "play/scenario_verbs.h"

enum { MOST_TICKS = 40 };

static void write_input(const char *path, const uint8_t *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

/* The program prints as it goes. Sanitizers write to the descriptors, and are still heard. */
static void silence_streams(bool silent) {
    static FILE *nowhere, *out, *err;
    if (!nowhere) {
        nowhere = fopen("/dev/null", "w");
        out = stdout;
        err = stderr;
    }
    stdout = silent ? nowhere : out;
    stderr = silent ? nowhere : err;
}

/* It has the names that the fight's scenario uses, and a model that is quick to load. */
static const char *write_script(void) {
    sample leg = sample_leg();
    stn_writer glb = sample_glb(&leg);
    test_scratch_bytes("leg.glb", glb.bytes, glb.size);
    free(glb.bytes);
    sample_release(&leg);
    return test_scratch_text(
        "duel.bas",
        "STATE Knight\nVAR hp = 3, mood = \"calm\"\nWHEN PRESSED punch GOTO Attack\nReady:\n"
        "WHEN PRESSED forward GOTO Reel\nAttack:\nSEND hit TO Goblin\nReel:\nENDSTATE\n"
        "STATE Goblin\nMODEL \"leg.glb\"\nLurk:\nWHEN EVENT hit OR EVENT victory GOTO Reel\n"
        "Reel:\nPLAY \"Kick\"\nENDSTATE\n");
}

static bool run_scenario(const uint8_t *bytes, size_t size) {
    static const char *path, *script;
    if (!path) {
        path = test_scratch_path("input.scenario");
        script = write_script();
    }
    write_input(path, bytes, size);
    cli_player player = {
        .desc.path = script, .rate = 60, .threads = 1, .format = size % 2 ? LOG_JSON : LOG_TABLE};
    cli_scenario scenario = {0};
    REQUIRE(player_open(&player) && population_spawn(&player.population, size % 3 ? 1 : 2));
    silence_streams(true);
    bool accepted = scenario_open(&scenario, path, &(scenario_settings){0}) &&
                    scenario_read(&scenario, &player.population),
         ticked = true;
    for (int i = 0; accepted && i < MOST_TICKS && scenario.next < scenario.count; i++) {
        scenario_apply(&scenario, &player.population, &player.log);
        ticked &= stance_stage_tick(player.stage).ok;
    }
    log_end(&player.log);
    bool closed = player_close(&player);
    silence_streams(false);
    REQUIRE(ticked && closed);
    scenario_release(&scenario);
    return accepted;
}

static void offer_scenarios(fuzz_seed_fn *offer) {
    static const char every_verb[] =
        "0 Knight set hp 5\n1 Goblin send hit\n1 * post victory 0.1\n2 Knight queue Attack\n"
        "2 Knight push Reel force\n3 Knight pop\n3 Goblin lock \"held\" Lurk\n"
        "4 Goblin unlock held Lurk\n4 Knight place 1 0 2\n5 Knight collide Goblin\n"
        "6 Knight separate Goblin\n6 Goblin play Kick\n7 * pause\n8 * resume\n8 Goblin stop\n"
        "9 Goblin start\n9 Knight change Ready reenter\n10 Goblin remove\n"
        "0.2s Knight send hit 2 3\n+1 Knight expect IN(Reel) AND hp > 0\n+.1s * print hp / 2\n";
    static const char with_settings[] =
        "script duel.bas\nrate 30\nseed 7\ncount 2\nstrict\n0 Knight set mood keen\n"
        "1 Goblin post hit 0.1 1 2\n+2 Knight expect mood = \"keen\" OR DISTANCE(Goblin) < 1\n";
    offer(every_verb, sizeof every_verb - 1);
    offer(with_settings, sizeof with_settings - 1);
    fuzz_offer_files("examples/fight/*.scenario", offer);
}

const fuzz_target fuzz_scenario = {"scenario", run_scenario, offer_scenarios};

/* A page cannot be written into a missing folder, but by then all of it has been made. */
static bool run_trace(const uint8_t *bytes, size_t size) {
    static const char *path, *page;
    if (!path) {
        path = test_scratch_path("input.trace");
        page = test_format("%s/page.html", test_scratch_path("missing"));
    }
    write_input(path, bytes, size);
    REQUIRE(!lens_export(path, page));
    return strstr(stance_last_error(), "page.html") != NULL;
}

static fuzz_seed_fn *offer_trace;

static void offer_traced(const void *text, size_t size) {
    stance_script *script = fuzz_load_script(text, size);
    stance_stage *stage = fuzz_stage();
    stn_writer trace = fuzz_writer();
    REQUIRE(script &&
            stance_trace_stage(stage, &(stance_trace_desc){.sink = fuzz_sink(&trace), .poses = 1}));
    stance_target target = stance_stage_spawn(stage, stance_script_chart(script, 0), NULL);
    for (stance_state_id state = 1; state < 4; state++) {
        stance_stage_tick(stage);
        stance_machine_change_id(stance_target_machine(stage, target), state, NULL);
    }
    stance_stage_destroy(stage);
    stance_script_destroy(script);
    offer_trace(trace.bytes, trace.size);
    stn_writer_release(&trace);
}

static void offer_traces(fuzz_seed_fn *offer) {
    offer_trace = offer;
    fuzz_offer_files("tests/lens/scenes/boxer.bas", offer_traced);
    fuzz_offer_files("tests/lens/scenes/sentry.bas", offer_traced);
    fuzz_offer_files("tests/stage/samples/brawl.bas", offer_traced);
    fuzz_offer_files("tests/lens/*.trace", offer);
}

const fuzz_target fuzz_trace = {"trace", run_trace, offer_traces};
