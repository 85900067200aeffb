/* A humanoid made in code, so that a prototype or a test needs no model file. It is 1.8 m tall,
 * stands on the origin and faces +Z, so its left is +X.
 *
 * Joints:  Root, Hips, Spine, Chest, Neck, Head, and with Left or Right before them UpperArm,
 *          Forearm, Hand, Thigh, Shin, Foot, Toes. Spine and what hangs from it are the upper body.
 * Clips:   Idle, Walk, Run, WalkBack, StrafeLeft, StrafeRight, Jump, Fall, Punch, Hit, Death. These
 *          stay on the spot. Walk_RM, Run_RM, WalkBack_RM, StrafeLeft_RM and StrafeRight_RM are the
 *          same with Root travelling.
 * Markers: "footstep" at each footfall, "hit" and "recover" in Punch, "down" in Death. */
#ifndef STANCE_FIGURE_H
#define STANCE_FIGURE_H

#include <stance/mesh.h>
#include <stance/rig.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The metres a second at which the feet do not slide. */
#define STANCE_FIGURE_WALK_SPEED 1.4
#define STANCE_FIGURE_RUN_SPEED 4.0

typedef struct {
    stance_allocator allocator;
    stance_fault_fn *on_fault;
    void *fault_data;
    float shirt[3]; /* linear RGB for the mesh's shirt; blue by default */
} stance_figure_desc;

/* An ordinary rig with one skin: destroy it with stance_rig_destroy. NULL if memory runs out. */
STANCE_API stance_rig *stance_figure_create(const stance_figure_desc *desc);

/* The same joints with clips for a fight instead, to give to stance_rig_add_clips. Scripts name it
 * as STANCE_FIGURE_FIGHT. A blade goes along +Z of RightHand, and a bow in LeftHand.
 *
 * Clips:   Guard, Slash1, Slash2, Slash3, Lunge, Roll, Shoot, Throw, Stagger, Slam, Roar, GetUp.
 *          In Lunge_RM and Roll_RM, Root travels 2 m and 3 m.
 * Markers: "hit" in the blows, "release" in Shoot and Throw, "roar", and "recover" in all but
 * Guard. Windows: "swing" in the blows, and "dodge" in the rolls. */
STANCE_API stance_rig *stance_figure_create_fight(const stance_figure_desc *desc);
#define STANCE_FIGURE_FIGHT "figure-fight"

/* One mesh for the skin, with a colour at each vertex. NULL if memory runs out. */
STANCE_API stance_mesh_set *stance_figure_create_meshes(const stance_figure_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
