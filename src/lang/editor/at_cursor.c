/* Completes and looks up the name at a cursor. The loader itself says what it wants there, so a new
 * statement needs nothing here. */
#include "base/caret.h"
#include "base/text.h"
#include "chart/lookup.h"
#include "lang/basic/declarations/declare.h"
#include "lang/basic/script.h"
#include "lang/basic/statements/subs.h"
#include "lang/basic/text/cursor.h"
#include "lang/editor/names.h"

#include <string.h>

/* Stands at the cursor where nothing has been typed yet. */
#define CURSOR_WORD "_"
/* How the loader asks for a name that is being declared. */
#define NEW_NAME "a name for"

/* A chart does not keep the places of its constants, so the latest of each name is noted. */
enum { KEYWORD_SCOPE = STN_NAME_KINDS, CONSTANT_SCOPE };

typedef struct {
    stn_name_kind kind; /* or one of those two scopes */
    stance_script_name name;
    bool is_declared;
} gathered_name;

typedef struct {
    stance_place cursor;
    stance_script_name_fn *visit;
    void *data;
    bool is_completing;

    const stance_allocator *allocator;
    stn_arena arena;
    stn_names index; /* in the scope of its kind, a name's index + 1 */
    gathered_name *names;
    uint32_t count, capacity;

    uint32_t kinds;   /* that are wanted at the cursor */
    const char *word; /* that stands there */
    const stn_state *scope;
    bool is_met; /* by the block that is being read */
    bool is_listed, out_of_memory;
} cursor_query;

static const char *keep_for_query(cursor_query *query, const char *text, size_t size) {
    const char *copy = stn_arena_copy(&query->arena, query->allocator, text, size);
    query->out_of_memory |= !copy;
    return copy ? copy : "";
}

/* What the block knows of a name and where the script first gives it make one entry. */
static gathered_name *gather_name(cursor_query *query, unsigned kind, stance_script_name name) {
    uint32_t number = stn_names_find(&query->index, kind, name.name, strlen(name.name));
    if (number)
        return &query->names[number - 1];
    name.name = keep_for_query(query, name.name, strlen(name.name));
    name.detail = keep_for_query(query, name.detail, strlen(name.detail));
    if (!stn_reserve(query->allocator, &query->names, &query->capacity, (size_t)query->count + 1,
                     sizeof *query->names) ||
        !stn_names_add(&query->index, query->allocator, kind, name.name, query->count + 1)) {
        query->out_of_memory = true;
        return NULL;
    }
    query->names[query->count] = (gathered_name){(stn_name_kind)kind, name, name.place.line > 0};
    return &query->names[query->count++];
}

/* `is_whole` takes in the rest of a name such as hit.fire, which in an expression is three tokens.
 */
static bool is_at_cursor(const cursor_query *query, const stn_loader *loader,
                         const stn_token *token, bool is_whole) {
    if (loader->line.number != query->cursor.line || !stn_token_is_name(token) ||
        token->is_filled_in)
        return false;
    const stn_token *last =
        token->kind == STN_TOKEN_WORD && is_whole ? token + stn_token_name_span(token) - 1 : token;
    int end = stn_line_place(loader->line, last->text + last->size).column;
    return token->column <= query->cursor.column && query->cursor.column <= end;
}

static void gather_keyword(cursor_query *query, const char *keyword) {
    (void)gather_name(query, KEYWORD_SCOPE,
                      (stance_script_name){.kind = "keyword", .name = keyword, .detail = ""});
}

/* The outline takes these lines, and the loader never asks for their words. */
static void gather_line_keywords(cursor_query *query, bool is_in_block) {
    static const char *const anywhere[] = {"STATE", "SUB", "INCLUDE", "CONST", "SHARED"};
    static const char *const in_block[] = {"ENDSTATE", "END", "ELSE", "ELSEIF"};
    for (size_t i = 0; i < STN_COUNT(anywhere); i++)
        gather_keyword(query, anywhere[i]);
    for (size_t i = 0; is_in_block && i < STN_COUNT(in_block); i++)
        gather_keyword(query, in_block[i]);
    for (const stn_declaration *known = stn_script_declarations(); is_in_block && known->keyword;
         known++)
        gather_keyword(query, known->keyword);
}

static void offer_block_name(stn_name_kind kind, stance_script_name name, void *data) {
    cursor_query *query = data;
    uint32_t constant = stn_names_find(&query->index, CONSTANT_SCOPE, name.name, strlen(name.name));
    if (constant && strcmp(name.kind, "constant") == 0)
        name.place = query->names[constant - 1].name.place;
    gathered_name *known = gather_name(query, kind, name);
    if (known && !*known->name.detail)
        known->name.detail = keep_for_query(query, name.detail, strlen(name.detail));
}

