#include "stage/cues/play.h"

#include "anim/playback/actions.h"
#include "base/number.h"
#include "base/text.h"
#include "stage/cues/chart_cues.h"
#include "stage/cues/rig_binding.h"

#define PLAY_DEFAULT_FADE 0.15

static uint16_t play_flags(const stance_play *play) {
    bool has_fade_out = play->fade_out != 0 || play->no_fade_out || play->expressions.fade_out;
    return stn_chain_flags(play->chained, play->detached, play->mode == STANCE_PLAY_LOOP) |
           stn_flag_if(play->uninterruptible, STN_PLAN_UNINTERRUPTIBLE) |
           stn_flag_if(play->yoyo, STN_PLAN_YOYO) |
           stn_flag_if(has_fade_out, STN_PLAY_HAS_FADE_OUT) |
           stn_flag_if(play->end != 0 || play->expressions.end, STN_PLAY_HAS_END) |
           stn_flag_if(play->inertial, STN_PLAY_INERTIAL) |
           stn_flag_if(play->whole_travel, STN_PLAY_WHOLE_TRAVEL) |
           stn_flag_if(play->rate_each_tick, STN_PLAY_RATE_EACH_TICK);
}

static const char *describe_play(const stance_cue_desc *desc, stn_cue *cue, stn_cue_texts *texts) {
    const stance_play *play = desc->play;
    if (!play->clip)
        return "a play needs a clip";
    if (play->no_fade && (play->fade != 0 || play->expressions.fade))
        return "a play has both a fade and no_fade";
    if (play->no_fade_out && (play->fade_out != 0 || play->expressions.fade_out))
        return "a play has both a fade_out and no_fade_out";
    if (play->paused && (play->rate != 0 || play->expressions.rate))
        return "a play that is paused has no rate";
    cue->takes_default_fade = play->fade == 0 && !play->no_fade && !play->expressions.fade;
    cue->name = play->clip;
    cue->layer = play->layer ? play->layer : "";
    cue->plan = (stn_cue_plan){
        .kind = STN_CUE_PLAY,
        .mode = stn_enum_byte((unsigned)play->mode),
        .flags = play_flags(play),
        .priority = play->priority,
        .numbers = {play->fade != 0 || play->no_fade ? play->fade : PLAY_DEFAULT_FADE,
                    play->rate != 0 || play->paused ? play->rate : 1,
                    play->start, [STN_PLAY_FADE_OUT] = play->fade_out, play->end}};
    texts->numbers[STN_PLAY_FADE_OUT] = play->expressions.fade_out;
    texts->numbers[STN_PLAY_END] = play->expressions.end;
    texts->numbers[STN_PLAY_FADE] = play->expressions.fade;
    texts->numbers[STN_PLAY_RATE] = play->expressions.rate;
    texts->numbers[STN_PLAY_START] = play->expressions.start;
    texts->numbers[STN_PLAY_X] = play->expressions.x;
    texts->numbers[STN_PLAY_Y] = play->expressions.y;
    texts->numbers[STN_PLAY_WEIGHT] = play->expressions.weight;
    return play->expressions.weight && !play->layer ? "a play's weight needs a layer over the base"
                                                    : NULL;
}

void stn_cue_apply_default_fade(stn_cue *cue, const stance_target_defaults *defaults) {
    bool is_given = defaults->fade != 0 || defaults->no_fade;
    if (cue->takes_default_fade)
        cue->plan.numbers[STN_PLAY_FADE] = is_given ? defaults->fade + 0.0 : PLAY_DEFAULT_FADE;
}

static void caption_play(stn_caption *caption, const stn_cue *cue) {
    static const char *const modes[] = {"", " and hold", " in a loop"};
    stn_caption_add(caption, "play ", cue->name);
    stn_caption_add(caption, *cue->layer ? " on " : "", cue->layer);
    bool backwards = cue->plan.numbers[STN_PLAY_RATE] < 0;
    stn_caption_add(caption, backwards ? " backwards" : "",
                    cue->plan.flags & STN_PLAN_YOYO ? " there and back" : "");
    stn_caption_add(caption, modes[cue->plan.mode], "");
}

static void list_play_clip(const stn_cue *cue, const char *names[STN_MOST_CUE_CLIPS]) {
    names[0] = cue->name;
}

static stance_result bind_play(const stn_anim_setup *setup, const stn_cue *cue,
                               stn_cue_binding *binding) {
    binding->what = (uint16_t)stance_rig_find_clip(setup->rig, cue->name);
    return binding->what ? stn_layer_by_name(setup, cue->layer, &binding->layer)
                         : stn_failure(STANCE_UNKNOWN_CLIP);
}

