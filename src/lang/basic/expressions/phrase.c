#include "lang/basic/expressions/phrase.h"

#include "chart/expression/words.h"
#include "chart/lookup.h"
#include "chart/symbols.h"
#include "chart/vocabulary.h"
#include "lang/basic/expressions/body_names.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/trigger_words.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"
#include "lang/basic/text/sub_values.h"

#include <string.h>

typedef struct {
    stn_loader *loader;
    stn_phrase_extent extent;
    int depth;
    bool has_or, random, unbound;
    uint64_t other_ins; /* a bit for each depth that is inside IN(target, label) */
    bool in_call;       /* since the outermost bracket opened */
    const stn_token *start;
} phrase_reader;

static void copy_phrase_text(stn_loader *loader, const char *text) {
    stn_write_bytes(&loader->phrase, text, strlen(text));
}

static void mark_phrase_token(stn_loader *loader, stn_token *token) {
    if (!token->joined && loader->phrase.size > 0)
        copy_phrase_text(loader, " ");
    token->copied_to = loader->phrase.size;
}

static void copy_phrase_token(stn_loader *loader) {
    stn_token *token = loader->token;
    const char *quote = token->kind == STN_TOKEN_TEXT ? "\"" : "";
    mark_phrase_token(loader, token);
    copy_phrase_text(loader, quote);
    stn_write_bytes(&loader->phrase, token->text, token->size);
    copy_phrase_text(loader, quote);
    stn_load_advance(loader, 1);
}

const char *stn_load_quote(stn_loader *loader, const char *text) {
    char *quoted = stn_load_allocate(loader, strlen(text) + 2, 2);
    if (!quoted)
        return "";
    size_t size = 0;
    quoted[size++] = '"';
    for (; *text; text++) {
        quoted[size++] = *text;
        if (*text == '"')
            quoted[size++] = '"';
    }
    quoted[size] = '"';
    return quoted;
}

static bool is_operator_word(const stn_token *token) {
    return STN_TOKEN_IN(token, "AND", "OR", "MOD");
}

/* A word that carries a statement on, unless the script has made it a name. */
static bool is_connecting_word(const stn_loader *loader, const stn_token *token) {
    return STN_TOKEN_IN(token, "GOTO", "GOSUB", "RETURN", "DO", "THEN", "ELSE", "FORCE", "REENTER",
                        "PRIORITY", "LATE", "IMMEDIATE", "BUFFER", "UNTIL") &&
           !stn_load_symbol(loader, token) && !stn_load_argument(loader, token);
}

bool stn_load_at_value(const stn_loader *loader) {
    const stn_token *token = loader->token;
    if (token->kind == STN_TOKEN_WORD)
        return !is_connecting_word(loader, token);
    return token->kind == STN_TOKEN_NUMBER || STN_TOKEN_IN(token, "(", "-", "+", "!");
}

/* The words that ask by name are newer than some games' functions of those names. */
static bool is_function_of_game(stn_loader *loader, const stn_token *token) {
    if (!stn_load_bind_function(loader, token))
        return true;
    const stn_symbol *symbol = stn_chart_find_symbol(loader->chart, token->text, token->size);
    return symbol && symbol->op == STN_OP_CALL;
}

static bool is_named_question(stn_loader *loader, const stn_token *token) {
    if (STN_TOKEN_IN(token, "DURING", "GOING", "COMING", "PHASE", "FRAME", "JOINTX", "JOINTY",
                     "JOINTZ"))
        return stn_token_is(token + 1, "(") &&
               !(STN_TOKEN_IN(token, "PHASE", "FRAME") && stn_token_is(token + 2, ")")) &&
               !is_function_of_game(loader, token);
    if (!STN_TOKEN_IN(token, "IN", "HELD"))
        return false;
    return stn_token_is(token + 1, "(") || !stn_load_symbol(loader, token) ||
           (stn_token_is_name(token + 1) && !is_operator_word(token + 1) &&
            !is_connecting_word(loader, token + 1));
}

/* A label is looked up from its block, which the machine's parser knows nothing of. */
static const char *read_asked_label(phrase_reader *reader) {
    const stn_state *state = stn_load_label(reader->loader);
    reader->unbound |= !state;
    if (!state)
        return "";
    return stn_chart_lookup(reader->loader->chart, state->name) == state
               ? state->name
               : stn_state_full_path(state);
}

