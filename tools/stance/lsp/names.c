#include "lsp/names.h"

#include "base/error.h"
#include "base/text.h"
#include "lsp/rpc.h"
#include "source/files.h"

#include <ctype.h>
#include <stance/editor.h>

typedef struct {
    const lsp_workspace *workspace;
    lsp_position cursor;
    json_t *result;
} answer;

/* The protocol's CompletionItemKind, which picks an icon. */
static int icon_of(const char *kind) {
    enum {
        FUNCTION = 3,
        FIELD = 5,
        VARIABLE = 6,
        CLASS = 7,
        VALUE = 12,
        KEYWORD = 14,
        MEMBER = 20,
        CONSTANT = 21,
        EVENT = 23
    };
    static const struct {
        const char *kind;
        int icon;
    } icons[] = {{"keyword", KEYWORD}, {"label", MEMBER},      {"variable", VARIABLE},
                 {"value", VARIABLE},  {"constant", CONSTANT}, {"function", FUNCTION},
                 {"word", FUNCTION},   {"sub", FUNCTION},      {"block", CLASS},
                 {"joint", FIELD},     {"event", EVENT},       {"marker", EVENT},
                 {"action", EVENT}};
    for (size_t i = 0; i < STN_COUNT(icons); i++)
        if (strcmp(icons[i].kind, kind) == 0)
            return icons[i].icon;
    return VALUE;
}

/* The quote that opens the text which the cursor is in, or NULL. */
static const char *open_quote(lsp_position cursor) {
    const char *quote = NULL;
    for (const char *at = cursor.line; at < cursor.at; at++)
        if (*at == '"')
            quote = quote ? NULL : at;
    return quote;
}

/* Where the typing of this name began, which for hit.fire is before the dot. */
static const char *typed_start(lsp_position cursor, const char *name) {
    const char *start = cursor.at;
    for (unsigned char before; start > cursor.line; start--) {
        before = (unsigned char)start[-1];
        if (!isalnum(before) && before != '_' && before < 0x80 &&
            !(strchr("./-", before) && strchr(name, before)))
            break;
    }
    return start;
}

static json_t *spell_name(const char *name, const char *before, const char *after) {
    stn_writer text = {.allocator = &cli_heap};
    stn_write_bytes(&text, before, strlen(before));
    for (; *name; name++)
        stn_write_bytes(&text, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    stn_write_bytes(&text, after, strlen(after) + 1);
    json_t *spelling = text.failed ? NULL : lsp_string((const char *)text.bytes);
    stn_writer_release(&text);
    return spelling;
}

static void add_completion(const stance_script_name *name, void *data) {
    answer *found = data;
    lsp_position cursor = found->cursor;
    const char *quote = open_quote(cursor);
    bool opens = !quote && name->needs_quotes;
    bool closes = quote ? cursor.at[strcspn(cursor.at, "\"\r\n")] != '"' : opens;
    json_t *edit =
        json_pack("{so so}", "range",
                  lsp_range(cursor, quote ? quote + 1 : typed_start(cursor, name->name), cursor.at),
                  "newText", spell_name(name->name, opens ? "\"" : "", closes ? "\"" : ""));
    stn_set_error("%s%s%s", name->kind, *name->detail ? ": " : "", name->detail);
    (void)json_array_append_new(
        found->result, json_pack("{so so si so so}", "label", lsp_string(name->name), "filterText",
                                 lsp_string(name->name), "kind", icon_of(name->kind), "detail",
                                 lsp_string(stance_last_error()), "textEdit", edit));
}

json_t *lsp_complete(lsp_workspace *workspace, const char *path, lsp_position cursor) {
    answer found = {workspace, cursor, json_array()};
    stance_script_desc desc = lsp_describe(workspace, path);
    (void)stance_script_complete(lsp_text_of(workspace, path), &desc, cursor.place, add_completion,
                                 &found);
    return found.result;
}

static json_t *look_up(lsp_workspace *workspace, const char *path, lsp_position cursor,
                       stance_script_name_fn *visit) {
    answer found = {workspace, cursor, NULL};
    stance_script_desc desc = lsp_describe(workspace, path);
    (void)stance_script_look_up(lsp_text_of(workspace, path), &desc, cursor.place, visit, &found);
    return found.result;
}

/* As plain text, so that no name is taken for markup. */
static void give_hover(const stance_script_name *name, void *data) {
    answer *found = data;
    stn_set_error("%s %s%s%s", name->kind, name->name, *name->detail ? ": " : "", name->detail);
    found->result = json_pack("{s{ss so}}", "contents", "kind", "plaintext", "value",
                              lsp_string(stance_last_error()));
}

json_t *lsp_hover(lsp_workspace *workspace, const char *path, lsp_position cursor) {
    return look_up(workspace, path, cursor, give_hover);
}

static void give_location(const stance_script_name *name, void *data) {
    answer *found = data;
    if (name->place.line > 0)
        found->result =
            json_pack("{so so}", "uri", lsp_uri_of(found->workspace, name->file), "range",
                      lsp_word_range(lsp_text_of(found->workspace, name->file), name->place));
}

json_t *lsp_define(lsp_workspace *workspace, const char *path, lsp_position cursor) {
    return look_up(workspace, path, cursor, give_location);
}
