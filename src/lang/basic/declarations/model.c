#include "lang/basic/declarations/model.h"

#include "anim/playback/animator.h"
#include "anim/playback/events.h"
#include "base/text.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <math.h>
#include <stance/strike.h>
#include <string.h>

static int find_gait_spelling(const stance_rig *rig, const char *name) {
    stn_gait_set set = {0};
    stn_gait_set_find(rig, &(stance_gaits){.idle = name, .walk = name, .run = name}, &set);
    return set.clips[0];
}

/* With a model, a CLIP line only says that the clip's MARKER lines may be stand-ins too. */
static void note_stand_in_clip(stn_loader *loader, const char *name) {
    stn_block_body *body = &loader->body;
    int clip = body->rig ? find_gait_spelling(body->rig, name) : 0;
    bool kept = stn_names_add(&body->names, loader->allocator, STN_BODY_STAND_INS, name, 1);
    for (int i = 0; clip && kept && i < stance_rig_clip(body->rig, clip).marker_count; i++) {
        const char *marker = stance_rig_marker(body->rig, clip, i).name;
        uint32_t scope = STN_BODY_OWN_MARKERS + (uint32_t)clip;
        if (!stn_names_find_folded(&body->names, scope, marker, strlen(marker)))
            kept = stn_names_add(&body->names, loader->allocator, scope, marker, 1);
    }
    if (!kept)
        stn_load_run_out(loader);
}

static bool body_has_name(const stn_loader *loader, uint32_t scope, const char *name) {
    return stn_names_find_folded(&loader->body.names, scope, name, strlen(name)) != 0;
}

/* After an error the clip is still there, so that its uses bring no more. */
static void keep_failed_clip(stance_rig *rig, const char *name) {
    stance_rig_add_clip(rig, &(stance_clip_desc){.name = name, .length = 1e6});
}

static void read_derived_clip(stn_loader *loader, const stn_token *token, const char *name) {
    enum { CLIP_FROM, CLIP_TO, CLIP_MIRROR };
    static const char *const options[] = {"FROM", "TO", "MIRROR", NULL};
    uint32_t slips = loader->slips;
    stance_derived_clip_desc clip = {.name = name, .clip = stn_load_clip(loader)};
    const stn_token *end = NULL;
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        end = option == CLIP_TO ? loader->token : end;
        if (option == CLIP_MIRROR)
            clip.mirror = true;
        else
            *(option == CLIP_TO ? &clip.to : &clip.from) = stn_load_fixed_seconds(loader);
    }
    stn_load_need_end(loader);
    if (end && loader->slips == slips && (clip.to < clip.from || clip.to == 0))
        stn_load_error(loader, end, "TO must come after the start of the new clip");
    if (!clip.clip || !*name)
        return;
    stance_rig *rig = loader->body.rig;
    if (loader->slips == slips)
        stn_load_check(loader, loader->line, token->column, stance_rig_derive_clip(rig, &clip));
    if (loader->slips != slips)
        keep_failed_clip(rig, name);
}

/* With no model, the first CLIP line makes the rig. False when there is none. */
static bool need_body_rig(stn_loader *loader) {
    const stance_script_desc *desc = loader->desc;
    stn_block_body *body = &loader->body;
    if (body->rig || body->has_model)
        return body->rig != NULL;
    body->rig = stance_rig_create(&(stance_rig_desc){
        .allocator = desc->allocator, .on_fault = desc->on_fault, .fault_data = desc->fault_data});
    if (!body->rig)
        stn_load_run_out(loader);
    return body->rig != NULL;
}

static int read_frame_number(stn_loader *loader) {
    const stn_token *token = loader->token;
    double number = stn_load_constant(loader, "a frame", STN_NOT_NEGATIVE);
    if (number >= 0 && number <= STANCE_MAX_FRAME_NUMBER && number == floor(number))
        return (int)number;
    stn_load_fail(loader, token, "a frame is a whole number from 0 to %d", STANCE_MAX_FRAME_NUMBER);
    return 0;
}

