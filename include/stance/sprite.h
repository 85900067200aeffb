/* Sprite clips: frames and a rate go in, and the number of the frame to draw comes out.
 *
 * A sprite clip is an ordinary clip that moves no joint. It has markers and windows, ends, loops,
 * serves as a gait and rolls back like any other. A rig with no joints is enough to hold them. */
#ifndef STANCE_SPRITE_H
#define STANCE_SPRITE_H

#include <stance/animator.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_SPRITE_FRAMES = 4096,   /* in one clip */
    STANCE_MAX_FRAME_NUMBER = 1 << 24, /* so that a variable holds any exactly */
    STANCE_NO_FRAME = -1
};

typedef struct {
    const char *name;
    int frame_count;          /* at least 1 */
    const int *frames;        /* the game's own numbers, from 0 up; repeat one to hold it longer */
    double frames_per_second; /* 12 */
} stance_sprite_desc;

/* Copies the clip, whose length is its frames over their rate. A marker in it that gives a `frame`
 * counts from the clip's start, and by default at the clip's own rate. Refuses what
 * stance_rig_add_clip does, and too many frames (STANCE_TOO_LARGE). */
STANCE_API stance_result stance_rig_add_sprite(stance_rig *rig, const stance_sprite_desc *sprite);

/* The frame that a clip shows at a time, with no looping. STANCE_NO_FRAME for any other clip. */
STANCE_API int stance_rig_frame(const stance_rig *rig, int clip, double seconds);

/* The frame of the layer's newest clip, whatever is fading out beneath it, and of a blend space's
 * heaviest. STANCE_NO_FRAME when that is no sprite clip. Expressions ask with `frame`. */
STANCE_API int stance_animator_frame(const stance_animator *animator, int layer);

#ifdef __cplusplus
}
#endif

#endif
