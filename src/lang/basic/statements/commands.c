#include "lang/basic/statements/commands.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/body_names.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

static void read_position(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                          stance_statement_kind kind) {
    stn_amount point[3];
    if (!stn_load_symbol(loader, loader->token))
        stn_load_take(loader, kind == STANCE_DO_PLACE ? "AT" : "TO");
    stn_load_point(loader, point, STN_ANY_SIGN);
    const char *value = stn_load_format(
        loader, "%s, %s, %s", stn_load_amount_text(loader, point[0]),
        stn_load_amount_text(loader, point[1]), stn_load_amount_text(loader, point[2]));
    stn_load_add(loader, draft, keyword, (stance_statement){.kind = kind, .value = value});
}

void stn_load_place_line(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    read_position(loader, draft, keyword, STANCE_DO_PLACE);
}

void stn_load_slide(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    read_position(loader, draft, keyword, STANCE_DO_SLIDE);
}

void stn_load_face(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    bool toward = stn_load_take(loader, "TOWARD") || stn_load_take(loader, "TOWARDS");
    stn_load_add(loader, draft, keyword,
                 (stance_statement){.kind = toward ? STANCE_DO_FACE_TOWARD : STANCE_DO_FACE,
                                    .value = stn_load_phrase(loader, STN_PHRASE_WHOLE).text});
}

void stn_load_remove(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stance_statement statement = {.kind = STANCE_DO_REMOVE};
    if (stn_load_at_value(loader))
        statement.value = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    stn_load_add(loader, draft, keyword, statement);
}

void stn_load_retag(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stance_statement statement = {.kind = STANCE_DO_RETAG};
    if (loader->token->kind == STN_TOKEN_TEXT || stn_load_at_value(loader))
        statement.name = stn_load_tag(loader);
    stn_load_add(loader, draft, keyword, statement);
}

void stn_load_cancel(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stance_statement statement = {.kind = STANCE_DO_CANCEL_MOTION};
    if (stn_load_take(loader, "PLAY")) {
        statement.kind = STANCE_DO_CANCEL_PLAY;
        statement.name = stn_load_take(loader, "ON") ? stn_load_layer(loader) : NULL;
    } else if (stn_load_take(loader, "TWEEN")) {
        statement.kind = STANCE_DO_CANCEL_TWEEN;
        statement.name = stn_load_at_value(loader) ? stn_load_variable(loader, true) : NULL;
    } else if (stn_load_take(loader, "TURN")) {
        statement.kind = STANCE_DO_CANCEL_TURN;
    } else if (stn_load_take(loader, "KNOCKBACK")) {
        statement.kind = STANCE_DO_CANCEL_KNOCKBACK;
    } else if (stn_load_take(loader, "LOOK")) {
        statement = (stance_statement){.kind = STANCE_DO_CANCEL_IK, .name = "look"};
    } else if (stn_load_take(loader, "REACH")) {
        statement = (stance_statement){.kind = STANCE_DO_CANCEL_IK, .name = "reach"};
    } else if (stn_load_take(loader, "PLANT")) {
        statement = (stance_statement){.kind = STANCE_DO_CANCEL_IK, .name = "feet"};
        stn_load_take(loader, "FEET");
    } else if (!stn_load_take(loader, "MOVE")) {
        stn_load_expected(loader, "PLAY, TWEEN, MOVE, TURN, KNOCKBACK, LOOK, REACH or PLANT");
    }
    stn_load_add(loader, draft, keyword, statement);
}
