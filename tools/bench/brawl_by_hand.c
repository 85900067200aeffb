#include "brawl_by_hand.h"

#include "base/bytes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0F / 60)
#define SLACK 1e-4F
#define FADE 0.15F
#define RUNS_FROM 3.5F
#define CELL 3.0F

enum { CLIP_IDLE, CLIP_WALK, CLIP_RUN, CLIP_PUNCH, CLIP_HIT };
enum { HEARD_HIT = 1, HEARD_BUMP = 2, HEARD_DONE = 4, HEARD_MARKER = 8, HEARD_FOOTSTEP = 16 };

static const struct {
    float length, markers[2];
    uint8_t event;
    bool loops;
} clips[] = {{3, {-1, -1}, 0, true},
             {1, {0.25F, 0.75F}, HEARD_FOOTSTEP, true},
             {2.0F / 3, {1.0F / 6, 0.5F}, HEARD_FOOTSTEP, true},
             {1, {0.25F, -1}, HEARD_MARKER, false},
             {0.5F, {-1, -1}, 0, false}};

typedef struct {
    float x, z, last_x, last_z, yaw;
    float way_x, way_z, left, speed;
    float timer, clip_time, fading_time, fade;
    uint32_t foe, bumped, footsteps, draws;
    uint8_t state, clip, fading_clip, heard;
    bool struck;
} brawler;

typedef struct {
    float x, z;
    uint32_t next; /* in the same cell, plus 1 */
} grid_entry;

struct brawl {
    brawler *all;
    grid_entry *entries;
    uint32_t *cells;
    uint32_t count, width;
};

/* The stage's own numbers, so that both brawls start with the same walks. */
static float draw_offset(brawler *one, uint32_t index) {
    uint64_t bits = stn_hash_mix(stn_hash_mix(0, index + 1), ++one->draws);
    return (float)(bits >> 40) * 0x1p-21F - 4;
}

static void play(brawler *one, uint8_t clip) {
    one->fading_clip = one->clip;
    one->fading_time = one->clip_time;
    one->fade = FADE;
    one->clip = clip;
    one->clip_time = 0;
}

static void enter(brawler *one, uint8_t state, uint8_t clip) {
    one->state = state;
    one->timer = 0;
    play(one, clip);
}

static void wander(brawler *one, uint32_t index) {
    float x = draw_offset(one, index), z = draw_offset(one, index);
    one->left = sqrtf(x * x + z * z) + SLACK;
    one->way_x = x / one->left;
    one->way_z = z / one->left;
    one->yaw = atan2f(x, z);
    enter(one, BRAWL_WANDER, one->speed >= RUNS_FROM ? CLIP_RUN : CLIP_WALK);
}

static void decide(brawl *self, brawler *one, uint32_t index) {
    uint8_t heard = one->heard;
    one->heard = 0;
    one->footsteps += (heard & HEARD_FOOTSTEP) != 0;
    if ((heard & HEARD_HIT) && one->state != BRAWL_HURT) {
        enter(one, BRAWL_HURT, CLIP_HIT);
        return;
    }
    switch (one->state) {
    case BRAWL_WANDER:
        if (heard & HEARD_DONE) {
            enter(one, BRAWL_REST, CLIP_IDLE);
        } else if (heard & HEARD_BUMP) {
            one->foe = one->bumped;
            enter(one, BRAWL_ATTACK, CLIP_PUNCH);
        }
        break;
    case BRAWL_REST:
        one->timer += STEP;
        if (one->timer >= 0.5F - SLACK)
            wander(one, index);
        break;
    default:
        if (heard & HEARD_MARKER) {
            brawler *foe = &self->all[one->foe];
            float x = foe->x - one->x, z = foe->z - one->z;
            foe->struck |= x * x + z * z < 1;
        }
        if (heard & HEARD_DONE)
            wander(one, index);
    }
}

static void move(brawler *one) {
    one->last_x = one->x;
    one->last_z = one->z;
    if (one->state != BRAWL_WANDER)
        return;
    float stride = one->speed * STEP;
    if (stride >= one->left) {
        stride = one->left;
        one->heard |= HEARD_DONE;
    }
    one->x += one->way_x * stride;
    one->z += one->way_z * stride;
    one->left -= stride;
}

