/* Follows a target's clips. A weight is written as a value and a slope, and again only when it
 * strays from that line, so a whole fade takes a record or two. */
#include "trace/clips.h"

#include "stage/world/stage.h"
#include "trace/output.h"
#include "trace/targets.h"

#include <math.h>
#include <stdlib.h>

enum { TRACE_WEIGHT_TOLERANCE = STN_TRACE_WHOLE_WEIGHT / 250 };

static void add_traced_weight(stn_traced_target *traced, int layer, int clip, double weight) {
    stance_trace *trace = traced->group->trace;
    uint32_t at = 0;
    while (at < traced->fade_count &&
           (traced->fades[at].layer != layer || traced->fades[at].clip != clip))
        at++;
    if (at == traced->fade_count) {
        if (!stn_reserve(&trace->allocator, &traced->fades, &traced->fade_capacity, (size_t)at + 1,
                         sizeof *traced->fades)) {
            stn_trace_fail(trace, STANCE_OUT_OF_MEMORY);
            return;
        }
        traced->fades[traced->fade_count++] = (stn_traced_fade){.layer = layer, .clip = clip};
    }
    int32_t sum = traced->fades[at].now + (int32_t)round(weight * STN_TRACE_WHOLE_WEIGHT);
    traced->fades[at].now = sum < STN_TRACE_WHOLE_WEIGHT ? sum : STN_TRACE_WHOLE_WEIGHT;
}

static bool weight_is_at_an_end(int32_t weight) {
    return weight <= 0 || weight >= STN_TRACE_WHOLE_WEIGHT;
}

static void write_traced_fade(stn_traced_target *traced, const stance_rig *rig,
                              stn_traced_fade *fade) {
    int32_t expected = fade->expected + fade->slope;
    if (weight_is_at_an_end(expected))
        expected = expected > 0 ? STN_TRACE_WHOLE_WEIGHT : 0;
    bool at_an_end = weight_is_at_an_end(fade->now);
    if (abs(fade->now - expected) > (at_an_end ? 0 : TRACE_WEIGHT_TOLERANCE)) {
        expected = fade->now;
        fade->slope = at_an_end ? 0 : fade->now - fade->before;
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_WEIGHT, {(uint64_t)fade->layer},
                              {(uint64_t)fade->now}, {.integer = fade->slope},
                              {.text = stance_rig_clip(rig, fade->clip).name});
    }
    fade->expected = expected;
    fade->before = fade->now;
    fade->now = 0;
}

static void follow_traced_layer(stn_traced_target *traced, const stance_animator *animator,
                                int layer) {
    stance_action_info action = stance_animator_action(animator, layer);
    if (action.clip && action.generation > traced->generation)
        STN_TRACED_TARGET_PUT(traced, STN_TRACE_ANIMATION, {STN_TRACE_STARTED},
                              {.text = stance_rig_clip(animator->setup->rig, action.clip).name},
                              {.text = ""});
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    int count = stance_animator_playing(animator, layer, clips, STANCE_MAX_PLAYING_CLIPS);
    double share = layer ? animator->state->layers[layer].now.weight : 1;
    for (int i = 0; i < count && i < STANCE_MAX_PLAYING_CLIPS; i++)
        if (clips[i].clip)
            add_traced_weight(traced, layer, clips[i].clip, clips[i].weight * share);
}

void stn_traced_target_follow_clips(stn_traced_target *traced) {
    const stn_group *group = traced->group->store->host_data;
    if (!group->parts.columns[STN_COLUMN_PLAYER])
        return;
    const stance_animator *animator = stance_target_animator(group->stage, traced->target);
    if (!animator)
        return;
    for (int layer = 0; layer < animator->setup->layer_count; layer++)
        follow_traced_layer(traced, animator, layer);
    traced->generation = animator->state->generations;
    for (uint32_t i = traced->fade_count; i-- > 0;) {
        write_traced_fade(traced, animator->setup->rig, &traced->fades[i]);
        if (traced->fades[i].before == 0)
            traced->fades[i] = traced->fades[--traced->fade_count];
    }
}
