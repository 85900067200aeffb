/* A blend space: points joined into triangles, or into a line when they all lie on one. */
#ifndef STN_ANIM_RIG_BLEND_SPACE_H
#define STN_ANIM_RIG_BLEND_SPACE_H

#include "anim/rig/clip.h"

enum {
    STN_MOST_BLEND_EDGES = 3 * STANCE_MAX_BLEND_POINTS,
    STN_MOST_BLEND_TRIANGLES = 2 * STANCE_MAX_BLEND_POINTS
};

/* In place of a phase: the clip runs on the layer's clock. */
#define STN_OWN_PACE (-1.0F)

typedef struct {
    double x, y;
} stn_blend_place;

struct stn_blend_space {
    int parameters, point_count, edge_count, triangle_count;
    stn_blend_place scale; /* fits the points in a unit square, whatever the two axes measure */
    stn_blend_place places[STANCE_MAX_BLEND_POINTS];
    uint16_t clips[STANCE_MAX_BLEND_POINTS];
    float phases[STANCE_MAX_BLEND_POINTS]; /* in laps, or STN_OWN_PACE */
    bool is_out_of_phase, has_own_pace;    /* at some point; the second implies the first */
    uint8_t edges[STN_MOST_BLEND_EDGES][2];
    uint8_t triangles[STN_MOST_BLEND_TRIANGLES][3];
};

/* The clips that have weight at one place. */
typedef struct {
    int count, heaviest;
    uint16_t clips[3];
    double weights[3];
    double length; /* of one lap of them together */
    float phases[3];
} stn_blend;

/* A plain clip gives itself. */
stn_blend stn_blend_at(const stance_rig *rig, int clip, float x, float y);

#endif
