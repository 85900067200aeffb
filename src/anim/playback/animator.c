/* A lone animator, and questions about any animator. */
#include "anim/playback/animator.h"

#include "anim/playback/fade.h"
#include "anim/playback/mix.h"
#include "anim/playback/steer.h"
#include "anim/rig/holds.h"
#include "base/text.h"

#include <stance/sprite.h>
#include <string.h>

_Static_assert(sizeof(stn_anim_state) + sizeof(stn_layer_state) == 272, "the state has grown");

/* Its state and then its events follow in the same block. */
typedef struct {
    stance_animator animator;
    stn_anim_setup *setup;
    stn_anim_queue queue;
    stn_anim_extras extras;
} lone_animator;

static lone_animator *allocate_lone_animator(const stn_anim_setup *setup, int event_capacity) {
    const int most_events = 1 << 24;
    if (event_capacity < 0) {
        (void)stn_fault(&setup->faults, STANCE_BAD_ARGUMENT,
                        "an animator's event_capacity must not be negative");
        return NULL;
    }
    if (event_capacity > most_events) {
        stn_set_error("an animator has room for at most %d events", most_events);
        return NULL;
    }
    size_t head = sizeof(lone_animator) + stn_anim_state_size(setup);
    return stn_allocate(&setup->allocator, head + (size_t)event_capacity * sizeof(stn_anim_event),
                        1);
}

stance_animator *stance_animator_create(const stance_rig *rig, const stance_animator_desc *desc) {
    stn_anim_setup *setup;
    if (!stn_anim_setup_create(rig, desc, &setup).ok)
        return NULL;
    int capacity = desc && desc->event_capacity ? desc->event_capacity : 256;
    lone_animator *lone = allocate_lone_animator(setup, capacity);
    if (!lone) {
        stn_anim_setup_destroy(setup);
        return NULL;
    }
    char *state = (char *)(lone + 1);
    *lone = (lone_animator){.animator = {setup, (void *)state, &lone->queue, &lone->extras},
                            .setup = setup,
                            .queue = {.items = (void *)(state + stn_anim_state_size(setup)),
                                      .capacity = (uint32_t)capacity,
                                      .drop_oldest = desc && desc->drop_oldest}};
    stn_anim_state_init(setup, lone->animator.state);
    stn_rig_begin_use(rig);
    return &lone->animator;
}

void stance_animator_destroy(stance_animator *animator) {
    if (!animator)
        return;
    stn_anim_setup *setup = ((lone_animator *)animator)->setup;
    const stance_rig *rig = setup->rig;
    stn_release(&setup->allocator, animator);
    stn_anim_setup_destroy(setup);
    stn_rig_end_use(rig);
}

const stance_rig *stance_animator_rig(const stance_animator *animator) {
    return animator ? animator->setup->rig : NULL;
}

int stance_animator_find_layer(const stance_animator *animator, const char *name) {
    name = name ? name : "";
    size_t size = strlen(name);
    stn_speller speller = stn_speller_start(name, size);
    int near_match = -1;
    int near_matches = 0;
    for (int layer = 1; animator && layer < animator->setup->layer_count; layer++) {
        const char *own = animator->setup->layers[layer].name;
        if (!*own)
            continue;
        if (strcmp(own, name) == 0)
            return layer;
        if (stn_text_equal_folded(own, strlen(own), name, size)) {
            near_match = layer;
            near_matches++;
        }
        stn_speller_offer(&speller, own);
    }
    if (near_matches == 1)
        return near_match;
    stn_set_error("no layer named \"%s\"", name);
    stn_speller_suggest(&speller);
    return -1;
}

static const stn_layer_state *questioned_layer(const stance_animator *animator, int layer) {
    bool exists = animator && layer >= 0 && layer < animator->setup->layer_count;
    return exists ? &animator->state->layers[layer] : NULL;
}

