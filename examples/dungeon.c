/* An action game whose rules are all in dungeon/dungeon.bas. This reads the keys, gives the
 * ground's height and draws. The fight itself is on a level floor: height is only drawn. */
#include "kit/kit.h"

#include <stance/basic.h>
#include <stance/inspect.h>
#include <stance/posing.h>
#include <stance/strike.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JOINTS = 20, MOST_TARGETS = 128, SPARKS = 8, STEEL = 0xd8dee9, FIRE = 0xff7a26 };

static stance_script *script;
static stance_stage *stage;
static stance_target hero, dungeon;

/* ---- Keys ---- */

static const struct {
    const char *action;
    SDL_Keycode key, other_key;
} bindings[] = {{"left", SDLK_LEFT, SDLK_a}, {"right", SDLK_RIGHT, SDLK_d},
                {"up", SDLK_UP, SDLK_w},     {"down", SDLK_DOWN, SDLK_s},
                {"attack", SDLK_x, SDLK_j},  {"roll", SDLK_SPACE, SDLK_k},
                {"lunge", SDLK_c, SDLK_l},   {"restart", SDLK_RETURN, SDLK_r}};

static void tick(void) {
    for (int i = 0; i < KIT_COUNT(bindings); i++) {
        if (kit_pressed(bindings[i].key) || kit_pressed(bindings[i].other_key))
            stance_target_press(stage, hero, bindings[i].action);
        else if (!kit_held(bindings[i].key) && !kit_held(bindings[i].other_key))
            stance_target_set_held(stage, hero, bindings[i].action, false);
    }
    stance_stage_tick(stage);
}

/* ---- The ground: flagstones a metre across, which climb toward the far wall ---- */

static double roughness(double x, double z) {
    double noise = sin(x * 12.9898 + z * 78.233) * 43758.5453;
    return noise - floor(noise);
}

static double ground_height(double x, double z) {
    x = round(x), z = round(z);
    double steps = fmin(fmax(ceil(5 - hypot(x * 0.7, z + 7)), 0), 3);
    return 0.2 + 0.17 * steps + 0.09 * (sin(x * 0.8) * cos(z * 0.7) + roughness(x, z));
}

/* A figure is posed at its own size, and then enlarged about its position. */
typedef struct {
    stance_vec3 position;
    float size;
} stature;

static bool find_ground(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    (void)character;
    const stature *body = data;
    stance_vec3 at = body->position;
    double height =
        ground_height(at.x + (foot.x - at.x) * body->size, at.z + (foot.z - at.z) * body->size);
    *hit = (stance_ground_hit){(float)(at.y + (height - at.y) / body->size), {0, 1, 0}};
    return true;
}

/* Raises a point of the fight by a height that glides from stone to stone. */
static stance_vec3 lifted(stance_vec3 point) {
    double x = floorf(point.x), z = floorf(point.z), east = point.x - x, south = point.z - z;
    double far = ground_height(x, z) * (1 - east) + ground_height(x + 1, z) * east;
    double near = ground_height(x, z + 1) * (1 - east) + ground_height(x + 1, z + 1) * east;
    return kit_above(point, far * (1 - south) + near * south);
}

/* ---- Drawing ---- */

typedef struct {
    const char *block;
    kit_color color;
    float size, blade; /* the blade's length */
} costume;

static const costume costumes[] = {{"Hero", KIT_BLUE, 1, 1.05F},
                                   {"Goblin", KIT_GREEN, 0.85F, 0.65F},
                                   {"Archer", KIT_PURPLE, 0.95F, 0},
                                   {"Brute", 0x1fa89c, 1.25F, 0.9F},
                                   {"King", 0xb3202c, 1.55F, 1.25F}};

static struct {
    stance_vec3 point;
    double time;
} sparks[SPARKS];
static unsigned spark_count;
static stance_footing footings[MOST_TARGETS];
static double now, frame_seconds;

static double get(stance_target target, const char *name) {
    return stance_machine_get(stance_target_machine(stage, target), name);
}

static double constant(stance_target target, const char *name) {
    return stance_chart_find_symbol(stance_target_chart(stage, target), name).value;
}

static double health(stance_target target) {
    return get(target, "hp") / constant(target, "most");
}

static bool is(stance_target target, const char *block) {
    return strcmp(stance_chart_name(stance_target_chart(stage, target)), block) == 0;
}

static bool in(stance_target target, const char *state) {
    return kit_in(stance_target_machine(stage, target), state);
}

static stance_target first_of(const char *block) {
    stance_target first = 0;
    stance_stage_targets(stage, stance_script_find_chart(script, block), &first, 1);
    return first;
}

