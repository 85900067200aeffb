/* Keeping feet where the source plants them. Legs of other proportions that point as the source's
 * do would slide, so the hips shift to make up for it, and with both feet down the legs give a few
 * degrees as well. If that is not enough, the pelvis turns, and as a last resort the thighs
 * shift in their sockets. */
#ifndef STN_ANIM_RETARGET_PLANT_H
#define STN_ANIM_RETARGET_PLANT_H

#include "anim/retarget/geometry.h"

typedef struct {
    stn_dvec ankle, toes;
    double height; /* of the sole's lower end, above the floor */
} stn_foot_place;

typedef struct {
    stn_foot_place source, target;
    stn_dvec bones[2]; /* the target's thigh and shin, from joint to joint */
    stn_dvec bent[2];  /* the result: the same, as they are to point */

    stn_dvec give; /* and how far the thigh is to leave its socket */

    /* The rest is for plant.c. */
    bool held;               /* the foot is planted from this key to the next */
    stn_dvec slip;           /* what it would slide by in that time */
    stn_dvec wanted, missed; /* the shift that keeps it planted, and the part not achieved */
    double grip;             /* how much that matters, from 0 to 1 */
} stn_plant_leg;

typedef struct {
    double duration; /* until the next key */
    stn_plant_leg legs[2];
    stn_dvec sockets;               /* from between the target's thighs to the left one */
    stn_dvec shift, turned_sockets; /* the result, for the hips */
} stn_plant_key;

typedef struct {
    stn_plant_key *keys;
    int count;
    bool loops; /* the last key is the first again, and has to stay so */
    double source_leg, scale;
} stn_planting;

void stn_retarget_feet(const stn_planting *planting);

#endif
