#include "by_hand.h"

#include "poses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEP (1.0F / 60)
#define SLACK 1e-4F
#define CELL 2.0F
#define SIGHT 30.0F
#define SPEED 3.0F
#define ARMS_LENGTH 0.9F
#define TOUCH (0.15F + 0.25F) /* the radii of a fist and a body */
#define BODY_REACH 1.1F       /* no fist further than this from a soldier's feet can touch it */

enum { HEALTH = 4, MOST_VICTIMS = 12, DEAD = BATTLE_STATES };

typedef struct {
    float x, z, yaw, timer;
    battle_player player;
    stance_vec3 fist, hips, head;
    uint32_t foe, posed; /* plus 1; the tick for which `hips` and `head` hold */
    uint32_t victims[MOST_VICTIMS];
    uint8_t state, health, victim_count, blows_sent, blows_due, blows_heard;
    bool is_done, has_fist;
} soldier;

typedef struct {
    float x, z;
    uint32_t next; /* in the same cell, plus 1 */
} grid_entry;

struct battle {
    soldier *all;
    grid_entry *entries;
    uint32_t *cells; /* one army's, and then the other's */
    uint32_t count, ticks;
    int width, depth;
    float left, front;
    battle_poses poses;
};

static int cell_along(float offset, int cells) {
    int cell = (int)(offset * (1 / CELL));
    cell = cell > 0 ? cell : 0;
    return cell < cells ? cell : cells - 1;
}

static uint32_t *cells_of(const battle *self, bool second_army) {
    return self->cells + (second_army ? (size_t)self->width * (size_t)self->depth : 0);
}

static void fill_grids(battle *self) {
    memset(self->cells, 0, 2 * (size_t)self->width * (size_t)self->depth * sizeof *self->cells);
    for (uint32_t i = 0; i < self->count; i++) {
        const soldier *one = &self->all[i];
        if (one->state == DEAD)
            continue;
        uint32_t *cell = &cells_of(
            self,
            i >= self->count / 2)[cell_along(one->z - self->front, self->depth) * self->width +
                                  cell_along(one->x - self->left, self->width)];
        self->entries[i] = (grid_entry){one->x, one->z, *cell};
        *cell = i + 1;
    }
}

/* In rings of cells, until no further ring could hold a nearer one. */
static uint32_t nearest_enemy(const battle *self, const soldier *one, const uint32_t *cells) {
    int x = cell_along(one->x - self->left, self->width),
        z = cell_along(one->z - self->front, self->depth);
    float least = SIGHT * SIGHT;
    uint32_t nearest = 0;
    for (int ring = 0; ring < 2 || (float)((ring - 1) * (ring - 1)) * CELL * CELL < least; ring++) {
        for (int rank = z > ring ? z - ring : 0; rank <= z + ring && rank < self->depth; rank++) {
            int stride = abs(rank - z) == ring ? 1 : 2 * ring;
            for (int file = x - ring; file <= x + ring && file < self->width; file += stride) {
                for (uint32_t at = file < 0 ? 0 : cells[rank * self->width + file]; at;
                     at = self->entries[at - 1].next) {
                    float dx = self->entries[at - 1].x - one->x,
                          dz = self->entries[at - 1].z - one->z;
                    nearest = dx * dx + dz * dz < least ? at : nearest;
                    least = fminf(least, dx * dx + dz * dz);
                }
            }
        }
    }
    return nearest;
}

static void enter(battle *self, uint32_t index, uint8_t state) {
    static const uint8_t clips[] = {BATTLE_WALK, BATTLE_PUNCH, BATTLE_HIT};
    soldier *one = &self->all[index];
    if (state != BATTLE_MARCH || one->state != BATTLE_MARCH)
        battle_play(&one->player, clips[state]);
    one->state = state;
    one->timer = 0;
    one->victim_count = 0;
    one->is_done = one->has_fist = false;
    if (state == BATTLE_MARCH)
        one->foe = nearest_enemy(self, one, cells_of(self, index < self->count / 2));
}

/* A blow is heard by its victim two ticks after it lands, as on a stage. */
static void decide(battle *self, uint32_t index) {
    soldier *one = &self->all[index];
    one->blows_heard = (uint8_t)(one->blows_heard + one->blows_due);
    one->blows_due = one->blows_sent;
    one->blows_sent = 0;
    one->timer += STEP;
    if (one->blows_heard > 0) {
        one->blows_heard--;
        if (--one->health == 0)
            one->state = DEAD;
        else
            enter(self, index, BATTLE_REEL);
        return;
    }
    switch (one->state) {
    case BATTLE_MARCH:
        if (one->is_done)
            enter(self, index, BATTLE_ATTACK);
        else if (one->timer >= 0.5F - SLACK)
            enter(self, index, BATTLE_MARCH);
        break;
    default:
        if (one->is_done)
            enter(self, index, BATTLE_MARCH);
    }
}