static const char *read_asked_name(phrase_reader *reader, const stn_token *keyword) {
    if (STN_TOKEN_IN(keyword, "IN", "GOING", "COMING"))
        return read_asked_label(reader);
    if (STN_TOKEN_IN(keyword, "PHASE", "FRAME"))
        return stn_load_layer(reader->loader);
    if (STN_TOKEN_IN(keyword, "JOINTX", "JOINTY", "JOINTZ"))
        return stn_load_model_joint(reader->loader);
    if (stn_token_is(keyword, "DURING"))
        return stn_load_window(reader->loader);
    return stn_load_spelled_name(reader->loader, STN_SPELLING_ACTIONS, "an action");
}

/* IN label and HELD action, with or without brackets. */
static void read_named_question(phrase_reader *reader) {
    stn_loader *loader = reader->loader;
    stn_token *keyword = loader->token;
    copy_phrase_token(loader);
    bool bracket = stn_load_take(loader, "(");
    /* Without brackets, `HELD right*2` is a product. */
    for (stn_token *token = loader->token; !bracket && token->kind != STN_TOKEN_END; token++) {
        if (STN_TOKEN_IN(token + 1, "-", "*", stn_token_is(keyword, "IN") ? NULL : "/"))
            token[1].joined = false;
        if (!token[1].joined)
            break;
    }
    const char *name = read_asked_name(reader, keyword);
    if (bracket)
        stn_load_need(loader, ")");
    for (stn_token *token = keyword; token < loader->token; token++)
        token->copied_to = keyword->copied_to;
    bool plain = stn_expression_name_is_valid(name);
    copy_phrase_text(loader, "(");
    copy_phrase_text(loader, plain ? name : stn_load_quote(loader, name));
    copy_phrase_text(loader, ")");
}

/* Whether the bracket after this word has a comma of its own. */
static bool has_second_argument(const stn_token *word) {
    int depth = 0;
    for (const stn_token *token = word + 1; token->kind != STN_TOKEN_END; token++) {
        depth += stn_token_is(token, "(") - stn_token_is(token, ")");
        if (depth <= 0 || (depth == 1 && stn_token_is(token, ",")))
            return depth > 0;
    }
    return false;
}

/* A tag, or a label of another block, which this one cannot look up. */
static void copy_foreign_name(stn_loader *loader, const char *wanted) {
    stn_load_fill_in(loader);
    stn_token *first = loader->token;
    mark_phrase_token(loader, first);
    const char *name = stn_load_name(loader, wanted);
    for (stn_token *token = first; token < loader->token; token++)
        token->copied_to = first->copied_to;
    bool plain = first->kind != STN_TOKEN_TEXT && stn_expression_name_is_valid(name);
    copy_phrase_text(loader, plain ? name : stn_load_quote(loader, name));
}

static bool calls_tag_word(const stn_loader *loader, const stn_token *token) {
    const stn_word *word = stn_find_word(token->text, token->size);
    const stn_symbol *symbol = stn_chart_find_symbol(loader->chart, token->text, token->size);
    return word && word->takes_tag && !(symbol && symbol->op == STN_OP_CALL);
}

static uint64_t depth_bit(const phrase_reader *reader) {
    return reader->depth < 64 ? (uint64_t)1 << reader->depth : 0;
}

static void open_bracket(phrase_reader *reader, bool is_other_in) {
    copy_phrase_token(reader->loader);
    reader->depth++;
    reader->other_ins &= ~depth_bit(reader);
    reader->other_ins |= is_other_in ? depth_bit(reader) : 0;
}

static void refuse_inner_trigger(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *advice = "";
    if (STN_TOKEN_IN(token, "PRESSED", "RELEASED"))
        advice = "; HELD can go anywhere";
    else if (stn_token_is(token, "AFTER"))
        advice = "; TIME can go anywhere";
    stn_load_fail(loader, token,
                  "%.*s is a trigger, not a value: give it a WHEN of its own, and join any "
                  "condition to it with AND%s",
                  (int)token->size, token->text, advice);
}

/* Returns whether that was a whole value, and not just a sign or the start of a bracket. */
static bool read_phrase_operand(phrase_reader *reader) {
    stn_loader *loader = reader->loader;
    const stn_token *token = loader->token;
    bool called = stn_token_is(token + 1, "(");
    stn_load_want(loader, "a value");
    if (!called)
        stn_load_fill_in(loader);
    if (stn_token_is(token, "(")) {
        open_bracket(reader, false);
        return false;
    }
    if (STN_TOKEN_IN(token, "-", "+", "!", "NOT")) {
        copy_phrase_token(loader);
        return false;
    }
    if (called && stn_token_is(token, "IN") && has_second_argument(token)) {
        reader->in_call = true;
        copy_phrase_token(loader);
        open_bracket(reader, true);
        return false;
    }
    if (is_named_question(loader, token)) {
        read_named_question(reader);
    } else if (!called && stn_load_is_trigger(loader, token)) {
        refuse_inner_trigger(loader);
    } else if (token->kind == STN_TOKEN_WORD && !is_operator_word(token) &&
               (called || !is_connecting_word(loader, token))) {
        reader->in_call |= called;
        reader->random |= stn_token_is(token, "RND");
        reader->unbound |= !(called ? stn_load_bind_function : stn_load_bind_value)(loader, token);
        copy_phrase_token(loader);
        if (called && calls_tag_word(loader, token)) {
            open_bracket(reader, false);
            copy_foreign_name(loader, "a tag, or a block's name");
            return true;
        }
        if (called && !stn_token_is(token + 2, ")"))
            return false;
        for (int bracket = 0; called && bracket < 2; bracket++)
            copy_phrase_token(loader);
    } else if (token->kind == STN_TOKEN_NUMBER ||
               (token->kind == STN_TOKEN_TEXT &&
                (reader->depth || reader->extent != STN_PHRASE_SUM))) {
        copy_phrase_token(loader);
    } else {
        stn_load_expected(loader, "a number or a variable");
    }
    return true;
}

