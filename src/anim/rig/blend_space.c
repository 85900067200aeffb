#include "anim/rig/blend_space.h"

#include "anim/rig/clip_add.h"
#include "base/assert.h"

#include <stdlib.h>

/* Points that were meant to be in line are off it by a float's rounding. */
#define STN_BLEND_FLAT 1e-6

/* Twice the area of the triangle, signed by which way round it goes. */
static double blend_area(stn_blend_place a, stn_blend_place b, stn_blend_place c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* NaN, from an edge of no length, gives its start. */
static double blend_clamp_to_edge(double along) {
    if (along > 1)
        return 1;
    return along > 0 ? along : 0;
}

/* Returns the squared distance to the edge, and how far along it the nearest point is. */
static double blend_edge_distance(stn_blend_place a, stn_blend_place b, stn_blend_place at,
                                  double *along) {
    double x = b.x - a.x;
    double y = b.y - a.y;
    double t = ((at.x - a.x) * x + (at.y - a.y) * y) / (x * x + y * y);
    *along = blend_clamp_to_edge(t);
    x = a.x + x * *along - at.x;
    y = a.y + y * *along - at.y;
    return x * x + y * y;
}

static bool blend_triangle_weights(const stn_blend_space *space, const uint8_t corners[3],
                                   stn_blend_place at, double weights[3]) {
    const stn_blend_place *places = space->places;
    double area = blend_area(places[corners[0]], places[corners[1]], places[corners[2]]);
    for (int i = 0; i < 3; i++) {
        weights[i] =
            blend_area(at, places[corners[(i + 1) % 3]], places[corners[(i + 2) % 3]]) / area;
        if (!(weights[i] >= -1e-12))
            return false;
    }
    /* Far outside, the areas are lost in rounding and may all come to zero. */
    return fabs(weights[0] + weights[1] + weights[2] - 1) < 1e-6;
}

/* ---- Joining the points: the shortest edges first, each unless it crosses one before it ---- */

typedef struct {
    double squared_length;
    uint8_t from, to;
} blend_candidate;

static int compare_blend_candidates(const void *left, const void *right) {
    const blend_candidate *a = left;
    const blend_candidate *b = right;
    if (a->squared_length != b->squared_length)
        return a->squared_length < b->squared_length ? -1 : 1;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

static bool blend_edge_is_free(const stn_blend_space *space, int from, int to) {
    stn_blend_place a = space->places[from];
    stn_blend_place b = space->places[to];
    for (int i = 0; i < space->point_count; i++) {
        double along;
        double distance = blend_edge_distance(a, b, space->places[i], &along);
        if (i != from && i != to && along > 0 && along < 1 &&
            distance < STN_BLEND_FLAT * STN_BLEND_FLAT)
            return false;
    }
    for (int i = 0; i < space->edge_count; i++) {
        stn_blend_place c = space->places[space->edges[i][0]];
        stn_blend_place d = space->places[space->edges[i][1]];
        if (blend_area(a, b, c) * blend_area(a, b, d) < -1e-24 &&
            blend_area(c, d, a) * blend_area(c, d, b) < -1e-24)
            return false;
    }
    return true;
}

static bool blend_triangle_is_empty(const stn_blend_space *space, const uint8_t corners[3]) {
    const stn_blend_place *places = space->places;
    if (blend_area(places[corners[0]], places[corners[1]], places[corners[2]]) == 0)
        return false;
    double weights[3];
    for (int i = 0; i < space->point_count; i++)
        if (i != corners[0] && i != corners[1] && i != corners[2] &&
            blend_triangle_weights(space, corners, places[i], weights))
            return false;
    return true;
}

static void join_blend_points(stn_blend_space *space, blend_candidate *candidates) {
    size_t count = 0;
    for (int from = 0; from < space->point_count; from++)
        for (int to = from + 1; to < space->point_count; to++) {
            double x = space->places[to].x - space->places[from].x;
            double y = space->places[to].y - space->places[from].y;
            candidates[count++] = (blend_candidate){x * x + y * y, (uint8_t)from, (uint8_t)to};
        }
    qsort(candidates, count, sizeof *candidates, compare_blend_candidates);

    uint64_t joined[STANCE_MAX_BLEND_POINTS] = {0}; /* a bit for each later point */
    for (size_t i = 0; i < count && space->edge_count < STN_MOST_BLEND_EDGES; i++) {
        blend_candidate edge = candidates[i];
        if (!blend_edge_is_free(space, edge.from, edge.to))
            continue;
        space->edges[space->edge_count][0] = edge.from;
        space->edges[space->edge_count++][1] = edge.to;
        joined[edge.from] |= (uint64_t)1 << edge.to;
    }
    for (int i = 0; i < space->edge_count; i++)
        for (int third = 0;
             third < space->point_count && space->triangle_count < STN_MOST_BLEND_TRIANGLES;
             third++) {
            uint8_t *corners = space->triangles[space->triangle_count];
            corners[0] = space->edges[i][0];
            corners[1] = space->edges[i][1];
            corners[2] = (uint8_t)third;
            if ((joined[corners[0]] & joined[corners[1]]) >> third & 1)
                space->triangle_count += blend_triangle_is_empty(space, corners);
        }
}

/* ---- Adding one ---- */

static void place_blend_points(stn_blend_space *space, const stance_blend_point *points) {
    stn_blend_place low = {points[0].x, points[0].y};
    stn_blend_place high = low;
    space->parameters = 1;
    for (int i = 0; i < space->point_count; i++) {
        stn_blend_place at = {points[i].x, points[i].y};
        low = (stn_blend_place){at.x < low.x ? at.x : low.x, at.y < low.y ? at.y : low.y};
        high = (stn_blend_place){at.x > high.x ? at.x : high.x, at.y > high.y ? at.y : high.y};
        space->parameters = at.y != 0 ? 2 : space->parameters;
    }
    space->scale = (stn_blend_place){high.x > low.x ? 1 / (high.x - low.x) : 0,
                                     high.y > low.y ? 1 / (high.y - low.y) : 0};
    for (int i = 0; i < space->point_count; i++)
        space->places[i] =
            (stn_blend_place){points[i].x * space->scale.x, points[i].y * space->scale.y};
}

static stance_result find_blend_clips(const stance_rig *rig, const stance_blend_space_desc *desc,
                                      stn_blend_space *space, stn_clip *clip) {
    for (int i = 0; i < desc->point_count; i++) {
        const stance_blend_point *point = &desc->points[i];
        if (!isfinite(point->x) || !isfinite(point->y))
            return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                             "point %d of blend space \"%s\" is not finite", i, desc->name);
        int number = stance_rig_find_clip(rig, point->clip);
        if (!number)
            return stn_refuse(STANCE_UNKNOWN_CLIP, "blend space \"%s\": %s", desc->name,
                              stance_last_error());
        if (rig->clips[number].space)
            return stn_refuse(STANCE_UNSUPPORTED,
                              "blend space \"%s\" cannot hold \"%s\", another blend space",
                              desc->name, point->clip);
        for (int other = 0; other < i; other++)
            if (desc->points[other].x == point->x && desc->points[other].y == point->y)
                return stn_refuse(STANCE_CONFLICT,
                                  "blend space \"%s\" has \"%s\" and \"%s\" at the same place",
                                  desc->name, desc->points[other].clip, point->clip);
        space->clips[i] = (uint16_t)number;
        if (rig->clips[number].length > clip->length)
            clip->length = rig->clips[number].length;
    }
    return stn_ok();
}

static stance_result set_blend_phases(const stance_rig *rig, const stance_blend_space_desc *desc,
                                      const stance_blend_phase *phases, stn_blend_space *space) {
    for (int i = 0; phases && i < desc->point_count; i++) {
        stance_blend_phase point = phases[i];
        if (!(point.phase >= 0 && point.phase <= 1) || (point.own_pace && point.phase > 0))
            return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT,
                             "the phase of \"%s\" in blend space \"%s\" must be from 0 to 1, and "
                             "cannot go with its own pace",
                             desc->points[i].clip, desc->name);
        space->phases[i] = point.own_pace ? STN_OWN_PACE : (float)fmod(point.phase, 1);
        space->is_out_of_phase |= space->phases[i] != 0;
        space->has_own_pace |= point.own_pace;
    }
    return stn_ok();
}

