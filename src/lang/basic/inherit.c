#include "lang/basic/inherit.h"

#include "base/text.h"
#include "lang/basic/declarations/declare.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/include.h"
#include "lang/basic/text/problems.h"

#include <string.h>

/* Scopes in a merge's `names`. A declaration's is the last plus its row in the table. */
enum { MERGED_LABELS, MERGED_VALUES, MERGED_PENDING_VALUES, MERGED_DECLARATIONS };

/* One declaration, or one name of a VAR or CONST line. */
typedef struct {
    stn_clause clause;
    const char *name; /* that a block which extends this one replaces it by; NULL if none can */
    uint32_t scope, layer;
    bool is_placed;
} merged_line;

typedef struct {
    stn_loader *loader;
    stn_section *block;
    stn_names
        names; /* each gives the first layer that has it, counting from 1 at the block's own */
    merged_line *lines;
    size_t line_count;
} block_merge;

/* ---- Finding bases ---- */

bool stn_load_note_block(stn_loader *loader, stn_section *block, const stn_token *name) {
    uint32_t twin = stn_names_find(&loader->reused, 0, block->name, strlen(block->name));
    if (twin && *block->name)
        stn_load_error(loader, name, "there is already a block named \"%s\", on %s", block->name,
                       stn_load_line_name(loader, loader->all_blocks[twin - 1]->line.number));
    block->number = loader->all_block_count + 1;
    if (!stn_reserve(loader->allocator, (void *)&loader->all_blocks, &loader->all_block_capacity,
                     block->number, sizeof(stn_section *)) ||
        (!twin &&
         !stn_names_add(&loader->reused, loader->allocator, 0, block->name, block->number))) {
        stn_load_run_out(loader);
        return false;
    }
    loader->all_blocks[loader->all_block_count++] = block;
    return !twin;
}

static void find_base(stn_loader *loader, stn_section *block) {
    const char *name = block->base_name;
    uint32_t number = stn_names_find_folded(&loader->reused, 0, name, strlen(name));
    if (number) {
        block->base = loader->all_blocks[number - 1];
        return;
    }
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < loader->all_block_count; i++)
        if (loader->all_blocks[i] != block)
            stn_speller_offer(&speller, loader->all_blocks[i]->name);
    stn_set_error("no block named \"%s\" to extend", name);
    stn_speller_suggest(&speller);
    stn_load_report_at(loader, block->line, block->base_column);
}

/* A block that is refused loses its base, so that a circle is reported once. */
static void check_line_of_bases(stn_loader *loader, stn_section *block) {
    const stn_section *base = block->base;
    int depth = 1;
    for (; base && base != block && depth <= STANCE_MAX_SCRIPT_REUSE; depth++)
        base = base->base;
    if (!base)
        return;
    if (base == block) {
        stn_set_error("EXTENDS goes in a circle: %s", block->name);
        for (base = block->base; depth-- > 0; base = base->base)
            stn_append_error(" extends %s", base->name);
    } else {
        stn_set_error("%s extends more than the limit of %d blocks, one after another", block->name,
                      STANCE_MAX_SCRIPT_REUSE);
    }
    stn_load_report_at(loader, block->line, block->base_column);
    block->base = NULL;
}

void stn_load_find_bases(stn_loader *loader) {
    uint32_t slips = loader->slips;
    for (uint32_t i = 0; i < loader->all_block_count && !loader->stopped; i++)
        if (loader->all_blocks[i]->base_name)
            find_base(loader, loader->all_blocks[i]);
    for (uint32_t i = 0; i < loader->all_block_count && !loader->stopped; i++)
        check_line_of_bases(loader, loader->all_blocks[i]);
    /* Every name that a missing base would have given would be an error too. */
    loader->stopped |= loader->slips != slips;
}

/* ---- Labels ---- */

/* False if a layer before this one has the name. */
static bool claim_name(block_merge *merge, uint32_t scope, const char *name, uint32_t layer) {
    uint32_t owner = stn_names_find_folded(&merge->names, scope, name, strlen(name));
    if (!owner && !stn_names_add(&merge->names, merge->loader->allocator, scope, name, layer))
        stn_load_run_out(merge->loader);
    return !owner || owner == layer;
}

static void count_inherited_text(block_merge *merge, const stn_section *section) {
    size_t bytes = strlen(section->name);
    for (const stn_clause *clause = section->clauses.first; clause; clause = clause->next)
        bytes += clause->end - clause->start;
    stn_load_repeat(merge->loader, merge->block->line, merge->block->base_column, bytes);
}

static void adopt_section(block_merge *merge, stn_section *parent, const stn_section *section,
                          bool is_inherited) {
    stn_section *copy = stn_load_allocate(merge->loader, 1, sizeof *copy);
    if (is_inherited)
        count_inherited_text(merge, section);
    if (merge->loader->stopped)
        return;
    *copy = *section;
    copy->parent = parent;
    copy->first_child = copy->last_child = copy->next = NULL;
    copy->state = NULL;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = copy;
    parent->last_child = copy;
    for (const stn_section *child = section->first_child; child; child = child->next)
        adopt_section(merge, copy, child, is_inherited);
}

/* ---- Declarations ---- */

static void add_merged_line(block_merge *merge, merged_line line) {
    merged_line *added =
        stn_load_append(merge->loader, &merge->lines, &merge->line_count, sizeof *added);
    if (added)
        *added = line;
}

