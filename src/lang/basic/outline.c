#include "lang/basic/outline.h"

#include "base/text.h"
#include "lang/basic/cues/boxes.h"
#include "lang/basic/declarations/declare.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/values.h"
#include "lang/basic/inherit.h"
#include "lang/basic/statements/branches.h"
#include "lang/basic/statements/subs.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/include.h"
#include "lang/basic/text/problems.h"

#include <string.h>

typedef struct {
    stn_loader *loader;
    stn_section *open; /* the innermost block, or its latest label */
    stn_section *top;
    int depth;
    stn_clauses *sub; /* the one that is open */
    size_t tokens;
    bool strayed; /* of many lines outside a block, the first says it all */
} outline_reader;

static stn_section *add_section(outline_reader *reader, stn_section *parent, const stn_token *name,
                                const stn_token *place) {
    stn_loader *loader = reader->loader;
    int column = place->column;
    stn_section *section =
        stn_arena_allocate(&loader->arena, loader->allocator, 1, sizeof *section);
    const char *copy = stn_arena_copy(&loader->arena, loader->allocator, name ? name->text : "",
                                      name ? name->size : 0);
    if (!section || !copy) {
        stn_load_run_out(loader);
        return NULL;
    }
    *section =
        (stn_section){.parent = parent, .name = copy, .line = loader->line, .column = column};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->first_child) = section;
        parent->last_child = section;
    }
    reader->open = section;
    return section;
}

static void read_block_options(stn_loader *loader, stn_section *block) {
    enum { BLOCK_REMEMBER, BLOCK_ABSTRACT, BLOCK_EXTENDS };
    static const char *const options[] = {"REMEMBER", "ABSTRACT", "EXTENDS", NULL};
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        const stn_token *word = loader->token - 1, *next = loader->token;
        if (option == BLOCK_REMEMBER && !block->parent)
            stn_load_error(loader, word, "only a block under a label can REMEMBER");
        else if (option != BLOCK_REMEMBER && block->parent)
            stn_load_fail(loader, word, "%s is only for a top-level block", options[option]);
        if (option == BLOCK_REMEMBER) {
            block->remember =
                stn_load_take(loader, "DEEP") ? STANCE_HISTORY_DEEP : STANCE_HISTORY_SHALLOW;
        } else if (option == BLOCK_ABSTRACT) {
            block->abstract = true;
        } else if (next->kind != STN_TOKEN_WORD || loader->lost) {
            stn_load_expected(loader, "the block that it extends");
        } else {
            stn_load_want(loader, "a block");
            block->base_name =
                stn_arena_copy(&loader->arena, loader->allocator, next->text, next->size);
            block->base_column = next->column;
            stn_load_advance(loader, 1);
            if (!block->base_name)
                stn_load_run_out(loader);
        }
    }
}

static void note_top_block(outline_reader *reader, stn_section *block, const stn_token *name) {
    stn_loader *loader = reader->loader;
    bool is_new = stn_load_note_block(loader, block, name);
    reader->top = block;
    if (block->abstract && !stn_load_is_lenient(loader))
        return;
    uint32_t number = loader->block_count + 1;
    if (!stn_reserve(loader->allocator, (void *)&loader->blocks, &loader->block_capacity, number,
                     sizeof(stn_section *)) ||
        (is_new && !stn_names_add(&loader->names, loader->allocator, STN_SPELLING_BLOCKS,
                                  block->name, number))) {
        stn_load_run_out(loader);
        return;
    }
    loader->blocks[loader->block_count++] = block;
    stn_load_add_spelling(loader, STN_SPELLING_TAGS, block->name);
}

static void report_open_block(stn_loader *loader, const stn_section *block) {
    stn_set_error("STATE%s%s has no ENDSTATE", *block->name ? " " : "", block->name);
    stn_load_report_at(loader, block->line, block->column);
}

static void leave_block(outline_reader *reader) {
    stn_section *block = reader->open->is_label ? reader->open->parent : reader->open;
    reader->open = block->parent;
    reader->depth--;
}

