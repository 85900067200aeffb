#include "lang/basic/expressions/lookup.h"

#include "base/text.h"
#include "chart/expression/words.h"
#include "chart/lookup.h"
#include "chart/symbols.h"
#include "chart/values.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"
#include "lang/basic/text/sub_values.h"

#include <string.h>

static uint32_t find_spelling(const stn_loader *loader, stn_spelling_scope scope, const char *name,
                              size_t size) {
    return stn_names_find_folded(&loader->names, scope, name, size);
}

void stn_load_add_spelling(stn_loader *loader, stn_spelling_scope scope, const char *name) {
    if (stn_names_find(&loader->names, scope, name, strlen(name)))
        return;
    uint32_t number = loader->spelling_count + 1;
    const char *copy = stn_arena_copy(&loader->arena, loader->allocator, name, strlen(name));
    if (!copy ||
        !stn_reserve(loader->allocator, (void *)&loader->spellings, &loader->spelling_capacity,
                     number, sizeof *loader->spellings) ||
        !stn_names_add(&loader->names, loader->allocator, scope, copy, number)) {
        stn_load_run_out(loader);
        return;
    }
    loader->spellings[loader->spelling_count++] = copy;
}

const char *stn_load_spelled_name(stn_loader *loader, stn_spelling_scope scope,
                                  const char *wanted) {
    const char *name = stn_load_name(loader, wanted);
    uint32_t number = find_spelling(loader, scope, name, strlen(name));
    return number ? loader->spellings[number - 1] : name;
}

const char *stn_load_name_or_constant(stn_loader *loader, const char *wanted) {
    const stn_token *token = loader->token;
    const stn_symbol *symbol = loader->lost ? NULL : stn_load_symbol(loader, token);
    if (!symbol || symbol->op != STN_OP_NUMBER || !symbol->text || !*symbol->text ||
        stn_load_argument(loader, token) || stn_token_name_span(token) > 1)
        return stn_load_name(loader, wanted);
    stn_load_advance(loader, 1);
    return symbol->text;
}

const char *stn_load_tag(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *tag = stn_load_name_or_constant(loader, "a tag");
    if (strlen(tag) > STANCE_MAX_TAG)
        stn_load_error(loader, token, "a tag has at most %d bytes", STANCE_MAX_TAG);
    uint32_t number = find_spelling(loader, STN_SPELLING_TAGS, tag, strlen(tag));
    return number ? loader->spellings[number - 1] : tag;
}

/* A close spelling costs a look at every state, which many errors in a huge chart cannot afford. */
static bool is_past_spelling(const stn_loader *loader, const char *name) {
    enum { MOST_SPELLINGS_TRIED = 1000000 };
    const stance_chart *chart = loader->chart;
    return (uint64_t)loader->problem_count * chart->state_count > MOST_SPELLINGS_TRIED &&
           !strchr(name, '/') &&
           !stn_names_find_folded(&chart->names, STN_SCOPE_BARE, name, strlen(name));
}

const stn_state *stn_load_label(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a label");
    if (loader->lost)
        return NULL;
    if (is_past_spelling(loader, name)) {
        stn_load_error(loader, token, "no state named \"%s\"", name);
        return NULL;
    }
    const stn_section *section = loader->section;
    const stn_state *block = (section->is_label ? section->parent : section)->state;
    stn_state *state = NULL;
    stance_result result =
        stn_chart_resolve_near(loader->chart, block ? block->id : 0, name, strlen(name), &state);
    if (result.status == STANCE_AMBIGUOUS_NAME)
        state = stn_chart_lookup(loader->chart, stn_load_format(loader, "/%s", name));
    if (!state)
        stn_load_report(loader, token);
    return state;
}

static const stn_symbol *find_script_value(const stn_loader *loader, const stn_token *token) {
    return stn_chart_find_value(loader->chart, 0, token->text, token->size);
}

const stn_symbol *stn_load_symbol(const stn_loader *loader, const stn_token *token) {
    const stn_symbol *value =
        token->kind == STN_TOKEN_WORD ? find_script_value(loader, token) : NULL;
    if (value)
        return value;
    const stn_symbol *symbol = token->kind == STN_TOKEN_WORD
                                   ? stn_chart_find_symbol(loader->chart, token->text, token->size)
                                   : NULL;
    return symbol && symbol->op != STN_OP_CALL ? symbol : NULL;
}