/* Numbers and runs, such as 4 TO 7, 2. Past the limit it keeps one more, for the rig to refuse. */
static void read_sprite_frames(stn_loader *loader, stance_sprite_desc *sprite) {
    int *frames = NULL;
    size_t count = 0;
    do {
        int first = read_frame_number(loader);
        int last = stn_load_take(loader, "TO") ? read_frame_number(loader) : first;
        int step = last < first ? -1 : 1;
        for (int frame = first; frame != last + step && count <= STANCE_MAX_SPRITE_FRAMES;
             frame += step) {
            int *added = stn_load_append(loader, (void *)&frames, &count, sizeof *frames);
            if (!added)
                return;
            *added = frame;
        }
    } while (stn_load_take(loader, ","));
    sprite->frames = frames;
    sprite->frame_count = (int)count;
}

static void read_sprite_clip(stn_loader *loader, const stn_token *token, const char *name) {
    uint32_t slips = loader->slips;
    stance_sprite_desc sprite = {.name = name};
    read_sprite_frames(loader, &sprite);
    if (stn_load_take(loader, "FPS"))
        sprite.frames_per_second = stn_load_constant(loader, "the frame rate", STN_ABOVE_ZERO);
    stn_load_need_end(loader);
    if (!*name || !sprite.frames || !need_body_rig(loader))
        return;
    stance_rig *rig = loader->body.rig;
    if (loader->slips == slips)
        stn_load_check(loader, loader->line, token->column, stance_rig_add_sprite(rig, &sprite));
    if (loader->slips != slips)
        keep_failed_clip(rig, name);
}

void stn_load_clip_line(stn_loader *loader) {
    stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    stance_clip_desc clip = {.name = stn_load_name(loader, "a name for the clip")};
    if (stn_load_take(loader, "=")) {
        read_derived_clip(loader, token, clip.name);
        return;
    }
    if (stn_load_take(loader, "FRAMES")) {
        read_sprite_clip(loader, token, clip.name);
        return;
    }
    stn_load_need(loader, "LENGTH");
    clip.length = stn_load_fixed_seconds(loader);
    stn_load_need_end(loader);
    if (!*clip.name)
        return;
    if (body->has_model) {
        if (!body_has_name(loader, STN_BODY_STAND_INS, clip.name))
            note_stand_in_clip(loader, clip.name);
        return;
    }
    /* After an error the clip is still there, and long enough for any marker. */
    if (loader->lost)
        clip.length = 1e6;
    if (need_body_rig(loader))
        stn_load_check(loader, loader->line, token->column, stance_rig_add_clip(body->rig, &clip));
}

static const char *read_clip_name(stn_loader *loader, bool is_gait) {
    const stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    const char *name = stn_load_name_or_constant(loader, "a clip");
    int clip = 0;
    if (body->rig && !loader->lost)
        clip = (is_gait ? find_gait_spelling : stance_rig_find_clip)(body->rig, name);
    if (clip)
        return stance_rig_clip(body->rig, clip).name;
    if (!body->rig)
        stn_set_error("no clip named \"%s\"; give the block a MODEL, or a line such as CLIP \"%s\" "
                      "LENGTH 1",
                      name, name);
    else if (body_has_name(loader, STN_BODY_STAND_INS, name))
        stn_set_error("the model takes the place of the CLIP lines: %s", stn_error_text);
    if (loader->slips > 0 && (body->model_failed || body_has_name(loader, STN_BODY_BLENDS, name)))
        loader->slips++;
    else
        stn_load_report(loader, token);
    return NULL;
}

/* So that a marker in "Walk" is in the clip that a gait finds for "Walk". */
static bool is_usual_gait_name(const stn_token *token) {
    stn_token word = *token;
    word.kind = STN_TOKEN_WORD;
    return STN_TOKEN_IN(&word, "IDLE", "WALK", "RUN");
}

const char *stn_load_clip(stn_loader *loader) {
    return read_clip_name(loader, is_usual_gait_name(loader->token));
}

const char *stn_load_gait_clip(stn_loader *loader) {
    return read_clip_name(loader, true);
}

