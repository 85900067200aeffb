#include "lang/basic/statements/branches.h"

#include "lang/basic/cues/draft.h"
#include "lang/basic/declarations/declare.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/statements/statements.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <string.h>

static const char *const closable_words[] = {"IF", "UPDATE", "EXIT", "ENTER", "WHEN", "SUB", NULL};

/* The keyword that the END at `token` names, "" for a bare END, or NULL. */
static const char *closed_keyword(const stn_token *token, size_t *count) {
    if (token->kind != STN_TOKEN_WORD || token->size < 3 || stn_is_assignment(token))
        return NULL;
    stn_token head = *token;
    stn_token tail = *token;
    head.size = 3;
    tail.text += 3;
    tail.size -= 3;
    if (!stn_token_is(&head, "END"))
        return NULL;
    *count = tail.size > 0 ? 1 : 2;
    const stn_token *named = tail.size > 0 ? &tail : token + 1;
    for (const char *const *word = closable_words; *word; word++)
        if (stn_token_is(named, *word))
            return *word;
    if (stn_token_is(named, "DO"))
        return "WHEN";
    *count = 1;
    return named->kind == STN_TOKEN_END ? "" : NULL;
}

static bool take_closing_words(stn_loader *loader, const char *keyword) {
    size_t count = 0;
    const char *closed = loader->lost ? NULL : closed_keyword(loader->token, &count);
    if (!closed || (*closed && strcmp(closed, keyword) != 0))
        return false;
    stn_load_advance(loader, count);
    return true;
}

bool stn_starts_governing(const stn_token *first) {
    return STN_TOKEN_IN(first, "WHEN", "UPDATE", "EXIT", "ENTER") && !stn_is_assignment(first);
}

static bool is_else_word(const stn_token *token) {
    return STN_TOKEN_IN(token, "ELSE", "ELSEIF") && !stn_is_assignment(token);
}

bool stn_load_refuse_stray_end(stn_loader *loader) {
    size_t count = 0;
    const stn_token *token = loader->token;
    const char *closed = closed_keyword(token, &count);
    if (is_else_word(token))
        stn_load_fail(loader, token,
                      "this ELSE has no IF; an IF goes on to the next line only when "
                      "its own line ends with THEN");
    else if (closed && *closed)
        stn_load_fail(loader, token, "this END%s has no %s to end", closed, closed);
    else if (closed)
        stn_load_fail(loader, token, "this END has nothing to end; a block ends with ENDSTATE");
    return loader->lost;
}

void stn_load_statement_row(stn_loader *loader, stn_draft *draft) {
    static const char *const colon[] = {":", NULL};
    size_t count = 0;
    while (!loader->lost) {
        stn_load_statement(loader, draft);
        stn_load_recover(loader, colon);
        bool separated = false;
        while (stn_load_take(loader, ":"))
            separated = true;
        const stn_token *next = loader->token;
        bool chains = stn_token_is(next, "THEN");
        if (!chains && (!separated || next->kind == STN_TOKEN_END || is_else_word(next) ||
                        closed_keyword(next, &count)))
            return;
    }
}

/* Reads the following clauses, and stops with one open that ends or divides the block. False if
 * there is none: the clause before it is then still the current one. */
static bool read_block_lines(stn_loader *loader, stn_draft *draft, const char *keyword) {
    size_t count = 0;
    while (loader->clause->next && !loader->stopped) {
        const stn_clause *before = loader->clause;
        stn_load_open(loader, before->next);
        const stn_token *first = loader->token;
        const char *closed = closed_keyword(first, &count);
        if (closed ? !*closed || strcmp(closed, keyword) == 0
                   : is_else_word(first) && strcmp(keyword, "IF") == 0)
            return true;
        bool governs = stn_starts_governing(first);
        if ((governs && !loader->sub_call) || (closed && loader->open_blocks > 1)) {
            stn_load_open(loader, before);
            break;
        }
        if (governs)
            stn_load_fail(loader, first, "%.*s cannot be inside a SUB", (int)first->size,
                          first->text);
        else if (loader->clause->declaration)
            stn_load_fail(loader, first, "%s always holds, so it cannot be inside %s",
                          loader->clause->declaration->keyword, keyword);
        else if (!stn_load_refuse_stray_end(loader))
            stn_load_statement_row(loader, draft);
        stn_load_need_end(loader);
    }
    return false;
}

