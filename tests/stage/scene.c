#include "scene.h"

#include <stance/figure.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { PLAYERS = 4 };

static void throw_spark(stance_machine *machine, void *data) {
    stance_stage *stage = stance_machine_stage(machine);
    stance_target self = stance_machine_target(machine);
    stance_target spark =
        stance_stage_spawn(stage, ((test_scene *)data)->spark,
                           &(stance_spawn){.position = stance_target_position(stage, self)});
    stance_target_set(stage, spark, "owner", self);
    uint8_t *thrown = stance_target_data(stage, self);
    thrown[0]++;
}

static void burn_out(stance_machine *machine, void *data) {
    (void)data;
    stance_stage *stage = stance_machine_stage(machine);
    stance_target_send(stage, (stance_target)stance_machine_get(machine, "owner"), "cheer",
                       &(stance_message){.payload = "yay", .payload_size = 4});
    stance_stage_remove(stage, stance_machine_target(machine));
}

static void warm_up(const stance_batch *batch, void *data) {
    (void)data;
    float *heat = stance_batch_floats(batch, 2);
    for (size_t i = 0; i < batch->count; i++)
        heat[batch->rows[i]] += 0.25F;
}

static void stop_at_wall(stance_stage *stage, stance_target target, stance_vec3 from,
                         stance_vec3 *step, void *data) {
    (void)stage, (void)target, (void)data;
    if (from.z > 6)
        step->z = 0;
}

static bool add_all(stance_chart *chart, const stance_variable_desc *variables,
                    size_t variable_count, const stance_state_desc *states, size_t state_count,
                    const stance_rule_desc *rules, size_t rule_count) {
    bool ok = chart != NULL;
    for (size_t i = 0; ok && i < variable_count; i++)
        ok = stance_chart_add_variable(chart, &variables[i]).ok;
    for (size_t i = 0; ok && i < state_count; i++)
        ok = stance_chart_add_state(chart, &states[i]).ok;
    for (size_t i = 0; ok && i < rule_count; i++)
        ok = stance_chart_add_rule(chart, &rules[i]).ok;
    return ok;
}

static bool add_fighter_cues(stance_chart *chart) {
    static const stance_vec3 square[] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}};
    stance_gaits gaits = {"Idle", "Walk", "Run", .share_phase = true,
                          .walk_clip_speed = STANCE_FIGURE_WALK_SPEED};
    return stance_chart_add_gait(chart, "Body", &(stance_gait){.clips = gaits}).ok &&
           stance_chart_add_motion(chart, "Roam",
                                   &(stance_motion){.turn_speed = 6,
                                                    .expressions = {.x = "x + rnd(-2, 2)",
                                                                    .z = "z + rnd(-2, 2)",
                                                                    .speed = "1 + glow * 3"}})
               .ok &&
           stance_chart_add_tween(chart, "Roam",
                                  &(stance_tween){.value = "y",
                                                  .to = 0.5,
                                                  .seconds = 0.1,
                                                  .yoyo = true,
                                                  .curve = STANCE_CURVE_SINE,
                                                  .chained = true})
               .ok &&
           stance_chart_add_motion(chart, "Chase",
                                   &(stance_motion){.speed = 3.5,
                                                    .distance = 0.2,
                                                    .face = true,
                                                    .level = true,
                                                    .expressions.toward = "foe"})
               .ok &&
           stance_chart_add_play(chart, "Attack",
                                 &(stance_play){.clip = "Punch",
                                                .layer = "arms",
                                                .rate = 1.5,
                                                .expressions.weight = "0.5 + glow / 2"})
               .ok &&
           stance_chart_add_motion(
               chart, "Attack",
               &(stance_motion){
                   .path = square, .path_count = COUNT(square), .speed = 2, .forever = true})
               .ok &&
           stance_chart_add_play(
               chart, "Strafe",
               &(stance_play){.clip = "Travel",
                              .mode = STANCE_PLAY_LOOP,
                              .expressions = {.x = "sin(time * 3)", .y = "cos(time * 3)"}})
               .ok &&
           stance_chart_add_motion(chart, "Strafe", &(stance_motion){.root = true}).ok &&
           stance_chart_add_play(chart, "Hurt",
                                 &(stance_play){.clip = "Hit", .mode = STANCE_PLAY_HOLD})
               .ok &&
           stance_chart_add_tween(chart, "Bright",
                                  &(stance_tween){.value = "glow",
                                                  .to = 1,
                                                  .seconds = 0.3,
                                                  .delay = 0.1,
                                                  .curve = STANCE_CURVE_ELASTIC,
                                                  .ease = STANCE_EASE_OUT,
                                                  .repeat = 1})
               .ok &&
           stance_chart_add_tween(
               chart, "Dim",
               &(stance_tween){.value = "glow", .seconds = 0.4, .curve = STANCE_CURVE_EXPO})
               .ok &&
           stance_chart_add_lock(chart,
                                 &(stance_lock_desc){"Attack", "commit", .until = "marker.recover"})
               .ok;
}