/* Takes what can follow a value and leave it one: a closing bracket, a field, or IN's label. */
static bool read_phrase_suffix(phrase_reader *reader) {
    stn_loader *loader = reader->loader;
    const stn_token *token = loader->token;
    if (reader->depth > 0 && stn_token_is(token, ")")) {
        reader->depth--;
        copy_phrase_token(loader);
    } else if (stn_token_is(token, ".") && token->joined && token[1].joined &&
               token[1].kind == STN_TOKEN_WORD) {
        copy_phrase_token(loader);
        stn_load_want(loader, "a variable");
        copy_phrase_token(loader);
    } else if (reader->depth > 0 && stn_token_is(token, ",") &&
               (reader->other_ins & depth_bit(reader))) {
        reader->other_ins &= ~depth_bit(reader);
        copy_phrase_token(loader);
        copy_foreign_name(loader, "a label");
    }
    return loader->token != token && !loader->lost;
}

static bool phrase_goes_on(phrase_reader *reader) {
    stn_loader *loader = reader->loader;
    while (read_phrase_suffix(reader))
        continue;
    const stn_token *token = loader->token;
    bool is_sum = STN_TOKEN_IN(token, "+", "-", "*", "/", "%", "^", "MOD");
    bool is_or = STN_TOKEN_IN(token, "OR", "||");
    bool is_and = STN_TOKEN_IN(token, "AND", "&&");
    bool is_operator =
        is_sum || is_or || is_and ||
        STN_TOKEN_IN(token, "<", ">", "=", "<=", ">=", "=<", "=>", "<>", "==", "!=", "~=");
    if (reader->depth > 0) {
        if (!is_operator && !(stn_token_is(token, ",") && reader->in_call))
            stn_load_expected(loader, "\")\"");
        return !loader->lost;
    }
    reader->in_call = false;
    if (stn_token_is(token, "/") && stn_token_is(token + 1, "/"))
        return false;
    if (reader->extent == STN_PHRASE_SUM)
        return is_sum;
    if (reader->extent == STN_PHRASE_CONDITION && is_and && stn_load_is_trigger(loader, token + 1))
        return false;
    reader->has_or |= is_or;
    return is_operator;
}

static void report_phrase_problem(size_t offset, size_t size, const char *message, void *data) {
    const phrase_reader *reader = data;
    const stn_token *token = reader->start;
    (void)size;
    while (token + 1 < reader->loader->token && token[1].copied_to <= offset)
        token++;
    stn_load_error(reader->loader, token, "%s", message);
}

stn_phrase stn_load_phrase(stn_loader *loader, stn_phrase_extent extent) {
    phrase_reader reader = {.loader = loader, .extent = extent, .start = loader->token};
    loader->phrase.size = 0;
    while (!loader->lost) {
        if (!read_phrase_operand(&reader) || loader->lost)
            continue;
        if (!phrase_goes_on(&reader))
            break;
        copy_phrase_token(loader);
    }
    stn_write_bytes(&loader->phrase, "", 1);
    if (loader->phrase.failed)
        stn_load_run_out(loader);
    stn_phrase phrase = {"0", NULL, reader.start, reader.has_or, reader.random};
    if (loader->lost || reader.unbound)
        return phrase;
    stn_parse_options options = {.on_problem = report_phrase_problem, .problem_data = &reader};
    const stn_expression *expression = NULL;
    stance_result result = stn_expression_parse(loader->chart, (const char *)loader->phrase.bytes,
                                                &options, &expression);
    if (result.status == STANCE_OUT_OF_MEMORY)
        stn_load_run_out(loader);
    if (result.ok) {
        phrase.text = expression->text;
        phrase.root = expression->root;
    }
    return phrase;
}
