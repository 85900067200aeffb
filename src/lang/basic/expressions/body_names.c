#include "lang/basic/expressions/body_names.h"

#include "base/text.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <stance/strike.h>
#include <string.h>

const char *stn_load_joint(stn_loader *loader) {
    const stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a joint");
    if (!body->has_model || body->model_failed || loader->lost)
        return NULL;
    int joint = stance_rig_find_joint(body->rig, name);
    if (joint >= 0)
        return stance_rig_joint(body->rig, joint).name;
    stn_load_report(loader, token);
    return NULL;
}

const char *stn_load_model_joint(stn_loader *loader) {
    const stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a joint");
    if (body->model_failed || loader->lost)
        return name;
    if (!body->has_model) {
        stn_load_error(loader, token, "a joint needs a MODEL");
        return name;
    }
    int joint = stance_rig_find_joint(body->rig, name);
    if (joint < 0)
        stn_load_report(loader, token);
    return joint < 0 ? name : stance_rig_joint(body->rig, joint).name;
}

const char *stn_load_layer(stn_loader *loader) {
    const stn_block_body *body = &loader->body;
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a layer");
    stn_speller speller = stn_speller_start(name, strlen(name));
    int near_matches = 0;
    for (int i = 0; i < body->defaults.animator.layer_count; i++) {
        const char *known = body->layers[i].name;
        if (strcmp(known, name) == 0)
            return known;
        near_matches += stn_text_equal_folded(known, strlen(known), name, strlen(name));
        stn_speller_offer(&speller, known);
    }
    if (near_matches == 1)
        return speller.best;
    stn_set_error("no layer named \"%s\"%s", name, speller.best ? "" : "; declare it with LAYER");
    stn_speller_suggest(&speller);
    stn_load_report(loader, token);
    return name;
}

const char *stn_load_window(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a window");
    if (stance_rig_find_window(loader->body.rig, name) || loader->lost ||
        loader->body.model_failed || loader->body.has_flawed_window)
        return name;
    if (!strchr(stance_last_error(), '?'))
        stn_append_error("; add it with a line such as WINDOW %s IN \"clip\" FROM 0.1 TO 0.3",
                         name);
    stn_load_report(loader, token);
    return name;
}
