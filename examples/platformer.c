/* A platformer whose behaviour is all in platformer.bas, reloaded whenever that file is saved.
 * The game keeps only the level, the keys and the drawing. */
#include "kit/kit.h"

#include <SDL.h>
#include <stance/basic.h>
#include <string.h>

static const stance_vec3 ledges[] = {{-0.5f, 1.5f, 0}, {2.5f, 3, 0}, {5.5f, 2, 0}, {-3.5f, 3, 0}};
static const float ledge_width = 2;

static const char *path;
static char *file_text, problem[1024];
static stance_script *script;
static stance_stage *stage;
static stance_target hero, spikes, mine, coins[KIT_COUNT(ledges)];

static stance_script *load(const char *text) {
    return stance_script_load(text, strlen(text),
                              &(stance_script_desc){.file = path,
                                                    .load_model = kit_load_rig,
                                                    .allocator = kit_allocator});
}

/* States, variables, timers and tweens carry over. A script with a mistake changes nothing. */
static void reload(const char *text) {
    stance_script *fresh = load(text);
    bool ok = fresh && stance_script_reload(script, fresh, stage).ok;
    SDL_strlcpy(problem, ok ? "" : stance_last_error(), sizeof problem);
    stance_script_destroy(ok ? script : fresh);
    script = ok ? fresh : script;
    kit_log(ok ? KIT_GREEN : KIT_RED, ok ? "reloaded" : "not reloaded");
}

static void watch_file(void) {
    char *text = SDL_LoadFile(path, NULL);
    if (text && strcmp(text, file_text) != 0) {
        reload(text);
        SDL_free(file_text);
        file_text = text;
    } else {
        SDL_free(text);
    }
}

static stance_target spawn(const char *kind, stance_vec3 position) {
    return stance_stage_spawn(stage, kit_need(stance_script_find_chart(script, kind)),
                              &(stance_spawn){.position = position});
}

static void start(void) {
    path = path ? path : kit_path("platformer.bas");
    file_text = SDL_LoadFile(path, NULL);
    if (!file_text)
        kit_fail("%s", SDL_GetError());
    script = kit_need(load(file_text));
    stage = kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
    hero = spawn("Hero", (stance_vec3){0}); /* where the script says */
    spikes = spawn("Spikes", (stance_vec3){0});
    mine = spawn("Mine", (stance_vec3){0});
    for (int i = 0; i < KIT_COUNT(coins); i++)
        coins[i] = spawn("Coin", kit_above(ledges[i], 0.8));
}

static float ground_under(stance_vec3 at) {
    float ground = 0;
    for (int i = 0; i < KIT_COUNT(ledges); i++)
        if (fabsf(at.x - ledges[i].x) < ledge_width / 2 + 0.15f && at.y >= ledges[i].y)
            ground = fmaxf(ground, ledges[i].y);
    return ground;
}

static void tick(void) {
    if (stance_stage_ticks(stage) % 20 == 0)
        watch_file();
    stance_target_set_held(stage, hero, "left", kit_held(SDLK_LEFT));
    stance_target_set_held(stage, hero, "right", kit_held(SDLK_RIGHT));
    stance_target_set_held(stage, hero, "jump", kit_held(SDLK_SPACE));
    stance_target_set(stage, hero, "ground", ground_under(stance_target_position(stage, hero)));
    stance_stage_tick(stage);
}

static void stop(void) {
    stance_stage_destroy(stage);
    stance_script_destroy(script);
    SDL_free(file_text);
}

static double get(stance_target target, const char *variable) {
    return stance_machine_get(stance_target_machine(stage, target), variable);
}