stance_activity stance_animator_activity(const stance_animator *animator) {
    if (!animator)
        return STANCE_ACTIVITY_IDLE;
    return animator->state->layers[0].action.clip ? STANCE_ACTIVITY_ACTION
                                                  : (stance_activity)animator->state->gait;
}

const char *stance_activity_name(stance_activity activity) {
    static const char *const names[] = {"idle", "walk", "run", "action"};
    return (unsigned)activity < STN_COUNT(names) ? names[activity] : "unknown";
}

stance_action_info stance_animator_action(const stance_animator *animator, int layer) {
    const stn_layer_state *state = questioned_layer(animator, layer);
    if (!state)
        return (stance_action_info){0};
    return (stance_action_info){state->action.clip, state->action.generation,
                                state->action.priority, state->action.stage == STN_ACTION_HELD};
}

int stance_animator_playing(const stance_animator *animator, int layer, stance_playing_clip *clips,
                            int capacity) {
    const stn_layer_state *state = questioned_layer(animator, layer);
    if (!state)
        return 0;
    stn_mix mix;
    stn_layer_mix(animator->setup->rig, state, 0, 0, &mix);
    double total = 0;
    for (int i = 0; i < mix.count; i++)
        total += mix.entries[i].weight;
    for (int i = 0; clips && i < mix.count && i < capacity; i++)
        clips[i] = (stance_playing_clip){mix.entries[i].clip, mix.entries[i].time,
                                         mix.entries[i].weight / total};
    return mix.count;
}

double stance_animator_phase(const stance_animator *animator, int layer) {
    const stn_layer_state *state = questioned_layer(animator, layer);
    if (!state)
        return 0;
    bool is_asked = state->action.stage == STN_ACTION_ASKED;
    const stn_clip *clip =
        &animator->setup->rig->clips[is_asked ? state->action.clip : state->lead.clip];
    if (stn_is_instant(clip->length))
        return 0;
    stn_action_state action = state->action;
    double time = is_asked ? stn_action_settle(clip, &action) : state->lead.time;
    return stn_kept_between(clip->space && !is_asked ? time : time / clip->length, 0, 1);
}

/* An action that has been asked for counts as being at its start. */
int stance_animator_frame(const stance_animator *animator, int layer) {
    const stn_layer_state *state = questioned_layer(animator, layer);
    if (!state)
        return STANCE_NO_FRAME;
    const stn_anim_setup *setup = animator->setup;
    int clip = state->lead.clip;
    double time = state->lead.time;
    stn_layer_controls controls = state->now;
    if (state->action.stage == STN_ACTION_ASKED) {
        stn_action_state action = state->action;
        const stn_clip *asked = &setup->rig->clips[action.clip];
        clip = action.clip;
        time = asked->space ? 0 : stn_action_settle(asked, &action);
        controls = state->wanted;
    } else if (layer == 0 && !animator->state->updated && setup->keeps_pose) {
        clip = setup->opening_clip;
        time = setup->rig->clips[clip].space ? 0 : setup->opening_time;
    }
    if (!setup->rig->clips[clip].space)
        return stance_rig_frame(setup->rig, clip, time);
    stn_blend blend = stn_blend_at(setup->rig, clip, controls.x, controls.y);
    return stance_rig_frame(
        setup->rig, blend.clips[blend.heaviest],
        stn_blend_clip_time(setup->rig, &blend, blend.heaviest, time, state->clock));
}

stance_root_motion stance_animator_root_motion(const stance_animator *animator) {
    return animator ? animator->state->motion : (stance_root_motion){0};
}

bool stance_animator_poll(stance_animator *animator, stance_anim_event *event) {
    stn_anim_event taken;
    if (!animator || !animator->events || !stn_anim_queue_take(animator->events, &taken))
        return false;
    if (event)
        *event = stn_anim_event_expand(animator->setup->rig, taken);
    return true;
}

uint64_t stance_animator_dropped_events(const stance_animator *animator) {
    return animator && animator->events ? animator->events->dropped : 0;
}