static bool names_a_coordinate(stn_op op) {
    return op == STN_OP_X || op == STN_OP_Y || op == STN_OP_Z || op == STN_OP_YAW;
}

const char *stn_load_variable(stn_loader *loader, bool coordinates) {
    const stn_token *token = loader->token;
    stn_load_want(loader, "a variable");
    if (token->kind != STN_TOKEN_WORD) {
        stn_load_expected(loader, "a variable");
        return "";
    }
    stn_load_advance(loader, 1);
    if (find_script_value(loader, token)) {
        stn_load_error(loader, token,
                       "the value of an event or a label cannot be changed; use a VAR");
        return "";
    }
    if (stn_load_argument(loader, token)) {
        stn_load_error(loader, token, "a SUB cannot change a value that it was given; use a VAR");
        return "";
    }
    const stn_word *word =
        stn_load_symbol(loader, token) ? NULL : stn_find_word(token->text, token->size);
    bool is_coordinate = word && names_a_coordinate(stn_word_op(word));
    if (is_coordinate && coordinates)
        return word->name;
    stance_variable_id variable = 0;
    const char *name = stn_load_format(loader, "%.*s", (int)token->size, token->text);
    if (stn_chart_resolve_variable(loader->chart, name, &variable).ok)
        return loader->chart->variables[variable - 1].name;
    if (is_coordinate)
        stn_set_error("no variable named \"%s\"; declare it with VAR, or move the target with "
                      "PLACE, FACE, MOVE or TWEEN",
                      name);
    stn_load_report(loader, token);
    return "";
}

static double absent_script_function(stance_machine *machine, const stance_argument *arguments,
                                     size_t count, void *data) {
    (void)machine;
    (void)arguments;
    (void)count;
    (void)data;
    return 0;
}

static void report_unknown_function(stn_loader *loader, const stn_token *token) {
    stn_speller speller = stn_speller_start(token->text, token->size);
    for (size_t i = 0; i < loader->desc->function_count; i++)
        stn_speller_offer(&speller, loader->desc->functions[i].name);
    stn_offer_words(&speller, true);
    stn_set_error("no function named \"%.*s\"", (int)token->size, token->text);
    stn_speller_suggest(&speller);
    stn_load_report(loader, token);
}

static size_t count_call_arguments(const stn_token *bracket) {
    size_t count = !stn_token_is(bracket + 1, ")");
    int depth = 1;
    for (const stn_token *token = bracket + 1; depth > 0 && token->kind != STN_TOKEN_END; token++) {
        depth += stn_token_is(token, "(") - stn_token_is(token, ")");
        count += depth == 1 && stn_token_is(token, ",");
    }
    return count;
}

/* Whether this could be the window, layer, joint, label or tag that the word asks about. */
static bool could_be_asked_name(const stn_loader *loader, const stn_word *word,
                                const stn_token *name) {
    if (!stn_token_is_name(name))
        return false;
    const stn_token *next = name + (name->kind == STN_TOKEN_WORD ? stn_token_name_span(name) : 1);
    if (next->kind != STN_TOKEN_END && !STN_TOKEN_IN(next, ",", ")"))
        return false;
    /* A bare word that is no variable was always a mistake, so it keeps its message. */
    bool is_value = name->kind == STN_TOKEN_TEXT || stn_load_symbol(loader, name);
    bool asks_layer = stn_word_op(word) == STN_OP_PHASE || stn_word_op(word) == STN_OP_FRAME;
    return !(asks_layer && is_value && loader->body.defaults.animator.layer_count == 0);
}

/* A game that allows any function may have one with a newer word's name. Then the way that it is
 * called tells which is meant. */
