/* The soldier of crowd_rich.c, written by hand. */
#include "population.h"

#include <stdlib.h>

/* Five to a group: the parent, then its children. */
enum { CALM, IDLE, PATROL, REST, CHAT };
enum { ALERT = 5, LOOK, SEARCH, CALL, RETURN };
enum { COMBAT = 10, CHASE, AIM, ATTACK, RELOAD };
enum { RETREAT = 15, FLEE, HIDE, HEAL, SURRENDER, NOWHERE };

typedef struct {
    float dist, hp, ammo, noise, morale, cover;
    int32_t ticks;
    uint8_t state, group;
    bool hit;
} soldier;

STN_INLINE int after_hit(const soldier *one) {
    if (one->group == CALM || one->group == ALERT)
        return COMBAT;
    if (one->state == AIM || one->state == ATTACK)
        return CHASE;
    return one->state == FLEE ? SURRENDER : NOWHERE;
}

STN_INLINE int after_ticks(const soldier *one, int32_t ticks, int state) {
    return one->ticks >= ticks ? state : NOWHERE;
}

STN_INLINE int child_rule(const soldier *one) {
    switch (one->state) {
    case IDLE:
        return after_ticks(one, 120, PATROL);
    case PATROL:
        return after_ticks(one, 300, REST);
    case REST:
        return after_ticks(one, 180, CHAT);
    case CHAT:
        return after_ticks(one, 240, IDLE);
    case LOOK:
        return after_ticks(one, 60, SEARCH);
    case SEARCH:
        return one->noise < 30 && one->dist > 15 ? RETURN : after_ticks(one, 240, CALL);
    case CALL:
        return after_ticks(one, 120, RETURN);
    case RETURN:
        return after_ticks(one, 180, CALM);
    case CHASE:
        if (one->dist < 5 && one->ammo > 10)
            return AIM;
        return one->ammo < 10 && one->cover > 30 ? RELOAD : NOWHERE;
    case AIM:
        return one->hit ? NOWHERE : after_ticks(one, 60, ATTACK);
    case ATTACK:
        return one->hit ? NOWHERE : after_ticks(one, 30, CHASE);
    case RELOAD:
        return after_ticks(one, 180, CHASE);
    case FLEE:
        return !one->hit && one->dist > 15 && one->cover > 50 ? HIDE : NOWHERE;
    case HIDE:
        return after_ticks(one, 180, HEAL);
    case HEAL:
        return after_ticks(one, 240, HIDE);
    default:
        return after_ticks(one, 360, FLEE);
    }
}

STN_INLINE int parent_rule(const soldier *one) {
    if (one->group == COMBAT)
        return one->dist > 20 && one->noise < 80 ? ALERT : NOWHERE;
    if (one->group == RETREAT)
        return one->hp > 50 && one->morale > 30 ? CALM : NOWHERE;
    if (one->dist < 10 && one->cover < 70)
        return COMBAT;
    return one->group == CALM && one->noise > 80 && one->morale > 20 ? ALERT : NOWHERE;
}

STN_INLINE void move_to(population *self, soldier *one, int state) {
    if (state == NOWHERE)
        return;
    if (state % 5 == 0) {
        one->group = (uint8_t)state++;
        population_count_enter(self);
    }
    one->state = (uint8_t)state;
    one->ticks = 0;
    population_count_enter(self);
}

STN_INLINE void decide(population *self, soldier *one) {
    if (one->state == ATTACK && one->ticks < 15)
        return;
    int next =
        one->hp < 15 && one->morale < 50 && one->group != RETREAT ? RETREAT : child_rule(one);
    if (next == NOWHERE && !(one->hit && after_hit(one) != NOWHERE))
        next = parent_rule(one);
    move_to(self, one, next);
    if (one->hit)
        move_to(self, one, after_hit(one));
}

static void tick_soldiers(population *self, const uint32_t *hits, size_t hit_count) {
    soldier *soldiers = self->guards;
    for (size_t i = 0; i < hit_count; i++)
        soldiers[hits[i]].hit = true;
    for (soldier *one = soldiers, *end = soldiers + self->count; one < end; one++) {
        decide(self, one);
        one->hit = false;
        one->ticks++;
    }
}

static uint32_t soldier_state(const population *self, uint32_t index) {
    return ((const soldier *)self->guards)[index].state + 1U;
}

static void release_soldiers(population *self) {
    free(self->guards);
}

bool SWITCH_NAMED(soldier_switch, SWITCH_FORM)(population *self) {
    soldier *soldiers = calloc(self->count, sizeof *soldiers);
    if (!soldiers)
        return bench_fail("out of memory");
    self->guards = soldiers;
    self->stride = sizeof *soldiers / sizeof(float);
    float *inputs[] = {&soldiers->dist,  &soldiers->hp,     &soldiers->ammo,
                       &soldiers->noise, &soldiers->morale, &soldiers->cover};
    for (size_t i = 0; i < MOST_INPUTS; i++)
        self->inputs[i] = inputs[i];
    self->tick = tick_soldiers;
    self->state = soldier_state;
    self->release = release_soldiers;
    for (uint32_t i = 0; i < self->count; i++) {
        soldiers[i] =
            (soldier){.dist = 20, .hp = 80, .ammo = 50, .noise = 10, .morale = 60, .cover = 40};
        move_to(self, &soldiers[i], CALM);
    }
    return true;
}
