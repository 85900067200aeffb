#include "lang/basic/statements/statements.h"

#include "base/text.h"
#include "lang/basic/cues/boxes.h"
#include "lang/basic/cues/draft.h"
#include "lang/basic/cues/moving.h"
#include "lang/basic/cues/playing.h"
#include "lang/basic/cues/posing.h"
#include "lang/basic/cues/turning.h"
#include "lang/basic/declarations/declare.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/expressions/values.h"
#include "lang/basic/statements/branches.h"
#include "lang/basic/statements/commands.h"
#include "lang/basic/statements/deciding.h"
#include "lang/basic/statements/locks.h"
#include "lang/basic/statements/spawning.h"
#include "lang/basic/statements/subs.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"
#include "lang/basic/text/sub_values.h"

#include <string.h>

static void read_let_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    do {
        const char *name = stn_load_variable(loader, false);
        const stn_token *sign = loader->token;
        bool adjusts = STN_TOKEN_IN(sign, "+=", "-=", "*=", "/=");
        if (adjusts)
            stn_load_advance(loader, 1);
        else
            stn_load_need(loader, "=");
        stn_phrase value = stn_load_phrase(loader, STN_PHRASE_WHOLE);
        if (adjusts)
            value.text =
                stn_load_format(loader, loader->token > sign + 2 ? "%s %c (%s)" : "%s %c %s", name,
                                sign->text[0], value.text);
        stn_load_add(loader, draft, keyword,
                     (stance_statement){.kind = STANCE_DO_SET, .name = name, .value = value.text});
    } while (stn_is_assignment(loader->token + 1) && stn_load_take(loader, ","));
}

static void write_printed_text(stn_writer *writer, const stn_token *token) {
    for (size_t at = 0; at < token->size; at += token->text[at] == '"' ? 2 : 1) {
        stn_write_bytes(writer, token->text + at, 1);
        if (token->text[at] == '{' || token->text[at] == '}')
            stn_write_bytes(writer, token->text + at, 1);
    }
}

static void write_printed_item(stn_loader *loader, stn_writer *writer) {
    stn_load_fill_in(loader);
    if (loader->token->kind == STN_TOKEN_TEXT) {
        write_printed_text(writer, loader->token);
        stn_load_advance(loader, 1);
        return;
    }
    const char *value = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    stn_write_bytes(writer, "{", 1);
    stn_write_bytes(writer, value, strlen(value));
    stn_write_bytes(writer, "}", 1);
}

static void read_print_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stn_writer writer = {.allocator = loader->allocator};
    if (stn_token_is_single_quoted(loader->token))
        stn_load_expected(loader, "something to print");
    while (!loader->lost && (loader->token->kind == STN_TOKEN_TEXT || stn_load_at_value(loader))) {
        const stn_token *start = loader->token;
        write_printed_item(loader, &writer);
        const stn_token *next = loader->token;
        /* "1,2" is two things to print, but "hp * 0,5" was meant as one. */
        if (next > start + 1 && stn_token_is_decimal_comma(next))
            stn_load_expected(loader, "\";\"");
        if (stn_load_take(loader, ","))
            stn_write_bytes(&writer, " ", 1);
        else if (next->kind == STN_TOKEN_TEXT || stn_token_is(next, "+") ||
                 stn_load_symbol(loader, next))
            stn_load_expected(loader, "\";\" between the things to print");
        else if (!stn_load_take(loader, ";"))
            break;
    }
    stn_write_bytes(&writer, "", 1);
    if (writer.failed)
        stn_load_run_out(loader);
    else
        stn_load_add(loader, draft, keyword,
                     (stance_statement){.kind = STANCE_DO_PRINT,
                                        .value = stn_load_format(loader, "%s", writer.bytes)});
    stn_writer_release(&writer);
}

static stance_statement_kind kind_of_change(const stn_token *keyword) {
    if (stn_token_is(keyword, "QUEUE"))
        return STANCE_DO_QUEUE;
    if (stn_token_is(keyword, "GOTO"))
        return STANCE_DO_CHANGE;
    return stn_token_is(keyword, "GOSUB") ? STANCE_DO_PUSH : STANCE_DO_POP;
}