static void march(const battle *self, soldier *one) {
    if (!one->foe || self->all[one->foe - 1].state == DEAD) {
        one->is_done = true;
        return;
    }
    float x = self->entries[one->foe - 1].x - one->x, z = self->entries[one->foe - 1].z - one->z;
    float distance = sqrtf(x * x + z * z), stride = fminf(SPEED * STEP, distance - ARMS_LENGTH);
    one->is_done = distance - ARMS_LENGTH <= SPEED * STEP;
    one->yaw = atan2f(x, z);
    if (stride > 0) {
        one->x += x * stride / distance;
        one->z += z * stride / distance;
    }
}

static stance_vec3 in_world(const soldier *one, stance_vec3 point) {
    float sine = sinf(one->yaw), cosine = cosf(one->yaw);
    return (stance_vec3){one->x + point.x * cosine + point.z * sine, point.y,
                         one->z + point.z * cosine - point.x * sine};
}

static void try_victim(battle *self, soldier *one, stance_vec3 from, uint32_t index) {
    soldier *victim = &self->all[index];
    for (uint32_t i = 0; i < one->victim_count; i++)
        if (one->victims[i] == index)
            return;
    if (victim->posed != self->ticks) {
        stance_vec3 hips, head = battle_joint(&self->poses, &victim->player, BATTLE_HEAD, &hips);
        victim->posed = self->ticks;
        victim->hips = in_world(victim, hips);
        victim->head = in_world(victim, head);
    }
    if (battle_squared_gap(from, one->fist, victim->hips, victim->head) > TOUCH * TOUCH ||
        one->victim_count == MOST_VICTIMS)
        return;
    one->victims[one->victim_count++] = index;
    victim->blows_sent++;
}

static void swing(battle *self, soldier *one, const uint32_t *cells) {
    stance_vec3 hips, last = one->fist;
    one->fist = in_world(one, battle_joint(&self->poses, &one->player, BATTLE_HAND, &hips));
    stance_vec3 from = one->has_fist ? last : one->fist;
    one->has_fist = true;
    float x = one->fist.x, z = one->fist.z;
    int last_rank = cell_along(z + BODY_REACH - self->front, self->depth),
        last_file = cell_along(x + BODY_REACH - self->left, self->width);
    for (int rank = cell_along(z - BODY_REACH - self->front, self->depth); rank <= last_rank;
         rank++) {
        for (int file = cell_along(x - BODY_REACH - self->left, self->width); file <= last_file;
             file++) {
            for (uint32_t at = cells[rank * self->width + file]; at;
                 at = self->entries[at - 1].next) {
                float dx = self->entries[at - 1].x - x, dz = self->entries[at - 1].z - z;
                if (dx * dx + dz * dz <= BODY_REACH * BODY_REACH)
                    try_victim(self, one, from, at - 1);
            }
        }
    }
}

void battle_tick(battle *self) {
    self->ticks++;
    for (uint32_t i = 0; i < self->count; i++)
        if (self->all[i].state != DEAD)
            decide(self, i);
    for (soldier *one = self->all; one < self->all + self->count; one++) {
        if (one->state == BATTLE_MARCH)
            march(self, one);
        if (one->state != DEAD)
            one->is_done |= battle_advance(&self->poses, &one->player, STEP);
    }
    fill_grids(self);
    for (uint32_t i = 0; i < self->count; i++) {
        soldier *one = &self->all[i];
        if (one->state == BATTLE_ATTACK && one->player.time >= 0.15F - SLACK &&
            one->player.time <= 0.35F + SLACK)
            swing(self, one, cells_of(self, i < self->count / 2));
    }
}

static void measure_field(battle *self, const stance_vec3 *positions) {
    float right = 0, back = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        self->left = fminf(self->left, positions[i].x);
        self->front = fminf(self->front, positions[i].z);
        right = fmaxf(right, positions[i].x);
        back = fmaxf(back, positions[i].z);
    }
    self->width = (int)((right - self->left) / CELL) + 1;
    self->depth = (int)((back - self->front) / CELL) + 1;
}

battle *battle_create(const stance_rig *figure, const stance_vec3 *positions, uint32_t count) {
    battle *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->count = count;
    measure_field(self, positions);
    self->all = calloc(count, sizeof *self->all);
    self->entries = calloc(count, sizeof *self->entries);
    self->cells = calloc(2 * (size_t)self->width * (size_t)self->depth, sizeof *self->cells);
    if (!self->all || !self->entries || !self->cells || !battle_copy_keys(&self->poses, figure)) {
        battle_destroy(self);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++)
        self->all[i] = (soldier){.x = positions[i].x, .z = positions[i].z, .health = HEALTH};
    fill_grids(self);
    for (uint32_t i = 0; i < count; i++)
        enter(self, i, BATTLE_MARCH);
    return self;
}

void battle_destroy(battle *self) {
    if (!self)
        return;
    free(self->all);
    free(self->entries);
    free(self->cells);
    free(self);
}

void battle_count(const battle *self, battle_tally *tally) {
    tally->survivors = tally->health = 0;
    for (const soldier *one = self->all; one < self->all + self->count; one++) {
        if (one->state == DEAD)
            continue;
        tally->in_state[one->state]++;
        tally->survivors++;
        tally->health += one->health;
    }
}
