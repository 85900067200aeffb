/* Uses each optional library, and checks that all of them share the core's last error. */
#include <stance/assimp.h>
#include <stance/gltf.h>
#include <stance/lua.h>
#include <stance/scxml.h>

#include <stdio.h>
#include <string.h>

static stance_rig *load_model(const char *text) {
    return stance_gltf_load("hero.gltf", &(stance_gltf_desc){.bytes = text, .size = strlen(text)});
}

static stance_chart *load_statechart(const char *text) {
    return stance_scxml_import(text, strlen(text), NULL);
}

static stance_lua_script *load_lua(const char *text) {
    return stance_lua_script_load(text, strlen(text), NULL);
}

static void print_state_after_go(stance_chart *chart) {
    stance_machine *machine = stance_machine_create(chart, NULL);
    stance_machine_start(machine);
    stance_machine_send(machine, "go", NULL);
    stance_machine_update(machine, 0);
    printf(", %s", stance_machine_current(machine));
    stance_machine_destroy(machine);
}

static bool refused(const void *result, const char *cause) {
    return !result && strstr(stance_last_error(), cause);
}

int main(void) {
    stance_rig *rig = load_model("{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{}, {}]}");
    stance_chart *chart =
        load_statechart("<scxml xmlns='http://www.w3.org/2005/07/scxml'>"
                        "<state id='Off'><transition event='go' cond='1 &lt; 2' target='On'/>"
                        "</state><state id='On'/></scxml>");
    stance_lua_script *script =
        load_lua("local state = require('state')\n"
                 "return state.define { states = { { name = 'Still' }, { name = 'Moving' } },\n"
                 "  transitions = { { to = 'Moving', when = state.event('go') } } }");
    if (!rig || !chart || !script || !refused(load_model("{"), "hero.gltf") ||
        !refused(
            stance_assimp_load("a.bvh", &(stance_assimp_desc){.bytes = "HIERARCHY", .size = 9}),
            "a.bvh") ||
        !refused(load_statechart("<lamp/>"), "lamp") ||
        !refused(load_lua("error('boom')"), "boom")) {
        puts(stance_last_error());
        return 1;
    }
    printf("%d joints", stance_rig_joint_count(rig));
    print_state_after_go(chart);
    print_state_after_go(stance_lua_script_chart(script, 0));
    puts("");

    stance_lua_script_destroy(script);
    stance_chart_destroy(chart);
    stance_rig_destroy(rig);
    return 0;
}