static void note_spark(stance_stage *from, const stance_report *report, void *data) {
    (void)from, (void)data;
    if (report->kind != STANCE_REPORT_STRIKE)
        return;
    spark_count++;
    sparks[spark_count % SPARKS].point = lifted(report->strike->point);
    sparks[spark_count % SPARKS].time = kit_time();
}

static void draw_sparks(void) {
    for (int i = 0; i < SPARKS; i++) {
        double age = (now - sparks[i].time) / 0.3, out = 0.9 * sqrt(age);
        stance_vec3 at = sparks[i].point;
        for (int k = 0; k < 10 && sparks[i].time > 0 && age >= 0 && age < 1; k++) {
            double across = 0.09 * (1 - age), turn = 2.4 * k + i;
            kit_solid(KIT_BOX,
                      kit_xyz(at.x + out * sin(turn), at.y + out * (roughness(k, i) - 0.3),
                              at.z + out * cos(turn)),
                      kit_xyz(across, across, across), KIT_GLOW | 0xffe9a0);
        }
    }
}

/* From near to far, which spares a software renderer from shading what is hidden. */
static void draw_floor(void) {
    for (int z = 9; z >= -10; z--) {
        for (int x = -10; x <= 10; x++) {
            double out = hypot(x, z), top = ground_height(x, z), depth = 0.32;
            kit_color stone = kit_mix(0x77757f, 0x96908c, roughness(z, x));
            if (out > 9.3 && z < 2) /* the wall, which is open toward the eye */
                depth = top += 1.4 + 0.8 * roughness(z, x);
            if (out < 10.5)
                kit_solid(KIT_BOX, kit_xyz(x, top - depth / 2, z), kit_xyz(1, depth, 1),
                          kit_mix(stone, KIT_DARK, fmin(fmax((out - 7.5) / 4, 0), 1)));
        }
    }
}

/* A solid that is given in the space of `frame`. */
static void attach(stance_matrix frame, kit_shape shape, stance_vec3 at, stance_vec3 size,
                   kit_color color) {
    for (int i = 0; i < 3; i++) {
        float *row = frame.m[i];
        row[3] += row[0] * at.x + row[1] * at.y + row[2] * at.z;
        row[0] *= size.x, row[1] *= size.y, row[2] *= size.z;
    }
    kit_placed(shape, frame, color);
}

static stance_matrix in_world(stance_placement place, stance_matrix local) {
    float sine = sinf(place.yaw), cosine = cosf(place.yaw);
    stance_matrix world = local;
    for (int k = 0; k < 4; k++) {
        world.m[0][k] = cosine * local.m[0][k] + sine * local.m[2][k];
        world.m[2][k] = cosine * local.m[2][k] - sine * local.m[0][k];
    }
    world.m[0][3] += place.position.x;
    world.m[1][3] += place.position.y;
    world.m[2][3] += place.position.z;
    return world;
}

static void enlarge(stance_matrix *matrices, float size) {
    for (int i = 0; i < JOINTS * 12; i++)
        matrices[i / 12].m[i / 4 % 3][i % 4] *= size;
}

static void draw_gear(stance_target target, const costume *look, stance_placement place,
                      const stance_matrix *model, kit_color steel) {
    const stance_rig *rig = stance_animator_rig(stance_target_animator(stage, target));
    stance_matrix hand = in_world(place, model[stance_rig_find_joint(rig, "RightHand")]);
    stance_matrix head = in_world(place, model[stance_rig_find_joint(rig, "Head")]);
    float blade = look->blade;
    if (is(target, "Archer")) {
        hand = in_world(place, model[stance_rig_find_joint(rig, "LeftHand")]);
        for (int i = -2; i <= 2; i++)
            attach(hand, KIT_BOX, kit_xyz(0, 0.035 * i * i - 0.08, 0.22 * i),
                   kit_xyz(0.05, 0.08, 0.25), steel == STEEL ? 0xc99a5b : steel);
        attach(head, KIT_CONE, kit_xyz(0, 0.32, 0), kit_xyz(0.32, 0.34, 0.32), look->color);
    } else if (is(target, "Brute")) {
        attach(hand, KIT_BOX, kit_xyz(0, -0.06, blade / 2), kit_xyz(0.06, 0.06, blade), KIT_BROWN);
        attach(hand, KIT_BOX, kit_xyz(0, -0.06, blade), kit_xyz(0.26, 0.44, 0.26), steel);
    } else {
        attach(hand, KIT_BOX, kit_xyz(0, -0.06, blade / 2), kit_xyz(0.035, 0.08, blade), steel);
        attach(hand, KIT_BOX, kit_xyz(0, -0.06, 0.1), kit_xyz(0.05, 0.26, 0.04), KIT_GOLD);
    }
    for (int i = 0; i < 6 && is(target, "King"); i++)
        attach(head, KIT_CONE, kit_xyz(0.1 * sin(i * KIT_PI / 3), 0.29, 0.1 * cos(i * KIT_PI / 3)),
               kit_xyz(0.1, 0.2, 0.1), 0x60000000 | KIT_GOLD);
}

