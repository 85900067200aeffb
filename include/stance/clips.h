/* Clips from anywhere: taking another rig's clips, retargeting them, trimming and mirroring.
 *
 * Each call bakes ordinary clips, with the same bits on every platform, so playing them costs
 * nothing more. Call them while loading. A refusal adds no clip. */
#ifndef STANCE_CLIPS_H
#define STANCE_CLIPS_H

#include <stance/rig.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Says which file a rig came from, as the importers do. If it has one clip, that is then also
 * found by the file's stem: "Jab" for "clips/Jab.fbx". */
STANCE_API stance_result stance_rig_set_file(stance_rig *rig, const char *path);

/* An equal rig, or NULL. Either may then be added to or destroyed without the other. It costs
 * little, since the keys are shared. */
STANCE_API stance_rig *stance_rig_copy(const stance_rig *original);

typedef struct {
    const char *name; /* for the source's only clip; each of several is then "name/clip" */
    /* Hears of a clip whose name was taken, and of joints whose motion had nowhere to go. */
    stance_warning_fn *on_warning;
    void *warning_data;
} stance_clips_desc;

/* Adds all of the source's clips, with their markers and windows. The source may then be destroyed.
 *
 * Two humanoids with different skeletons are retargeted. Otherwise the keys go to the joints of the
 * same names, bit for bit, and it is STANCE_MISMATCH if there are none.
 *
 * A clip keeps its name, and is also found as "stem/name", or if it is the only one as "stem", the
 * stem being that of the source's file. Where its name is taken, it has only that other one. */
STANCE_API stance_result stance_rig_add_clips(stance_rig *rig, const stance_rig *source,
                                              const stance_clips_desc *desc);

typedef struct {
    const char *name; /* of the new clip */
    const char *clip; /* the one that it is made from */
    double from, to;  /* seconds; `to` is by default the end */
    bool mirror;      /* swaps left and right, in markers' names too */
} stance_derived_clip_desc;

/* Adds a trimmed or mirrored copy of a clip, with the markers that fall inside it. A clip that
 * travels sets out from where the old one did. A time past the end is STANCE_TOO_LARGE. */
STANCE_API stance_result stance_rig_derive_clip(stance_rig *rig,
                                                const stance_derived_clip_desc *desc);

/* ---- Humanoids. Their bones are Root, Hips, Spine, Chest, Neck and Head, and with Left or Right
 * before them Shoulder, UpperArm, Forearm, Hand, Thigh, Shin, Foot, Toes, and Thumb, Index, Middle,
 * Ring and Little with 1, 2 or 3 after. ---- */

enum { STANCE_HUMANOID_BONES = 52 };

typedef struct {
    int joints[STANCE_HUMANOID_BONES]; /* for each bone, or -1 */
} stance_humanoid;

/* "" for an index out of range. */
STANCE_API const char *stance_humanoid_bone_name(int bone);

/* Finds the bones from the joints' names and the shape of their tree. With no hips or a limb
 * missing it is STANCE_UNSUPPORTED, and `humanoid` holds what was found. */
STANCE_API stance_result stance_rig_find_humanoid(const stance_rig *rig, stance_humanoid *humanoid);

/* Says which joint a bone is, or with "" that there is none. The other bones are still found, so
 * the hands and feet are often enough. An unknown bone or joint is STANCE_UNKNOWN_NAME. */
STANCE_API stance_result stance_rig_map_bone(stance_rig *rig, const char *bone, const char *joint);

/* ---- The files that a script's rig is made from ---- */

typedef struct {
    const char *path;
    const char *name; /* as in stance_clips_desc */
} stance_clip_file;

typedef struct {
    const char *bone, *joint;
    const char *path; /* the one file that this is about; by default each that has the joint */
} stance_bone_mapping;

typedef struct {
    const stance_clip_file *files;
    size_t file_count;
    const stance_bone_mapping *bones;
    size_t bone_count;
} stance_clip_sources;

#ifdef __cplusplus
}
#endif

#endif
