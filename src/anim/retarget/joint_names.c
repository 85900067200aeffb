#include "anim/retarget/joint_names.h"

#include "anim/rig/name_words.h"

#include <string.h>

/* The first that fits counts, so "LeftHandIndex1" is a finger. "Arm" and "Leg" alone mean different
 * joints to different tools, and are left to the tree. */
static const struct {
    stn_named_part part;
    const char *spellings;
} named_parts[] = {
    {STN_NAMED_THUMB, "thumb"},
    {STN_NAMED_HELPER, "carpal inhand handle handslot rootnode"},
    {STN_NAMED_INDEX, "index pointer"},
    {STN_NAMED_MIDDLE, "middle"},
    {STN_NAMED_LITTLE, "little pinky pinkie"},
    {STN_NAMED_TOES, "toe ball"},
    {STN_NAMED_FOOT, "foot ankle"},
    {STN_NAMED_SHIN, "shin calf lowerleg lowleg leglower knee tibia"},
    {STN_NAMED_THIGH, "thigh upperleg upleg legupper femur"},
    {STN_NAMED_FOREARM, "forearm lowerarm lowarm armlower elbow radius"},
    {STN_NAMED_UPPER_ARM, "upperarm uparm armupper humerus shldr"},
    {STN_NAMED_SHOULDER, "shoulder clavicle collar"},
    {STN_NAMED_HEAD, "head"},
    {STN_NAMED_NECK, "neck"},
    {STN_NAMED_HIPS, "hip pelvis"},
    {STN_NAMED_SPINE, "spine chest torso"},
    {STN_NAMED_RING, "ring"},
    {STN_NAMED_HAND, "hand wrist"},
    {STN_NAMED_ROOT, "root reference trajectory"},
};

static const char helper_words[] =
    "ik pole target twist roll ctrl ctl control mch tweak helper adj "
    "share vb socket end nub leaf tip site";

static bool is_capital_letter(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static char small_letter(char letter) {
    return (char)(is_capital_letter(letter) ? letter - 'A' + 'a' : letter);
}

/* `start` is in small letters. */
static bool begins_with_letters(const char *text, const char *start, size_t size) {
    for (size_t i = 0; i < size; i++)
        if (small_letter(text[i]) != start[i])
            return false;
    return true;
}

/* As stn_name_word_next, but "LThumb" and "IKFoot" are two words each. */
static stn_name_word next_joint_word(const char *text) {
    stn_name_word word = stn_name_word_next(text);
    size_t capitals = 0;
    while (capitals < word.size && is_capital_letter(word.text[capitals]))
        capitals++;
    if (capitals > 1 && capitals < word.size)
        word.size = capitals - 1;
    return word;
}

static stn_named_part find_named_part(const char *letters, bool anywhere) {
    for (size_t i = 0; i < STN_COUNT(named_parts); i++)
        for (stn_name_word word = stn_name_word_next(named_parts[i].spellings); word.size;
             word = stn_name_word_next(word.text + word.size))
            for (const char *at = letters; *at && (anywhere || at == letters); at++)
                if (begins_with_letters(at, word.text, word.size))
                    return named_parts[i].part;
    return STN_NAMED_NOTHING;
}

static const char *const side_spellings[] = {"left", "right"};

/* How many letters at the start of the word name this side: "Left", "L", "leftarm" or "lfemur". */
static size_t side_letters(stn_name_word word, stn_body_side side) {
    const char *whole = side_spellings[side];
    if (begins_with_letters(word.text, whole, strlen(whole)))
        return strlen(whole);
    return small_letter(*word.text) == *whole &&
           (word.size == 1 || find_named_part(word.text + 1, false) != STN_NAMED_NOTHING);
}

static stn_body_side find_named_side(const char *name, stn_name_word *found) {
    for (stn_name_word word = next_joint_word(name); word.size;
         word = next_joint_word(word.text + word.size)) {
        for (stn_body_side side = STN_LEFT; side <= STN_RIGHT; side++) {
            *found = (stn_name_word){word.text, side_letters(word, side)};
            if (found->size > 0)
                return side;
        }
    }
    *found = (stn_name_word){name, 0};
    return STN_NO_SIDE;
}

const char *stn_joint_bare_name(const char *name) {
    const char *bare = name;
    for (const char *at = name; *at; at++)
        if (*at == ':' || *at == '|')
            bare = at + 1;
    /* Some exporters drop the colon. */
    if (begins_with_letters(bare, "mixamorig", strlen("mixamorig")))
        bare += strlen("mixamorig") + strspn(bare + strlen("mixamorig"), "0123456789_");
    return bare;
}

/* 3ds Max numbers the fingers from the thumb, and their joints with a second digit. */
static stn_named_part numbered_finger(stn_name_word word) {
    char digit = word.text[word.size];
    if (!stn_name_word_is_among(word, "finger") || digit < '0' || digit > '4')
        return STN_NAMED_NOTHING;
    return (stn_named_part)(STN_NAMED_THUMB + digit - '0');
}

size_t stn_joint_prefix_size(const char *bare, int words) {
    const char *end = bare;
    stn_name_word word = next_joint_word(bare);
    for (; words > 0 && word.size; words--, word = next_joint_word(end))
        end = word.text + word.size;
    return word.size ? (size_t)(end - bare) : 0;
}

static bool is_marked_as_deforming(const char *name) {
    for (stn_name_word word = next_joint_word(name); word.size;
         word = next_joint_word(word.text + word.size))
        if (stn_name_word_is_among(word, "def deform"))
            return true;
    return false;
}

stn_joint_meaning stn_joint_name_meaning(const char *name, size_t prefix) {
    stn_joint_meaning meaning = {.deforms = is_marked_as_deforming(stn_joint_bare_name(name))};
    name = stn_joint_bare_name(name) + prefix;
    stn_name_word side;
    meaning.side = find_named_side(name, &side);
    char letters[96] = "";
    size_t size = 0;
    bool helps = false;
    for (stn_name_word word = next_joint_word(name); word.size;
         word = next_joint_word(word.text + word.size)) {
        helps |= stn_name_word_is_among(word, helper_words);
        if (meaning.part == STN_NAMED_NOTHING)
            meaning.part = numbered_finger(word);
        size_t first = word.text == side.text ? side.size : 0;
        for (size_t i = first; i < word.size && size + 1 < sizeof letters; i++)
            letters[size++] = word.text[i];
    }
    if (meaning.part == STN_NAMED_NOTHING)
        meaning.part = find_named_part(letters, true);
    if (helps)
        meaning.part = STN_NAMED_HELPER;
    return meaning;
}

const char *stn_name_mirrored(const char *name, stn_clip_scratch *scratch) {
    stn_name_word word;
    stn_body_side side = find_named_side(stn_joint_bare_name(name), &word);
    if (side == STN_NO_SIDE)
        return name;
    char *mirrored = stn_clip_scratch_take(scratch, strlen(name) + 2, 1);
    if (!mirrored)
        return NULL;
    const char *other = side_spellings[side == STN_LEFT];
    size_t at = (size_t)(word.text - name);
    memcpy(mirrored, name, at);
    for (size_t i = 0; i < (word.size == 1 ? 1 : strlen(other)); i++)
        mirrored[at++] =
            (char)(is_capital_letter(word.text[i > 0]) ? other[i] - 'a' + 'A' : other[i]);
    memcpy(mirrored + at, word.text + word.size, strlen(word.text + word.size) + 1);
    return mirrored;
}
