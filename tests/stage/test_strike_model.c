/* Random brawls, against a plain model that samples whole poses in small steps. */
#include "fixture.h"

#include <math.h>
#include <stance/figure.h>
#include <stance/strike.h>

enum { FIGHTERS = 60, JOINTS = 32, MODEL_STEPS = 12, MODEL_POINTS = 24 };

static const double blade_radius = 0.05, blade_length = 0.7, body_radius = 0.2, margin = 0.02;
static const stance_window swing = {"swing", 0.11, 0.37};

typedef struct {
    int strikes[FIGHTERS][FIGHTERS];
    double nearest[FIGHTERS][FIGHTERS]; /* the model's least gap, in the window */
    const char *tag;                    /* that each fighter is given */
} brawl;

typedef struct {
    double at[3];
} point;

static stance_rig *figure;

static void make_fighters(void) {
    static const char *const victims[] = {"Walk", "Hit", "Death", "Jump"};
    figure = stance_figure_create(NULL);
    assert_ok(stance_rig_add_window(figure, "Punch", &swing));
    set_defaults(.rig = figure);
    add_states(chart, "Punch", "Walk", "Hit", "Death", "Jump");
    add_play("Punch", .clip = "Punch");
    add_tween("Punch", .value = "yaw", .relative = true, .seconds = 1,
              .expressions.to = "self % 7 - 3");
    add_tween("Punch", .value = "z", .relative = true, .seconds = 1, .to = 2);
    for (int i = 0; i < 4; i++) {
        add_play(victims[i], .clip = victims[i], .start = i == 2 ? 0.5 : 0);
        add_tween(victims[i], .value = "x", .relative = true, .seconds = 1,
                  .expressions.to = "self % 5 - 2");
    }
    assert_ok(stance_chart_add_box(chart, NULL,
                                   &(stance_box){.name = "blade",
                                                 .radius = (float)blade_radius,
                                                 .joint = "RightHand",
                                                 .end_offset.z = (float)blade_length,
                                                 .during = "swing"}));
    assert_ok(stance_chart_add_box(chart, NULL,
                                   &(stance_box){.kind = STANCE_HURTBOX,
                                                 .name = "body",
                                                 .radius = (float)body_radius,
                                                 .joint = "LeftShin",
                                                 .end_joint = "Head"}));
}

static point joint_in_world(const stance_matrix *pose, stance_placement place, const char *joint,
                            double along_z) {
    const stance_matrix *matrix = &pose[stance_rig_find_joint(figure, joint)];
    double own[3], sine = sin((double)place.yaw), cosine = cos((double)place.yaw);
    for (int axis = 0; axis < 3; axis++)
        own[axis] = matrix->m[axis][3] + along_z * matrix->m[axis][2];
    return (point){{place.position.x + own[0] * cosine + own[2] * sine, place.position.y + own[1],
                    place.position.z + own[2] * cosine - own[0] * sine}};
}

/* Of points all along the blade, each to its foot on the body. */
static double plain_gap(const point *blade, const point *body) {
    double least = INFINITY;
    for (int i = 0; i <= MODEL_POINTS; i++) {
        double from[3], along[3], dot = 0, length = 0, squares = 0;
        for (int axis = 0; axis < 3; axis++) {
            from[axis] = blade[0].at[axis] +
                         (blade[1].at[axis] - blade[0].at[axis]) * i / MODEL_POINTS -
                         body[0].at[axis];
            along[axis] = body[1].at[axis] - body[0].at[axis];
            dot += from[axis] * along[axis];
            length += along[axis] * along[axis];
        }
        for (int axis = 0; axis < 3; axis++) {
            double gap = from[axis] - along[axis] * fmin(fmax(dot / length, 0), 1);
            squares += gap * gap;
        }
        least = fmin(least, squares);
        if (squares > 4)
            break;
    }
    return sqrt(least) - blade_radius - body_radius;
}

static void model_instant(const stance_stage *of, double fraction, brawl *result) {
    point blades[FIGHTERS][2], bodies[FIGHTERS][2];
    for (int i = 0; i < FIGHTERS; i++) {
        stance_matrix pose[JOINTS];
        assert_ok(stance_animator_sample(stance_target_animator(of, i + 1), fraction,
                                         &(stance_pose){.model = pose}));
        stance_placement place = stance_target_placement(of, i + 1, fraction);
        for (int end = 0; end < 2; end++) {
            blades[i][end] = joint_in_world(pose, place, "RightHand", end * blade_length);
            bodies[i][end] = joint_in_world(pose, place, end ? "Head" : "LeftShin", 0);
        }
    }
    for (int i = 0; i < FIGHTERS; i += 2)
        for (int k = 0; k < FIGHTERS; k++)
            if (i != k)
                result->nearest[i][k] =
                    fmin(result->nearest[i][k], plain_gap(blades[i], bodies[k]));
}

