/* Calls that steer playback and change poses. */
#include "draw.h"

#include <stance/posing.h>

static const char *draw_joint(fuzz_dice *dice) {
    static const char *const names[] = {"RightHand", "LeftFoot", "Head", NULL, "Hips", "Gone"};
    return DRAW_FROM(dice, names);
}

static stance_look draw_look(fuzz_dice *dice) {
    stance_look look = {.point = draw_point(dice)};
    look.joint = draw_joint(dice);
    look.chain = (int)draw_below(dice, 9);
    look.max_yaw = draw_option(dice);
    look.weight = draw_option(dice);
    look.fade = draw_option(dice);
    return look;
}

static stance_reach draw_reach(fuzz_dice *dice) {
    stance_reach reach = {.point = draw_point(dice)};
    reach.joint = draw_joint(dice);
    reach.pole = draw_point(dice);
    reach.softness = draw_option(dice);
    reach.fade = draw_option(dice);
    return reach;
}

static void start_drawn_ik(fuzz_dice *dice, stance_stage *stage, stance_target target) {
    stance_look look = draw_look(dice);
    stance_reach reach = draw_reach(dice);
    stance_feet feet = {.max_step = draw_option(dice)};
    const stance_ik kinds[] = {{.look = &look}, {.reach = &reach}, {.feet = &feet}};
    stance_ik ik = DRAW_FROM(dice, kinds);
    ik.toward = draw_flag(dice) ? (stance_target)draw_below(dice, 6) : 0;
    ik.detached = draw_flag(dice);
    stance_target_ik(stage, target, &ik);
}

void add_drawn_ik(fuzz_dice *dice, stance_chart *chart, const char *state, const char *weight) {
    stance_look look = draw_look(dice);
    stance_reach reach = draw_reach(dice);
    stance_feet feet = {.max_step = draw_option(dice)};
    const stance_ik kinds[] = {{.look = &look, .expressions = {.toward = "foe"}},
                               {.reach = &reach, .expressions = {.y = "a"}},
                               {.feet = &feet}};
    stance_ik ik = DRAW_FROM(dice, kinds);
    ik.expressions.weight = weight;
    stance_chart_add_ik(chart, state, &ik);
}

void call_to_pose_target(fuzz_dice *dice, stance_stage *stage, stance_target target) {
    static const char *const kinds[] = {NULL, "look", "feet", "gone"};
    const char *layer = draw_layer(dice);
    double number = draw_number(dice);
    stance_matrix world;
    switch (draw_below(dice, 8)) {
    case 0:
        stance_target_set_rate(stage, target, layer, draw_flag(dice) ? number : -number);
        break;
    case 1:
        stance_target_seek(stage, target, layer, number);
        break;
    case 2:
        stance_target_set_fade(stage, target, number, draw_below(dice, 2));
        break;
    case 3:
        stance_target_cancel_ik(stage, target, DRAW_FROM(dice, kinds));
        break;
    case 4:
        stance_target_joint(stage, target, draw_joint(dice), number, &world);
        break;
    default:
        start_drawn_ik(dice, stage, target);
    }
}

void call_to_pose_animator(fuzz_dice *dice, stance_animator *animator, int layer) {
    double number = draw_number(dice);
    stance_look look = draw_look(dice);
    stance_reach reach = draw_reach(dice);
    switch (draw_below(dice, 7)) {
    case 0:
        stance_animator_set_rate(animator, layer, draw_flag(dice) ? number : -number);
        break;
    case 1:
        stance_animator_seek(animator, layer, number);
        break;
    case 2:
        stance_animator_look_at(animator, &look);
        break;
    case 3:
        stance_animator_reach(animator, &reach);
        break;
    case 4:
        stance_animator_plant_feet(animator, &(stance_feet){.joints = {reach.joint}});
        break;
    case 5:
        stance_animator_stop_looking(animator, look.joint);
        break;
    default:
        stance_animator_update_warped(animator, 0, number,
                                      &(stance_warp){.goal = look.point, .distance = look.fade});
    }
}