/* A ring of studs where a slam will land, and another that grows to meet it. */
static void draw_blast(stance_target target, stance_placement place, double warning) {
    double radius = constant(target, "blast"), ahead = constant(target, "blast_ahead");
    for (int i = 0; i < 64; i++) {
        double out = i % 2 ? radius : radius * warning, turn = i * KIT_PI / 32;
        double x = place.position.x + ahead * sinf(place.yaw) + out * sin(turn);
        double z = place.position.z + ahead * cosf(place.yaw) + out * cos(turn);
        kit_solid(KIT_BOX, kit_xyz(x, ground_height(x, z), z), kit_xyz(0.12, 0.06, 0.12),
                  KIT_GLOW | (i % 2 ? KIT_RED : FIRE));
    }
}

static void draw_fighter(stance_target target, const costume *look, double fraction) {
    stance_placement place = stance_target_placement(stage, target, fraction);
    place.position = lifted(place.position);
    stance_matrix model[JOINTS], skinning[JOINTS];
    stance_ground ground = {.find = find_ground,
                            .data = &(stature){place.position, look->size},
                            .placements = &place,
                            .footings = &footings[target % MOST_TARGETS],
                            .seconds = frame_seconds};
    kit_ok(stance_animator_sample(
        stance_target_animator(stage, target), fraction,
        &(stance_pose){.model = model, .skinning = skinning, .ground = &ground}));
    enlarge(model, look->size);
    enlarge(skinning, look->size);

    double warning = target == hero ? 0 : get(target, "warning"), flash = get(target, "flash");
    kit_color shirt = is(target, "King") && get(target, "furious") > 0 ? FIRE : look->color;
    shirt = kit_mix(shirt, KIT_WHITE, flash);
    kit_skinned(skinning, place, shirt | (kit_color)(200 * fmax(flash, warning)) << 24);
    draw_gear(target, look, place, model,
              warning > 0 ? KIT_GLOW | kit_mix(KIT_GOLD, 0xff2a1a, warning) : STEEL);
    if (warning > 0 && (is(target, "Brute") || (is(target, "King") && in(target, "Slam"))))
        draw_blast(target, place, warning);
    if (warning > 0)
        kit_label(kit_above(place.position, 2.1 * look->size + 0.25), KIT_RED, "!");
    if (target != hero && !is(target, "King") && health(target) > 0 && health(target) < 1)
        kit_bar(kit_above(place.position, 2.1 * look->size), health(target), KIT_RED);
}

static void draw_thing(stance_target target, double fraction) {
    stance_placement place = stance_target_placement(stage, target, fraction);
    stance_vec3 at = place.position = lifted(place.position);
    if (is(target, "Arrow")) {
        stance_matrix frame = in_world(place, (stance_matrix){{{1}, {0, 1}, {0, 0, 1}}});
        attach(frame, KIT_BOX, kit_xyz(0, 0, -0.35), kit_xyz(0.05, 0.05, 0.8), KIT_GLOW | 0xf0d8ff);
    } else if (is(target, "Fireball")) {
        kit_ball(at, stance_target_shape(stage, target).radius, KIT_GLOW | FIRE);
    } else if (is(target, "Potion")) {
        kit_ball(kit_above(at, 0.5), 0.2, KIT_GLOW | 0xff4d6d);
        kit_solid(KIT_CYLINDER, kit_above(at, 0.75), kit_xyz(0.12, 0.18, 0.12), KIT_WHITE);
    } else if (is(target, "Post")) {
        double flame = 0.45 + 0.07 * sin(11 * now + 5 * at.x);
        kit_solid(KIT_BOX, kit_above(at, 0.4), kit_xyz(0.5, 1.2, 0.5), 0x6b6670);
        kit_solid(KIT_BOX, kit_above(at, 1.05), kit_xyz(0.66, 0.14, 0.66), 0x56525c);
        kit_solid(KIT_CONE, kit_above(at, 1.1 + flame / 2), kit_xyz(0.32, flame, 0.32),
                  KIT_GLOW | FIRE);
        if (at.z < -2 && fabsf(at.x) > 1 && fabsf(at.x) < 7)
            kit_light(kit_xyz(at.x * 0.9, at.y + 2, at.z * 0.9), FIRE, 3 + 4 * flame);
    }
}

