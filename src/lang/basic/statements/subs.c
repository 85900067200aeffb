#include "lang/basic/statements/subs.h"

#include "base/number.h"
#include "base/text.h"
#include "chart/expression/words.h"
#include "chart/symbols.h"
#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/statements/branches.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/include.h"
#include "lang/basic/text/problems.h"
#include "lang/basic/text/sub_values.h"

#include <math.h>
#include <string.h>

typedef enum { SUB_VALUE_FLOAT, SUB_VALUE_INTEGER, SUB_VALUE_TEXT, SUB_VALUE_TYPES } sub_value_type;

typedef struct stn_sub {
    const char *name;
    stn_clauses clauses; /* from its SUB line to its END SUB */
    /* The variables that hold its values in the chart being built, which all its calls share unless
     * it starts cues, since those go on reading them. */
    const stance_chart *chart;
    const char *variables[STANCE_MAX_SUB_VALUES][SUB_VALUE_TYPES];
} stn_sub;

/* Where the loader is, while it reads a SUB's lines. */
typedef struct {
    const stn_clause *clause;
    stn_line line;
    stn_tokens tokens;
    stn_token *token;
    int open_blocks;
} sub_bookmark;

/* Scope 0 of `reused` is that of the blocks. */
static uint32_t scope_of_subs(const stn_section *block) {
    return block ? block->number + 1 : 1;
}

static stn_sub *find_sub_in(const stn_loader *loader, const stn_section *block,
                            const stn_token *name) {
    uint32_t number =
        stn_names_find_folded(&loader->reused, scope_of_subs(block), name->text, name->size);
    return number ? loader->subs[number - 1] : NULL;
}

stn_clauses *stn_load_note_sub(stn_loader *loader, const stn_section *block,
                               const stn_token *name) {
    const stn_sub *twin = find_sub_in(loader, block, name);
    if (twin)
        stn_load_error(loader, name, "there is already a SUB named \"%s\", on %s", twin->name,
                       stn_load_line_name(loader, twin->clauses.first->line.number));
    stn_sub *sub = stn_arena_allocate(&loader->arena, loader->allocator, 1, sizeof *sub);
    const char *copy = stn_arena_copy(&loader->arena, loader->allocator, name->text, name->size);
    uint32_t number = loader->sub_count + 1;
    if (!sub || !copy ||
        !stn_reserve(loader->allocator, (void *)&loader->subs, &loader->sub_capacity, number,
                     sizeof(stn_sub *)) ||
        (!twin &&
         !stn_names_add(&loader->reused, loader->allocator, scope_of_subs(block), copy, number))) {
        stn_load_run_out(loader);
        return NULL;
    }
    *sub = (stn_sub){.name = copy};
    loader->subs[loader->sub_count++] = sub;
    return &sub->clauses;
}

const char *stn_load_sub_at(const stn_loader *loader, uint32_t index, stance_place *place) {
    const stn_clause *first = loader->subs[index]->clauses.first;
    *place = first ? (stance_place){first->line.number, first->column} : (stance_place){0};
    return loader->subs[index]->name;
}

static stn_sub *find_sub(const stn_loader *loader, const stn_token *name) {
    if (name->kind != STN_TOKEN_WORD || loader->sub_count == 0)
        return NULL;
    for (const stn_section *block = loader->blocks[loader->block_index]; block; block = block->base)
        if (find_sub_in(loader, block, name))
            return find_sub_in(loader, block, name);
    return find_sub_in(loader, NULL, name);
}

static sub_bookmark open_sub(stn_loader *loader, const stn_sub *sub) {
    sub_bookmark mark = {loader->clause, loader->line, loader->tokens, loader->token,
                         loader->open_blocks};
    loader->tokens = (stn_tokens){0};
    loader->open_blocks = 0;
    if (stn_reserve(loader->allocator, &loader->tokens.items, &loader->tokens.capacity,
                    mark.tokens.capacity, sizeof *loader->tokens.items))
        stn_load_open(loader, sub->clauses.first);
    else
        stn_load_run_out(loader);
    return mark;
}