void stn_animator_access_open(stn_animator_access *access, stn_target_ref ref) {
    access->queue = (stn_anim_queue){
        .items = access->items, .capacity = STN_COUNT(access->items), .drop_oldest = true};
    access->animator = stn_target_player(ref) ? stn_animator_of(ref) : (stance_animator){0};
    access->animator.events = &access->queue;
}

/* The visit that started the marker's action, or else the gait. */
static uint32_t visit_of_marker(stn_target_ref ref, uint64_t generation) {
    uint32_t visit = 0;
    STN_EACH_INSTANCE(instance, ref) {
        if (generation ? instance->kind == STN_CUE_PLAY && instance->generation == generation
                       : stn_instance_is(instance, STN_CUE_GAIT))
            visit = instance->visit;
    }
    return visit;
}

/* Only a chart that asks about layers gets the event that names one, and gets it first. */
static void signal_marker(stn_target_ref ref, stn_anim_event event) {
    const stn_anim_setup *setup = stn_animator_of(ref).setup;
    const char *name = stn_rig_marker_name(setup->rig, event.marker);
    uint32_t visit = visit_of_marker(ref, event.generation);
    stn_group_refresh_event_filter(ref.group);
    if (ref.group->event_filter.names_layers) {
        char prefix[STN_EVENT_NAME_SIZE - STANCE_MAX_MARKER_NAME - 1] = STN_LAYER_MARKER_EVENT;
        size_t size = strlen(prefix);
        stn_text_copy(prefix + size, sizeof prefix - size, setup->layers[event.layer].name);
        stn_target_signal(ref, prefix, name, visit, 0);
    }
    stn_target_signal(ref, "marker", name, visit, 0);
}

void stn_target_announce(stn_target_ref ref, stn_anim_queue *queue) {
    for (stn_anim_event event; stn_anim_queue_take(queue, &event);) {
        const stance_rig *rig = stn_animator_of(ref).setup->rig;
        if (event.kind == STANCE_ANIM_MARKER)
            signal_marker(ref, event);
        if (!stn_stage_is_observed(ref.group->stage))
            continue;
        stance_anim_event expanded = stn_anim_event_expand(rig, event);
        stn_target_report(ref, (stance_report){.kind = STANCE_REPORT_ANIMATION,
                                               .animation = &expanded,
                                               .text = stance_rig_clip(rig, event.clip).name});
    }
}

static bool layer_plays_instance(const stn_anim_state *state, const stn_cue_instance *instance) {
    const stn_action_state *action = &state->layers[instance->layer].action;
    return instance->generation && action->generation == instance->generation &&
           action->stage != STN_ACTION_NONE && action->stage != STN_ACTION_CANCELLED;
}

static double play_fade_out(const stn_cue_instance *instance) {
    return instance
        ->numbers[instance->flags & STN_PLAY_HAS_FADE_OUT ? STN_PLAY_FADE_OUT : STN_PLAY_FADE];
}

static stance_action action_of_play(const stn_cue_instance *instance, double length) {
    const double *numbers = instance->numbers;
    double rate = stn_kept_between(numbers[STN_PLAY_RATE], -STN_FASTEST_RATE, STN_FASTEST_RATE);
    /* To an animator, an end of zero would mean none. */
    double end = numbers[STN_PLAY_END] > FLT_MIN ? numbers[STN_PLAY_END] : FLT_MIN;
    return (stance_action){.priority = instance->priority,
                           .uninterruptible = instance->flags & STN_PLAN_UNINTERRUPTIBLE,
                           .fade = numbers[STN_PLAY_FADE],
                           .no_fade = numbers[STN_PLAY_FADE] == 0,
                           .mode = (stance_play_mode)instance->mode,
                           .layer = instance->layer,
                           .rate = rate,
                           .start = stn_at_most(numbers[STN_PLAY_START], length),
                           .end = instance->flags & STN_PLAY_HAS_END ? end : 0,
                           .paused = rate == 0,
                           .yoyo = instance->flags & STN_PLAN_YOYO,
                           .fade_out = play_fade_out(instance),
                           .no_fade_out = play_fade_out(instance) == 0,
                           .inertial = instance->flags & STN_PLAY_INERTIAL,
                           .whole_travel = instance->flags & STN_PLAY_WHOLE_TRAVEL};
}

