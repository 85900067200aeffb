#include "anim/rig/sprite.h"

#include "anim/rig/clip_add.h"

#include <stance/sprite.h>
#include <string.h>

#define DEFAULT_SPRITE_RATE 12
#define SLOWEST_SPRITE_RATE 1e-3
#define FASTEST_SPRITE_RATE 1e3

static stance_result keep_sprite(stance_rig *rig, stn_clip *clip, const stn_sprite *timing,
                                 const int *frames) {
    size_t size = (size_t)timing->count * sizeof *frames;
    stn_sprite *kept = stn_arena_allocate(&rig->arena, &rig->allocator, 1, sizeof *kept + size);
    if (!kept)
        return stn_out_of_memory();
    *kept = *timing;
    memcpy(kept->frames, frames, size);
    for (int i = 0; i < kept->count; i++)
        if (frames[i] >= rig->frame_limit)
            rig->frame_limit = frames[i] + 1;
    clip->sprite = kept;
    return stn_ok();
}

stance_result stn_clip_inherit_sprite(stance_rig *rig, stn_clip *clip, const stn_sprite *source,
                                      double start) {
    if (!source)
        return stn_ok();
    stn_sprite timing = {source->rate, source->start + start, source->count};
    /* A clip that ends where a frame begins must not show that frame. */
    double shown = ceil((timing.start + clip->length - STN_TIME_SLACK) * timing.rate);
    double first = floor((timing.start + STN_TIME_SLACK) * timing.rate);
    timing.count = (int)fmin(fmax(shown, first + 1), timing.count);
    return keep_sprite(rig, clip, &timing, source->frames);
}

bool stn_sprites_agree(const stn_sprite *a, const stn_sprite *b) {
    if (!a || !b)
        return a == b;
    return a->rate == b->rate && a->start == b->start && a->count == b->count &&
           memcmp(a->frames, b->frames, (size_t)a->count * sizeof *a->frames) == 0;
}

static stance_result check_sprite_desc(const stance_rig *rig, const stance_sprite_desc *sprite,
                                       double rate) {
    if (sprite->frame_count < 1 || !sprite->frames)
        return stn_fault(&rig->faults, STANCE_BAD_ARGUMENT, "sprite clip \"%s\" has no frames",
                         sprite->name);
    if (sprite->frame_count > STANCE_MAX_SPRITE_FRAMES)
        return stn_refuse(STANCE_TOO_LARGE, "a sprite clip has at most %d frames",
                          STANCE_MAX_SPRITE_FRAMES);
    if (!(rate >= SLOWEST_SPRITE_RATE && rate <= FASTEST_SPRITE_RATE))
        return stn_refuse(STANCE_BAD_ARGUMENT,
                          "sprite clip \"%s\" must have from 0.001 to 1000 frames a second",
                          sprite->name);
    for (int i = 0; i < sprite->frame_count; i++)
        if (sprite->frames[i] < 0 || sprite->frames[i] > STANCE_MAX_FRAME_NUMBER)
            return stn_refuse(STANCE_BAD_ARGUMENT,
                              "sprite clip \"%s\" has the frame %d; a frame is from 0 to %d",
                              sprite->name, sprite->frames[i], STANCE_MAX_FRAME_NUMBER);
    return stn_ok();
}

stance_result stance_rig_add_sprite(stance_rig *rig, const stance_sprite_desc *sprite) {
    stn_clear_error();
    if (!rig || !sprite)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_rig_add_sprite needs a rig and a sprite clip");
    double rate = sprite->frames_per_second != 0 ? sprite->frames_per_second : DEFAULT_SPRITE_RATE;
    stn_clip made = {0};
    STN_TRY(stn_rig_prepare_clip(rig, sprite->name, &made));
    STN_TRY(check_sprite_desc(rig, sprite, rate));
    stance_result result =
        stn_clip_build(rig, &(stance_clip_desc){.length = sprite->frame_count / rate}, &made);
    if (result.ok)
        result = keep_sprite(rig, &made, &(stn_sprite){.rate = rate, .count = sprite->frame_count},
                             sprite->frames);
    if (result.ok)
        stn_rig_adopt_clip(rig, &made);
    else
        stn_clip_release(rig, &made);
    return result;
}

int stance_rig_frame(const stance_rig *rig, int clip, double seconds) {
    if (clip < 1 || clip > stance_rig_clip_count(rig) || !rig->clips[clip].sprite)
        return STANCE_NO_FRAME;
    const stn_sprite *sprite = rig->clips[clip].sprite;
    /* With the markers' slack, a frame comes on the same tick as a marker at its start. */
    double index = (sprite->start + fmax(seconds, 0) + STN_TIME_SLACK) * sprite->rate;
    return sprite->frames[(int)fmin(index, sprite->count - 1)];
}