static void close_sub(stn_loader *loader, sub_bookmark mark) {
    stn_release(loader->allocator, loader->tokens.items);
    loader->clause = mark.clause;
    loader->line = mark.line;
    loader->tokens = mark.tokens;
    loader->token = mark.token;
    loader->open_blocks = mark.open_blocks;
    loader->expected_count = 0;
    loader->lost |= loader->stopped;
}

static void read_value_name(stn_loader *loader, stn_sub_call *call) {
    const stn_token *name = loader->token;
    if (name->kind != STN_TOKEN_WORD)
        stn_load_expected(loader, "a name for the value");
    else if (call->count == STANCE_MAX_SUB_VALUES)
        stn_load_fail(loader, name, "a SUB takes at most %d values", STANCE_MAX_SUB_VALUES);
    for (size_t i = 0; i < call->count; i++)
        if (stn_text_equal_folded(name->text, name->size, call->names[i].text, call->names[i].size))
            stn_load_fail(loader, name, "this SUB already has a value of that name");
    if (loader->lost)
        return;
    stn_load_advance(loader, 1);
    if (stn_load_take(loader, "AS")) {
        call->is_integer[call->count] = !stn_load_take(loader, "FLOAT");
        if (call->is_integer[call->count] && !stn_load_take(loader, "INTEGER") &&
            !stn_load_take(loader, "TARGET"))
            stn_load_expected(loader, "INTEGER, FLOAT or TARGET");
    }
    call->names[call->count++] = *name;
}

static void read_sub_line(stn_loader *loader, stn_sub_call *call) {
    sub_bookmark mark = open_sub(loader, call->sub);
    if (!loader->stopped)
        stn_load_advance(loader, 2);
    if (stn_load_take(loader, "(") && !stn_load_take(loader, ")")) {
        do
            read_value_name(loader, call);
        while (stn_load_take(loader, ","));
        stn_load_need(loader, ")");
    }
    stn_load_need_end(loader);
    close_sub(loader, mark);
}

/* A block's name turns into a variable once it has been used as a target. */
static bool is_declared_value(const stn_loader *loader, const stn_token *token) {
    const stn_symbol *symbol = stn_load_symbol(loader, token);
    for (const stn_block_link *link = loader->block->links; link && symbol; link = link->next)
        if (symbol->op == STN_OP_VARIABLE && symbol->id == link->variable)
            return false;
    return symbol || stn_find_word(token->text, token->size);
}

/* Text in quotes, or the name of something that is not also a value. */
static bool is_name_argument(const stn_loader *loader, const stn_token *token) {
    static const stn_spelling_scope scopes[] = {
        STN_SPELLING_BLOCKS,   STN_SPELLING_EVENTS,    STN_SPELLING_ACTIONS, STN_SPELLING_TAGS,
        STN_SPELLING_HITBOXES, STN_SPELLING_HURTBOXES, STN_SPELLING_LOCKS};
    if (!stn_token_is_name(token) || !STN_TOKEN_IN(token + 1, ",", ")"))
        return false;
    if (token->kind == STN_TOKEN_TEXT)
        return true;
    if (is_declared_value(loader, token))
        return false;
    for (size_t i = 0; i < STN_COUNT(scopes); i++)
        if (stn_names_find_folded(&loader->names, scopes[i], token->text, token->size))
            return true;
    return stn_names_find_folded(&loader->chart->names, STN_SCOPE_BARE, token->text, token->size);
}