static void animate(brawler *one) {
    float from = one->clip_time + SLACK, to = from + STEP;
    one->clip_time += STEP;
    for (int i = 0; i < 2; i++)
        if (clips[one->clip].markers[i] > from && clips[one->clip].markers[i] <= to)
            one->heard |= clips[one->clip].event;
    if (to >= clips[one->clip].length) {
        if (clips[one->clip].loops)
            one->clip_time -= clips[one->clip].length;
        else
            one->heard |= HEARD_DONE;
    }
    if (one->fade > 0) {
        one->fade -= STEP;
        one->fading_time += STEP;
    }
}

static void bump(brawler *one, uint32_t other) {
    if (!(one->heard & HEARD_BUMP))
        one->bumped = other;
    one->heard |= HEARD_BUMP;
}

/* A contact begins when two touch that did not a tick ago. */
static void touch(brawl *self, uint32_t first, uint32_t second) {
    brawler *a = &self->all[first], *b = &self->all[second];
    float x = a->last_x - b->last_x, z = a->last_z - b->last_z;
    if (x * x + z * z <= 4 * BRAWL_RADIUS * BRAWL_RADIUS)
        return;
    bump(a, second);
    bump(b, first);
}

static uint32_t cell_along(const brawl *self, float coordinate) {
    int cell = (int)(coordinate * (1 / CELL)) + 1;
    if (cell < 0)
        return 0;
    return (uint32_t)cell < self->width ? (uint32_t)cell : self->width - 1;
}

/* Meets those already in the cells within reach, and then joins its own. */
static void enter_grid(brawl *self, const brawler *one, uint32_t index) {
    const float reach = 2 * BRAWL_RADIUS;
    uint32_t first = cell_along(self, one->x - reach), last = cell_along(self, one->x + reach);
    uint32_t last_rank = cell_along(self, one->z + reach);
    for (uint32_t rank = cell_along(self, one->z - reach); rank <= last_rank; rank++) {
        for (uint32_t file = first; file <= last; file++) {
            for (uint32_t at = self->cells[rank * self->width + file]; at;
                 at = self->entries[at - 1].next) {
                float x = self->entries[at - 1].x - one->x, z = self->entries[at - 1].z - one->z;
                if (x * x + z * z <= reach * reach)
                    touch(self, at - 1, index);
            }
        }
    }
    uint32_t *own = &self->cells[cell_along(self, one->z) * self->width + cell_along(self, one->x)];
    self->entries[index] = (grid_entry){one->x, one->z, *own};
    *own = index + 1;
}

void brawl_tick(brawl *self) {
    for (uint32_t i = 0; i < self->count; i++)
        decide(self, &self->all[i], i);
    memset(self->cells, 0, (size_t)self->width * self->width * sizeof *self->cells);
    for (uint32_t i = 0; i < self->count; i++) {
        brawler *one = &self->all[i];
        one->heard |= one->struck ? HEARD_HIT : 0;
        one->struck = false;
        move(one);
        animate(one);
        enter_grid(self, one, i);
    }
}

brawl *brawl_create(uint32_t side) {
    brawl *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->count = side * side;
    self->width = (uint32_t)((float)side * BRAWL_SPACING / CELL) + 3;
    self->all = calloc(self->count, sizeof *self->all);
    self->entries = calloc(self->count, sizeof *self->entries);
    self->cells = calloc((size_t)self->width * self->width, sizeof *self->cells);
    if (!self->all || !self->entries || !self->cells) {
        brawl_destroy(self);
        return NULL;
    }
    for (uint32_t i = 0; i < self->count; i++) {
        uint32_t rank = i / side;
        self->all[i] = (brawler){.x = (float)(i % side) * BRAWL_SPACING,
                                 .z = (float)rank * BRAWL_SPACING,
                                 .speed = (float)(1 + (i + 1) % 4)};
        wander(&self->all[i], i);
    }
    return self;
}

void brawl_destroy(brawl *self) {
    if (!self)
        return;
    free(self->all);
    free(self->entries);
    free(self->cells);
    free(self);
}

void brawl_count(const brawl *self, brawl_tally *tally) {
    tally->footsteps = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const brawler *one = &self->all[i];
        tally->in_state[one->state]++;
        tally->footsteps += one->footsteps;
        tally->metres += hypotf(one->x - one->last_x, one->z - one->last_z);
    }
}