static void draw_gauge(double x, double y, double width, double fraction, kit_color color,
                       const char *label) {
    kit_rect(x - 3, y - 3, width + 6, 28, KIT_PANEL);
    kit_rect(x, y, width * fraction, 22, color);
    kit_text(x + 8, y + 3, 2, KIT_WHITE, label);
}

static void draw_status(void) {
    draw_gauge(20, 62, 300, health(hero), 0xc8362f, "Health");
    draw_gauge(20, 94, 220, get(hero, "stamina") / 100, 0x35914a, "Stamina");
    stance_target king = first_of("King");
    if (king)
        draw_gauge(340, 636, 600, health(king), 0xb3202c, "The King");
    const char *banner = stance_machine_get_text(stance_target_machine(stage, dungeon), "banner");
    if (*banner)
        kit_title(150, 4, KIT_GOLD, "%s", banner);
    if (in(hero, "Dead") || in(hero, "Won"))
        kit_title(215, 3, KIT_WHITE, "Press Enter to fight again");
    kit_value("wave", "%.0f of 5", get(dungeon, "wave"));
    kit_value("hero", "%s", stance_machine_current(stance_target_machine(stage, hero)));
    if (king)
        kit_value("king", "%s", stance_machine_current(stance_target_machine(stage, king)));
}

static void draw(double fraction) {
    frame_seconds = fmax(kit_time() + fraction * KIT_STEP - now, 0);
    now = kit_time() + fraction * KIT_STEP;
    stance_vec3 at = stance_target_placement(stage, hero, fraction).position;
    double shake = 0.12 * get(hero, "flash") * sin(90 * now);
    stance_vec3 focus = kit_xyz(0.55 * at.x - 0.7 + shake, 1, 0.7 * at.z - 0.3);
    kit_scene(kit_xyz(focus.x, 9.5, focus.z + 13), focus, 0x1b1c26, 0.55);
    draw_floor();

    stance_target targets[MOST_TARGETS];
    size_t count = stance_stage_targets(stage, NULL, targets, MOST_TARGETS);
    for (size_t i = 0; i < count && i < MOST_TARGETS; i++) {
        draw_thing(targets[i], fraction);
        for (int k = 0; k < KIT_COUNT(costumes); k++)
            if (is(targets[i], costumes[k].block))
                draw_fighter(targets[i], &costumes[k], fraction);
    }
    draw_sparks();
    draw_status();
}

/* ---- Running ---- */

static void start(void) {
    script = kit_need(stance_script_load_file(
        kit_path("dungeon/dungeon.bas"),
        &(stance_script_desc){.load_model = kit_load_rig, .allocator = kit_allocator}));
    stage = kit_need(stance_stage_create(&(stance_stage_desc){.allocator = kit_allocator}));
    kit_ok(stance_script_spawn(script, stage));
    kit_ok(stance_stage_add_observer(stage, note_spark, NULL));
    hero = stance_stage_find(stage, "Hero");
    dungeon = stance_stage_find(stage, "Dungeon");
}

static void stop(void) {
    stance_stage_destroy(stage);
    stance_script_destroy(script);
}

static bool is_photogenic(void) {
    stance_target fireball = first_of("Fireball");
    return fireball && stance_machine_time_in(stance_target_machine(stage, fireball), "Fly") > 0.3;
}

/* Presses the keys of a game that was won. */
static void verify(void) {
    FILE *steps = kit_need(fopen(kit_path("dungeon/dungeon.scenario"), "r"));
    bool photographed = false;
    for (char line[256], verb[16], action[16], *rest; fgets(line, sizeof line, steps);) {
        for (uint64_t due = strtoull(line, &rest, 10); stance_stage_ticks(stage) < due;) {
            kit_wait(KIT_STEP);
            if (!photographed && is_photogenic()) {
                kit_photo();
                photographed = true;
            }
        }
        for (int i = 0; i < KIT_COUNT(bindings); i++)
            if (sscanf(rest, " Hero %15s %15s", verb, action) == 2 &&
                strcmp(action, bindings[i].action) == 0)
                kit_hold(bindings[i].key, strcmp(verb, "press") == 0);
    }
    fclose(steps);
    kit_check(photographed && in(dungeon, "Victory"));
    kit_tap(SDLK_RETURN);
    kit_await(in(dungeon, "Wave") && !first_of("King"), 4);
    kit_await(in(hero, "Dead"), 60);
    kit_wait(1);
    kit_tap(SDLK_RETURN);
    kit_await(in(dungeon, "Wave") && health(hero) == 1, 3);
}

int main(int argc, char **argv) {
    return kit_run(argc, argv,
                   &(kit_example){"dungeon", "A whole action game, with no gameplay in C",
                                  "Arrows or WASD=run|X or J=sword|Space or K=roll|C or L=lunge",
                                  start, tick, draw, stop, .verify = verify, .stage = &stage});
}