static void count_strike(stance_stage *from, const stance_report *report, void *data) {
    (void)from;
    if (report->kind == STANCE_REPORT_STRIKE)
        ((brawl *)data)->strikes[report->target - 1][report->other - 1]++;
}

/* Every other fighter punches. Gives the hash. */
static uint64_t play_brawl(stance_stage_desc desc, uint64_t seed, bool with_model, brawl *result) {
    static const char *const states[] = {"Walk", "Hit", "Death", "Jump"};
    stance_stage *brawlers = make_stage(desc);
    assert_ok(stance_stage_add_observer(brawlers, count_strike, result));
    for (int i = 0; i < FIGHTERS; i++) {
        stance_spawn at = {.position.x = (float)test_random_between(&seed, 0, 5)};
        at.position.z = (float)test_random_between(&seed, 0, 5);
        at.position.y = (float)test_random_between(&seed, 0, 1.2);
        at.tag = result->tag;
        at.yaw = (float)test_random_between(&seed, -3, 3);
        assert_ok(stance_target_change(brawlers, stance_stage_spawn(brawlers, chart, &at),
                                       i % 2 ? states[i / 2 % 4] : "Punch", NULL));
        for (int k = 0; k < FIGHTERS; k++) {
            result->strikes[i][k] = 0;
            result->nearest[i][k] = INFINITY;
        }
    }
    for (int tick = 0; tick < desc.rate / 2; tick++) {
        assert_ok(stance_stage_tick(brawlers));
        for (int step = 0; with_model && step < MODEL_STEPS; step++) {
            double fraction = (double)step / MODEL_STEPS, time = (tick + fraction) / desc.rate;
            if (time >= swing.from && time <= swing.to)
                model_instant(brawlers, fraction, result);
        }
    }
    uint64_t hash = stance_stage_hash(brawlers);
    assert_ok(stance_stage_destroy(brawlers));
    return hash;
}

/* Only a blow that comes within the margin of landing or missing may go either way. */
TEST(the_blows_of_a_plain_model_land_at_every_tick_rate) {
    static brawl model, played;
    static const double rates[] = {30, 60, 144};
    int hits = 0, grazes = 0;
    make_fighters();
    for (uint64_t seed = 1; seed <= 4; seed++) {
        play_brawl((stance_stage_desc){.rate = 100}, seed, true, &model);
        for (int r = 0; r < 3; r++) {
            play_brawl((stance_stage_desc){.rate = rates[r]}, seed, false, &played);
            for (int pair = 0; pair < FIGHTERS * FIGHTERS; pair++) {
                double gap = model.nearest[pair / FIGHTERS][pair % FIGHTERS];
                if (fabs(gap) > margin)
                    assert_int_equal(played.strikes[pair / FIGHTERS][pair % FIGHTERS], gap < 0);
                hits += gap < -margin;
                grazes += fabs(gap) <= margin;
            }
        }
    }
    assert_in_range(hits, 500, INT32_MAX);
    assert_in_range(grazes, 0, hits / 5);
    stance_rig_destroy(figure);
}

TEST(threads_change_no_blow) {
    static brawl alone, shared;
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 3});
    make_fighters();
    assert_int_equal(
        play_brawl((stance_stage_desc){.rate = 60}, 9, false, &alone),
        play_brawl((stance_stage_desc){.rate = 60, .tasks = stance_thread_pool_hook(pool)}, 9,
                   false, &shared));
    assert_memory_equal(alone.strikes, shared.strikes, sizeof alone.strikes);
    stance_thread_pool_destroy(pool);
    stance_rig_destroy(figure);
}

/* A large group looks for blows in cells, unless one of its targets has a tag of its own. */
TEST(a_crowd_takes_the_same_blows_whichever_way_they_are_found) {
    static brawl in_cells, in_grid;
    int blows = 0;
    make_fighters();
    for (uint64_t seed = 1; seed <= 6; seed++) {
        play_brawl((stance_stage_desc){.rate = 60}, seed, false, &in_cells);
        in_grid.tag = "own";
        play_brawl((stance_stage_desc){.rate = 60}, seed, false, &in_grid);
        assert_memory_equal(in_cells.strikes, in_grid.strikes, sizeof in_grid.strikes);
        for (int pair = 0; pair < FIGHTERS * FIGHTERS; pair++)
            blows += in_grid.strikes[pair / FIGHTERS][pair % FIGHTERS];
    }
    assert_in_range(blows, 100, INT32_MAX);
    stance_rig_destroy(figure);
}