/* A rate that is out of range is reported once, and the clip keeps the one that it had. */
static void read_play_rate(stn_target_ref ref, stn_cue_instance *instance) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    if (!cue || !cue->expressions[STN_PLAY_RATE])
        return;
    double rate = stn_instance_evaluate(ref, instance, cue->expressions[STN_PLAY_RATE]);
    bool was_bad = instance->flags & STN_PLAY_RATE_IS_BAD;
    instance->flags &= (uint16_t)~STN_PLAY_RATE_IS_BAD;
    if (fabs(rate) <= STN_FASTEST_RATE) {
        instance->numbers[STN_PLAY_RATE] = rate + 0.0;
        return;
    }
    instance->flags |= STN_PLAY_RATE_IS_BAD;
    if (was_bad)
        return;
    stn_set_error("%s: the rate \"%s\" is %s, and must be within a million of zero",
                  cue->base.label, cue->expressions[STN_PLAY_RATE]->text,
                  stn_number_text(rate).text);
    (void)stn_machine_report(stn_target_machine(ref), STANCE_BAD_ARGUMENT);
}

static bool reserve_play(stn_target_ref ref, const stn_cue_instance *instance) {
    return !(instance->flags & STN_PLAY_INERTIAL) ||
           stn_group_add_column(ref.group, STN_COLUMN_EXTRAS);
}

static stance_result start_clip(stn_target_ref ref, stn_cue_instance *instance, bool by_priority,
                                stn_animator_access *access) {
    stance_animator *animator = &access->animator;
    stance_action action =
        action_of_play(instance, stance_rig_clip(animator->setup->rig, (int)instance->what).length);
    stance_result result = (by_priority ? stance_animator_play_id : stn_animator_force_play)(
        animator, (int)instance->what, &action);
    instance->phase = result.ok ? STN_INSTANCE_RUNNING : STN_INSTANCE_ENDED;
    if (!result.ok)
        return result;
    instance->generation = animator->state->generations;
    /* The weight that one clip's expression gave is not for the next. */
    stn_player *player = stn_target_player(ref);
    if (player->weighted >> instance->layer & 1)
        (void)stance_animator_set_layer_weight(animator, instance->layer, 1);
    player->weighted &= (uint16_t) ~(1U << instance->layer);
    return result;
}

static stance_result begin_play(stn_target_ref ref, stn_cue_instance *instance,
                                stn_animator_access *access) {
    stn_instance_read(ref, instance, STN_PLAY_FADE);
    read_play_rate(ref, instance);
    stn_instance_read(ref, instance, STN_PLAY_START);
    stn_instance_read(ref, instance, STN_PLAY_FADE_OUT);
    stn_instance_read(ref, instance, STN_PLAY_END);
    STN_TRY(start_clip(ref, instance, instance->cue == 0, access));
    STN_EACH_INSTANCE(other, ref) {
        if (other == instance || !stn_instance_is(other, STN_CUE_PLAY) ||
            other->layer != instance->layer || other->phase == STN_INSTANCE_WAITING)
            continue;
        bool comes_back = other->mode == STANCE_PLAY_LOOP &&
                          (instance->mode == STANCE_PLAY_ONCE || other->visit != instance->visit);
        other->phase = comes_back ? STN_INSTANCE_SHELVED : STN_INSTANCE_ENDED;
    }
    return stn_ok();
}

/* Cancels its clip if that is what the layer plays. */
static void end_play(stn_target_ref ref, stn_cue_instance *instance, stn_instance_phase was,
                     stn_animator_access *access) {
    (void)was;
    double fade = play_fade_out(instance);
    if (stn_target_player(ref) && layer_plays_instance(access->animator.state, instance))
        (void)stance_animator_cancel(
            &access->animator, &(stance_cancel){.fade = fade,
                                                .no_fade = fade == 0,
                                                .layer = instance->layer,
                                                .inertial = instance->flags & STN_PLAY_INERTIAL});
}

static bool is_next_on_layer(stn_target_ref ref, const stn_cue_instance *instance) {
    bool newer = false;
    STN_EACH_INSTANCE(other, ref) {
        if (other != instance && stn_instance_is(other, STN_CUE_PLAY) &&
            other->layer == instance->layer && other->phase != STN_INSTANCE_WAITING &&
            (newer || other->phase != STN_INSTANCE_SHELVED))
            return false;
        newer |= other == instance;
    }
    return true;
}

