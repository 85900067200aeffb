/* Choices drawn from an input's bytes. Past their end, every byte is zero. */
#ifndef TEST_FUZZ_DRAW_H
#define TEST_FUZZ_DRAW_H

#include "fuzz.h"

#define DRAW_FROM(dice, array) ((array)[draw_below(dice, STN_COUNT(array))])

typedef struct {
    const uint8_t *bytes;
    size_t size, at;
} fuzz_dice;

/* A long input has bytes to spare for fuller charts, more targets and more kinds of call. */
bool is_long_input(const fuzz_dice *dice);
uint32_t draw_below(fuzz_dice *dice, uint32_t bound);
/* True one time in four. */
bool draw_flag(fuzz_dice *dice);
/* Mostly ordinary, and sometimes negative, huge or not finite. */
double draw_number(fuzz_dice *dice);
/* The same, but more often zero, which is the default. */
double draw_option(fuzz_dice *dice);
stance_vec3 draw_point(fuzz_dice *dice);

/* These draw from small sets, so that names meet. Each set has a bad name or NULL in it. */
const char *draw_state(fuzz_dice *dice);
const char *draw_event(fuzz_dice *dice);
const char *draw_variable(fuzz_dice *dice);
const char *draw_expression(fuzz_dice *dice);
const char *draw_clip(fuzz_dice *dice);
const char *draw_layer(fuzz_dice *dice);
const char *draw_word(fuzz_dice *dice);

stance_request draw_request(fuzz_dice *dice);
stance_message draw_message(fuzz_dice *dice);
stance_shape draw_shape(fuzz_dice *dice);
stance_play draw_play(fuzz_dice *dice);
stance_tween draw_tween(fuzz_dice *dice);
stance_motion draw_motion(fuzz_dice *dice);

void add_drawn_ik(fuzz_dice *dice, stance_chart *chart, const char *state, const char *weight);
/* A chart named `name` whose states and rules call `callback`. */
stance_chart *draw_chart(fuzz_dice *dice, const char *name, const stance_rig *rig,
                         void (*callback)(stance_machine *machine, void *data), void *data);
stance_animator_desc fuzz_animator_desc(void);

/* Each makes one call. */
void call_machine(fuzz_dice *dice, stance_machine *machine);
void call_target(fuzz_dice *dice, stance_stage *stage);
void call_to_pose_target(fuzz_dice *dice, stance_stage *stage, stance_target target);
void call_to_pose_animator(fuzz_dice *dice, stance_animator *animator, int layer);
void call_animator(fuzz_dice *dice, stance_animator *animator);

#endif