static void read_change_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    enum { CHANGE_FORCE, CHANGE_REENTER, CHANGE_FOR, CHANGE_FADE = CHANGE_FOR };
    stance_statement statement = {.kind = kind_of_change(keyword)};
    bool queues = statement.kind == STANCE_DO_QUEUE;
    const char *const options[] = {"FORCE", "REENTER", queues ? "FOR" : "FADE",
                                   queues ? NULL : "INERTIAL", NULL};
    if (queues && stn_load_queue_phase(loader, draft, keyword))
        return;
    if (statement.kind != STANCE_DO_POP)
        statement.name = stn_load_destination(loader, &statement.arguments);
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;)
        if (!queues && option >= CHANGE_FADE)
            stn_load_change_fade(loader, draft, loader->token - 1);
        else if (option == CHANGE_FOR)
            stn_load_statement_time(loader, &statement, STN_ABOVE_ZERO);
    statement.force = seen >> CHANGE_FORCE & 1;
    statement.reenter = seen >> CHANGE_REENTER & 1;
    stn_load_add(loader, draft, keyword, statement);
}

static void read_stop_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stn_load_add(loader, draft, keyword, (stance_statement){.kind = STANCE_DO_STOP});
}

/* ALL means everyone unless the script has made it a name. */
static bool take_audience(stn_loader *loader, stance_statement *statement) {
    const stn_token *all = loader->token;
    if (!stn_token_is(all, "ALL") || stn_load_symbol(loader, all) ||
        stn_load_argument(loader, all) ||
        stn_names_find_folded(&loader->names, STN_SPELLING_BLOCKS, all->text, all->size) ||
        stn_names_find_folded(&loader->names, STN_SPELLING_FUNCTIONS, all->text, all->size))
        return false;
    stn_load_advance(loader, 1);
    statement->kind = STANCE_DO_BROADCAST;
    stn_load_fill_in(loader);
    if ((loader->token->kind == STN_TOKEN_TEXT || stn_load_at_value(loader)) &&
        !STN_TOKEN_IN(loader->token, "WITHIN", "AFTER"))
        statement->tag = stn_load_tag(loader);
    if (stn_load_take(loader, "WITHIN"))
        statement->value =
            stn_load_amount_text(loader, stn_load_amount(loader, "the distance", STN_NOT_NEGATIVE));
    return true;
}

static void read_send_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"TO", "AFTER", NULL};
    stance_statement statement = {
        .kind = STANCE_DO_SEND,
        .name = stn_load_spelled_name(loader, STN_SPELLING_EVENTS, "an event")};
    uint32_t seen = 0, count = 0;
    statement.arguments = stn_load_arguments(loader, &count);
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (seen == 3)
            stn_load_error(loader, loader->token - 1,
                           "an event can wait only in its own machine, so give TO or AFTER");
        if (option == 1) {
            statement.kind = STANCE_DO_POST;
            stn_load_statement_time(loader, &statement, STN_NOT_NEGATIVE);
        } else if (!take_audience(loader, &statement)) {
            statement.value = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
        }
    }
    stn_load_add(loader, draft, keyword, statement);
}

static void read_call_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    const stn_token *name = loader->token;
    const char *value = "0";
    if (name->kind != STN_TOKEN_WORD) {
        stn_load_expected(loader, "a function");
    } else if (stn_token_is(name + 1, "(")) {
        value = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    } else {
        stn_load_bind_function(loader, name);
        stn_load_advance(loader, 1);
        value = stn_load_format(loader, "%.*s()", (int)name->size, name->text);
        if (loader->token->kind == STN_TOKEN_TEXT || loader->token->kind == STN_TOKEN_NUMBER)
            stn_load_expected(loader, "brackets around the arguments");
    }
    stn_load_add(loader, draft, keyword,
                 (stance_statement){.kind = STANCE_DO_EVALUATE, .value = value});
}

static void read_unlock_statement(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    stance_statement statement = {.kind = STANCE_DO_UNLOCK};
    stn_load_need_state(loader, keyword);
    if (loader->token->kind == STN_TOKEN_TEXT || stn_load_at_value(loader))
        statement.name = stn_load_spelled_name(loader, STN_SPELLING_LOCKS, "a lock");
    stn_load_add(loader, draft, keyword, statement);
}

