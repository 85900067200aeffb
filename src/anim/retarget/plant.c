#include "anim/retarget/plant.h"

/* A foot is planted when it is this low and this slow, in lengths of the source's leg. */
#define PLANT_HEIGHT 0.2
#define PLANT_SPEED 1.1
#define PLANT_BLIP_SECONDS 0.1 /* a tremor this short, or a pause half as long, is ignored */
/* A planted foot that goes further and faster than these is walking on the spot. */
#define PLANT_CREEP 0.3
#define PLANT_CREEP_SPEED 0.35
/* A foot lets go over this time or this distance, whichever is sooner. */
#define PLANT_FADE_SECONDS 0.2
#define PLANT_FADE_DISTANCE 0.15
#define PLANT_MOST_BEND 0.08       /* the tangent of 4.6 degrees */
#define PLANT_MOST_PELVIS_TURN 1.0 /* of 45 degrees */
/* In lengths of the target's leg, the slip that is let pass, and the most that a socket gives. */
#define PLANT_SMALL_SLIP 0.012
#define PLANT_MOST_GIVE 0.05
#define PLANT_FOREVER 1e6 /* from the end to the start of a clip that does not loop */

enum { PLANT_ANCHOR_ROUNDS = 6, PLANT_HIP_ROUNDS = 8, PLANT_BEND_ROUNDS = 4 };

/* One foot's keys as a ring, counted from one that no planting runs into. */
typedef struct {
    const stn_planting *planting;
    int side, count, start;
} foot_ring;

static stn_plant_key *ring_key(const foot_ring *ring, int index) {
    return &ring->planting->keys[(ring->start + index) % ring->count];
}

static stn_plant_leg *ring_leg(const foot_ring *ring, int index) {
    return &ring_key(ring, index)->legs[ring->side];
}

/* The last key of the planting that starts here, which is `first` itself if there is none. */
static int planting_end(const foot_ring *ring, int first) {
    while (first + 1 < ring->count && ring_leg(ring, first)->held)
        first++;
    return first;
}

static double plant_fade(double part) {
    if (part >= 1)
        return 0;
    return part <= 0 ? 1 : 1 - part * part * (3 - 2 * part);
}

/* How the still end of a foot moves to the next key, in the source and in the target. */
typedef struct {
    stn_dvec source, target;
} foot_step;

static foot_step step_of_foot(const stn_plant_key *key, int side) {
    const stn_plant_leg *now = &key[0].legs[side];
    const stn_plant_leg *next = &key[1].legs[side];
    stn_dvec ankle = stn_dvec_minus(next->source.ankle, now->source.ankle);
    stn_dvec toes = stn_dvec_minus(next->source.toes, now->source.toes);
    double both = stn_dvec_dot(ankle, ankle) + stn_dvec_dot(toes, toes);
    double on_toes = both > 0 ? stn_dvec_dot(ankle, ankle) / both : 0.5;
    return (foot_step){stn_dvec_mix(ankle, toes, on_toes),
                       stn_dvec_mix(stn_dvec_minus(next->target.ankle, now->target.ankle),
                                    stn_dvec_minus(next->target.toes, now->target.toes), on_toes)};
}

/* Turns over each short run of spans that are `held`, or are not, if the foot stays in place. */
static void ignore_blips(const foot_ring *ring, bool held, double longest) {
    const stn_planting *planting = ring->planting;
    stn_plant_key *keys = planting->keys;
    for (int first = 0, end; first + 1 < planting->count; first = end + 1) {
        double seconds = 0;
        stn_dvec moved = {0};
        for (end = first; end + 1 < planting->count && keys[end].legs[ring->side].held == held;
             end++) {
            seconds += keys[end].duration;
            moved = stn_dvec_add(moved, step_of_foot(&keys[end], ring->side).source);
        }
        bool is_blip = first > 0 && end + 1 < planting->count && seconds < longest &&
                       stn_dvec_length(moved) < PLANT_SPEED * planting->source_leg * longest;
        for (int i = first; is_blip && i < end; i++)
            keys[i].legs[ring->side].held = !held;
    }
}

static void mark_plantings(foot_ring *ring) {
    const stn_planting *planting = ring->planting;
    double low = PLANT_HEIGHT * planting->source_leg;
    for (int i = 0; i + 1 < planting->count; i++) {
        stn_plant_key *key = &planting->keys[i];
        stn_plant_leg *leg = &key->legs[ring->side];
        leg->held = leg->source.height < low && key[1].legs[ring->side].source.height < low &&
                    stn_dvec_length(step_of_foot(key, ring->side).source) <
                        PLANT_SPEED * planting->source_leg * key->duration;
    }
    ignore_blips(ring, false, PLANT_BLIP_SECONDS);
    ignore_blips(ring, true, PLANT_BLIP_SECONDS / 2);
    for (int i = 0; planting->loops && i < ring->count; i++)
        if (!planting->keys[i].legs[ring->side].held)
            ring->start = (i + 1) % ring->count;
}