static bool declares_values(const stn_clause *clause) {
    const char *keyword = clause->declaration->keyword;
    return strcmp(keyword, "VAR") == 0 || strcmp(keyword, "CONST") == 0 ||
           strcmp(keyword, "SHARED") == 0;
}

static void split_values(block_merge *merge, const stn_clause *clause, uint32_t layer) {
    const stn_token *first = merge->loader->token + 1;
    int depth = 0;
    for (const stn_token *token = first;; token++) {
        depth += (int)stn_token_is(token, "(") - (int)stn_token_is(token, ")");
        bool ends = token->kind == STN_TOKEN_END;
        if (!ends && (depth > 0 || !stn_token_is(token, ",") || stn_token_is_decimal_comma(token)))
            continue;
        merged_line line = {.clause = *clause, .scope = MERGED_VALUES, .layer = layer};
        line.name = stn_load_format(merge->loader, "%.*s", (int)first->size, first->text);
        line.clause.lacks_keyword = true;
        line.clause.start = (uint32_t)first->offset;
        line.clause.column = first->column;
        line.clause.end = ends ? clause->end : (uint32_t)token->offset;
        add_merged_line(merge, line);
        if (ends)
            return;
        first = token + 1;
    }
}

/* The name that it opens with, and the clip that it is IN, if any. */
static const char *name_of_declaration(stn_loader *loader, const stn_clause *clause) {
    const stn_token *token = loader->token + 1;
    size_t count = 0;
    if (clause->declaration->once)
        return "";
    if (clause->is_under_label || !stn_token_is_name(token))
        return NULL;
    const char *name = stn_load_spell(loader, token, &count);
    for (token += count; token->kind != STN_TOKEN_END; token++)
        if (stn_token_is(token, "IN") && stn_token_is_name(token + 1))
            return stn_load_format(loader, "%s\n%s", name,
                                   stn_load_spell(loader, token + 1, &count));
    return name;
}

static void gather_declarations(block_merge *merge, const stn_section *block, uint32_t layer) {
    stn_loader *loader = merge->loader;
    if (block->base)
        gather_declarations(merge, block->base, layer + 1);
    for (const stn_clause *clause = block->declarations.first; clause && !loader->stopped;
         clause = clause->next_declaration) {
        uint32_t row = (uint32_t)(clause->declaration - stn_script_declarations());
        stn_load_open(loader, clause);
        if (declares_values(clause))
            split_values(merge, clause, layer);
        else
            add_merged_line(merge, (merged_line){*clause, name_of_declaration(loader, clause),
                                                 MERGED_DECLARATIONS + row, layer, false});
    }
}

/* Whether it mentions another value that has yet to be declared. */
static bool waits_for_value(block_merge *merge, const merged_line *line) {
    if (line->scope != MERGED_VALUES)
        return false;
    stn_load_open(merge->loader, &line->clause);
    const stn_token *token = merge->loader->token;
    while (token->kind != STN_TOKEN_END && (++token)->kind != STN_TOKEN_END) {
        uint32_t number =
            stn_names_find_folded(&merge->names, MERGED_PENDING_VALUES, token->text, token->size);
        if (token->kind == STN_TOKEN_WORD && number && &merge->lines[number - 1] != line &&
            !merge->lines[number - 1].is_placed)
            return true;
    }
    return false;
}

/* Bases come first. A value that is made from a replaced constant waits for the new one. */
static void order_declarations(block_merge *merge) {
    enum { LAST_ROUND = 2 * STANCE_MAX_SCRIPT_REUSE };
    stn_clauses *list = &merge->block->declarations;
    for (int round = 0; round <= LAST_ROUND; round++) {
        for (size_t i = 0; i < merge->line_count && !merge->loader->stopped; i++) {
            merged_line *line = &merge->lines[i];
            if (line->is_placed || (round < LAST_ROUND && waits_for_value(merge, line)))
                continue;
            line->is_placed = true;
            line->clause.next_declaration = NULL;
            *(list->last ? &list->last->next_declaration : &list->first) = &line->clause;
            list->last = &line->clause;
        }
    }
}

static void merge_declarations(block_merge *merge, const stn_section *own) {
    gather_declarations(merge, own, 1);
    for (size_t i = merge->line_count; i-- > 0;) {
        merged_line *line = &merge->lines[i];
        line->is_placed = line->name && !claim_name(merge, line->scope, line->name, line->layer);
        if (line->scope == MERGED_VALUES && !line->is_placed)
            claim_name(merge, MERGED_PENDING_VALUES, line->name, (uint32_t)i + 1);
    }
    order_declarations(merge);
}

stn_section *stn_load_inherit(stn_loader *loader, stn_section *block) {
    block_merge merge = {.loader = loader};
    merge.block = block->base ? stn_load_allocate(loader, 1, sizeof *block) : NULL;
    if (!merge.block)
        return block;
    *merge.block = *block;
    merge.block->first_child = merge.block->last_child = NULL;
    merge.block->declarations = (stn_clauses){0};
    uint32_t layer = 1;
    for (const stn_section *from = block; from && !loader->stopped; from = from->base, layer++) {
        if (from != block)
            count_inherited_text(&merge, from);
        for (const stn_section *label = from->first_child; label; label = label->next)
            if (claim_name(&merge, MERGED_LABELS, label->name, layer))
                adopt_section(&merge, merge.block, label, from != block);
    }
    merge_declarations(&merge, block);
    stn_names_release(&merge.names, loader->allocator);
    return merge.block;
}