/* Feeds the animator the expressions, and resumes a shelved loop. */
static bool steer_play(stn_target_ref ref, stn_cue_instance *instance,
                       stn_animator_access *access) {
    if (instance->phase == STN_INSTANCE_SHELVED && is_next_on_layer(ref, instance))
        (void)start_clip(ref, instance, false, access);
    if (instance->phase != STN_INSTANCE_RUNNING && instance->phase != STN_INSTANCE_RESTING)
        return false;
    bool has_rate = (instance->flags & STN_PLAY_RATE_EACH_TICK) &&
                    layer_plays_instance(access->animator.state, instance);
    if (has_rate) {
        read_play_rate(ref, instance);
        (void)stance_animator_set_rate(&access->animator, instance->layer,
                                       instance->numbers[STN_PLAY_RATE]);
    }
    stn_layer_controls *wanted = &access->animator.state->layers[instance->layer].wanted;
    const double *numbers = instance->numbers;
    bool has_x = stn_instance_read(ref, instance, STN_PLAY_X),
         has_y = stn_instance_read(ref, instance, STN_PLAY_Y);
    if (has_x || has_y)
        (void)stance_animator_set_blend(&access->animator, instance->layer,
                                        has_x ? numbers[STN_PLAY_X] : wanted->x,
                                        has_y ? numbers[STN_PLAY_Y] : wanted->y);
    if (!stn_instance_read(ref, instance, STN_PLAY_WEIGHT))
        return has_x || has_y || has_rate;
    double weight = numbers[STN_PLAY_WEIGHT];
    (void)stance_animator_set_layer_weight(&access->animator, instance->layer,
                                           weight < 0 ? 0 : fmin(weight, 1));
    stn_target_player(ref)->weighted |= (uint16_t)(1U << instance->layer);
    return true;
}

static void follow_play(stn_target_ref ref, stn_cue_instance *instance, bool animated) {
    (void)animated;
    const stn_anim_state *state = stn_animator_of(ref).state;
    if (!layer_plays_instance(state, instance))
        instance->phase = STN_INSTANCE_ENDED;
    else if (state->layers[instance->layer].action.stage == STN_ACTION_HELD)
        instance->phase =
            instance->mode == STANCE_PLAY_HOLD ? STN_INSTANCE_RESTING : STN_INSTANCE_ENDED;
}

static stance_result find_cancelled_plays(stn_target_ref ref, const char *layer,
                                          stn_cue_filter *filter) {
    const stn_anim_setup *setup = stn_target_anim_setup(ref);
    filter->by_layer = true;
    return setup ? stn_layer_by_name(setup, layer, &filter->layer) : stn_ok();
}

static void write_play(stn_target_ref ref, const stn_cue_instance *instance, stn_writer *writer) {
    const stn_anim_setup *setup = stn_target_anim_setup(ref);
    const char *layer = setup && instance->layer ? setup->layers[instance->layer].name : NULL;
    stn_write_text(writer, setup ? stance_rig_clip(setup->rig, (int)instance->what).name : "");
    stn_write_text(writer, layer ? layer : "");
}

static bool read_play(stn_target_ref ref, stn_cue_instance *instance, stn_reader *reader,
                      const char **name) {
    const stn_anim_setup *setup = stn_target_anim_setup(ref);
    *name = stn_read_text(reader);
    const char *layer = stn_read_text(reader);
    instance->what = setup ? (uint32_t)stance_rig_find_clip(setup->rig, *name) : 0;
    return setup && stn_layer_by_name(setup, layer, &instance->layer).ok && instance->what;
}

const stn_cue_type stn_play_cue = {
    .name = "play",
    .desc_offset = offsetof(stance_cue_desc, play),
    .number_count = STN_PLAY_NUMBERS,
    .number_names = {"fade", "rate", "start", "x", "y", "weight", "fade_out", "end"},
    .unsigned_numbers =
        1 << STN_PLAY_FADE | 1 << STN_PLAY_START | 1 << STN_PLAY_FADE_OUT | 1 << STN_PLAY_END,
    .last_mode = STANCE_PLAY_LOOP,
    .rig_modes = STN_EVERY_MODE,
    .progress = STN_KEEPS_GENERATION,
    .describe = describe_play,
    .caption = caption_play,
    .clips = list_play_clip,
    .bind = bind_play,
    .reserve = reserve_play,
    .begin = begin_play,
    .steer = steer_play,
    .follow = follow_play,
    .end = end_play,
    .find_cancelled = find_cancelled_plays,
    .write = write_play,
    .read = read_play,
};

stance_result stance_chart_add_play(stance_chart *chart, const char *state,
                                    const stance_play *play) {
    return stn_chart_add_cue(chart, state, (stance_cue_desc){.play = play});
}

stance_result stn_target_set_control(stn_target_ref ref, const stn_command *command) {
    stn_player *player = stn_target_player(ref);
    uint16_t layer;
    if (!player)
        return stn_refuse(STANCE_UNKNOWN_CLIP, "the target has no rig, and so no animator");
    if (command->kind == STN_COMMAND_SPEED) {
        player->speed = fabs(command->values[0]);
        return stn_ok();
    }
    stn_animator_access access;
    stn_animator_access_open(&access, ref);
    STN_TRY(stn_layer_by_name(access.animator.setup, command->name, &layer));
    if (command->kind == STN_COMMAND_BLEND)
        return stance_animator_set_blend(&access.animator, layer, command->values[0],
                                         command->values[1]);
    player->weighted &= (uint16_t) ~(1U << layer);
    return stance_animator_set_layer_weight(&access.animator, layer, command->values[0]);
}