/* A stage remembers how far each body reaches, and a restored one has to work that out afresh. */
TEST(a_crowd_that_changes_its_clips_takes_the_blows_of_one_restored_on_every_tick) {
    static const char *const states[] = {"Punch", "Punch", "Walk", "Hit", "Death", "Jump"};
    static brawl played[2];
    uint64_t hashes[2];
    make_fighters();
    for (int restores = 0; restores < 2; restores++) {
        uint64_t seed = 3;
        stance_stage *brawlers = make_stage((stance_stage_desc){.rate = 60});
        assert_ok(stance_stage_add_observer(brawlers, count_strike, &played[restores]));
        for (int i = 0; i < FIGHTERS; i++) {
            stance_spawn at = {.position.x = (float)test_random_between(&seed, 0, 8)};
            at.position.z = (float)test_random_between(&seed, 0, 8);
            assert_int_not_equal(stance_stage_spawn(brawlers, chart, &at), 0);
        }
        for (int tick = 0; tick < 300; tick++) {
            assert_ok(stance_target_change(brawlers, 1 + (int)test_random_below(&seed, FIGHTERS),
                                           states[test_random_below(&seed, 6)],
                                           &(stance_request){.reenter = true}));
            if (restores) {
                blob snapshot = snapshot_of(brawlers);
                assert_ok(stance_stage_restore(brawlers, snapshot.bytes, snapshot.size));
                free(snapshot.bytes);
            }
            assert_ok(stance_stage_tick(brawlers));
        }
        hashes[restores] = stance_stage_hash(brawlers);
        assert_ok(stance_stage_destroy(brawlers));
    }
    int blows = 0;
    for (int pair = 0; pair < FIGHTERS * FIGHTERS; pair++)
        blows += played[0].strikes[pair / FIGHTERS][pair % FIGHTERS];
    assert_in_range(blows, 50, INT32_MAX);
    assert_memory_equal(played[0].strikes, played[1].strikes, sizeof played[0].strikes);
    assert_int_equal(hashes[0], hashes[1]);
    stance_rig_destroy(figure);
}

/* Root motion, fades and layers all move a body away from where its target stands. */
TEST(a_body_is_struck_wherever_its_clips_take_it) {
    static const char *const upper[] = {"Hips"};
    static const stance_layer_desc layers[] = {{.name = "over", .joint_count = 1, .joints = upper},
                                               {.name = "added", .additive = true}};
    uint64_t seed = 1;
    figure = stance_figure_create(NULL);
    set_defaults(.rig = figure, .animator = {.layer_count = 2, .layers = layers});
    assert_ok(stance_chart_add_box(chart, NULL,
                                   &(stance_box){.kind = STANCE_HURTBOX,
                                                 .name = "limbs",
                                                 .radius = 0.05F,
                                                 .joint = "LeftHand",
                                                 .offset.y = 0.3F,
                                                 .end_joint = "RightToes"}));
    stance_chart *dart = make_chart("Dart");
    assert_ok(stance_chart_add_box(dart, NULL, &(stance_box){.name = "tip", .radius = 0.01F}));
    stance_target body = spawn();
    for (int round = 0; round < 400; round++) {
        int clip = 1 + (int)test_random_below(&seed, (uint32_t)stance_rig_clip_count(figure));
        const char *layer = round < 200 || round % 3 == 0 ? NULL : layers[round % 3 - 1].name;
        assert_ok(stance_target_play(stage, body,
                                     &(stance_play){.clip = stance_rig_clip(figure, clip).name,
                                                    .layer = layer,
                                                    .priority = round}));
        run_to(stance_stage_ticks(stage) + 1 + test_random_below(&seed, 50));
        stance_live_box box;
        assert_int_equal(stance_target_boxes(stage, body, 1, &box, 1), 1);
        assert_ok(stance_machine_set_paused(machine_of(body), true));
        stance_target tip =
            spawn_checked(dart, &(stance_spawn){.position = round % 2 ? box.from : box.to});
        watch(STRIKES);
        assert_ok(stance_stage_tick(stage));
        char expected[40];
        (void)snprintf(expected, sizeof expected, "%d:strike.tip.limbs",
                       (int)stance_stage_ticks(stage) - 1);
        assert_log(expected);
        assert_ok(stance_stage_remove(stage, tip));
        assert_ok(stance_machine_set_paused(machine_of(body), false));
    }
    assert_ok(stance_stage_remove(stage, body));
    stance_rig_destroy(figure);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_blows_of_a_plain_model_land_at_every_tick_rate),
        STAGE_TEST(threads_change_no_blow),
        STAGE_TEST(a_crowd_takes_the_same_blows_whichever_way_they_are_found),
        STAGE_TEST(a_crowd_that_changes_its_clips_takes_the_blows_of_one_restored_on_every_tick),
        STAGE_TEST(a_body_is_struck_wherever_its_clips_take_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