static const char *variable_for_value(stn_loader *loader, stn_sub_call *call, size_t index,
                                      sub_value_type type) {
    const char **kept = &call->sub->variables[index][type];
    if (*kept)
        return *kept;
    const stn_token *name = &call->names[index];
    const char *stem =
        stn_load_format(loader, "%s_%.*s", call->sub->name, (int)name->size, name->text);
    *kept = stem;
    for (int twin = 2;
         !loader->stopped && stn_chart_find_symbol(loader->chart, *kept, strlen(*kept)); twin *= 2)
        *kept =
            stn_load_format(loader, "%s_%u", stem, loader->chart->variable_count + (unsigned)twin);
    stance_variable_desc variable = {.name = *kept,
                                     .integer = type == SUB_VALUE_INTEGER,
                                     .text = type == SUB_VALUE_TEXT ? "" : NULL,
                                     .place = stn_load_place(loader, loader->token)};
    stance_result result = stance_chart_add_variable(loader->chart, &variable);
    loader->stopped |= !stn_load_check(loader, loader->line, loader->token->column, result);
    return *kept;
}

/* A float would round a target's handle or a text's number. */
static sub_value_type type_for_value(const stn_loader *loader, const stn_node *root,
                                     bool is_whole) {
    if (root->textual)
        return SUB_VALUE_TEXT;
    if (root->op == STN_OP_VARIABLE)
        is_whole |= loader->chart->variables[root->id - 1].integer;
    is_whole |= root->op == STN_OP_SELF || root->op == STN_OP_OTHER || root->op == STN_OP_NEAREST;
    return is_whole ? SUB_VALUE_INTEGER : SUB_VALUE_FLOAT;
}

/* A number that is known at load stays one. Any other is worked out once, into a variable. */
static stn_token read_argument(stn_loader *loader, stn_draft *draft, stn_sub_call *call,
                               size_t index) {
    stn_load_fill_in(loader);
    const stn_token *start = loader->token;
    if (is_name_argument(loader, start)) {
        stn_load_advance(loader, 1);
        stn_token name = *start;
        name.is_name = true;
        return name;
    }
    const stn_symbol *symbol = stn_load_symbol(loader, start);
    if (symbol && symbol->op == STN_OP_NUMBER && symbol->text &&
        STN_TOKEN_IN(start + 1, ",", ")")) {
        stn_load_advance(loader, 1);
        const char *quoted = stn_load_quote(loader, symbol->text);
        return (stn_token){.kind = STN_TOKEN_TEXT,
                           .text = *quoted ? quoted + 1 : "",
                           .size = *quoted ? strlen(quoted) - 2 : 0,
                           .is_name = true};
    }
    stn_phrase phrase = stn_load_phrase(loader, STN_PHRASE_WHOLE);
    stn_token token = {.kind = STN_TOKEN_NUMBER, .text = "1"};
    if (phrase.root && phrase.root->op == STN_OP_NUMBER) {
        double number = call->is_integer[index] ? trunc(phrase.root->number) : phrase.root->number;
        token.text =
            stn_load_format(loader, number < 0 ? "(%s)" : "%s", stn_number_text(number).text);
    } else if (phrase.root) {
        sub_value_type type = type_for_value(loader, phrase.root, call->is_integer[index]);
        token.kind = STN_TOKEN_WORD;
        token.text = variable_for_value(loader, call, index, type);
        stn_load_add(
            loader, draft, start,
            (stance_statement){.kind = STANCE_DO_SET, .name = token.text, .value = phrase.text});
    }
    token.size = strlen(token.text);
    return token;
}

static void read_arguments(stn_loader *loader, stn_draft *draft, stn_sub_call *call,
                           const stn_token *name) {
    size_t given = 0;
    bool has_more = stn_load_take(loader, "(") && !stn_load_take(loader, ")");
    for (; has_more && given < call->count; given++) {
        call->arguments[given] = read_argument(loader, draft, call, given);
        has_more = stn_load_take(loader, ",");
        if (!has_more)
            stn_load_need(loader, ")");
    }
    if (has_more || given < call->count)
        stn_load_fail(loader, name, "the SUB %s takes %zu value%s%s", call->sub->name, call->count,
                      call->count == 1 ? "" : "s", given == 0 && !has_more ? ", in brackets" : "");
}

