#include "lang/basic/text/cursor.h"

#include "lang/basic/text/problems.h"
#include "lang/basic/text/sub_values.h"

#include <stdio.h>
#include <string.h>

void stn_load_open(stn_loader *loader, const stn_clause *clause) {
    loader->clause = clause;
    loader->line = clause->line;
    loader->lost = loader->stopped;
    loader->expected_count = 0;
    /* The outline has scanned the whole line, so there is room for any part of it. */
    (void)stn_tokens_scan(&loader->tokens, loader->allocator, clause->line, clause->start,
                          clause->end, clause->column);
    loader->token = loader->tokens.items;
}

void stn_load_advance(stn_loader *loader, size_t count) {
    for (; count > 0 && loader->token->kind != STN_TOKEN_END; count--)
        loader->token++;
    loader->expected_count = 0;
}

bool stn_load_take(stn_loader *loader, const char *spelling) {
    if (loader->lost)
        return false;
    stn_load_want(loader, spelling);
    if (stn_token_is(loader->token, spelling)) {
        stn_load_advance(loader, 1);
        return true;
    }
    if (spelling[0] >= 'A' && loader->expected_count < STN_MOST_EXPECTED)
        loader->expected[loader->expected_count++] = spelling;
    return false;
}

bool stn_load_need(stn_loader *loader, const char *spelling) {
    if (stn_load_take(loader, spelling))
        return true;
    bool is_word = spelling[0] >= 'A';
    stn_load_expected(loader, is_word ? spelling : stn_load_format(loader, "\"%s\"", spelling));
    return false;
}

int stn_load_option(stn_loader *loader, const char *const *words, uint32_t *seen) {
    const stn_token *token = loader->token;
    for (int i = 0; words[i]; i++) {
        if (!stn_load_take(loader, words[i]))
            continue;
        if (*seen & 1U << i)
            stn_load_error(loader, token, "%s is given twice", words[i]);
        *seen |= 1U << i;
        return i;
    }
    return -1;
}

void stn_load_need_end(stn_loader *loader) {
    if (loader->token->kind != STN_TOKEN_END)
        stn_load_expected(loader, "the end of the line");
}

void stn_load_recover(stn_loader *loader, const char *const *words) {
    if (!loader->lost || loader->stopped)
        return;
    stn_token *token = loader->token;
    while (token->kind != STN_TOKEN_END && !stn_token_is_any(token, words))
        token++;
    loader->token = token;
    loader->lost = token->kind == STN_TOKEN_END;
}

stance_place stn_load_place(const stn_loader *loader, const stn_token *token) {
    return (stance_place){loader->line.number, token->column};
}

void *stn_load_allocate(stn_loader *loader, size_t count, size_t size) {
    void *block = stn_arena_allocate(&loader->scratch, loader->allocator, count, size);
    if (!block)
        stn_load_run_out(loader);
    return block;
}

const char *stn_load_format(stn_loader *loader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = stn_load_allocate(loader, (size_t)size + 1, 1);
    if (!text)
        return "";
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)size + 1, format, arguments);
    va_end(arguments);
    return text;
}

void *stn_load_append(stn_loader *loader, void *pointer, size_t *count, size_t size) {
    char *items = NULL;
    memcpy((void *)&items, pointer, sizeof items);
    /* The room is the count rounded up to a power of two. */
    if ((*count & (*count - 1)) == 0) {
        char *grown = stn_load_allocate(loader, *count > 0 ? *count * 2 : 1, size);
        if (!grown)
            return NULL;
        if (*count > 0)
            memcpy(grown, items, *count * size);
        items = grown;
        memcpy(pointer, (const void *)&items, sizeof items);
    }
    return items + (*count)++ * size;
}

const char *stn_load_spell(stn_loader *loader, const stn_token *token, size_t *count) {
    *count = token->kind == STN_TOKEN_TEXT ? 1 : stn_token_name_span(token);
    size_t size = 0;
    for (size_t i = 0; i < *count; i++)
        size += token[i].size;
    char *name = stn_load_allocate(loader, size + 1, 1);
    if (!name)
        return "";
    size = 0;
    for (size_t i = 0; i < *count; i++)
        for (size_t at = 0; at < token[i].size; at += token[i].text[at] == '"' ? 2 : 1)
            name[size++] = token[i].text[at];
    return name;
}

const char *stn_load_name(stn_loader *loader, const char *wanted) {
    const stn_token *token = loader->token;
    const stn_token *argument = stn_load_argument(loader, token);
    stn_load_want(loader, wanted);
    if (argument && argument->is_name && stn_token_name_span(token) == 1)
        stn_load_fill_in(loader);
    /* In `WHEN PRESSED GOTO Jump` the name is missing; in `WHEN PRESSED do GOTO Jump` it is not. */
    bool missing =
        STN_TOKEN_IN(token, "GOTO", "GOSUB", "DO") && token[1].kind == STN_TOKEN_WORD &&
        !STN_TOKEN_IN(token + 1, "AND", "OR", "TO", "FOR", "UNTIL", "FORCE", "REENTER") &&
        !(STN_TOKEN_IN(token + 1, "GOTO", "GOSUB", "DO", "THEN", "RETURN"));
    if (loader->lost || !stn_token_is_name(token) || token->size == 0 || missing) {
        stn_load_expected(loader, wanted);
        return "";
    }
    size_t count = 0;
    const char *name = stn_load_spell(loader, token, &count);
    if (loader->listener && loader->listener->took_name)
        loader->listener->took_name(loader, token, wanted, name);
    stn_load_advance(loader, count);
    return name;
}