static void note_wanted(stn_loader *loader, const char *wanted) {
    cursor_query *query = loader->listener->data;
    const stn_token *token = loader->token;
    if (query->is_listed || loader->line.number != query->cursor.line || *wanted < 'A' ||
        *wanted > 'z')
        return;
    uint32_t kinds = stn_kinds_wanted(wanted);
    if (!is_at_cursor(query, loader, token, kinds && !(kinds & 1U << STN_NAME_VARIABLE)))
        return;
    const stn_section *section = loader->section;
    query->is_met = true;
    query->scope = section && section->is_label ? section->parent->state : NULL;
    query->word = query->word ? query->word : keep_for_query(query, token->text, token->size);
    /* A new name needs no help. */
    if (query->is_completing && strncmp(wanted, NEW_NAME, strlen(NEW_NAME)) == 0)
        return;
    /* What is typed in quotes is no variable. */
    query->kinds |= token->kind == STN_TOKEN_TEXT && kinds & 1U << STN_NAME_VARIABLE ? 0 : kinds;
    if (*wanted < 'a' && token->kind == STN_TOKEN_WORD)
        gather_keyword(query, wanted);
    if (kinds & 1U << STN_NAME_VALUE && loader->chart)
        stn_list_local_names(&(stn_name_listing){loader, offer_block_name, query});
    if ((strcmp(wanted, "a statement") == 0 || strcmp(wanted, "a line outside") == 0) &&
        token == loader->tokens.items)
        gather_line_keywords(query, loader->chart != NULL);
}

static void note_taken_name(stn_loader *loader, const stn_token *token, const char *wanted,
                            const char *name) {
    cursor_query *query = loader->listener->data;
    bool declares = strncmp(wanted, NEW_NAME, strlen(NEW_NAME)) == 0;
    if (is_at_cursor(query, loader, token, true)) {
        query->word = keep_for_query(query, name, strlen(name));
        if (query->is_completing)
            return;
    }
    gathered_name *constant =
        strcmp(wanted, NEW_NAME " the constant") == 0
            ? gather_name(query, CONSTANT_SCOPE, (stance_script_name){.name = name, .detail = ""})
            : NULL;
    if (constant)
        constant->name.place = stn_load_place(loader, token);
    /* A clip or a marker counts only where it is declared, since a mention may be a misspelling. */
    for (unsigned kind = declares ? STN_NAME_CLIP : STN_NAME_EVENT; kind < STN_NAME_KINDS; kind++) {
        if (!(stn_kinds_wanted(wanted) & 1U << kind))
            continue;
        stance_script_name mention = {
            .kind = stn_name_kind_word((stn_name_kind)kind), .name = name, .detail = ""};
        gathered_name *known = gather_name(query, kind, mention);
        if (known && !known->is_declared && (declares || known->name.place.line == 0)) {
            known->name.place = stn_load_place(loader, token);
            known->is_declared = declares;
        }
    }
}

/* Labels may share a name, so the one that the loader would choose goes in first. */
static void gather_meant_label(cursor_query *query, stn_loader *loader) {
    stn_state *state = NULL;
    if (stn_chart_resolve_near(loader->chart, query->scope ? query->scope->id : 0, query->word,
                               strlen(query->word), &state)
            .ok)
        (void)gather_name(query, STN_NAME_LABEL,
                          (stance_script_name){.kind = "label",
                                               .name = query->word,
                                               .detail = state->path,
                                               .place = state->place});
}

/* A SUB is read only where it is called, and one that is being written has no call yet. */
static void rehearse_sub_at_cursor(const cursor_query *query, stn_loader *loader) {
    uint32_t latest = 0;
    for (uint32_t i = 0; i < loader->sub_count; i++) {
        stance_place place;
        (void)stn_load_sub_at(loader, i, &place);
        latest = place.line <= query->cursor.line ? i + 1 : latest;
    }
    if (latest && stn_load_sub_is_in_reach(loader, latest - 1))
        stn_load_rehearse_sub(loader, latest - 1);
}

static void list_names_at_cursor(stn_loader *loader) {
    cursor_query *query = loader->listener->data;
    if (!query->is_listed && !query->is_met)
        rehearse_sub_at_cursor(query, loader);
    if (!query->is_met || loader->out_of_memory)
        return;
    query->is_met = false;
    /* A base may name what only those that extend it have. */
    query->is_listed = !loader->blocks[loader->block_index]->abstract;
    if (!query->is_completing && query->kinds & 1U << STN_NAME_LABEL)
        gather_meant_label(query, loader);
    stn_list_block_names(&(stn_name_listing){loader, offer_block_name, query}, query->kinds);
}

