#include "import/gltf/windows.h"

#include <stance/strike.h>

static double window_number(gltf_model *model, gltf_value place, gltf_value value) {
    if (!json_is_real(value.json) || json_real_value(value.json) < 0)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &place,
                        "needs two times of 0 or more, from and to");
    return json_real_value(value.json);
}

static void add_window(gltf_model *model, gltf_value place, stance_rig *rig, stance_window window) {
    stance_clip_info clip = stance_rig_clip(rig, stance_rig_clip_count(rig));
    /* An end that was typed as 0.7083 or 0.71 still means the end. */
    if (window.to > clip.length && window.to <= clip.length + 0.005)
        window.to = clip.length;
    if (gltf_ok(model) && window.to <= window.from)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &place, "must end after it begins");
    stance_result result = gltf_ok(model) ? stance_rig_add_window(rig, clip.name, &window)
                                          : (stance_result){.ok = true};
    if (!result.ok)
        stn_gltf_refuse(model, result.status, &place, "%s", stance_last_error());
    stn_gltf_forgive(model, "this window is left out");
}

static void read_listed_window(gltf_model *model, gltf_value window, stance_rig *rig) {
    gltf_value rate = stn_gltf_member(window, "fps");
    bool in_frames = stn_gltf_member(window, "from_frame").json != NULL;
    double frames_a_second = json_real_value(rate.json) > 0 ? json_real_value(rate.json) : 60;
    double unit = in_frames ? frames_a_second : 1;
    stance_window read = {.name = stn_gltf_text_or(model, window, "name", "")};
    read.from =
        window_number(model, window, stn_gltf_member(window, in_frames ? "from_frame" : "from")) /
        unit;
    read.to =
        window_number(model, window, stn_gltf_member(window, in_frames ? "to_frame" : "to")) / unit;
    add_window(model, window, rig, read);
}

/* `times` is a pair or a list of them. */
static void read_named_windows(gltf_model *model, gltf_value times, const char *name,
                               stance_rig *rig) {
    bool listed = json_is_array(json_array_get(times.json, 0));
    for (size_t i = 0; i < (listed ? gltf_count(times) : 1) && gltf_ok(model); i++) {
        gltf_value pair = listed ? stn_gltf_item(times, i) : times;
        stance_window read = {.name = name,
                              .from = window_number(model, pair, stn_gltf_item(pair, 0))};
        read.to = window_number(model, pair, stn_gltf_item(pair, 1));
        add_window(model, pair, rig, read);
    }
}

void stn_gltf_read_windows(gltf_model *model, gltf_value animation, stance_rig *rig) {
    gltf_value windows = stn_gltf_member(stn_gltf_member(animation, "extras"), "windows");
    if (windows.json && !json_is_array(windows.json) && !json_is_object(windows.json))
        stn_gltf_warn(model, &windows, "is neither a list nor an object, and is ignored");
    for (size_t i = 0; i < gltf_count(windows) && gltf_ok(model); i++)
        read_listed_window(model, stn_gltf_entry(model, windows, i), rig);
    const char *name;
    json_t *content;
    json_object_foreach(windows.json, name, content) {
        read_named_windows(model, stn_gltf_member(windows, name), name, rig);
    }
}