/* Seconds, or FRAME and FPS. */
static void read_marker_time(stn_loader *loader, stance_marker_desc *marker) {
    bool is_value =
        stn_load_symbol(loader, loader->token) && loader->token[1].kind != STN_TOKEN_NUMBER;
    if (is_value || !stn_load_take(loader, "FRAME")) {
        marker->time = stn_load_fixed_seconds(loader);
        return;
    }
    marker->frame = stn_load_constant(loader, "the frame", STN_NOT_NEGATIVE);
    if (stn_load_take(loader, "FPS"))
        marker->frames_per_second = stn_load_constant(loader, "the frame rate", STN_ABOVE_ZERO);
}

void stn_load_marker_line(stn_loader *loader) {
    static const char *const options[] = {"IN", "AT", NULL};
    stn_block_body *body = &loader->body;
    const stn_token *place = loader->token;
    stance_marker_desc marker = {.name = stn_load_name(loader, "a name for the marker")};
    const char *clip = NULL;
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == 0) {
            clip = stn_load_clip(loader);
            continue;
        }
        if (strlen(marker.name) <= STANCE_MAX_MARKER_NAME)
            place = loader->token;
        read_marker_time(loader, &marker);
    }
    if (seen != 3)
        stn_load_expected(loader, seen & 1 ? "AT and a time" : "IN and a clip");
    stn_load_need_end(loader);
    /* So that a rule on a marker whose line is wrong brings no second error. */
    if (!body_has_name(loader, STN_BODY_MARKERS, marker.name) &&
        !stn_names_add(&body->names, loader->allocator, STN_BODY_MARKERS, marker.name, 1))
        stn_load_run_out(loader);
    if (!clip || loader->lost)
        return;
    uint32_t scope = STN_BODY_OWN_MARKERS + (uint32_t)stance_rig_find_clip(body->rig, clip);
    if (!body_has_name(loader, scope, marker.name))
        stn_load_check(loader, loader->line, place->column,
                       stance_rig_add_marker(body->rig, clip, &marker));
}

const char *stn_load_marker(stn_loader *loader) {
    const stance_rig *rig = loader->body.rig;
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a marker");
    uint32_t number = rig ? stn_rig_find_marker_name(rig, name) : 0;
    if (number)
        return stn_rig_marker_name(rig, number);
    if (loader->body.model_failed || body_has_name(loader, STN_BODY_MARKERS, name))
        return name;
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 1; rig && i <= stn_rig_marker_name_count(rig); i++)
        stn_speller_offer(&speller, stn_rig_marker_name(rig, i));
    stn_set_error("no marker named \"%s\"", name);
    stn_speller_suggest(&speller);
    if (!speller.best)
        stn_append_error("; add it with a line such as MARKER \"%s\" IN \"clip\" AT 0.5", name);
    stn_load_report(loader, token);
    return name;
}

static double read_window_time(stn_loader *loader) {
    stance_marker_desc time = {.frames_per_second = 60};
    read_marker_time(loader, &time);
    return time.time + time.frame / time.frames_per_second;
}

void stn_load_window_line(stn_loader *loader) {
    enum { WINDOW_WORD_IN, WINDOW_WORD_FROM, WINDOW_WORD_TO };
    static const char *const options[] = {"IN", "FROM", "TO", NULL};
    const stn_token *place = loader->token;
    stance_window window = {.name = stn_load_name(loader, "a name for the window")};
    const char *clip = NULL;
    uint32_t seen = 0, slips = loader->slips;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == WINDOW_WORD_IN)
            clip = stn_load_clip(loader);
        else
            *(option == WINDOW_WORD_FROM ? &window.from : &window.to) = read_window_time(loader);
    }
    if (!(seen >> WINDOW_WORD_IN & 1))
        stn_load_expected(loader, "IN and a clip");
    stn_load_need_end(loader);
    const stance_rig *rig = loader->body.rig;
    if (clip && !(seen >> WINDOW_WORD_TO & 1))
        window.to = stance_rig_clip(rig, stance_rig_find_clip(rig, clip)).length;
    if (clip && loader->slips == slips && window.to <= window.from)
        stn_load_error(loader, place, "the window must end after it begins");
    else if (clip && loader->slips == slips)
        stn_load_check(loader, loader->line, place->column,
                       stance_rig_add_window(loader->body.rig, clip, &window));
    loader->body.has_flawed_window |= !clip || loader->slips != slips;
}