stance_result stance_rig_add_blend_space(stance_rig *rig, const stance_blend_space_desc *space) {
    return stance_rig_add_phased_blend_space(rig, space, NULL);
}

stance_result stance_rig_add_phased_blend_space(stance_rig *rig,
                                                const stance_blend_space_desc *space,
                                                const stance_blend_phase *phases) {
    stn_clear_error();
    if (!rig || !space || space->point_count < 1 || !space->points)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_add_blend_space needs a rig and at least one point");
    if (space->point_count > STANCE_MAX_BLEND_POINTS)
        return stn_refuse(STANCE_TOO_LARGE, "a blend space has at most %d points",
                          STANCE_MAX_BLEND_POINTS);
    stn_clip clip = {0};
    stance_result result = stn_rig_prepare_clip(rig, space->name, &clip);
    if (!result.ok)
        return result;

    size_t count = (size_t)space->point_count;
    stn_blend_space *made = stn_allocate(&rig->allocator, 1, sizeof *made);
    blend_candidate *candidates =
        stn_allocate(&rig->allocator, count * count / 2, sizeof *candidates);
    result = made && candidates ? find_blend_clips(rig, space, made, &clip) : stn_out_of_memory();
    if (result.ok)
        result = set_blend_phases(rig, space, phases, made);
    if (result.ok) {
        made->point_count = space->point_count;
        place_blend_points(made, space->points);
        join_blend_points(made, candidates);
        clip.space = clip.block = made;
        clip.block_size = sizeof *made;
        stn_rig_adopt_clip(rig, &clip);
    } else {
        stn_release(&rig->allocator, made);
    }
    stn_release(&rig->allocator, candidates);
    return result;
}

