#include "lang/basic/cues/turning.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <stance/moving.h>

typedef enum {
    TURN_WORD_TO,
    TURN_WORD_TOWARD,
    TURN_WORD_TOWARDS,
    TURN_WORD_SPEED,
    TURN_WORD_AT,
    TURN_WORD_FOREVER,
    TURN_WORD_DETACHED
} turn_word;

static void read_turn_option(stn_loader *loader, stance_turn *turn, turn_word word) {
    if (word == TURN_WORD_TO)
        stn_amount_store(stn_load_amount(loader, "the heading", STN_ANY_SIGN), &turn->to,
                         &turn->expressions.to);
    else if (word <= TURN_WORD_TOWARDS)
        turn->expressions.toward = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    else if (word <= TURN_WORD_AT)
        stn_amount_store(stn_load_speed(loader, word == TURN_WORD_AT), &turn->speed,
                         &turn->expressions.speed);
    turn->forever |= word == TURN_WORD_FOREVER;
    turn->detached |= word == TURN_WORD_DETACHED;
}

void stn_load_turn(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"TO", "TOWARD",  "TOWARDS",  "SPEED",
                                          "AT", "FOREVER", "DETACHED", NULL};
    stance_turn turn = {.chained = loader->chained};
    uint32_t seen = 0;
    int goals = 0, speeds = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option <= TURN_WORD_TOWARDS ? goals++ > 0 : option <= TURN_WORD_AT && speeds++ > 0)
            stn_load_error(loader, loader->token - 1, "a turn has one goal and one speed");
        read_turn_option(loader, &turn, (turn_word)option);
    }
    if (goals == 0)
        stn_load_expected(loader, "TO and a heading, or TOWARD and a target");
    stn_load_add_cue(loader, draft, keyword, (stance_cue_desc){.turn = &turn});
}

typedef enum { KNOCK_WORD_FROM, KNOCK_WORD_BY, KNOCK_WORD_OVER, KNOCK_WORD_DETACHED } knock_word;

/* BY x, y, z, or BY a distance. */
static void read_knockback_size(stn_loader *loader, stance_knockback *shove) {
    if (!stn_load_at_point(loader)) {
        stn_amount distance = stn_load_amount(loader, "the distance", STN_ANY_SIGN);
        shove->expressions.distance = stn_load_amount_text(loader, distance);
        return;
    }
    const char *parts[3];
    shove->by = stn_load_varying_point(loader, parts);
    shove->expressions.x = parts[0];
    shove->expressions.y = parts[1];
    shove->expressions.z = parts[2];
}

void stn_load_knockback(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"FROM", "BY", "OVER", "DETACHED", NULL};
    stance_knockback shove = {.chained = loader->chained};
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == KNOCK_WORD_FROM)
            shove.expressions.from = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
        else if (option == KNOCK_WORD_BY)
            read_knockback_size(loader, &shove);
        else if (option == KNOCK_WORD_OVER) /* as text, since a zero would mean the default */
            shove.expressions.seconds = stn_load_amount_text(loader, stn_load_seconds(loader));
        shove.detached |= option == KNOCK_WORD_DETACHED;
    }
    if (!(seen & 1U << KNOCK_WORD_BY))
        stn_load_expected(loader, "BY and a distance, or BY x, y, z");
    else if (shove.expressions.from && !shove.expressions.distance)
        stn_load_error(loader, keyword, "a knockback FROM a target goes BY one distance");
    stn_load_add_cue(loader, draft, keyword, (stance_cue_desc){.knockback = &shove});
}
