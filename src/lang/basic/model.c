/* A block's rig: the model or the clips that stand in for one, with its markers. */
#include "lang/basic/loader.h"

#include "anim/playback/animator.h"
#include "anim/playback/events.h"
#include "base/text.h"

#include <string.h>

static void destroy_script_rig(void *rig) {
    stance_rig_destroy(rig);
}

static bool adopt_script_rig(stn_loader *loader, stance_rig *rig) {
    if (!rig || !stance_chart_add_cleanup(loader->chart, destroy_script_rig, rig).ok) {
        stance_rig_destroy(rig);
        stn_load_run_out(loader);
        return false;
    }
    loader->body.rig = rig;
    return true;
}

void stn_load_model(stn_loader *loader, const char *path, stn_line line, int column) {
    const stance_script_desc *desc = loader->desc;
    loader->body.has_model = true;
    stn_clear_error();
    stance_rig *rig = desc->load_model ? desc->load_model(path, desc->model_data) : NULL;
    loader->body.model_failed = !rig || !adopt_script_rig(loader, rig);
    if (rig)
        return;
    if (!desc->load_model)
        stn_set_error("cannot load the model \"%s\": this program gives scripts no way to load one",
                      path);
    else if (strstr(stn_error_text, path))
        stn_set_error("cannot load the model: %s", stn_error_text);
    else
        stn_set_error("cannot load the model \"%s\"%s%s", path, *stn_error_text ? ": " : "",
                      stn_error_text);
    stn_load_report_at(loader, line, column);
    /* Every block would say the same of the host's model. */
    loader->stopped |= path == desc->model && loader->block_count > 1;
}

static const char *path_beside_script(stn_loader *loader, const char *path) {
    const char *file = loader->source.file;
    bool absolute = path[0] == '/' || path[0] == '\\' || (path[0] != '\0' && path[1] == ':');
    bool is_file = strpbrk(path, "./\\") != NULL;
    size_t folder = absolute || !is_file ? 0 : strlen(file);
    while (folder > 0 && file[folder - 1] != '/' && file[folder - 1] != '\\')
        folder--;
    char *joined = stn_load_allocate(loader, folder + strlen(path) + 1, 1);
    if (!joined)
        return "";
    for (size_t i = 0; i < folder; i++)
        joined[i] = file[i];
    /* Windows takes either slash, and other systems only this one. */
    for (size_t i = 0; path[i]; i++)
        joined[folder + i] = (char)(path[i] == '\\' ? '/' : path[i]);
    return joined;
}

void stn_load_model_line(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *path = stn_load_name(loader, "the model's file, in quotes");
    if (loader->desc->model)
        return;
    path = path_beside_script(loader, path);
    if (loader->lost)
        loader->body.has_model = loader->body.model_failed = true;
    else
        stn_load_model(loader, path, loader->line, token->column);
}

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

void stn_load_clip_line(stn_loader *loader) {
    const stance_script_desc *desc = loader->desc;
    stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    stance_clip_desc clip = {.name = stn_load_name(loader, "a name for the clip")};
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
    stance_rig_desc rig = {
        .allocator = desc->allocator, .on_fault = desc->on_fault, .fault_data = desc->fault_data};
    if (body->rig || adopt_script_rig(loader, stance_rig_create(&rig)))
        stn_load_check(loader, loader->line, token->column, stance_rig_add_clip(body->rig, &clip));
}

static const char *read_clip_name(stn_loader *loader, bool is_gait) {
    const stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a clip");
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
