/* Any model, playing its clips one at a time or driven by the first chart of any script. */
#include "kit/kit.h"

#include <stance/binding.h>

static const char *model_path, *script_path, *first_clip, *clip_paths[256];
static stance_clip_file clip_files[KIT_COUNT(clip_paths)];
static stance_clip_sources clips = {.files = clip_files};
static stance_rig *own_rig;
static const stance_rig *rig;
static kit_model *model;
static stance_chart *chart;
static stance_stage *stage;
static stance_target actor;
static const char *actions[9];
static int action_count, clip, variable;
static double orbit = 0.7, away = 5.5;
static bool paused;

static void play(int number) {
    clip = number;
    kit_ok(stance_target_cancel_play(stage, actor, NULL));
    if (clip > 0)
        kit_ok(stance_target_play(
            stage, actor,
            &(stance_play){stance_rig_clip(rig, clip).name, .mode = STANCE_PLAY_LOOP}));
}

static stance_rig *load_with_clips(void) {
    stance_rig_cache *cache = kit_need(stance_rig_cache_create(
        &(stance_rig_cache_desc){.load_model = kit_load_rig, .allocator = kit_allocator}));
    stance_rig *loaded = kit_need(stance_rig_cache_open(cache, model_path, &clips, NULL));
    stance_rig_cache_destroy(cache);
    return loaded;
}

static void start(void) {
    for (int i = 0; i < KIT_COUNT(clip_paths) && clip_paths[i]; i++)
        clip_files[clips.file_count++].path = clip_paths[i];
    stage = kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
    if (script_path) {
        chart = kit_load_chart(stage, script_path, model_path, &clips);
        action_count = (int)stance_chart_input_actions(chart, actions, KIT_COUNT(actions));
        action_count = action_count < KIT_COUNT(actions) ? action_count : KIT_COUNT(actions);
    }
    bool script_has_model = kit_first_rig() != NULL;
    if (!model_path)
        model_path = script_has_model ? kit_first_rig() : "figure";
    if (chart && !script_has_model && stance_chart_target_defaults(chart).rig)
        chart = kit_load_chart(stage, script_path, model_path,
                               &clips); /* it has clips, but no joints */
    rig = chart ? stance_chart_target_defaults(chart).rig : NULL;
    if (!rig)
        rig = own_rig = load_with_clips();
    model = kit_load_model(model_path);

    actor = stance_stage_spawn(stage, chart, &(stance_spawn){.rig = own_rig});
    if (!actor || (first_clip && !stance_rig_find_clip(rig, first_clip)))
        kit_fail("%s", stance_last_error());
    if (first_clip || !chart)
        play(first_clip ? stance_rig_find_clip(rig, first_clip) : stance_rig_clip_count(rig) > 0);
}

static void choose_clip(void) {
    int step = kit_pressed(SDLK_DOWN) - kit_pressed(SDLK_UP), count = stance_rig_clip_count(rig);
    if (step && count > 0)
        play((clip - 1 + step + count) % count + 1);
}

static void drive_script(void) {
    for (int i = 0; i < action_count; i++)
        stance_target_set_held(stage, actor, actions[i], kit_held(SDLK_1 + i));
    int count = (int)stance_chart_variable_count(chart);
    int step = kit_pressed(SDLK_UP) - kit_pressed(SDLK_DOWN);
    if (count == 0)
        return;
    variable = (variable + kit_pressed(SDLK_TAB)) % count;
    stance_machine *machine = stance_target_machine(stage, actor);
    stance_variable_id id = (stance_variable_id)variable + 1;
    if (step)
        stance_machine_set_id(machine, id, stance_machine_get_id(machine, id) + step);
}

static void tick(void) {
    orbit += 2 * (kit_held(SDLK_RIGHT) - kit_held(SDLK_LEFT)) * KIT_STEP;
    away = fmin(fmax(away + 5 * (kit_held(SDLK_x) - kit_held(SDLK_z)) * KIT_STEP, 2), 16);
    paused ^= kit_pressed(SDLK_SPACE);
    if (paused)
        return;
    if (chart)
        drive_script();
    else
        choose_clip();
    stance_stage_tick(stage);
}

static void stop(void) {
    stance_stage_destroy(stage); /* and with it the script */
    stance_rig_destroy(own_rig);
}

static void show_script(void) {
    const stance_machine *machine = stance_target_machine(stage, actor);
    for (int i = 0; i < action_count; i++)
        kit_value(actions[i], "key %d", i + 1);
    if (stance_chart_variable_count(chart) > 0)
        kit_value(stance_chart_variable_name(chart, (stance_variable_id)variable + 1), "Tab: %g",
                  stance_machine_get_id(machine, (stance_variable_id)variable + 1));
    kit_show_machine(machine);
}

static void show_clips(void) {
    int count = stance_rig_clip_count(rig), first = clip > 7 ? clip - 7 : 1;
    kit_value("joints", "%d", stance_rig_joint_count(rig));
    kit_value("clip", "%d of %d", clip, count);
    for (int i = first; i <= count && i < first + 15; i++)
        kit_meter(stance_rig_clip(rig, i).name, i == clip, KIT_BLUE);
}

static void draw(double fraction) {
    fraction = paused ? 1 : fraction;
    stance_placement place = stance_target_placement(stage, actor, fraction);
    stance_vec3 at = kit_xyz(place.position.x, 0.9, place.position.z);
    kit_scene(kit_xyz(at.x + away * sin(orbit), 0.9 + 0.25 * away, at.z + away * cos(orbit)), at,
              0x7f8aa3, 1);
    kit_light(kit_xyz(at.x + 4, 2, at.z + 2), KIT_WHITE, 8);
    kit_draw_model(model, stance_target_animator(stage, actor), fraction, place);
    if (chart)
        show_script();
    else
        show_clips();
    kit_show_animator(stance_target_animator(stage, actor));
}

static void verify(void) {
    const stance_animator *animator = stance_target_animator(stage, actor);
    kit_hold(SDLK_1, true);
    kit_wait(0.3);
    kit_photo();
    kit_hold(SDLK_1, false);
    int first = clip, count = chart ? 0 : stance_rig_clip_count(rig);
    for (int i = 1; i <= count; i++) {
        kit_tap(SDLK_DOWN);
        kit_wait(0.2);
        kit_check(stance_animator_action(animator, 0).clip == (first - 1 + i) % count + 1);
    }
    if (action_count > 0)
        kit_check(stance_target_is_held(stage, actor, actions[0]));
    kit_tap(SDLK_SPACE);
    uint64_t hash = stance_stage_hash(stage);
    kit_wait(0.5);
    kit_check(stance_stage_hash(stage) == hash);
}

int main(int argc, char **argv) {
    return kit_run(
        argc, argv,
        &(kit_example){
            "viewer", "Any model, with its clips or driven by a script",
            "Up Down=clip or variable|Left Right=turn|Z X=zoom|Space=pause", start, tick, draw,
            stop, verify,
            .options = {{NULL, "MODEL", "glTF or FBX; the figure", &model_path, 1},
                        {"--script", "FILE", ".bas, .luau, .lua or .scxml", &script_path, 1},
                        {"--clips", "FILE", "add this file's clips; repeatable", clip_paths,
                         KIT_COUNT(clip_paths)},
                        {"--clip", "NAME", "the clip to start with", &first_clip, 1}}});
}
