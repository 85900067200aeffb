/* The guard as a gameplay programmer writes it by hand. */
#include "population.h"

#include <stdlib.h>

enum { IDLE, PATROL, CHASE, ATTACK, FLEE };

typedef struct {
    float dist, hp;
    int32_t state, ticks;
} guard;

typedef struct {
    guard guard;
    float position;
} moving_guard;

STN_INLINE void go_to(population *self, guard *one, int32_t state) {
    one->state = state;
    one->ticks = 0;
    population_count_enter(self);
}

STN_INLINE void think(population *self, guard *one) {
    if (one->hp < 20 && one->state != FLEE) {
        go_to(self, one, FLEE);
        return;
    }
    switch (one->state) {
    case IDLE:
        if (one->dist < 10)
            go_to(self, one, CHASE);
        else if (one->ticks >= 120)
            go_to(self, one, PATROL);
        break;
    case PATROL:
        if (one->dist < 10)
            go_to(self, one, CHASE);
        else if (one->ticks >= 300)
            go_to(self, one, IDLE);
        break;
    case CHASE:
        if (one->dist < 2)
            go_to(self, one, ATTACK);
        else if (one->dist > 15)
            go_to(self, one, PATROL);
        break;
    case ATTACK:
        if (one->ticks >= 30)
            go_to(self, one, CHASE);
        break;
    default:
        if (one->hp > 50)
            go_to(self, one, IDLE);
        break;
    }
}

static void tick_guards(population *self, const uint32_t *hits, size_t hit_count) {
    (void)hits;
    (void)hit_count;
    guard *guards = self->guards;
    for (guard *one = guards, *end = guards + self->count; one < end; one++) {
        think(self, one);
        one->ticks++;
    }
}

static void tick_moving_guards(population *self, const uint32_t *hits, size_t hit_count) {
    (void)hits;
    (void)hit_count;
    moving_guard *guards = self->guards;
    for (moving_guard *one = guards, *end = guards + self->count; one < end; one++) {
        think(self, &one->guard);
        one->guard.ticks++;
        one->position += guard_speeds[one->guard.state] * (float)(1.0 / 60);
    }
}

static guard *guard_at(const population *self, uint32_t index) {
    return (guard *)((float *)self->guards + index * self->stride);
}

static uint32_t guard_state(const population *self, uint32_t index) {
    return (uint32_t)guard_at(self, index)->state + 1;
}

static void release_guards(population *self) {
    free(self->guards);
}

bool SWITCH_NAMED(guard_switch, SWITCH_FORM)(population *self, bool with_updates) {
    size_t size = with_updates ? sizeof(moving_guard) : sizeof(guard);
    moving_guard *first = calloc(self->count, size);
    if (!first)
        return bench_fail("out of memory");
    self->guards = first;
    self->stride = size / sizeof(float);
    self->inputs[0] = &first->guard.dist;
    self->inputs[1] = &first->guard.hp;
    self->moved = with_updates ? &first->position : NULL;
    self->tick = with_updates ? tick_moving_guards : tick_guards;
    self->state = guard_state;
    self->release = release_guards;
    for (uint32_t i = 0; i < self->count; i++) {
        *guard_at(self, i) = (guard){.dist = 20, .hp = 80};
        go_to(self, guard_at(self, i), IDLE);
    }
    return true;
}