/* Moves a planting as a whole so that the range of `wanted`, or of `missed`, is about zero. */
static void centre_planting(const foot_ring *ring, int first, int last, bool on_misses) {
    stn_dvec low = {INFINITY, 0, INFINITY};
    stn_dvec high = {-INFINITY, 0, -INFINITY};
    for (int i = first; i <= last; i++) {
        stn_dvec at = on_misses ? ring_leg(ring, i)->missed : ring_leg(ring, i)->wanted;
        low = (stn_dvec){at.x < low.x ? at.x : low.x, 0, at.z < low.z ? at.z : low.z};
        high = (stn_dvec){at.x > high.x ? at.x : high.x, 0, at.z > high.z ? at.z : high.z};
    }
    for (int i = first; i <= last; i++)
        ring_leg(ring, i)->wanted =
            stn_dvec_minus(ring_leg(ring, i)->wanted, stn_dvec_mix(low, high, 0.5));
}

static void hold_planting(const foot_ring *ring, int first, int last) {
    const stn_planting *planting = ring->planting;
    bool all_round = planting->loops && ring_leg(ring, last)->held;
    int steps = last - first + all_round;
    stn_dvec crept = {0};
    double seconds = 0;
    for (int i = first; i < first + steps; i++) {
        crept = stn_dvec_add(crept, step_of_foot(ring_key(ring, i), ring->side).source);
        seconds += ring_key(ring, i)->duration;
    }
    /* A larger body need not magnify the source's own slips. */
    double legs = stn_dvec_length(crept) / planting->source_leg;
    bool slips = legs < PLANT_CREEP || legs < PLANT_CREEP_SPEED * seconds;
    double scale = slips && planting->scale > 1 ? 1 : planting->scale;

    stn_dvec total = {0};
    for (int i = first; i < first + steps; i++) {
        foot_step step = step_of_foot(ring_key(ring, i), ring->side);
        ring_leg(ring, i)->slip =
            stn_dvec_level(stn_dvec_minus(step.target, stn_dvec_times(step.source, scale)));
        total = stn_dvec_add(total, ring_leg(ring, i)->slip);
    }
    stn_dvec closing = stn_dvec_times(total, all_round ? 1.0 / steps : 0);
    for (int i = first; i < last; i++)
        ring_leg(ring, i + 1)->wanted = stn_dvec_add(
            stn_dvec_minus(ring_leg(ring, i)->wanted, ring_leg(ring, i)->slip), closing);
    for (int i = first; i <= last; i++)
        ring_leg(ring, i)->grip = 1;
    centre_planting(ring, first, last, false);
}

/* From a key to the next, in units of the time or the distance that it takes to let go. */
static double ring_progress(const foot_ring *ring, int index) {
    if ((ring->start + index) % ring->count == ring->planting->count - 1)
        return PLANT_FOREVER;
    const stn_plant_key *key = ring_key(ring, index);
    return key->duration / PLANT_FADE_SECONDS +
           stn_dvec_length(step_of_foot(key, ring->side).source) /
               (PLANT_FADE_DISTANCE * ring->planting->source_leg);
}

/* Eases the foot from one planting to the next. */
static void bridge_plantings(const foot_ring *ring, int from, int to) {
    double whole = 0;
    for (int i = from; i < to; i++)
        whole += ring_progress(ring, i);
    double since = 0;
    for (int i = from + 1; i < to; i++) {
        since += ring_progress(ring, i - 1);
        stn_plant_leg *leg = ring_leg(ring, i);
        leg->wanted = stn_dvec_mix(ring_leg(ring, to)->wanted, ring_leg(ring, from)->wanted,
                                   plant_fade(since / whole));
        double until = whole - since;
        leg->grip = plant_fade(since < until ? since : until);
    }
}

static void anchor_plantings(const foot_ring *ring, bool first_round) {
    int opening = -1;
    int previous = -1;
    for (int first = 0, last; first < ring->count; first = last + 1) {
        last = planting_end(ring, first);
        if (last == first)
            continue;
        if (first_round)
            hold_planting(ring, first, last);
        else
            centre_planting(ring, first, last, true);
        if (previous >= 0)
            bridge_plantings(ring, previous, first);
        opening = opening < 0 ? first : opening;
        previous = last;
    }
    if (previous >= 0)
        bridge_plantings(ring, previous, opening + ring->count);
}

/* The part of a move of a bone's far end that a limited tilt can give. */
static stn_dvec limit_bone_tilt(stn_dvec bone, stn_dvec move, double tangent) {
    stn_dvec tilt = stn_dvec_across(move, stn_dvec_unit(bone));
    double most = tangent * stn_dvec_length(bone);
    double size = stn_dvec_length(tilt);
    return size > most ? stn_dvec_times(tilt, most / size) : tilt;
}

static stn_dvec tilt_bone(stn_dvec bone, stn_dvec tilt) {
    return stn_dvec_times(stn_dvec_unit(stn_dvec_add(bone, tilt)), stn_dvec_length(bone));
}