static void outline_block_start(outline_reader *reader) {
    stn_loader *loader = reader->loader;
    const stn_token *keyword = loader->token;
    if (reader->open && !reader->open->is_label) {
        stn_load_error(loader, keyword, "a STATE block inside another goes under a label");
        /* A label with no name holds it, so that its ENDSTATE is not taken for another's. */
        stn_section *holder = add_section(reader, reader->open, NULL, keyword);
        if (!holder)
            return;
        holder->is_label = true;
    }
    if (++reader->depth > STANCE_MAX_DEPTH) {
        stn_load_fail(loader, keyword, "blocks are nested past the limit of %d", STANCE_MAX_DEPTH);
        loader->stopped = true;
        return;
    }
    /* Each may load a model, so that without this a short script could fill memory. */
    if (!reader->open && loader->block_count == STANCE_MAX_CHARTS) {
        stn_load_fail(loader, keyword, "a script has at most %d top-level blocks, as a stage does",
                      STANCE_MAX_CHARTS);
        loader->stopped = true;
        return;
    }
    stn_load_advance(loader, 1);
    stn_section *parent = reader->open;
    const stn_token *word = loader->token;
    bool is_option =
        parent && stn_token_is(word, "REMEMBER") && !stn_token_is(word + 1, "REMEMBER");
    const stn_token *name = word->kind == STN_TOKEN_WORD && !is_option ? word : NULL;
    if (!name && !parent)
        stn_load_expected(loader, "a name for the block");
    stn_load_advance(loader, name != NULL);
    stn_section *block = add_section(reader, parent, name, keyword);
    if (!block)
        return;
    read_block_options(loader, block);
    if (!parent)
        note_top_block(reader, block, name ? name : keyword);
}

static void outline_block_end(outline_reader *reader) {
    stn_loader *loader = reader->loader;
    const stn_token *keyword = loader->token;
    stn_load_advance(loader, stn_token_is(keyword, "END") ? 2 : 1);
    if (!reader->open) {
        if (!reader->strayed)
            stn_load_error(loader, keyword, "this ENDSTATE has no STATE");
        reader->strayed = false;
        return;
    }
    const stn_section *block = reader->open->is_label ? reader->open->parent : reader->open;
    const stn_token *name = loader->token;
    if (name->kind == STN_TOKEN_WORD &&
        stn_text_equal_folded(name->text, name->size, block->name, strlen(block->name)))
        stn_load_advance(loader, 1);
    leave_block(reader);
}

static void report_stray_line(outline_reader *reader) {
    stn_loader *loader = reader->loader;
    stn_load_want(loader, "a line outside");
    if (!reader->strayed) {
        stn_load_take(loader, "STATE");
        stn_load_expected(
            loader,
            "STATE and a name, since only CONST, SHARED, SUB and INCLUDE can be outside a block");
    }
    reader->strayed = loader->lost = true;
}

static void outline_label(outline_reader *reader) {
    stn_loader *loader = reader->loader;
    if (!reader->open) {
        report_stray_line(reader);
        return;
    }
    stn_section *block = reader->open->is_label ? reader->open->parent : reader->open;
    stn_section *label = add_section(reader, block, loader->token, loader->token);
    stn_load_advance(loader, 1);
    if (!label)
        return;
    label->is_label = true;
    label->values = stn_load_value_names(loader);
}

/* Gathers the spellings of the names that need no declaration. */
static void note_free_names(stn_loader *loader, const stn_token *token, const stn_token *end) {
    for (; token + 1 < end; token++) {
        stn_load_note_box_name(loader, token);
        bool is_action = STN_TOKEN_IN(token, "PRESSED", "RELEASED", "HELD");
        bool is_tag = STN_TOKEN_IN(token, "TAG", "RETAG");
        if (!stn_token_is_name(token + 1) ||
            !(is_action || is_tag || STN_TOKEN_IN(token, "EVENT", "LOCK")))
            continue;
        size_t count = 0;
        const char *name = stn_load_spell(loader, token + 1, &count);
        stn_spelling_scope scope = STN_SPELLING_LOCKS;
        if (is_action)
            scope = STN_SPELLING_ACTIONS;
        else if (is_tag)
            scope = STN_SPELLING_TAGS;
        else if (stn_token_is(token, "EVENT"))
            scope = STN_SPELLING_EVENTS;
        if (!is_action || token[1].kind == STN_TOKEN_TEXT ||
            !stn_names_find_folded(&loader->names, scope, name, strlen(name)))
            stn_load_add_spelling(loader, scope, name);
    }
}

