#include "fixture.h"

#ifdef HAVE_CHIPMUNK
#include <chipmunk/chipmunk.h>

static void pass_contact_on(cpArbiter *arbiter, bool touching) {
    CP_ARBITER_GET_SHAPES(arbiter, a, b);
    assert_ok(stance_stage_set_contact(stage, *(stance_target *)cpShapeGetUserData(a),
                                       *(stance_target *)cpShapeGetUserData(b), touching));
}

static cpBool on_begin(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
    (void)space, (void)data;
    pass_contact_on(arbiter, true);
    return cpTrue;
}

static void on_separate(cpArbiter *arbiter, cpSpace *space, cpDataPointer data) {
    (void)space, (void)data;
    pass_contact_on(arbiter, false);
}

static void leap(stance_machine *machine, void *data) {
    (void)data;
    cpBodySetVelocity(stance_machine_user(machine), cpv(0, 5));
}
#endif

TEST(a_physics_engine_lands_a_character_that_jumps_on_input) {
#ifdef HAVE_CHIPMUNK
    add_states(chart, "Fall", "Stand");
    add_state(.name = "Jump", .enter = leap);
    add_rule(.from = "Fall", .to = "Stand", .event = "collide.ground");
    add_rule(.from = "Stand", .to = "Jump", .event = "pressed.jump");
    add_rule(.from = "Jump", .to = "Fall", .event = "separate.ground");

    cpSpace *space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, -10));
    cpSpaceSetCollisionSlop(space, 0.01);
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, INFINITY));
    cpBodySetPosition(body, cpv(0, 1.75));
    cpShape *shapes[] = {cpSpaceAddShape(space, cpCircleShapeNew(body, 0.5, cpvzero)),
                         cpSpaceAddShape(space, cpSegmentShapeNew(cpSpaceGetStaticBody(space),
                                                                  cpv(-9, 0), cpv(9, 0), 0))};
    stance_target targets[] = {spawn_with(.user = body),
                               spawn_checked(NULL, &(stance_spawn){.tag = "ground"})};
    cpShapeSetUserData(shapes[0], &targets[0]);
    cpShapeSetUserData(shapes[1], &targets[1]);
    cpCollisionHandler *handler = cpSpaceAddDefaultCollisionHandler(space);
    handler->beginFunc = on_begin;
    handler->separateFunc = on_separate;

    uint64_t landings[2] = {0};
    for (uint64_t tick = 0, landed = 0; tick < 200; tick++) {
        bool stood = strcmp(state_of(targets[0]), "Stand") == 0;
        if (tick == 90)
            assert_ok(stance_target_press(stage, targets[0], "jump"));
        cpSpaceStep(space, 1.0 / 60);
        run_to(tick + 1);
        if (!stood && strcmp(state_of(targets[0]), "Stand") == 0) {
            assert_true(landed < 2 && stance_stage_touching(stage, targets[0], targets[1]));
            landings[landed++] = tick;
        }
    }
    /* It falls 1.25 m in half a second, and a jump at 5 m/s takes one. */
    assert_in_range(landings[0], 29, 32);
    assert_in_range(landings[1], 148, 153);
    cpSpaceFree(space);
    cpShapeFree(shapes[0]);
    cpShapeFree(shapes[1]);
    cpBodyFree(body);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_physics_engine_lands_a_character_that_jumps_on_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