static void report_unknown_statement(stn_loader *loader) {
    const stn_token *token = loader->token;
    static const char *const others[] = {
        "WHEN",  "UPDATE", "EXIT",  "ENTER",   "STATE",     "ELSE",    "ELSEIF",   "ENDSTATE",
        "ENDIF", "END",    "GUARD", "ENDWHEN", "ENDUPDATE", "ENDEXIT", "ENDENTER", "ALWAYS"};
    if (token->kind != STN_TOKEN_WORD) {
        stn_load_expected(loader, "a statement");
        return;
    }
    stn_speller speller = stn_speller_start(token->text, token->size);
    for (size_t i = 0; i < loader->expected_count; i++)
        stn_speller_offer(&speller, loader->expected[i]);
    for (size_t i = 0; i < STN_COUNT(others); i++)
        stn_speller_offer(&speller, others[i]);
    for (const stn_declaration *known = stn_script_declarations(); known->keyword; known++)
        stn_speller_offer(&speller, known->keyword);
    bool alone = token == loader->tokens.items && token[1].kind == STN_TOKEN_END;
    stn_set_error("no statement named \"%.*s\"", (int)token->size, token->text);
    if (speller.best && speller.distance == 0)
        stn_set_error("%s cannot go here", speller.best);
    else if (STN_TOKEN_IN(token, "FOR", "WHILE", "REPEAT", "LOOP", "NEXT", "WEND") && !alone)
        stn_append_error("; a script has no loops, so repeat things with UPDATE or WHEN EVERY");
    else if (STN_TOKEN_IN(token, "WAIT", "SLEEP") && !alone)
        stn_append_error("; wait with a rule, as in WHEN AFTER 2 GOTO Next");
    else if (speller.best)
        stn_speller_suggest(&speller);
    else if (stn_token_is(token + 1, "("))
        stn_append_error("; to call the game, put CALL before it");
    else if (alone ||
             (token == loader->tokens.items && loader->line.text[loader->clause->end] == ':'))
        stn_append_error("; a label is one word and a colon, first on its line");
    stn_load_report(loader, token);
    loader->lost = true;
}

void stn_load_statement(stn_loader *loader, stn_draft *draft) {
    static const struct {
        const char *keyword;
        stn_statement_reader *read;
    } statements[] = {
        {"CHOOSE", stn_load_choose},      {"COOLDOWN", stn_load_cooldown},
        {"FREEZE", stn_load_freeze},      {"SPAWN", stn_load_spawn},
        {"LET", read_let_statement},      {"IF", stn_load_if},
        {"PRINT", read_print_statement},  {"GOTO", read_change_statement},
        {"GOSUB", read_change_statement}, {"RETURN", read_change_statement},
        {"QUEUE", read_change_statement}, {"STOP", read_stop_statement},
        {"SEND", read_send_statement},    {"CALL", read_call_statement},
        {"LOCK", stn_load_lock},          {"UNLOCK", read_unlock_statement},
        {"PLAY", stn_load_play},          {"GAIT", stn_load_gait},
        {"TWEEN", stn_load_tween},        {"MOVE", stn_load_move},
        {"PLACE", stn_load_place_line},   {"FACE", stn_load_face},
        {"HITBOX", stn_load_box},         {"HURTBOX", stn_load_box},
        {"CANCEL", stn_load_cancel},      {"REMOVE", stn_load_remove},
        {"TURN", stn_load_turn},          {"KNOCKBACK", stn_load_knockback},
        {"SLIDE", stn_load_slide},        {"LOOK", stn_load_look},
        {"REACH", stn_load_reach},        {"PLANT", stn_load_plant},
        {"SEEK", stn_load_seek},          {"RETAG", stn_load_retag},
    };
    const stn_token *keyword = loader->token;
    stn_load_want(loader, "a statement");
    if (stn_is_assignment(keyword)) {
        read_let_statement(loader, draft, keyword);
        return;
    }
    if (keyword->kind == STN_TOKEN_WORD && stn_token_is(keyword + 1, ".") &&
        stn_is_assignment(keyword + 2)) {
        stn_load_fail(loader, keyword,
                      "another target's variable cannot be set; SEND it an event with the value");
        return;
    }
    loader->chained = stn_load_take(loader, "THEN");
    keyword = loader->token;
    if (loader->chained && !STN_TOKEN_IN(keyword, "PLAY", "TWEEN", "MOVE", "TURN", "KNOCKBACK"))
        stn_load_expected(loader,
                          "PLAY, TWEEN, MOVE, TURN or KNOCKBACK, to follow the one before it");
    if (stn_load_call_sub(loader, draft))
        return;
    for (size_t i = 0; i < STN_COUNT(statements); i++) {
        if (stn_load_take(loader, statements[i].keyword)) {
            statements[i].read(loader, draft, keyword);
            return;
        }
    }
    if (!loader->lost)
        report_unknown_statement(loader);
}
