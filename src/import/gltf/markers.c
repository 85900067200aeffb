#include "import/gltf/markers.h"

#include "base/number.h"

static const char left_out[] = "this marker is left out";

static double marker_number(gltf_model *model, gltf_value value) {
    if (value.json && (!json_is_real(value.json) || json_real_value(value.json) < 0))
        stn_gltf_refuse(model, STANCE_BAD_FILE, &value, "must be a number of 0 or more");
    return json_real_value(value.json);
}

static void add_marker(gltf_model *model, gltf_value place, stance_rig *rig, const char *name,
                       double time) {
    stance_clip_info clip = stance_rig_clip(rig, stance_rig_clip_count(rig));
    /* An end that was typed as 0.7083 or 0.71 still means the end. */
    if (time > clip.length + 0.005)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &place,
                        "the marker is at %s s, but the clip ends at %s s",
                        stn_number_text(time).text, stn_float_text((float)clip.length).text);
    if (!gltf_ok(model))
        return;
    stance_marker_desc marker = {.name = name, .time = time < clip.length ? time : clip.length};
    stance_result result = stance_rig_add_marker(rig, clip.name, &marker);
    if (!result.ok)
        stn_gltf_refuse(model, result.status, &place, "%s", stance_last_error());
}

static void read_listed_marker(gltf_model *model, gltf_value marker, stance_rig *rig) {
    gltf_value time = stn_gltf_member(marker, "time");
    gltf_value frame = stn_gltf_member(marker, "frame");
    if (!time.json && !frame.json)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &marker,
                        "needs a \"time\" in seconds, or a \"frame\"");
    double rate = marker_number(model, stn_gltf_member(marker, "fps"));
    double seconds = marker_number(model, time.json ? time : frame);
    if (!time.json)
        seconds /= rate > 0 ? rate : 60;
    add_marker(model, marker, rig, stn_gltf_text_or(model, marker, "name", ""), seconds);
}

/* `times` is one time or a list of them. */
static void read_named_markers(gltf_model *model, gltf_value times, const char *name,
                               stance_rig *rig) {
    bool listed = json_is_array(times.json);
    for (size_t i = 0; i < (listed ? gltf_count(times) : 1) && gltf_ok(model); i++) {
        gltf_value time = listed ? stn_gltf_item(times, i) : times;
        if (time.json)
            add_marker(model, time, rig, name, marker_number(model, time));
        stn_gltf_forgive(model, left_out);
    }
}

void stn_gltf_read_markers(gltf_model *model, gltf_value animation, stance_rig *rig) {
    gltf_value markers = stn_gltf_member(stn_gltf_member(animation, "extras"), "markers");
    if (markers.json && !json_is_array(markers.json) && !json_is_object(markers.json))
        stn_gltf_warn(model, &markers, "is neither a list nor an object, and is ignored");
    for (size_t i = 0; i < gltf_count(markers) && gltf_ok(model); i++) {
        read_listed_marker(model, stn_gltf_entry(model, markers, i), rig);
        stn_gltf_forgive(model, left_out);
    }
    const char *name;
    json_t *content;
    json_object_foreach(markers.json, name, content) {
        read_named_markers(model, stn_gltf_member(markers, name), name, rig);
    }
}
