#include "lang/basic/expressions/trigger_words.h"

#include "lang/basic/expressions/lookup.h"

#include <string.h>

const char *const stn_event_trigger_words[] = {"EVENT",    "PRESSED", "RELEASED", "COLLIDE",
                                               "SEPARATE", "MARKER",  "DONE",     "LOST",
                                               "STRIKE",   NULL};

bool stn_ends_trigger(const stn_token *token) {
    return token->kind == STN_TOKEN_END ||
           STN_TOKEN_IN(token, "AND", "OR", "&&", "||", ":", "GOTO", "GOSUB", "RETURN", "DO",
                        "THEN", "ELSE", "FORCE", "REENTER", "PRIORITY", "BUFFER", "LATE",
                        "IMMEDIATE", "FOR");
}

static bool names_block_or_function(const stn_loader *loader, const stn_token *token) {
    return stn_names_find_folded(&loader->names, STN_SPELLING_BLOCKS, token->text, token->size) ||
           stn_names_find_folded(&loader->names, STN_SPELLING_FUNCTIONS, token->text, token->size);
}

/* Whether this STRIKE names a function, a block, or a variable before an option. */
static bool strike_is_value(const stn_loader *loader, const stn_token *strike) {
    const stn_token *next = strike + 1;
    if (next->kind == STN_TOKEN_WORD &&
        stn_names_find_folded(&loader->names, STN_SPELLING_HITBOXES, next->text, next->size))
        return false;
    return stn_token_is(next, "(") || names_block_or_function(loader, strike) ||
           (next->kind == STN_TOKEN_WORD && stn_load_symbol(loader, strike));
}

bool stn_load_is_trigger(const stn_loader *loader, const stn_token *token) {
    if (!stn_token_is_any(token, stn_event_trigger_words) && !STN_TOKEN_IN(token, "AFTER", "EVERY"))
        return false;
    if (stn_token_is(token, "STRIKE") && strike_is_value(loader, token))
        return false;
    const stn_symbol *symbol = stn_load_symbol(loader, token);
    if (stn_token_is(token, "LOST"))
        return !symbol && !names_block_or_function(loader, token) && stn_ends_trigger(token + 1);
    if (!symbol)
        return true;
    /* The script has a variable of this name too, so what follows decides. */
    const stn_token *next = token + 1;
    if (stn_token_is(token, "DONE"))
        return stn_ends_trigger(next) && strncmp(symbol->name, token->text, token->size) != 0;
    if (next->kind == STN_TOKEN_WORD)
        return !stn_ends_trigger(next) && !stn_token_is(next, "MOD");
    return next->kind == STN_TOKEN_TEXT || next->kind == STN_TOKEN_NUMBER ||
           stn_token_is(next, "(");
}