static void draw(double fraction) {
    kit_scene(kit_xyz(0, 5, 16), kit_xyz(0, 2.3, 0), 0x7fa862, 1);
    kit_solid(KIT_BOX, kit_xyz(0, 0, 0), kit_xyz(15, 0.02, 1.8), 0xc9b68f);
    for (int i = 0; i < KIT_COUNT(ledges); i++) {
        kit_solid(KIT_BOX, kit_above(ledges[i], -0.25), kit_xyz(ledge_width, 0.3, 1.4), KIT_BROWN);
        kit_solid(KIT_BOX, kit_above(ledges[i], -0.06), kit_xyz(ledge_width + 0.1, 0.12, 1.5),
                  KIT_GREEN);
        if (stance_target_exists(stage, coins[i]))
            kit_ball(stance_target_placement(stage, coins[i], fraction).position,
                     0.2 * get(coins[i], "size"), 0x80000000 | KIT_GOLD);
    }
    stance_vec3 at = stance_target_position(stage, spikes);
    for (int row = -1; row <= 1; row++)
        for (int column = -1; column <= 1; column++)
            kit_solid(KIT_CONE, kit_xyz(at.x + 0.35 * column, at.y + 0.25, 0.35 * row),
                      kit_xyz(0.3, 0.5, 0.3), KIT_RED);
    kit_ball(stance_target_placement(stage, mine, fraction).position, 0.38, KIT_RED);
    for (int i = 0; i < 9; i++)
        kit_tree(3.1 * i - 12, -7 - 2 * (i % 2), 3 + 0.5 * (i % 3), 0x3f8f55);
    kit_target(stage, hero, fraction, kit_mix(KIT_BLUE, KIT_GLOW | KIT_RED, get(hero, "flash")));
    kit_show_machine(stance_target_machine(stage, hero));
    kit_value("coins", "%.0f of %d", get(hero, "coins"), KIT_COUNT(coins));
    if (*problem) {
        kit_rect(0, 524, KIT_WIDTH, 96, KIT_PANEL);
        kit_text(16, 538, 2, KIT_RED, problem);
    }
}

static void reload_with(const char *old, const char *replacement) {
    char *text = kit_need(SDL_LoadFile(path, NULL)), *at = strstr(text, old);
    kit_check(at && strlen(old) == strlen(replacement));
    SDL_memcpy(at, replacement, strlen(old));
    reload(text);
    SDL_free(text);
}

static double jump_height(void) {
    double from = stance_target_position(stage, hero).y;
    kit_hold(SDLK_SPACE, true);
    kit_await(kit_in(stance_target_machine(stage, hero), "Fall"), 2);
    kit_hold(SDLK_SPACE, false);
    double height = stance_target_position(stage, hero).y - from;
    kit_await(kit_in(stance_target_machine(stage, hero), "Idle"), 2);
    return height;
}

static void verify(void) {
    const stance_machine *mind = stance_target_machine(stage, hero);
    kit_hold(SDLK_RIGHT, true);
    kit_await(kit_in(mind, "Walk"), 0.1);
    kit_await(kit_in(mind, "Hurt"), 1);
    kit_await(get(hero, "flash") > 0.5, 0.2);
    kit_await(kit_in(mind, "Walk") && stance_target_position(stage, hero).x > -3.5f, 2);
    kit_hold(SDLK_SPACE, true);
    kit_wait(0.3);
    kit_check(kit_in(mind, "Jump") && get(hero, "flash") == 0);
    kit_photo();
    kit_await(stance_target_position(stage, hero).x > -0.7f, 1);
    kit_hold(SDLK_RIGHT, false);
    kit_hold(SDLK_SPACE, false);
    kit_wait(1);
    kit_check(kit_in(mind, "Idle") && stance_target_position(stage, hero).y == ledges[0].y);
    kit_check(get(hero, "coins") == 1 && !stance_target_exists(stage, coins[0]));

    double usual = jump_height();
    reload_with("GOTO Walk", "GOTO Wakl");
    kit_check(strstr(problem, "Wakl") && jump_height() == usual);
    reload_with("GRAVITY = 26", "GRAVITY = 13");
    kit_check(!*problem && get(hero, "coins") == 1 && jump_height() > 1.9 * usual);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"platformer", "Edit examples/platformer.bas while it runs",
                                  "Left Right=walk|Space=jump", start, tick, draw, stop, verify,
                                  .options = {{NULL, "SCRIPT", "your own copy of it", &path, 0}},
                                  .stage = &stage});
}