static bool make_fighter(test_scene *scene, stance_allocator allocator) {
    const stance_variable_desc variables[] = {
        {.name = "glow"}, {.name = "steps", .integer = true}, {.name = "foe", .integer = true}};
    const stance_state_desc states[] = {
        {.name = "Alive", .parallel = true},
        {.name = "Body", .parent = "Alive", .remember = STANCE_HISTORY_SHALLOW},
        {.name = "Roam", .parent = "Body"},
        {.name = "Chase", .parent = "Body"},
        {.name = "Attack", .parent = "Body"},
        {.name = "Strafe", .parent = "Body"},
        {.name = "Mood", .parent = "Alive"},
        {.name = "Dim", .parent = "Mood"},
        {.name = "Bright", .parent = "Mood"},
        {.name = "Hurt"}};
    const stance_statement count = {STANCE_DO_SET, "steps", "steps + 1", .force = false},
                           spot = {STANCE_DO_SET, "foe", "other", .force = false},
                           strike = {STANCE_DO_SEND, "hit", "foe", .force = false};
    const stance_rule_desc rules[] = {
        {.from = "Body/*",
         .to = "Attack",
         .event = "pressed.punch",
         .reenter = true,
         .buffer_updates = 20},
        {.from = "Alive", .to = "Hurt", .event = "hit", .force = true, .push = true},
        {.from = "Hurt", .event = "done", .pop = true},
        {.from = "Alive", .event = "marker.footstep", .statements = {&count, 1}},
        {.from = "Roam", .to = "Chase", .event = "collide.Fighter", .statements = {&spot, 1}},
        {.from = "Roam", .to = "Strafe", .when = "held(strafe) or (time > 0.5 and rnd < 0.01)"},
        {.from = "Roam", .to = "Roam", .event = "done", .reenter = true},
        {.from = "Chase", .to = "Attack", .event = "done"},
        {.from = "Chase", .to = "Roam", .when = "distance(foe) > 3"},
        {.from = "Attack",
         .event = "marker.hit",
         .statements = {&strike, 1},
         .action = throw_spark,
         .data = scene},
        {.from = "Attack", .to = "Roam", .event = "done"},
        {.from = "Strafe", .to = "Roam", .after = 0.7},
        {.from = "Dim", .to = "Bright", .events = STANCE_NAMES("cheer", "separate.pit")},
        {.from = "Bright", .to = "Dim", .event = "done"}};
    stance_layer_desc arms = {.name = "arms", .joint_count = 1, .joints = STANCE_NAMES("Spine")};
    stance_target_defaults defaults = {
        .rig = scene->rig,
        .animator = {.layer_count = 1, .layers = &arms, .root_motion = {.joint = "Root"}},
        .shape = {.radius = 0.4F, .offset = {0, 1, 0.1F}},
        .data_size = 3};
    scene->fighter = stance_chart_create(
        &(stance_chart_desc){.name = "Fighter", .recent_states = 2, .allocator = allocator});
    return add_all(scene->fighter, variables, COUNT(variables), states, COUNT(states), rules,
                   COUNT(rules)) &&
           stance_chart_set_target_defaults(scene->fighter, &defaults).ok &&
           add_fighter_cues(scene->fighter);
}

static bool make_drone(test_scene *scene, stance_allocator allocator) {
    const stance_variable_desc variables[] = {{.name = "dist", .value = 20}, {.name = "heat"}};
    const stance_state_desc states[] = {{.name = "Idle"},
                                        {.name = "Alert", .batch_update = warm_up}};
    const stance_rule_desc rules[] = {
        {.from = "Idle", .to = "Alert", .when = "dist < 10"},
        {.from = "Alert", .to = "Idle", .after = 0.25, .when = "dist >= 10"}};
    scene->drone =
        stance_chart_create(&(stance_chart_desc){.name = "Drone", .allocator = allocator});
    return add_all(scene->drone, variables, COUNT(variables), states, COUNT(states), rules,
                   COUNT(rules));
}

static bool make_spark(test_scene *scene, stance_allocator allocator) {
    const stance_variable_desc owner = {.name = "owner", .integer = true};
    const stance_state_desc states[] = {{.name = "Fly"}, {.name = "Gone", .enter = burn_out}};
    const stance_rule_desc rule = {.from = "Fly", .to = "Gone", .event = "done"};
    scene->spark =
        stance_chart_create(&(stance_chart_desc){.name = "Spark", .allocator = allocator});
    return add_all(scene->spark, &owner, 1, states, COUNT(states), &rule, 1) &&
           stance_chart_set_target_defaults(
               scene->spark, &(stance_target_defaults){.shape.size = {0.2F, 0.2F, 0.2F}})
               .ok &&
           stance_chart_add_tween(scene->spark, "Fly",
                                  &(stance_tween){.value = "y",
                                                  .to = 2,
                                                  .relative = true,
                                                  .seconds = 0.2,
                                                  .curve = STANCE_CURVE_BOUNCE})
               .ok;
}

static bool make_rig(stance_rig **rig, stance_allocator allocator) {
    static const stance_blend_point points[] = {{"Walk_RM", 0, 1},
                                                {"WalkBack_RM", 0, -1},
                                                {"StrafeLeft_RM", 1, 0},
                                                {"StrafeRight_RM", -1, 0}};
    *rig = stance_figure_create(&(stance_figure_desc){.allocator = allocator});
    return *rig && stance_rig_add_blend_space(
                       *rig, &(stance_blend_space_desc){"Travel", COUNT(points), points})
                       .ok;
}

