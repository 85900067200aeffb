#include "import/gltf/clips.h"

#include "base/names.h"
#include "base/number.h"
#include "import/gltf/accessor.h"
#include "import/gltf/extensions.h"
#include "import/gltf/markers.h"
#include "import/gltf/nodes.h"
#include "import/gltf/windows.h"

#include <stdio.h>
#include <string.h>

static const char pointer_extension[] = "KHR_animation_pointer";

static bool read_times(gltf_model *model, gltf_value sampler, stance_track_desc *track) {
    gltf_value input = stn_gltf_member(sampler, "input");
    gltf_request request = {.kind = GLTF_FLOATS, .width = 1};
    float *times = stn_gltf_read_accessor(model, input, &request);
    if (!times)
        return false;
    if (request.count > STANCE_MAX_TRACK_KEYS)
        return stn_gltf_refuse(model, STANCE_TOO_LARGE, &input, "has %zu keys, and the limit is %d",
                               request.count, STANCE_MAX_TRACK_KEYS);
    if (times[0] < 0 && times[0] >= -1e-6F && (request.count == 1 || times[1] >= 0))
        times[0] = 0; /* an exporter's rounding */
    if (times[0] < -(double)GLTF_LATEST_KEY)
        return stn_gltf_refuse(model, STANCE_TOO_LARGE, &input,
                               "the first key is at %s s, and the limit is -%d",
                               stn_float_text(times[0]).text, GLTF_LATEST_KEY);
    for (size_t i = 1; i < request.count; i++)
        if (times[i] < times[i - 1])
            return gltf_damaged(model, &input,
                                "the keys of accessors[%u] are not in order: key %zu at %s s comes "
                                "after one at %s s",
                                stn_gltf_whole_or(model, sampler, "input", 0), i,
                                stn_float_text(times[i]).text, stn_float_text(times[i - 1]).text);
    if (times[request.count - 1] > (double)GLTF_LATEST_KEY)
        return stn_gltf_refuse(model, STANCE_TOO_LARGE, &input,
                               "the last key is at %s s, and the limit is %d",
                               stn_float_text(times[request.count - 1]).text, GLTF_LATEST_KEY);
    track->key_count = (int)request.count;
    track->times = times;
    return true;
}

static bool read_values(gltf_model *model, gltf_value sampler, size_t morph_count,
                        stance_track_desc *track) {
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    int interpolation = stn_gltf_word_among(model, sampler, "interpolation", interpolations,
                                            STN_COUNT(interpolations));
    gltf_value place = stn_gltf_member(sampler, "interpolation");
    if (interpolation < 0)
        return gltf_damaged(model, &place, "must be LINEAR, STEP or CUBICSPLINE, not \"%s\"",
                            json_string_value(place.json));
    track->interpolation = (stance_interpolation)interpolation;
    size_t per_key = track->interpolation == STANCE_INTERPOLATE_CUBIC ? 3 : 1;
    gltf_request request = {.width = track->kind == STANCE_TRACK_ROTATION ? 4 : 3,
                            .count = (size_t)track->key_count * per_key};
    place = stn_gltf_member(sampler, "output");
    if (track->kind == STANCE_TRACK_MORPH) {
        if (request.count > GLTF_MOST_NUMBERS / morph_count)
            return stn_gltf_refuse(model, STANCE_TOO_LARGE, &place, "needs more than %d numbers",
                                   GLTF_MOST_NUMBERS);
        request = (gltf_request){.width = 1, .count = request.count * morph_count};
    }
    track->values = stn_gltf_read_accessor(model, place, &request);
    if (!track->values || track->kind != STANCE_TRACK_ROTATION)
        return track->values != NULL;
    for (size_t key = 0; key < (size_t)track->key_count; key++)
        if (!gltf_is_rotation(track->values + 4 * (key * per_key + per_key / 2)))
            return gltf_damaged(model, &place, "key %zu is all zeros, which is no rotation", key);
    return true;
}

/* False on a refusal, and for a channel that moves nothing in the rig, such as a material's. */
static bool read_target(gltf_model *model, gltf_value channel, stance_track_desc *track) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    gltf_value target = stn_gltf_object(model, channel, "target");
    gltf_value path = stn_gltf_member(target, "path");
    gltf_value extensions = stn_gltf_member(target, "extensions");
    const char *pointer =
        stn_gltf_text_or(model, stn_gltf_member(extensions, pointer_extension), "pointer", "");
    if (strncmp(pointer, "/nodes/", 7) == 0 && !strstr(pointer, "/extensions/"))
        return stn_gltf_refuse(model, STANCE_UNSUPPORTED, &target,
                               "the extension %s is not supported; export without it",
                               pointer_extension);
    if (!path.json)
        return gltf_damaged(model, &path, "is missing");
    gltf_value node = stn_gltf_member(target, "node");
    int kind = stn_gltf_word_among(model, target, "path", paths, STN_COUNT(paths));
    if (!stn_gltf_check_extensions(model, target) || !node.json || (kind < 0 && extensions.json))
        return false;
    if (kind < 0)
        return gltf_damaged(model, &path,
                            "must be translation, rotation, scale or weights, not \"%s\"",
                            json_string_value(path.json));
    track->kind = (stance_track_kind)kind;
    track->joint = stn_gltf_index(model, node, stn_gltf_member(model->root, "nodes"));
    return track->joint >= 0;
}