/* ---- Weights ---- */

/* What matters to a clip's pace, from least to most. */
typedef enum { PACE_INSTANT, PACE_OWN, PACE_STILL, PACE_MOVING } clip_pace;

static clip_pace pace_of_clip(const stance_rig *rig, const stn_clip *clip) {
    if (clip->length <= 2 * STN_TIME_SLACK)
        return PACE_INSTANT;
    bool moves = clip->key_count > 0 || clip->morph_count > 0 || clip->marker_count > 0;
    /* On a rig with no joints a clip stands for movement that the game draws. */
    moves |= rig->joint_count == 0;
    for (int part = 0; !moves && clip->parts && part < stn_rig_part_count(rig); part++)
        moves = clip->parts[part].loose_count > 0;
    return moves ? PACE_MOVING : PACE_STILL;
}

/* The weighted mean of the clips' lengths, in which a still pose has no say beside one that moves.
 */
static double blend_lap_length(const stance_rig *rig, const stn_blend *blend) {
    clip_pace paces[3];
    clip_pace most = PACE_INSTANT;
    for (int i = 0; i < blend->count; i++) {
        paces[i] = pace_of_clip(rig, &rig->clips[blend->clips[i]]);
        if (blend->phases[i] == STN_OWN_PACE && paces[i] > PACE_OWN)
            paces[i] = PACE_OWN;
        most = paces[i] > most ? paces[i] : most;
    }
    double length = 0, weight = 0;
    int counted = 0;
    for (int i = 0; i < blend->count; i++) {
        if (paces[i] != most)
            continue;
        length += blend->weights[i] * rig->clips[blend->clips[i]].length;
        weight += blend->weights[i];
        counted++;
    }
    return counted == blend->count ? blend->length : length / weight;
}

static stn_blend gather_blend(const stance_rig *rig, const stn_blend_space *space,
                              const uint8_t *points, const double *weights, int count) {
    STN_ASSERT(count <= 3);
    stn_blend blend = {0};
    for (int i = 0; i < count; i++) {
        if (weights[i] < 1e-9)
            continue;
        /* One clip may stand at several points. */
        int at = 0;
        while (at < blend.count && (blend.clips[at] != space->clips[points[i]] ||
                                    blend.phases[at] != space->phases[points[i]]))
            at++;
        blend.count += at == blend.count;
        blend.clips[at] = space->clips[points[i]];
        blend.phases[at] = space->phases[points[i]];
        blend.weights[at] += weights[i];
        blend.length += weights[i] * rig->clips[blend.clips[at]].length;
        blend.heaviest = blend.weights[at] > blend.weights[blend.heaviest] ? at : blend.heaviest;
    }
    blend.length = blend_lap_length(rig, &blend);
    return blend;
}

stn_blend stn_blend_at(const stance_rig *rig, int clip, float x, float y) {
    const stn_blend_space *space = rig->clips[clip].space;
    if (!space)
        return (stn_blend){1, 0, {(uint16_t)clip}, {1}, rig->clips[clip].length, {0}};
    stn_blend_place at = {x * space->scale.x, y * space->scale.y};
    double weights[3];
    for (int i = 0; i < space->triangle_count; i++)
        if (blend_triangle_weights(space, space->triangles[i], at, weights))
            return gather_blend(rig, space, space->triangles[i], weights, 3);

    /* So far out, a double could no longer tell which edge is nearest. */
    double x_out = at.x - space->places[0].x;
    double y_out = at.y - space->places[0].y;
    double shrink = 1e6 / (fabs(x_out) + fabs(y_out) + 1);
    if (shrink < 1)
        at = (stn_blend_place){space->places[0].x + x_out * shrink,
                               space->places[0].y + y_out * shrink};
    int nearest = 0;
    double least = INFINITY;
    double nearest_along = 0;
    for (int i = 0; i < space->edge_count; i++) {
        double along;
        double distance = blend_edge_distance(space->places[space->edges[i][0]],
                                              space->places[space->edges[i][1]], at, &along);
        if (distance < least) {
            nearest = i;
            least = distance;
            nearest_along = along;
        }
    }
    return gather_blend(rig, space, space->edges[nearest],
                        (const double[]){1 - nearest_along, nearest_along}, 2);
}