static void append_sub_chain(const stn_sub_call *call, const stn_sub *first) {
    if (call->sub != first)
        append_sub_chain(call->outer, first);
    stn_append_error("%s calls ", call->sub->name);
}

/* False after an error. Each call also counts towards the limit of shared text. */
static bool check_sub_call(stn_loader *loader, const stn_sub_call *call, const stn_token *name) {
    const stn_sub_call *same = call->outer;
    while (same && same->sub != call->sub)
        same = same->outer;
    if (same) {
        stn_set_error("a SUB cannot call itself: ");
        append_sub_chain(call->outer, call->sub);
        stn_load_fail(loader, name, "%s%s", stn_error_text, call->sub->name);
    } else if (call->depth > STANCE_MAX_SCRIPT_REUSE) {
        stn_load_fail(loader, name, "calls of SUBs are nested past the limit of %d",
                      STANCE_MAX_SCRIPT_REUSE);
    }
    size_t bytes = 0;
    for (const stn_clause *clause = call->sub->clauses.first; clause; clause = clause->next)
        bytes += clause->end - clause->start;
    return stn_load_repeat(loader, loader->line, name->column, bytes) && !loader->lost;
}

static bool statements_start_cues(const stance_statement *statements, size_t count) {
    for (const stance_statement *each = statements; count-- > 0; each++)
        if (each->kind == STANCE_DO_CUE ||
            statements_start_cues(each->then.items, each->then.count) ||
            statements_start_cues(each->otherwise.items, each->otherwise.count))
            return true;
    return false;
}

static void read_sub_body(stn_loader *loader, stn_draft *draft, stn_sub_call *call) {
    size_t first = draft->count;
    sub_bookmark mark = open_sub(loader, call->sub);
    if (!loader->stopped) {
        loader->sub_call = call;
        stn_load_advance(loader, loader->tokens.count);
        stn_load_statement_body(loader, draft, "SUB");
        loader->sub_call = call->outer;
    }
    loader->lost = false;
    close_sub(loader, mark);
    if (draft->count > first && statements_start_cues(draft->items + first, draft->count - first))
        call->sub->chart = NULL;
}

void stn_load_rehearse_sub(stn_loader *loader, uint32_t index) {
    stn_sub_call call = {.sub = loader->subs[index], .depth = 1};
    if (!call.sub->clauses.first || loader->stopped)
        return;
    for (size_t i = 0; i < STN_COUNT(call.arguments); i++)
        call.arguments[i] = (stn_token){.kind = STN_TOKEN_NUMBER, .text = "1", .size = 1};
    read_sub_line(loader, &call);
    read_sub_body(loader, &(stn_draft){0}, &call);
}

bool stn_load_sub_is_in_reach(const stn_loader *loader, uint32_t index) {
    const stn_sub *sub = loader->subs[index];
    return find_sub(loader, &(stn_token){.kind = STN_TOKEN_WORD,
                                         .text = sub->name,
                                         .size = strlen(sub->name)}) == sub;
}

bool stn_load_call_sub(stn_loader *loader, stn_draft *draft) {
    const stn_token *name = loader->token;
    if (stn_token_is(name, "CALL")) {
        loader->token++;
        stn_load_want(loader, "a sub");
        loader->token--;
        name += find_sub(loader, name + 1) != NULL;
    }
    stn_sub_call call = {.outer = loader->sub_call, .sub = find_sub(loader, name)};
    if (!call.sub || loader->lost)
        return false;
    call.depth = call.outer ? call.outer->depth + 1 : 1;
    stn_load_advance(loader, (size_t)(name - loader->token) + 1);
    if (!check_sub_call(loader, &call, name))
        return true;
    if (call.sub->chart != loader->chart)
        memset((void *)call.sub->variables, 0, sizeof call.sub->variables);
    call.sub->chart = loader->chart;
    read_sub_line(loader, &call);
    if (!loader->lost)
        read_arguments(loader, draft, &call, name);
    if (!loader->lost)
        read_sub_body(loader, draft, &call);
    return true;
}
