/* Finding the gait clips under the names that exporters give them. */
#include "anim/playback/gaits.h"

#include "anim/rig/name_words.h"
#include "anim/rig/rig.h"
#include "anim/rig/rig_info.h"
#include "base/text.h"

#include <string.h>

typedef enum { GAIT_NO_FIT, GAIT_FITS_AFTER_PREFIX, GAIT_FITS_ALONE, GAIT_FITS_WHOLE } gait_fit;

/* The word itself, or "walking", "running" or "idling". */
static bool gait_word_is_form_of(stn_name_word word, const char *stem) {
    size_t size = strlen(stem);
    if (stn_text_equal_folded(word.text, word.size, stem, size))
        return true;
    if (size < 2 || word.size < 4 || !stn_text_equal_folded(word.text + word.size - 3, 3, "ing", 3))
        return false;
    size_t root = word.size - 3;
    if (root == size + 1 && word.text[size] == word.text[size - 1])
        root--;
    if (root == size - 1 && (stem[root] == 'e' || stem[root] == 'E'))
        size--;
    return stn_text_equal_folded(word.text, root, stem, size);
}

static gait_fit fit_gait_name(const char *name, const char *stem) {
    static const char says_nothing[] =
        "loop looping cycle anim animation action armature base layer forward fwd in place inplace";
    static const char other_ways[] = "back backward backwards crouch crouched crouching fall fight "
                                     "fighting fly from jump left lie right sit sitting start stop "
                                     "strafe swim to turn wall";
    const char *bar = strrchr(name, '|');
    if (bar && stn_text_equal_folded(bar + 1, strlen(bar + 1), stem, strlen(stem)))
        return GAIT_FITS_WHOLE;
    bool found = false;
    bool has_prefix = false;
    for (stn_name_word word = stn_name_word_next(name); word.size;
         word = stn_name_word_next(word.text + word.size)) {
        if (!found && gait_word_is_form_of(word, stem))
            found = true;
        else if (word.size == 1 || stn_name_word_is_number(word) ||
                 stn_name_word_is_among(word, says_nothing))
            continue;
        else if (found || stn_name_word_is_among(word, other_ways))
            return GAIT_NO_FIT;
        else
            has_prefix = true;
    }
    if (!found)
        return GAIT_NO_FIT;
    return has_prefix ? GAIT_FITS_AFTER_PREFIX : GAIT_FITS_ALONE;
}

/* Sets `*rivals` to how many clips fit equally well. */
static int find_gait_clip(const stance_rig *rig, const char *name, int *rivals) {
    int best = stn_rig_clip_number(rig, name);
    *rivals = best != 0;
    gait_fit best_fit = GAIT_NO_FIT;
    for (int clip = best ? 0 : rig->clip_count; clip > 0; clip--) {
        gait_fit fit = fit_gait_name(rig->clips[clip].name, name);
        if (fit == GAIT_NO_FIT && rig->clips[clip].alias)
            fit = fit_gait_name(rig->clips[clip].alias, name);
        if (fit > best_fit) {
            best = clip;
            best_fit = fit;
            *rivals = 0;
        }
        *rivals += fit == best_fit && fit != GAIT_NO_FIT;
    }
    return *rivals == 1 ? best : 0;
}

static stance_result refuse_missing_gait(const stance_rig *rig, const char *name, bool was_given,
                                         int gait, int rivals) {
    const char *which = stance_activity_name((stance_activity)gait);
    if (was_given && rivals == 0) {
        stance_rig_find_clip(rig, name);
        return stn_failure(STANCE_UNKNOWN_CLIP);
    }
    stn_set_error(rivals ? "several clips could be \"%s\", so name the one for the %s gait; "
                         : "no clip is named like \"%s\", so name one for the %s gait; ",
                  name, which);
    stn_rig_append_clips(rig);
    return stn_failure(STANCE_UNKNOWN_CLIP);
}

stance_result stn_gait_set_find(const stance_rig *rig, const stance_gaits *gaits,
                                stn_gait_set *set) {
    static const stance_gaits defaults = {0};
    static const char *const usual[] = {"Idle", "Walk", "Run"};
    gaits = gaits ? gaits : &defaults;
    if (!(gaits->walk_clip_speed >= 0 && gaits->walk_clip_speed <= FLT_MAX &&
          gaits->run_clip_speed >= 0 && gaits->run_clip_speed <= FLT_MAX))
        return stn_refuse(STANCE_BAD_ARGUMENT, "a clip's speed must be finite and not negative");

    stn_gait_set found = {
        .share_phase = gaits->share_phase,
        .clip_speeds = {(float)gaits->walk_clip_speed, (float)gaits->run_clip_speed}};
    const char *const given[] = {gaits->idle, gaits->walk, gaits->run};
    for (int gait = 0; gait < 3; gait++) {
        const char *name = given[gait] ? given[gait] : usual[gait];
        int rivals;
        found.clips[gait] = (uint16_t)find_gait_clip(rig, name, &rivals);
        if (!found.clips[gait] && (given[gait] || gait != STANCE_ACTIVITY_RUN))
            return refuse_missing_gait(rig, name, given[gait] != NULL, gait, rivals);
    }
    if (!found.clips[STANCE_ACTIVITY_RUN])
        found.clips[STANCE_ACTIVITY_RUN] = found.clips[STANCE_ACTIVITY_WALK];
    if (found.clips[STANCE_ACTIVITY_RUN] == found.clips[STANCE_ACTIVITY_WALK] &&
        found.clip_speeds[1] == 0)
        found.clip_speeds[1] = found.clip_speeds[0];
    *set = found;
    return stn_ok();
}