static void read_tracks(gltf_model *model, gltf_value animation, const stance_rig *rig,
                        stance_clip_desc *clip) {
    gltf_value channels = stn_gltf_array(model, animation, "channels");
    gltf_value samplers = stn_gltf_array(model, animation, "samplers");
    stance_track_desc *tracks = stn_gltf_scratch(model, gltf_count(channels), sizeof *tracks);
    clip->tracks = tracks;
    for (size_t i = 0; tracks && i < gltf_count(channels) && gltf_ok(model); i++) {
        gltf_value channel = stn_gltf_entry(model, channels, i);
        int index = stn_gltf_index(model, stn_gltf_member(channel, "sampler"), samplers);
        gltf_value sampler = stn_gltf_entry(model, samplers, (size_t)index);
        stn_gltf_check_extensions(model, channel);
        stn_gltf_check_extensions(model, sampler);
        stance_track_desc track = {0};
        bool moves_a_node = read_target(model, channel, &track);
        if (!read_times(model, sampler, &track) || !track.times)
            return;
        if (track.times[track.key_count - 1] > clip->length)
            clip->length = track.times[track.key_count - 1];
        int morph_count = stance_rig_joint(rig, track.joint).morph_count;
        if (moves_a_node && (track.kind != STANCE_TRACK_MORPH || morph_count > 0) &&
            read_values(model, sampler, (size_t)morph_count, &track))
            tracks[clip->track_count++] = track;
    }
    /* The rig knows better than a float which frame a track ends on, so the length is given only
     * when a channel that was passed over ends last. */
    for (int i = 0; tracks && i < clip->track_count; i++)
        if (tracks[i].times[tracks[i].key_count - 1] == clip->length)
            clip->length = 0;
}

/* `taken` holds the file's own names, each with the first animation that has it, counted from 1.
 * Made names end in their own index, so no two of them can meet. */
static const char *name_clip(gltf_model *model, gltf_value animation, const stn_names *taken) {
    const char *name = stn_gltf_text_or(model, animation, "name", "");
    size_t index = gltf_position(animation);
    if (stn_names_find(taken, 0, name, strlen(name)) == index + 1)
        return name;
    for (name = *name ? name : "animation";;) {
        size_t room = strlen(name) + sizeof "_65535";
        char *longer = stn_gltf_scratch(model, room, 1);
        if (!longer)
            return "";
        (void)snprintf(longer, room, "%s_%u", name, (uint16_t)index);
        name = longer;
        if (!stn_names_find(taken, 0, name, strlen(name)))
            return name;
    }
}

static stance_result add_clip(gltf_model *model, gltf_value animation, stance_rig *rig,
                              const stance_clip_desc *clip) {
    float first = 0;
    for (int i = 0; i < clip->track_count; i++)
        if (clip->tracks[i].times[0] < first)
            first = clip->tracks[i].times[0];
    if (first >= 0)
        return stance_rig_add_clip(rig, clip);
    stn_gltf_warn(model, &animation,
                  "the first key of \"%s\" is at %s s, before zero; the clip starts at zero",
                  clip->name, stn_float_text(first).text);
    return stance_rig_add_overhanging_clip(rig, clip);
}

static void read_clip(gltf_model *model, gltf_value animation, const stn_names *taken,
                      stance_rig *rig) {
    stn_gltf_check_extensions(model, animation);
    stance_clip_desc clip = {.name = name_clip(model, animation, taken)};
    read_tracks(model, animation, rig, &clip);
    if (!gltf_ok(model))
        return;
    stance_result result = add_clip(model, animation, rig, &clip);
    if (result.ok)
        stn_gltf_read_markers(model, animation, rig);
    else
        stn_gltf_refuse(model, result.status, &animation, "%s", stance_last_error());
    if (gltf_ok(model))
        stn_gltf_read_windows(model, animation, rig);
}

bool stn_gltf_read_clips(gltf_model *model, stance_rig *rig) {
    const stance_allocator *allocator = &model->desc.allocator;
    gltf_value list = stn_gltf_array(model, model->root, "animations");
    if (gltf_count(list) > STANCE_MAX_CLIPS)
        stn_gltf_refuse(model, STANCE_TOO_LARGE, &list, "there are %zu, and the limit is %d",
                        gltf_count(list), STANCE_MAX_CLIPS);
    stn_names taken = {0};
    for (size_t i = 0; i < gltf_count(list) && gltf_ok(model); i++) {
        const char *name = stn_gltf_text_or(model, stn_gltf_entry(model, list, i), "name", "");
        if (*name && !stn_names_find(&taken, 0, name, strlen(name)) &&
            !stn_names_add(&taken, allocator, 0, name, (uint32_t)i + 1))
            stn_gltf_allocated(model, NULL);
    }
    for (size_t i = 0; i < gltf_count(list) && gltf_ok(model); i++) {
        read_clip(model, stn_gltf_item(list, i), &taken, rig);
        stn_arena_release(&model->scratch, allocator);
    }
    stn_names_release(&taken, allocator);
    return gltf_ok(model);
}
