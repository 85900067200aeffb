/* The guard as a gameplay programmer writes it by hand. */
#include "population.h"

#include <math.h>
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

typedef struct {
    guard guard;
    float x, y, z;
    uint32_t foe;
} walking_guard;

STN_INLINE void go_to(population *self, guard *one, int32_t state) {
    one->state = state;
    one->ticks = 0;
    population_count_enter(self);
}

/* A walking guard compares squares, and measures only in the states that need it. */
STN_INLINE float distance_of(const population *self, const guard *one, bool walks) {
    if (!walks)
        return one->dist;
    const walking_guard *own = (const walking_guard *)one;
    const walking_guard *foe = (const walking_guard *)self->guards + own->foe;
    float x = foe->x - own->x, y = foe->y - own->y, z = foe->z - own->z;
    return x * x + y * y + z * z;
}

STN_INLINE float metres(float length, bool walks) {
    return walks ? length * length : length;
}

STN_INLINE void think(population *self, guard *one, bool walks) {
    if (one->hp < 20 && one->state != FLEE) {
        go_to(self, one, FLEE);
        return;
    }
    switch (one->state) {
    case IDLE:
        if (distance_of(self, one, walks) < metres(10, walks))
            go_to(self, one, CHASE);
        else if (one->ticks >= 120)
            go_to(self, one, PATROL);
        break;
    case PATROL:
        if (distance_of(self, one, walks) < metres(10, walks))
            go_to(self, one, CHASE);
        else if (one->ticks >= 300)
            go_to(self, one, IDLE);
        break;
    case CHASE:
        if (distance_of(self, one, walks) < metres(2, walks))
            go_to(self, one, ATTACK);
        else if (distance_of(self, one, walks) > metres(15, walks))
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

STN_INLINE bool is_within_bounds(const guard *one) {
    static const struct {
        float nearest, farthest, weakest, strongest;
        int32_t ticks;
    } bounds[] = {[IDLE] = {10, INFINITY, 20, INFINITY, 120},
                  [PATROL] = {10, INFINITY, 20, INFINITY, 300},
                  [CHASE] = {2, 15, 20, INFINITY, INT32_MAX},
                  [ATTACK] = {-INFINITY, INFINITY, 20, INFINITY, 30},
                  [FLEE] = {-INFINITY, INFINITY, -INFINITY, 50, INT32_MAX}};
    int32_t state = one->state;
    return (one->dist >= bounds[state].nearest) & (one->dist <= bounds[state].farthest) &
           (one->hp >= bounds[state].weakest) & (one->hp <= bounds[state].strongest) &
           (one->ticks < bounds[state].ticks);
}

STN_INLINE size_t size_of_guard(guard_form form) {
    if (form == GUARD_DISTANCE)
        return sizeof(walking_guard);
    return form == GUARD_PLAIN || form == GUARD_BOUNDS ? sizeof(guard) : sizeof(moving_guard);
}

STN_INLINE void tick_guards(population *self, guard_form form) {
    char *next = self->guards;
    for (char *end = next + self->count * size_of_guard(form); next < end;
         next += size_of_guard(form)) {
        guard *one = (guard *)(void *)next;
        if (form != GUARD_BOUNDS || !is_within_bounds(one))
            think(self, one, form == GUARD_DISTANCE);
        one->ticks++;
        moving_guard *moving = (moving_guard *)one;
        if (form == GUARD_BATCH)
            moving->position += guard_speeds[one->state] * (float)(1.0 / 60);
        else if (form == GUARD_STATEMENT) /* in doubles, as a statement is */
            moving->position = (float)(moving->position + guard_speeds[one->state] * (1.0 / 60));
    }
}

#define GUARD_TICK(name, form)                                                                     \
    static void name(population *self, const uint32_t *hits, size_t hit_count) {                   \
        (void)hits, (void)hit_count;                                                               \
        tick_guards(self, form);                                                                   \
    }
GUARD_TICK(tick_plain, GUARD_PLAIN)
GUARD_TICK(tick_moving, GUARD_BATCH)
GUARD_TICK(tick_moving_exactly, GUARD_STATEMENT)
GUARD_TICK(tick_walking, GUARD_DISTANCE)
GUARD_TICK(tick_bounded, GUARD_BOUNDS)

static guard *guard_at(const population *self, uint32_t index) {
    return (guard *)((float *)self->guards + index * self->stride);
}

static uint32_t guard_state(const population *self, uint32_t index) {
    return (uint32_t)guard_at(self, index)->state + 1;
}

static void release_guards(population *self) {
    free(self->guards);
}

static void place_guard(population *self, uint32_t index, float x, float z) {
    walking_guard *one = (walking_guard *)guard_at(self, index);
    one->x = x;
    one->z = z;
}

bool SWITCH_NAMED(guard_switch, SWITCH_FORM)(population *self, guard_form form) {
    static void (*const ticks[])(population *, const uint32_t *, size_t) = {
        [GUARD_PLAIN] = tick_plain,      [GUARD_BATCH] = tick_moving,
        [GUARD_CALLBACK] = tick_moving,  [GUARD_STATEMENT] = tick_moving_exactly,
        [GUARD_DISTANCE] = tick_walking, [GUARD_BOUNDS] = tick_bounded};
    size_t size = size_of_guard(form);
    guard *first = calloc(self->count, size);
    if (!first)
        return bench_fail("out of memory");
    self->guards = first;
    self->stride = size / sizeof(float);
    self->inputs[0] = form == GUARD_DISTANCE ? &first->hp : &first->dist;
    self->inputs[1] = &first->hp;
    self->moved = size == sizeof(moving_guard) ? &((moving_guard *)first)->position : NULL;
    self->tick = ticks[form];
    self->state = guard_state;
    self->place = place_guard;
    self->release = release_guards;
    for (uint32_t i = 0; i < self->count; i++) {
        *guard_at(self, i) = (guard){.dist = 20, .hp = 80};
        if (form == GUARD_DISTANCE)
            ((walking_guard *)guard_at(self, i))->foe = guard_foe(i, self->count);
        go_to(self, guard_at(self, i), IDLE);
    }
    return true;
}
