#include "anim/rig/rig_info.h"

#include "anim/rig/blend_space.h"
#include "anim/rig/markers.h"
#include "anim/rig/rig.h"
#include "base/text.h"

#include <string.h>

int stance_rig_joint_count(const stance_rig *rig) {
    return rig ? rig->joint_count : 0;
}

stance_joint_info stance_rig_joint(const stance_rig *rig, int joint) {
    if (joint < 0 || joint >= stance_rig_joint_count(rig))
        return (stance_joint_info){.name = "", .parent = -1};
    return rig->joints[joint];
}

int stance_rig_find_joint(const stance_rig *rig, const char *name) {
    name = name ? name : "";
    size_t size = strlen(name);
    uint32_t found = rig ? stn_names_find_folded(&rig->names, STN_JOINT_NAMES, name, size) : 0;
    if (found)
        return (int)found - 1;
    stn_set_error("no joint named \"%s\"", name);
    stn_speller speller = stn_speller_start(name, size);
    for (int joint = 0; joint < stance_rig_joint_count(rig); joint++)
        if (*rig->joints[joint].name)
            stn_speller_offer(&speller, rig->joints[joint].name);
    stn_speller_suggest(&speller);
    return -1;
}

int stance_rig_morph_count(const stance_rig *rig) {
    return rig ? rig->morph_count : 0;
}

int stance_rig_skin_count(const stance_rig *rig) {
    return rig ? rig->skin_count : 0;
}

stance_skin_desc stance_rig_skin(const stance_rig *rig, int skin) {
    if (skin < 0 || skin >= stance_rig_skin_count(rig))
        return (stance_skin_desc){.name = ""};
    return rig->skins[skin];
}

int stance_rig_clip_count(const stance_rig *rig) {
    return rig ? rig->clip_count : 0;
}

stance_clip_info stance_rig_clip(const stance_rig *rig, int clip) {
    if (clip < 1 || clip > stance_rig_clip_count(rig))
        return (stance_clip_info){.name = "", .alias = ""};
    const stn_clip *held = &rig->clips[clip];
    return (stance_clip_info){.name = held->name,
                              .alias = held->alias ? held->alias : "",
                              .length = held->length,
                              .track_count = held->track_count,
                              .marker_count = (int)held->marker_count,
                              .blend_parameters = held->space ? held->space->parameters : 0,
                              .bytes = sizeof *held + strlen(held->name) + 1 + held->block_size +
                                       held->marker_capacity * sizeof *held->markers};
}

int stn_rig_clip_number(const stance_rig *rig, const char *name) {
    uint32_t clip = stn_names_find_folded(&rig->names, STN_CLIP_NAMES, name, strlen(name));
    if (!clip)
        clip = stn_names_find_folded(&rig->names, STN_CLIP_ALIASES, name, strlen(name));
    return (int)clip;
}

void stn_rig_append_clips(const stance_rig *rig) {
    int count = stance_rig_clip_count(rig);
    stn_append_error(count ? "the clips are " : "the rig has no clips");
    for (int clip = 1; clip <= count; clip++) {
        const char *name = rig->clips[clip].name;
        /* Callers put their own place in front, so leave them room. */
        if (strlen(stance_last_error()) + strlen(name) > STN_ERROR_SIZE * 3 / 4) {
            stn_append_error(" and %d more", count - clip + 1);
            break;
        }
        stn_append_error("%s\"%s\"", clip > 1 ? ", " : "", name);
    }
}

int stance_rig_find_clip(const stance_rig *rig, const char *name) {
    name = name ? name : "";
    int found = rig ? stn_rig_clip_number(rig, name) : 0;
    if (found)
        return found;
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (int clip = 1; clip <= stance_rig_clip_count(rig); clip++)
        stn_speller_offer(&speller, rig->clips[clip].name);
    stn_set_error("no clip named \"%s\"", name);
    stn_speller_suggest(&speller);
    stn_append_error(speller.best ? " (" : "; ");
    stn_rig_append_clips(rig);
    if (speller.best)
        stn_append_error(")");
    return 0;
}

stance_marker_info stance_rig_marker(const stance_rig *rig, int clip, int marker) {
    if (clip < 1 || clip > stance_rig_clip_count(rig) || marker < 0 ||
        (uint32_t)marker >= rig->clips[clip].marker_count)
        return (stance_marker_info){.name = ""};
    stn_marker held = rig->clips[clip].markers[marker];
    return (stance_marker_info){stn_rig_marker_name(rig, held.name), held.time};
}

uint64_t stn_rig_fingerprint(const stance_rig *rig) {
    return rig->clips[rig->clip_count].fingerprint;
}

void stance_matrix_to_columns(const stance_matrix *matrices, size_t count, float *columns) {
    for (size_t i = 0; i < count; i++) {
        stance_matrix matrix = matrices[i];
        for (int column = 0; column < 4; column++) {
            for (int row = 0; row < 3; row++)
                *columns++ = matrix.m[row][column];
            *columns++ = column == 3 ? 1.0F : 0.0F;
        }
    }
}