bool scene_open(test_scene *scene, stance_stage_desc desc) {
    stance_allocator plain = {0};
    desc.seed = 7;
    desc.limit_root_motion = stop_at_wall;
    desc.batches_anywhere = true;
    scene->rig = scene->spare_rig = NULL;
    scene->fighter = scene->drone = scene->spark = NULL;
    scene->stage = stance_stage_create(&desc);
    return scene->stage && make_rig(&scene->rig, plain) && make_rig(&scene->spare_rig, plain) &&
           make_fighter(scene, plain) && make_drone(scene, plain) && make_spark(scene, plain) &&
           stance_stage_add_chart(scene->stage, scene->spark).ok &&
           stance_stage_add_chart(scene->stage, scene->drone).ok &&
           stance_stage_add_chart(scene->stage, scene->fighter).ok &&
           stance_stage_add_rig(scene->stage, scene->spare_rig, "spare").ok;
}

bool scene_populate(test_scene *scene, int fighters, int drones) {
    bool ok = true;
    for (int i = 0; ok && i < fighters; i++) {
        int rank = i / 16;
        stance_spawn spawn = {.name = i == 0 ? "Hero" : NULL,
                              .position = {(float)(i % 16) * 1.5F, 0, (float)rank * -1.5F},
                              .rig = i % 3 == 2 ? scene->spare_rig : NULL};
        ok = stance_stage_spawn(scene->stage, scene->fighter, &spawn) != 0;
    }
    for (int i = 0; ok && i < drones; i++)
        ok = stance_stage_spawn(scene->stage, scene->drone, NULL) != 0;
    return ok &&
           stance_stage_spawn(
               scene->stage, NULL,
               &(stance_spawn){.tag = "pit", .shape = {.size = {2, 4, 30}, .passive = true}}) != 0;
}

static uint32_t next_number(uint32_t *seed, uint32_t bound) {
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 8) % bound;
}

static void feed_player(test_scene *scene, stance_target player, uint32_t choice, uint32_t *seed) {
    stance_stage *stage = scene->stage;
    stance_machine *machine = stance_target_machine(stage, player);
    if (choice < 6) {
        stance_target_press(stage, player, "punch");
    } else if (choice < 9) {
        stance_target_set_held(stage, player, "strafe", choice == 6);
    } else if (choice < 11) {
        stance_stage_set_contact(stage, player, player % PLAYERS + 1, choice == 9);
    } else if (choice == 11) {
        stance_machine_set_time_scale(machine, next_number(seed, 2) ? 0.5 : 1);
    } else if (choice < 16) {
        stance_machine_set_paused(machine, choice == 12);
    } else if (choice == 16) {
        stance_target_tween(
            stage, player,
            &(stance_tween){.value = "yaw", .to = 2, .seconds = 0.2, .detached = true});
    } else if (choice == 17) {
        stance_machine_post(machine, "cheer", &(stance_message){.delay = 0.1});
    } else if (choice == 18) {
        stance_target_set_position(stage, player, (stance_vec3){(float)next_number(seed, 4), 0, 0});
    } else if (choice == 19) {
        ((uint8_t *)stance_target_data(stage, player))[1]++;
    }
}

void scene_feed(test_scene *scene, uint32_t variant) {
    stance_stage *stage = scene->stage;
    uint32_t seed = ((uint32_t)stance_stage_ticks(stage) + variant * 77777U) * 2654435761U;
    stance_target player = (stance_target)next_number(&seed, PLAYERS) + 1;
    uint32_t choice = next_number(&seed, 60);
    if (stance_target_exists(stage, player))
        feed_player(scene, player, choice, &seed);
    if (choice == 20)
        stance_target_press(stage, STANCE_EVERY_TARGET, "punch");
    uint32_t rows = stance_stage_row_count(stage, scene->drone);
    float *dist = stance_stage_floats(stage, scene->drone, "dist");
    for (uint32_t i = 0; rows > 0 && i <= rows / 200; i++) {
        uint32_t row = next_number(&seed, rows);
        dist[row] = (float)next_number(&seed, 30);
    }
    if (rows > 0 && choice >= 57)
        stance_stage_remove(stage,
                            stance_stage_target_at(stage, scene->drone, next_number(&seed, rows)));
    if (choice == 55 || choice == 56)
        stance_stage_spawn(stage, scene->drone, NULL);
}

void scene_run(test_scene *scene, int ticks) {
    for (int i = 0; i < ticks; i++) {
        scene_feed(scene, 0);
        stance_stage_tick(scene->stage);
    }
}

void scene_close(test_scene *scene) {
    stance_stage_destroy(scene->stage);
    stance_chart_destroy(scene->fighter);
    stance_chart_destroy(scene->drone);
    stance_chart_destroy(scene->spark);
    stance_rig_destroy(scene->rig);
    stance_rig_destroy(scene->spare_rig);
}