/* A colon ends a clause, unless what follows is governed by its first word. */
static stn_token *find_clause_end(stn_token *first) {
    bool is_guard = stn_token_is(first + 1, "GUARD") && !stn_is_assignment(first + 1);
    bool governs = stn_starts_governing(first) && !is_guard;
    bool has_if = false;
    stn_token *end = first;
    for (; end->kind != STN_TOKEN_END; end++) {
        has_if |= (governs || end == first) && stn_token_is(end, "IF") && !stn_is_assignment(end);
        bool goes_on = has_if || (governs && !stn_starts_governing(end + 1));
        if (stn_token_is(end, ":") && !goes_on)
            break;
    }
    return end;
}

static void outline_clause(outline_reader *reader) {
    stn_loader *loader = reader->loader;
    stn_token *first = loader->token;
    const stn_declaration *declaration = stn_find_declaration(first);
    if (!reader->open && !reader->sub && !(declaration && STN_TOKEN_IN(first, "CONST", "SHARED"))) {
        report_stray_line(reader);
        return;
    }
    stn_clause *clause = stn_arena_allocate(&loader->arena, loader->allocator, 1, sizeof *clause);
    if (!clause) {
        stn_load_run_out(loader);
        return;
    }
    stn_token *end = loader->token = find_clause_end(first);
    *clause = (stn_clause){
        .line = loader->line,
        .start = (uint32_t)first->offset,
        .end = (uint32_t)(end->kind == STN_TOKEN_END ? loader->line.size : end->offset),
        .column = first->column,
        .declaration = declaration,
        .is_under_label = reader->open && reader->open != reader->top,
    };
    note_free_names(loader, first, end);
    if (reader->sub) {
        *(reader->sub->last ? &reader->sub->last->next : &reader->sub->first) = clause;
        reader->sub->last = clause;
        return;
    }
    if (declaration) {
        stn_clauses *list = reader->open ? &reader->top->declarations : &loader->shared;
        *(list->last ? &list->last->next_declaration : &list->first) = clause;
        list->last = clause;
    }
    if (reader->open) {
        stn_clauses *list = &reader->open->clauses;
        *(list->last ? &list->last->next : &list->first) = clause;
        list->last = clause;
        reader->open->final |= declaration && stn_token_is(first, "FINAL");
    }
}

static bool is_keyword_at(const stn_token *token, const char *keyword) {
    return stn_token_is(token, keyword) && !stn_is_assignment(token);
}

/* Such as ENDSUB or END SUB. */
static bool is_end_at(const stn_token *token, const char *joined) {
    return is_keyword_at(token, joined) ||
           (stn_token_is(token, "END") && stn_token_is(token + 1, joined + strlen("END")));
}

static void abandon_open_sub(outline_reader *reader) {
    const stn_clause *first = reader->sub ? reader->sub->first : NULL;
    reader->sub = NULL;
    if (!first)
        return;
    stn_set_error("this SUB has no END SUB");
    stn_load_report_at(reader->loader, first->line, first->column);
    /* It has taken lines that were meant for the block, so more errors would only mislead. */
    if (!stn_load_is_lenient(reader->loader))
        reader->loader->stopped = reader->loader->lost = true;
}

static void outline_sub_start(outline_reader *reader) {
    stn_loader *loader = reader->loader;
    const stn_token *name = loader->token + 1;
    abandon_open_sub(reader);
    if (name->kind != STN_TOKEN_WORD) {
        stn_load_advance(loader, 1);
        stn_load_expected(loader, "a name for the SUB");
        return;
    }
    reader->sub = stn_load_note_sub(loader, reader->open ? reader->top : NULL, name);
    if (reader->sub)
        outline_clause(reader);
}