static void report_unended(stn_loader *loader, stn_line line, int column, const char *keyword) {
    stn_set_error("this %s goes on to the next lines, but has no END%s", keyword, keyword);
    stn_load_report_at(loader, line, column);
    loader->lost = true;
}

void stn_load_statement_body(stn_loader *loader, stn_draft *draft, const char *keyword) {
    if (loader->token->kind != STN_TOKEN_END) {
        stn_load_take(loader, ":");
        stn_load_statement_row(loader, draft);
        take_closing_words(loader, keyword);
        return;
    }
    stn_line line = loader->line;
    int column = loader->clause->column;
    loader->open_blocks++;
    if (read_block_lines(loader, draft, keyword))
        take_closing_words(loader, keyword);
    else
        report_unended(loader, line, column, keyword);
    loader->open_blocks--;
}

static const char *read_if_condition(stn_loader *loader) {
    static const char *const then[] = {"THEN", NULL};
    const char *condition = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
    if (!stn_token_is(loader->token, "GOTO") && loader->token->kind != STN_TOKEN_END &&
        !stn_token_is(loader->token, "THEN"))
        stn_load_need(loader, "THEN");
    stn_load_recover(loader, then);
    stn_load_take(loader, "THEN");
    return condition;
}

static bool read_if_chain(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                          bool in_block);

/* What follows the lines of a block IF's first branch. False if it has no end. */
static bool read_else_lines(stn_loader *loader, stn_draft *otherwise) {
    const stn_token *word = loader->token;
    bool spaced = stn_token_is(word, "ELSE") && stn_token_is(word + 1, "IF");
    if (spaced || stn_token_is(word, "ELSEIF")) {
        stn_load_advance(loader, spaced ? 2 : 1);
        return read_if_chain(loader, otherwise, word, true);
    }
    if (!stn_load_take(loader, "ELSE"))
        return take_closing_words(loader, "IF");
    if (loader->token->kind != STN_TOKEN_END)
        stn_load_statement_row(loader, otherwise);
    stn_load_need_end(loader);
    while (read_block_lines(loader, otherwise, "IF")) {
        if (take_closing_words(loader, "IF"))
            return true;
        stn_load_error(loader, loader->token, "this IF has had its ELSE already");
    }
    return false;
}

static void read_else_on_line(stn_loader *loader, stn_draft *otherwise) {
    const stn_token *word = loader->token;
    if (stn_load_take(loader, "ELSEIF"))
        read_if_chain(loader, otherwise, word, false);
    else if (stn_load_take(loader, "ELSE"))
        stn_load_statement_row(loader, otherwise);
}

/* `in_block` is for the ELSEIF of a block, which shares its ENDIF. False if that never comes. */
static bool read_if_chain(stn_loader *loader, stn_draft *draft, const stn_token *keyword,
                          bool in_block) {
    if (loader->nesting == STANCE_MAX_NESTING) {
        stn_load_fail(loader, keyword, "IF and ELSEIF are nested past the limit of %d",
                      STANCE_MAX_NESTING);
        loader->stopped = true;
        return true;
    }
    stance_statement statement = {.kind = STANCE_DO_IF, .place = stn_load_place(loader, keyword)};
    stn_line line = loader->line;
    stn_draft then = {0};
    stn_draft otherwise = {0};
    bool ended = true;
    statement.value = read_if_condition(loader);
    bool opens = !loader->lost && loader->token->kind == STN_TOKEN_END;
    loader->nesting++;
    if (!opens)
        stn_load_statement_row(loader, &then);
    if (opens || in_block) {
        stn_load_need_end(loader);
        loader->open_blocks += !in_block;
        ended = read_block_lines(loader, &then, "IF") && read_else_lines(loader, &otherwise);
        loader->open_blocks -= !in_block;
    } else {
        read_else_on_line(loader, &otherwise);
        take_closing_words(loader, "IF");
    }
    loader->nesting--;
    if (!ended && !in_block)
        report_unended(loader, line, statement.place.column, "IF");
    statement.then = stn_draft_statements(then);
    statement.otherwise = stn_draft_statements(otherwise);
    stn_load_add(loader, draft, NULL, statement);
    return ended;
}

void stn_load_if(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    read_if_chain(loader, draft, keyword, false);
}
