#include "lang/basic/cues/boxes.h"

#include "base/text.h"
#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/body_names.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"
#include "stage/cues/box.h"

#include <string.h>

/* Without a model there are no joints, so that the script can still be tried with CLIP lines. */
static void read_box_end(stn_loader *loader, const char **joint, stance_vec3 *offset) {
    if (stn_load_at_value(loader) && !stn_token_is(loader->token, "AT") &&
        (loader->token->kind != STN_TOKEN_WORD || stn_load_symbol(loader, loader->token))) {
        *offset = stn_load_fixed_point(loader, STN_ANY_SIGN);
        return;
    }
    *joint = stn_load_joint(loader);
    if (stn_load_take(loader, "AT"))
        *offset = stn_load_fixed_point(loader, STN_ANY_SIGN);
}

static const char *read_box_tags(stn_loader *loader) {
    const char *tags = stn_load_tag(loader);
    while (stn_load_take(loader, ","))
        tags = stn_load_format(loader, "%s, %s", tags, stn_load_tag(loader));
    return tags;
}

static void read_box_options(stn_loader *loader, stance_box *box) {
    enum { BOX_WORD_ON, BOX_WORD_DURING, BOX_WORD_AGAINST, BOX_WORD_AT_OR_FROM, BOX_WORD_TO };
    const char *const options[] = {
        "ON", "DURING", "AGAINST", box->capsule ? "FROM" : "AT", box->capsule ? "TO" : NULL, NULL};
    const char *shared_joint = NULL;
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == BOX_WORD_ON) {
            shared_joint = stn_load_joint(loader);
        } else if (option == BOX_WORD_DURING) {
            bool bracket = stn_load_take(loader, "(");
            box->during = stn_load_window(loader);
            if (bracket)
                stn_load_need(loader, ")");
        } else if (option == BOX_WORD_AGAINST) {
            if (box->kind == STANCE_HURTBOX)
                stn_load_error(loader, loader->token - 1, "AGAINST is for a HITBOX");
            box->against = read_box_tags(loader);
        } else if (option == BOX_WORD_TO) {
            read_box_end(loader, &box->end_joint, &box->end_offset);
        } else if (box->capsule) {
            read_box_end(loader, &box->joint, &box->offset);
        } else {
            box->offset = stn_load_fixed_point(loader, STN_ANY_SIGN);
        }
    }
    if (box->capsule && !(seen >> BOX_WORD_TO & 1))
        stn_load_expected(loader, "TO and the capsule's other end");
    box->end_joint = box->end_joint || !box->capsule ? box->end_joint : shared_joint;
    box->joint = box->joint ? box->joint : shared_joint;
}

static void read_box(stn_loader *loader, stance_box *box) {
    box->off = stn_load_take(loader, "OFF");
    if (box->off)
        return;
    if (STN_TOKEN_IN(loader->token, "SPHERE", "CAPSULE") &&
        !STN_TOKEN_IN(loader->token + 1, "SPHERE", "CAPSULE", "OFF"))
        stn_load_expected(loader, "a name for the box");
    box->name = stn_load_spelled_name(
        loader, box->kind == STANCE_HITBOX ? STN_SPELLING_HITBOXES : STN_SPELLING_HURTBOXES,
        box->kind == STANCE_HITBOX ? "a name for the hitbox" : "a name for the hurtbox");
    box->off = stn_load_take(loader, "OFF");
    if (box->off)
        return;
    box->capsule = stn_load_take(loader, "CAPSULE");
    if (!box->capsule && !stn_load_take(loader, "SPHERE"))
        stn_load_expected(loader, "SPHERE, CAPSULE or OFF");
    if (!stn_load_symbol(loader, loader->token))
        stn_load_take(loader, "RADIUS");
    box->radius = (float)stn_load_constant(loader, "the radius", STN_ABOVE_ZERO);
    read_box_options(loader, box);
}

void stn_load_box(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stance_box box = {.kind = stn_token_is(keyword, "HITBOX") ? STANCE_HITBOX : STANCE_HURTBOX};
    bool is_for_life = !loader->section->state && !loader->in_rule &&
                       loader->moment == STANCE_ON_ENTER && loader->open_blocks == 0 &&
                       loader->nesting == 0;
    read_box(loader, &box);
    stance_cue_desc desc = {.box = &box, .place = stn_load_place(loader, keyword)};
    const stance_cue *made;
    if (!is_for_life)
        stn_load_add_cue(loader, draft, keyword, desc);
    else if (loader->slips == loader->slips_before && !loader->lost &&
             stn_load_check(loader, loader->line, keyword->column,
                            stance_chart_make_cue(loader->chart, &desc, &made)))
        stn_chart_keep_box_for_life(loader->chart, made);
}

void stn_load_note_box_name(stn_loader *loader, const stn_token *keyword) {
    if (!STN_TOKEN_IN(keyword, "HITBOX", "HURTBOX") || !stn_token_is_name(keyword + 1) ||
        !STN_TOKEN_IN(keyword + 2, "SPHERE", "CAPSULE"))
        return;
    stn_spelling_scope scope =
        stn_token_is(keyword, "HITBOX") ? STN_SPELLING_HITBOXES : STN_SPELLING_HURTBOXES;
    size_t count = 0;
    const char *name = stn_load_spell(loader, keyword + 1, &count);
    if (!stn_names_find_folded(&loader->names, scope, name, strlen(name)))
        stn_load_add_spelling(loader, scope, name);
}

static const char *read_known_hitbox(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *name = stn_load_spelled_name(loader, STN_SPELLING_HITBOXES, "a hitbox");
    if (loader->lost || stn_names_find(&loader->names, STN_SPELLING_HITBOXES, name, strlen(name)))
        return name;
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < loader->names.capacity; i++)
        if (loader->names.entries[i].value &&
            loader->names.entries[i].scope == STN_SPELLING_HITBOXES)
            stn_speller_offer(&speller, loader->names.entries[i].name);
    stn_set_error("no hitbox named \"%s\"", name);
    stn_speller_suggest(&speller);
    stn_load_report(loader, token);
    return name;
}

const char *stn_load_strike_event(stn_loader *loader, bool has_hitbox) {
    if (stn_load_take(loader, "*") || !has_hitbox)
        return "strike";
    const char *hitbox = read_known_hitbox(loader);
    if (!stn_load_take(loader, "ON"))
        return stn_load_format(loader, "strike.%s", hitbox);
    return stn_load_format(loader, "strike.%s.%s", hitbox,
                           stn_load_spelled_name(loader, STN_SPELLING_HURTBOXES, "a hurtbox"));
}
