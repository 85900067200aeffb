/* The crowd's guard written in AntBASIC and in Luau, against the one written in C. */
#include "population.h"

#include <stance/basic.h>
#ifdef BENCH_HAS_LUA
#include <stance/lua.h>
#endif

#include <string.h>

static const char basic_guard[] = "STATE Guard\n"
                                  "  VAR dist = 20, hp = 80\n"
                                  "  WHEN hp < 20 GOTO Flee\n"
                                  "  Idle: CALL entered()\n"
                                  "    WHEN dist < 10 GOTO Chase\n"
                                  "    WHEN AFTER 2 GOTO Patrol\n"
                                  "  Patrol: CALL entered()\n"
                                  "    WHEN dist < 10 GOTO Chase\n"
                                  "    WHEN AFTER 5 GOTO Idle\n"
                                  "  Chase: CALL entered()\n"
                                  "    WHEN dist < 2 GOTO Attack\n"
                                  "    WHEN dist > 15 GOTO Patrol\n"
                                  "  Attack: CALL entered()\n"
                                  "    WHEN AFTER 0.5 GOTO Chase\n"
                                  "  Flee: CALL entered()\n"
                                  "    WHEN hp > 50 GOTO Idle\n"
                                  "ENDSTATE\n";

static double count_enter(stance_machine *machine, const stance_argument *arguments, size_t count,
                          void *crowd) {
    (void)machine;
    (void)arguments;
    (void)count;
    population_count_enter(crowd);
    return 0;
}

static bool race_against_c(const char *scene, population *scripted, stance_chart *chart) {
    if (!chart)
        return bench_fail("%s: %s", scene, stance_last_error());
    population written = {.count = scripted->count};
    bool ready = population_on_stage(scripted, chart, guard_inputs.input_count);
    void (*release)(population *) = scripted->release;
    scripted->release = NULL;
    ready &=
        population_on_stage(&written, guard_chart(&written, GUARD_PLAIN), guard_inputs.input_count);
    bool passed = population_report(scene, "C chart", (population *[]){scripted, &written}, 2,
                                    &guard_inputs, ready);
    scripted->chart = NULL; /* which is its script's to destroy */
    release(scripted);
    return passed;
}

bool bench_crowd_basic(const char *scene) {
    population crowd = {.count = guard_count()};
    stance_script_function entered = {"entered", count_enter, &crowd};
    stance_script *script =
        stance_script_load(basic_guard, strlen(basic_guard),
                           &(stance_script_desc){.functions = &entered, .function_count = 1});
    bool passed = race_against_c(scene, &crowd, script ? stance_script_chart(script, 0) : NULL);
    stance_script_destroy(script);
    return passed;
}

#ifdef BENCH_HAS_LUA
static const char luau_guard[] =
    "local state = require('state')\n"
    "local states = {}\n"
    "for index, name in { 'Idle', 'Patrol', 'Chase', 'Attack', 'Flee' } do\n"
    "  states[index] = { name = name, enter = 'entered()' }\n"
    "end\n"
    "return state.define { vars = { dist = 20, hp = 80 }, states = states, transitions = {\n"
    "  { to = 'Flee', when = 'hp < 20' },\n"
    "  { from = 'Idle', to = 'Chase', when = 'dist < 10' },\n"
    "  { from = 'Idle', to = 'Patrol', when = state.after(2) },\n"
    "  { from = 'Patrol', to = 'Chase', when = 'dist < 10' },\n"
    "  { from = 'Patrol', to = 'Idle', when = state.after(5) },\n"
    "  { from = 'Chase', to = 'Attack', when = 'dist < 2' },\n"
    "  { from = 'Chase', to = 'Patrol', when = 'dist > 15' },\n"
    "  { from = 'Attack', to = 'Chase', when = state.after(0.5) },\n"
    "  { from = 'Flee', to = 'Idle', when = 'hp > 50' },\n"
    "} }";

bool bench_crowd_lua(const char *scene) {
    population crowd = {.count = guard_count()};
    stance_script_function entered = {"entered", count_enter, &crowd};
    stance_lua_script *script =
        stance_lua_script_load(luau_guard, strlen(luau_guard),
                               &(stance_lua_desc){.functions = &entered, .function_count = 1});
    bool passed = race_against_c(scene, &crowd, stance_lua_script_chart(script, 0));
    stance_lua_script_destroy(script);
    return passed;
}
#endif
