/* Which of a humanoid's joints a retargeted clip drives, and what in the source drives each.
 *
 * A joint's "turn" is its rotation away from the reference pose, in the upright space. A joint that
 * is not driven has the turn of the one above it. */
#ifndef STN_ANIM_RETARGET_DRIVE_H
#define STN_ANIM_RETARGET_DRIVE_H

#include "anim/retarget/physique.h"

typedef struct {
    int joint;
    int bone;       /* -1 for a joint along the spine or the neck */
    int sources[2]; /* its turn is a mix of these two joints'; -1 for no turn */
    double mix;
    stn_dquat offset; /* from its own reference pose to the source's */
    int carrier;      /* the nearest driven joint above it in the tree, or -1 */
    /* The one that it moves with. That is not its carrier where a rig hangs a foot or an arm from
     * the root, and -1 for the root and the hips. */
    int leader;
} stn_driven_joint;

typedef struct {
    const stn_physique *source, *target;
    stn_driven_joint *joints; /* each after its leader */
    int count;
    int of_bone[STANCE_HUMANOID_BONES]; /* indices of `joints`, or -1 */
    double scale;                       /* of the legs, from the source's to the target's */
} stn_drive;

bool stn_drive_plan(const stn_physique *source, const stn_physique *target,
                    stn_clip_scratch *scratch, stn_drive *drive);

/* The turn of each driven joint for a pose of the source. */
void stn_drive_turns(const stn_drive *drive, const stn_joint_frame *source, stn_dquat *turns);
typedef struct {
    stn_dvec root, hips;
    stn_dvec sockets[2]; /* how far each thigh is from its usual place on the hips */
} stn_drive_anchors;

/* Where each driven joint then is. */
void stn_drive_places(const stn_drive *drive, const stn_dquat *turns,
                      const stn_drive_anchors *anchors, stn_dvec *places);

#endif