static bool is_called_as_word(const stn_loader *loader, const stn_word *word,
                              const stn_token *token) {
    if (token > loader->tokens.items && stn_token_is(token - 1, "CALL"))
        return false;
    /* In an editor the brackets are empty, or open, because they are being filled. */
    const stn_token *first = token + 2;
    if (!stn_token_is(token + 1, "(") || first->kind == STN_TOKEN_END ||
        (loader->listener && stn_token_is(first, ")")))
        return true;
    size_t count = count_call_arguments(token + 1);
    if (count < word->fewest || count > word->most)
        return false;
    return count == 0 || !(word->takes_name || word->takes_tag) ||
           could_be_asked_name(loader, word, first);
}

bool stn_load_bind_function(stn_loader *loader, const stn_token *token) {
    const stance_script_desc *desc = loader->desc;
    const stn_symbol *symbol = stn_chart_find_symbol(loader->chart, token->text, token->size);
    if (symbol && symbol->op == STN_OP_CALL)
        return true;
    const char *name = stn_load_format(loader, "%.*s", (int)token->size, token->text);
    stance_script_function function = {.name = name};
    const stn_word *word = stn_find_word(token->text, token->size);
    uint32_t number = find_spelling(loader, STN_SPELLING_FUNCTIONS, token->text, token->size);
    if (number) {
        function = desc->functions[number - 1];
        name = function.name;
    } else if ((word && !word->yields) || loader->stopped || !desc->find_function ||
               !desc->find_function(&function, desc->function_data)) {
        if (word)
            return true;
        report_unknown_function(loader, token);
        return false;
    } else if (word && !function.function && is_called_as_word(loader, word, token)) {
        return true;
    }
    if (symbol && strcmp(symbol->name, name) == 0) {
        stn_load_error(loader, token, "\"%s\" names both a function and a variable", name);
        return false;
    }
    stance_function_fn *call = function.function ? function.function : absent_script_function;
    return stn_load_check(loader, loader->line, token->column,
                          stance_chart_add_function(loader->chart, name, call, function.data));
}

static bool link_to_block(stn_loader *loader, const stn_token *token, size_t block) {
    stance_chart *chart = loader->chart;
    stance_variable_desc variable = {.name = loader->blocks[block]->name,
                                     .integer = true,
                                     .place = stn_load_place(loader, token)};
    stn_block_link *link = stn_chart_allocate(chart, 1, sizeof *link);
    if (!link) {
        stn_load_run_out(loader);
        return false;
    }
    if (!stn_load_check(loader, loader->line, token->column,
                        stance_chart_add_variable(chart, &variable)))
        return false;
    *link = (stn_block_link){loader->block->links, chart->variable_count, block};
    loader->block->links = link;
    return true;
}

static void report_unknown_value(stn_loader *loader, const stn_token *token) {
    stn_speller speller = stn_speller_start(token->text, token->size);
    for (uint32_t i = 0; i < loader->chart->symbol_count; i++)
        stn_speller_offer(&speller, loader->chart->symbols[i].name);
    for (size_t i = 0; i < loader->block_count && !loader->clause->declaration; i++)
        if (i != loader->block_index)
            stn_speller_offer(&speller, loader->blocks[i]->name);
    stn_offer_words(&speller, false);
    for (size_t i = 0; i < loader->expected_count; i++)
        stn_speller_offer(&speller, loader->expected[i]);
    stn_set_error("no variable named \"%.*s\"", (int)token->size, token->text);
    stn_speller_suggest(&speller);
    stn_load_report(loader, token);
}

bool stn_load_bind_value(stn_loader *loader, const stn_token *token) {
    const stn_word *word = stn_find_word(token->text, token->size);
    bool stands_alone = word && word->fewest == 0;
    if (find_script_value(loader, token) ||
        stn_chart_find_symbol(loader->chart, token->text, token->size) ||
        (stands_alone && !word->yields))
        return true;
    if (find_spelling(loader, STN_SPELLING_FUNCTIONS, token->text, token->size))
        return stn_load_bind_function(loader, token);
    uint32_t block = find_spelling(loader, STN_SPELLING_BLOCKS, token->text, token->size);
    if (block && block - 1 != loader->block_index)
        return link_to_block(loader, token, block - 1);
    if (stands_alone)
        return true;
    if (word)
        stn_load_error(loader, token, "no variable named \"%.*s\"; the function needs brackets",
                       (int)token->size, token->text);
    else
        report_unknown_value(loader, token);
    return false;
}
