/* A rig: a tree of joints with its skins, clips and markers, shared by any number of animators.
 *
 * Joints and skins are indexed from 0, like the arrays that they came from and the buffers that a
 * pose fills. Clips are numbered from 1, and 0 is no clip. Any number of threads may read a rig at
 * once, but none while something is being added to it. */
#ifndef STANCE_RIG_H
#define STANCE_RIG_H

#include <stance/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_JOINTS = 65535,
    STANCE_MAX_CLIPS = 65535, /* blend spaces count as clips */
    STANCE_MAX_MORPH_WEIGHTS = 1 << 20,
    STANCE_MAX_TRACK_KEYS = 1 << 24,
    STANCE_MAX_BLEND_POINTS = 64,
    STANCE_MAX_MARKER_NAME = 63 /* bytes */
};

typedef struct stance_rig stance_rig;

/* Applied as scale, then rotation, then translation. */
typedef struct {
    stance_vec3 translation;
    stance_quat rotation;
    stance_vec3 scale;
} stance_transform;

/* Row-major: m[row][3] is the translation. */
typedef struct {
    float m[3][4];
} stance_matrix;

typedef struct {
    const char *name;
    int joint_count;
    const int *joints;                  /* the rig's joint for each of the mesh's */
    const stance_matrix *inverse_binds; /* one for each of `joints`; NULL means identities */
} stance_skin_desc;

/* Everything is copied. A rig may have no joints: its clips then only keep time. */
typedef struct {
    int joint_count;
    const int *parents;           /* -1 for a root, in any order; NULL makes them all roots */
    const char *const *names;     /* may be NULL, hold NULLs, or repeat a name */
    const stance_transform *rest; /* each relative to its parent; NULL means identities */
    const int *morph_counts;      /* how many morph weights each joint has; NULL means none */
    const float *morph_weights;   /* those at rest, joint after joint; NULL means zeros */
    int skin_count;
    const stance_skin_desc *skins;
    stance_allocator allocator;
    stance_fault_fn *on_fault;
    void *fault_data;
} stance_rig_desc;

/* NULL on failure. A cycle, an index out of range or a number that is not finite is a fault. */
STANCE_API stance_rig *stance_rig_create(const stance_rig_desc *desc);
/* While an animator or a target has it, this is a fault and does nothing. If a chart or a stage
 * merely knows it, its memory is freed when they let go. */
STANCE_API void stance_rig_destroy(stance_rig *rig);

/* ---- Clips ---- */

typedef enum {
    STANCE_TRACK_TRANSLATION, /* 3 numbers a key */
    STANCE_TRACK_ROTATION,    /* 4, xyzw; normalised for you */
    STANCE_TRACK_SCALE,       /* 3 */
    STANCE_TRACK_MORPH        /* one for each of the joint's morph weights */
} stance_track_kind;

typedef enum {
    STANCE_INTERPOLATE_LINEAR,
    STANCE_INTERPOLATE_STEP,
    STANCE_INTERPOLATE_CUBIC /* as in glTF: each key is an in-tangent, a value, an out-tangent */
} stance_interpolation;

typedef struct {
    int joint;
    stance_track_kind kind;
    stance_interpolation interpolation;
    int key_count;      /* at least 1 */
    const float *times; /* seconds, from 0 up, never decreasing */
    const float *values;
} stance_track_desc;

/* Give `time` or `frame`, not both. */
typedef struct {
    const char *name;
    double time;
    double frame;             /* counted from 0 */
    double frames_per_second; /* 60, or in a sprite clip its own rate */
} stance_marker_desc;

typedef struct {
    const char *name;
    double length; /* seconds; by default the time of the last key */
    int track_count;
    const stance_track_desc *tracks; /* of two for the same thing, the later counts */
    int marker_count;
    const stance_marker_desc *markers;
} stance_clip_desc;

/* Copies the clip, which gets the next number. What has no track stays at rest. Refuses an empty
 * name (STANCE_BAD_NAME), a taken one (STANCE_DUPLICATE_NAME), and what add_marker refuses. */
STANCE_API stance_result stance_rig_add_clip(stance_rig *rig, const stance_clip_desc *clip);
/* The same, but keys may lie before zero or past the length. They only shape what is between. */
STANCE_API stance_result stance_rig_add_overhanging_clip(stance_rig *rig,
                                                         const stance_clip_desc *clip);

