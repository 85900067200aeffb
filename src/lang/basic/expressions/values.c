#include "lang/basic/expressions/values.h"

#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

bool stn_starts_label(const stn_token *first) {
    const stn_token *token = first + 1;
    if (first->kind != STN_TOKEN_WORD)
        return false;
    if (!stn_token_is(token, "("))
        return stn_token_is(token, ":");
    /* These statements can start in the same way, as in `FACE(angle): PRINT "x"`. */
    if (STN_TOKEN_IN(first, "PRINT", "FACE", "REMOVE", "PLACE"))
        return false;
    do {
        if (token[1].kind != STN_TOKEN_WORD)
            return false;
        token += 2;
    } while (stn_token_is(token, ","));
    /* With a blank before the colon it is a call, as in `heal(amount) : GOTO Idle`. */
    return stn_token_is(token, ")") && stn_token_is(token + 1, ":") &&
           (token[1].joined || token[2].kind == STN_TOKEN_END);
}

const char *const *stn_load_value_names(stn_loader *loader) {
    if (!stn_load_take(loader, "("))
        return NULL;
    const char **names =
        stn_arena_allocate(&loader->arena, loader->allocator, STANCE_MAX_VALUES + 1, sizeof *names);
    uint32_t count = 0;
    do {
        const stn_token *name = loader->token;
        if (name->kind != STN_TOKEN_WORD)
            stn_load_expected(loader, "a name for the value");
        else if (count == STANCE_MAX_VALUES)
            stn_load_fail(loader, name, "an event or a label takes at most %d values",
                          STANCE_MAX_VALUES);
        else if (!names || (names[count++] = stn_arena_copy(&loader->arena, loader->allocator,
                                                            name->text, name->size)) == NULL)
            stn_load_run_out(loader);
        else
            stn_load_advance(loader, 1);
    } while (stn_load_take(loader, ","));
    stn_load_need(loader, ")");
    return names;
}

const char *stn_load_arguments(stn_loader *loader, uint32_t *count) {
    *count = 0;
    if (!stn_load_take(loader, "(") || stn_load_take(loader, ")"))
        return NULL;
    const char *list = NULL;
    do {
        if (++*count > STANCE_MAX_VALUES)
            stn_load_fail(loader, loader->token, "an event or a label takes at most %d values",
                          STANCE_MAX_VALUES);
        const char *value = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
        list = list ? stn_load_format(loader, "%s, %s", list, value) : value;
    } while (stn_load_take(loader, ","));
    stn_load_need(loader, ")");
    return list;
}

const char *stn_load_destination(stn_loader *loader, const char **arguments) {
    const stn_token *label = loader->token;
    const stn_state *state = stn_load_label(loader);
    uint32_t count = 0;
    *arguments = stn_load_arguments(loader, &count);
    if (state && count != state->values.count && !loader->lost)
        stn_load_error(loader, label, "\"%s\" takes %u value%s, and is given %u", state->name,
                       (unsigned)state->values.count, state->values.count == 1 ? "" : "s",
                       (unsigned)count);
    return state ? stn_state_full_path(state) : "";
}
