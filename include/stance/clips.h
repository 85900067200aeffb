/* Clips from anywhere: taking another rig's clips, retargeting them, trimming and mirroring.
 *
 * Each call bakes ordinary clips, so playing them costs nothing more. Call them while loading. */
#ifndef STANCE_CLIPS_H
#define STANCE_CLIPS_H

#include <stance/rig.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Says which file a rig came from, as the importers do. If it has one clip, that is then also
 * found by the file's stem: "Jab" for "clips/Jab.fbx". */
STANCE_API stance_result stance_rig_set_file(stance_rig *rig, const char *path);

#ifdef __cplusplus
}
#endif

#endif