/* Refuses a name that is empty, not UTF-8 or too long (STANCE_BAD_NAME), a time past the clip's
 * end (STANCE_TOO_LARGE) and a blend space (STANCE_UNSUPPORTED). Markers at one time fire in the
 * order they were added. Adding the same name at the same time again changes nothing. */
STANCE_API stance_result stance_rig_add_marker(stance_rig *rig, const char *clip,
                                               const stance_marker_desc *marker);

typedef struct {
    const char *clip;
    float x, y; /* leave every y at 0 for a space with one parameter */
} stance_blend_point;

typedef struct {
    const char *name;
    int point_count;
    const stance_blend_point *points; /* in any order, no two at one place */
} stance_blend_space_desc;

/* A blend space takes a clip's name and number, and plays wherever a clip can. It mixes the two or
 * three clips around the layer's parameters, in phase; outside its points, the nearest edge. */
STANCE_API stance_result stance_rig_add_blend_space(stance_rig *rig,
                                                    const stance_blend_space_desc *space);

typedef struct {
    float phase;   /* from 0 to 1: how much of a lap the point is ahead of the rest */
    bool own_pace; /* it keeps its own time and has no say in the others', as an idle should */
} stance_blend_phase;

/* The same, with some points out of phase. `phases` has an item for each point, or is NULL. */
STANCE_API stance_result stance_rig_add_phased_blend_space(stance_rig *rig,
                                                           const stance_blend_space_desc *space,
                                                           const stance_blend_phase *phases);

/* ---- Questions. An index or number out of range gives zeros and "". Names last as long as the
 * rig. A name is matched exactly, or else ignoring case where only one fits. ---- */

typedef struct {
    const char *name; /* "" when it has none */
    int parent;       /* -1 for a root */
    stance_transform rest;
    int first_morph, morph_count; /* its part of a pose's morph weights */
} stance_joint_info;

typedef struct {
    const char *name;
    double length; /* for a blend space, that of its longest clip */
    int track_count, marker_count;
    int blend_parameters; /* 1 or 2 for a blend space, and otherwise 0 */
    size_t bytes;
    const char *alias; /* another name that finds it, such as its file's stem, or "" */
} stance_clip_info;

typedef struct {
    const char *name;
    double time;
} stance_marker_info;

STANCE_API int stance_rig_joint_count(const stance_rig *rig);
STANCE_API stance_joint_info stance_rig_joint(const stance_rig *rig, int joint);
/* The first joint of that name, or -1 with the last error set. */
STANCE_API int stance_rig_find_joint(const stance_rig *rig, const char *name);
STANCE_API int stance_rig_morph_count(const stance_rig *rig);

STANCE_API int stance_rig_skin_count(const stance_rig *rig);
STANCE_API stance_skin_desc stance_rig_skin(const stance_rig *rig, int skin);

STANCE_API int stance_rig_clip_count(const stance_rig *rig);
STANCE_API stance_clip_info stance_rig_clip(const stance_rig *rig, int clip);
/* The clip's number, or 0 with the last error listing the clips that there are. */
STANCE_API int stance_rig_find_clip(const stance_rig *rig, const char *name);
/* A clip's markers are indexed from 0, in the order that they fire. */
STANCE_API stance_marker_info stance_rig_marker(const stance_rig *rig, int clip, int marker);

/* ---- Poses ---- */

/* The caller's buffers. Set those that you want filled. */
typedef struct {
    stance_transform *local; /* one for each joint, relative to its parent */
    stance_matrix *model;    /* one for each joint, in the character's space */
    stance_matrix *skinning; /* one for each joint of `skin`: model times inverse bind */
    float *morph_weights;    /* stance_rig_morph_count of them */
    int skin;
    size_t capacity; /* if set, a pose that needs more items in any one buffer is refused */
    stance_simd simd;
    /* These two change only what is drawn, and may be NULL. See <stance/pose.h>. */
    const struct stance_ground *ground;
    const struct stance_outside_pose *outside;
} stance_pose;

/* One clip alone at a time, with no looping. Clip 0 gives the rest pose. Allocates nothing. */
STANCE_API stance_result stance_rig_sample(const stance_rig *rig, int clip, double seconds,
                                           const stance_pose *pose);

/* Writes 16 floats for each matrix, column by column, as shaders take them. */
STANCE_API void stance_matrix_to_columns(const stance_matrix *matrices, size_t count,
                                         float *columns);

#ifdef __cplusplus
}
#endif

#endif