static void give_name(const cursor_query *query, const stn_loader *loader,
                      const gathered_name *known) {
    stance_script_name name = known->name;
    name.file = stn_script_locate(loader->script, &name.place);
    name.needs_quotes = (known->kind >= STN_NAME_JOINT && known->kind <= STN_NAME_MARKER) ||
                        (known->kind > STN_NAME_MARKER && strpbrk(name.name, " \"':,()"));
    query->visit(&name, query->data);
}

static void answer_at_cursor(stn_loader *loader) {
    cursor_query *query = loader->listener->data;
    /* After EXTENDS and a name that no block has, none is built. */
    if (query->is_met && !loader->chart)
        stn_list_block_names(&(stn_name_listing){loader, offer_block_name, query},
                             query->kinds & 1U << STN_NAME_BLOCK);
    if (!query->word || query->out_of_memory)
        return;
    for (uint32_t i = 0; query->is_completing && i < query->count; i++)
        if ((query->kinds | 1U << KEYWORD_SCOPE) & 1U << query->names[i].kind &&
            strcmp(query->names[i].name.name, query->word) != 0)
            give_name(query, loader, &query->names[i]);
    for (unsigned kind = 0; !query->is_completing && kind < STN_NAME_KINDS; kind++) {
        uint32_t number =
            stn_names_find_folded(&query->index, kind, query->word, strlen(query->word));
        if (number && query->kinds & 1U << kind) {
            give_name(query, loader, &query->names[number - 1]);
            return;
        }
    }
}

/* A copy of the text in which the cursor is in a word, and its quotes are closed. */
static const char *mend_at_cursor(cursor_query *query, const char *text) {
    size_t size = strlen(text), at = 0;
    bool in_quotes = false;
    for (stance_place place = {1, 1}; at < size && place.line <= query->cursor.line; at++) {
        bool starts_character = (text[at] & 0xc0) != 0x80;
        bool ends_line = text[at] == '\n' || text[at] == '\r';
        if (place.line == query->cursor.line && starts_character &&
            (ends_line || place.column >= query->cursor.column))
            break;
        in_quotes = !ends_line && in_quotes != (text[at] == '"');
        place.column += starts_character;
        if (ends_line && !(text[at] == '\r' && text[at + 1] == '\n'))
            place = (stance_place){place.line + 1, 1};
    }
    bool is_open = in_quotes && text[at + strcspn(text + at, "\"\r\n")] != '"';
    const char *addition = is_open ? CURSOR_WORD "\"" : CURSOR_WORD;
    char *mended =
        stn_arena_allocate(&query->arena, query->allocator, size + strlen(addition) + 1, 1);
    query->out_of_memory |= !mended;
    if (!mended)
        return "";
    memcpy(mended, text, at);
    size_t end = at + stn_text_copy(mended + at, strlen(addition) + 1, addition);
    memcpy(mended + end, text + at, size - at + 1);
    return mended;
}

static stance_result ask_at_cursor(const char *text, const stance_script_desc *desc,
                                   cursor_query query) {
    if (!text || !query.visit)
        return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the text or the callback is null");
    stance_script_desc quiet = desc ? *desc : (stance_script_desc){0};
    quiet.errors = (stance_sink){0};
    query.allocator = &quiet.allocator;
    text = query.is_completing ? mend_at_cursor(&query, text) : text;
    stn_load_listener listener = {note_wanted,      note_taken_name, list_names_at_cursor,
                                  answer_at_cursor, &query,          true};
    stance_script_destroy(stn_script_load(text, strlen(text), &quiet, &listener));
    stn_names_release(&query.index, query.allocator);
    stn_release(query.allocator, query.names);
    stn_arena_release(&query.arena, query.allocator);
    return query.out_of_memory ? stn_out_of_memory() : stn_ok();
}

stance_result stance_script_complete(const char *text, const stance_script_desc *desc,
                                     stance_place cursor, stance_script_name_fn *visit,
                                     void *data) {
    return ask_at_cursor(
        text, desc,
        (cursor_query){.cursor = cursor, .visit = visit, .data = data, .is_completing = true});
}

stance_result stance_script_look_up(const char *text, const stance_script_desc *desc,
                                    stance_place cursor, stance_script_name_fn *visit, void *data) {
    return ask_at_cursor(text, desc,
                         (cursor_query){.cursor = cursor, .visit = visit, .data = data});
}