static void outline_part(outline_reader *reader) {
    const stn_token *first = reader->loader->token;
    if (is_keyword_at(first, "STATE")) {
        abandon_open_sub(reader);
        outline_block_start(reader);
    } else if (is_end_at(first, "ENDSTATE")) {
        abandon_open_sub(reader);
        outline_block_end(reader);
    } else if (is_keyword_at(first, "SUB")) {
        outline_sub_start(reader);
    } else {
        outline_clause(reader);
        if (is_end_at(first, "ENDSUB"))
            reader->sub = NULL;
    }
}

static void outline_source(outline_reader *reader, const stn_source *source, int lines_before);

static void outline_include(outline_reader *reader) {
    const stn_include *include =
        stn_load_enter_include(reader->loader, reader->open || reader->sub);
    if (!include)
        return;
    outline_source(reader, &include->source, include->lines_before);
    stn_load_leave_include(reader->loader);
}

static void outline_line(outline_reader *reader) {
    stn_loader *loader = reader->loader;
    bool has_label = stn_starts_label(loader->token);
    if (has_label && !reader->sub) {
        outline_label(reader);
    } else if (is_keyword_at(loader->token, "INCLUDE")) {
        outline_include(reader);
        return;
    }
    while (!loader->lost && loader->token->kind != STN_TOKEN_END) {
        if (stn_load_take(loader, ":"))
            continue;
        outline_part(reader);
        if (!stn_token_is(loader->token, ":"))
            stn_load_need_end(loader);
    }
}

static bool scan_outline_line(stn_loader *loader, size_t *tokens_so_far) {
    stn_line line = loader->line;
    if (line.size > STANCE_MAX_SCRIPT_LINE) {
        stn_set_error("this line is longer than the limit of %d bytes", STANCE_MAX_SCRIPT_LINE);
        stn_load_report_at(loader, line, 1);
        return false;
    }
    if (!stn_tokens_scan(&loader->tokens, loader->allocator, line, 0, line.size, 1)) {
        stn_load_run_out(loader);
        return false;
    }
    *tokens_so_far += loader->tokens.count - 1;
    if (*tokens_so_far > STANCE_MAX_SCRIPT_WORDS) {
        stn_set_error("the script has more than the limit of %d words, numbers and signs",
                      STANCE_MAX_SCRIPT_WORDS);
        stn_load_report_at(loader, line, 1);
        loader->stopped = true;
        return false;
    }
    loader->token = loader->tokens.items;
    loader->lost = false;
    loader->expected_count = 0;
    return true;
}

static void outline_source(outline_reader *reader, const stn_source *source, int lines_before) {
    stn_loader *loader = reader->loader;
    for (stn_line line = {.number = lines_before};
         !loader->stopped && stn_source_next_line(source, &line);) {
        loader->line = line;
        if (scan_outline_line(loader, &reader->tokens))
            outline_line(reader);
    }
}

void stn_load_outline(stn_loader *loader) {
    outline_reader reader = {.loader = loader};
    outline_source(&reader, &loader->source, 0);
    abandon_open_sub(&reader);
    for (; reader.open && !loader->stopped; leave_block(&reader))
        report_open_block(loader, reader.open->is_label ? reader.open->parent : reader.open);
    stn_load_find_bases(loader);
    /* An editor also opens the files that are only there to be included. */
    bool is_library =
        loader->listener && (loader->all_block_count || loader->sub_count || loader->shared.first);
    if (loader->block_count == 0 && loader->slips == 0 && !is_library) {
        stn_line first = {"", 0, 1};
        stn_set_error("the script has no STATE block%s",
                      loader->all_block_count
                          ? " that is not ABSTRACT; check or run a script that extends it"
                          : "");
        stn_load_report_at(loader, first, 1);
    }
    stn_arena_release(&loader->scratch, loader->allocator);
}