/* Tilts the thigh and the shin a little toward moving the ankle, and returns how it moved. */
static stn_dvec bend_planted_leg(stn_plant_leg *leg, stn_dvec goal) {
    stn_dvec tilts[2] = {{0}, stn_dvec_times(goal, 0.5)};
    for (int step = 0; step < 2 * PLANT_BEND_ROUNDS; step++) {
        int bone = step % 2;
        tilts[bone] =
            limit_bone_tilt(leg->bones[bone], stn_dvec_minus(goal, tilts[!bone]), PLANT_MOST_BEND);
    }
    stn_dvec moved = {0};
    for (int bone = 0; bone < 2; bone++) {
        leg->bent[bone] = tilt_bone(leg->bones[bone], tilts[bone]);
        moved = stn_dvec_add(moved, stn_dvec_minus(leg->bent[bone], leg->bones[bone]));
    }
    return moved;
}

/* The mean of two shifts by weights for each axis, fading to nothing as the weights do. */
static stn_dvec weigh_foot_shifts(const stn_dvec shifts[2], const stn_dvec weights[2]) {
    stn_dvec sum =
        stn_dvec_add(stn_dvec_scale(shifts[0], weights[0]), stn_dvec_scale(shifts[1], weights[1]));
    stn_dvec total = stn_dvec_add(weights[0], weights[1]);
    double level = total.x > 1 ? 1 / total.x : 1;
    return stn_dvec_scale(sum, (stn_dvec){level, total.y > 1 ? 1 / total.y : 1, level});
}

static void settle_plant_key(const stn_planting *planting, stn_plant_key *key) {
    stn_dvec wanted[2], weights[2], firmness[2], misses[2];
    for (int side = 0; side < 2; side++) {
        const stn_plant_leg *leg = &key->legs[side];
        double nearness =
            plant_fade(leg->source.height / (2 * PLANT_HEIGHT * planting->source_leg));
        wanted[side] = leg->wanted;
        wanted[side].y = leg->source.height * planting->scale - leg->target.height;
        weights[side] =
            (stn_dvec){leg->grip, nearness > leg->grip ? nearness : leg->grip, leg->grip};
        /* Where the two feet disagree, one that is letting go yields. */
        firmness[side] =
            stn_dvec_scale(weights[side], stn_dvec_scale(weights[side], weights[side]));
    }
    key->shift = weigh_foot_shifts(wanted, weights);
    stn_dvec tilt = {0};
    for (int round = 0; round < PLANT_HIP_ROUNDS; round++) {
        if (round > 0) {
            key->shift = stn_dvec_add(key->shift, weigh_foot_shifts(misses, firmness));
            stn_dvec apart = stn_dvec_level(stn_dvec_minus(misses[0], misses[1]));
            tilt = stn_dvec_add(tilt, stn_dvec_times(apart, firmness[0].x * firmness[1].x / 2));
            tilt = limit_bone_tilt(key->sockets, tilt, PLANT_MOST_PELVIS_TURN);
        }
        key->turned_sockets = tilt_bone(key->sockets, tilt);
        stn_dvec turned = stn_dvec_minus(key->turned_sockets, key->sockets);
        for (int side = 0; side < 2; side++) {
            stn_dvec socket = stn_dvec_add(key->shift, stn_dvec_times(turned, side ? -1 : 1));
            stn_dvec goal = stn_dvec_scale(stn_dvec_minus(wanted[side], socket), weights[side]);
            misses[side] = stn_dvec_minus(goal, bend_planted_leg(&key->legs[side], goal));
            key->legs[side].missed = misses[side];
        }
    }
    double leg = planting->source_leg * planting->scale;
    for (int side = 0; side < 2; side++) {
        stn_dvec miss = stn_dvec_times(stn_dvec_level(misses[side]), firmness[side].x);
        double give = stn_dvec_length(miss) / leg - PLANT_SMALL_SLIP;
        give = give < PLANT_MOST_GIVE ? give : PLANT_MOST_GIVE;
        key->legs[side].give = stn_dvec_times(stn_dvec_unit(miss), give > 0 ? give * leg : 0);
    }
}

void stn_retarget_feet(const stn_planting *planting) {
    int count = planting->count - planting->loops;
    foot_ring rings[2] = {{planting, 0, count, 0}, {planting, 1, count, 0}};
    for (int side = 0; side < 2; side++)
        mark_plantings(&rings[side]);
    for (int round = 0; round < PLANT_ANCHOR_ROUNDS; round++) {
        for (int side = 0; side < 2; side++)
            anchor_plantings(&rings[side], round == 0);
        for (int i = 0; i < count; i++)
            settle_plant_key(planting, &planting->keys[i]);
    }
    if (!planting->loops)
        return;
    stn_plant_key *last = &planting->keys[count];
    for (int side = 0; side < 2; side++) {
        last->legs[side].wanted = planting->keys[0].legs[side].wanted;
        last->legs[side].grip = planting->keys[0].legs[side].grip;
    }
    settle_plant_key(planting, last);
}
