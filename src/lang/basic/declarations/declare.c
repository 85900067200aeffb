#include "lang/basic/declarations/declare.h"

#include "lang/basic/declarations/mixing.h"
#include "lang/basic/declarations/model.h"
#include "lang/basic/declarations/rig_files.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/lookup.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <math.h>
#include <string.h>

enum { PASS_NAMES, PASS_MODEL, PASS_CLIPS, PASS_BLENDS, PASS_REST, DECLARATION_PASSES };

static void read_variable_type(stn_loader *loader, stance_variable_desc *variable) {
    if (!stn_load_take(loader, "AS"))
        return;
    variable->holds_target = stn_load_take(loader, "TARGET");
    variable->integer = variable->holds_target || stn_load_take(loader, "INTEGER");
    if (!variable->integer && (stn_load_take(loader, "TEXT") || stn_load_take(loader, "STRING")))
        variable->text = variable->text ? variable->text : "";
    else if (!variable->integer && !stn_load_take(loader, "FLOAT"))
        stn_load_expected(loader, "INTEGER, FLOAT, TARGET or TEXT");
}

static bool at_text_value(const stn_loader *loader) {
    const stn_symbol *symbol = stn_load_symbol(loader, loader->token);
    return loader->token->kind == STN_TOKEN_TEXT ||
           (symbol && symbol->op == STN_OP_NUMBER && symbol->text);
}

static void read_variable_text(stn_loader *loader, stance_variable_desc *variable, bool is_typed) {
    const stn_token *start = loader->token;
    const stn_node *value = stn_load_phrase(loader, STN_PHRASE_WHOLE).root;
    is_typed |= stn_token_is(loader->token, "AS");
    read_variable_type(loader, variable);
    if (is_typed && !variable->text)
        stn_load_error(loader, start, "this is text, so declare the name AS TEXT, or with no type");
    else if (value && (!value->textual || value->op != STN_OP_NUMBER))
        stn_load_error(loader, start,
                       "the value must be one text in quotes, or a CONST that holds one");
    variable->text = value && value->text ? value->text : "";
}

static void read_variable_value(stn_loader *loader, stance_variable_desc *variable) {
    const stn_token *start = loader->token;
    stn_amount value = stn_load_amount(loader, "the value", STN_ANY_SIGN);
    read_variable_type(loader, variable);
    if (value.expression)
        stn_load_error(loader, start,
                       "%s must be a finite number that is known when the script "
                       "loads; use numbers and the CONST names above it%s",
                       variable->constant ? "a constant" : "a first value",
                       variable->constant ? "" : ", or set it with LET");
    else if (variable->integer && (value.number != floor(value.number) ||
                                   value.number < INT32_MIN || value.number > INT32_MAX))
        stn_load_error(loader, start,
                       "an INTEGER is a whole number from -2147483648 to 2147483647");
    else if (variable->text)
        stn_load_error(loader, start, "a TEXT starts with a text in quotes, not a number");
    variable->value = value.number;
}

static void declare_one_variable(stn_loader *loader, bool constant) {
    const stn_token *name = loader->token;
    stn_load_want(loader, "a name for the value");
    if (name->kind != STN_TOKEN_WORD) {
        stn_load_expected(loader, "a name");
        return;
    }
    stance_variable_desc variable = {
        .name = stn_load_format(loader, "%.*s", (int)name->size, name->text),
        .constant = constant,
        .shared = strcmp(loader->clause->declaration->keyword, "SHARED") == 0,
        .place = stn_load_place(loader, name)};
    if (constant && loader->listener && loader->listener->took_name)
        loader->listener->took_name(loader, name, "a name for the constant", variable.name);
    stn_load_advance(loader, 1);
    bool is_typed = stn_token_is(loader->token, "AS");
    read_variable_type(loader, &variable);
    bool has_value = constant ? stn_load_need(loader, "=") : stn_load_take(loader, "=");
    if (has_value && at_text_value(loader))
        read_variable_text(loader, &variable, is_typed);
    else if (has_value)
        read_variable_value(loader, &variable);
    /* Declared even after an error, so that its uses bring no more. */
    stance_result result = stance_chart_add_variable(loader->chart, &variable);
    stn_load_check(loader, loader->line, name->column, result);
    if (result.status == STANCE_TOO_LARGE)
        loader->stopped = loader->lost = true;
}

static void declare_variables(stn_loader *loader) {
    static const char *const comma[] = {",", NULL};
    bool constant = strcmp(loader->clause->declaration->keyword, "CONST") == 0;
    do {
        declare_one_variable(loader, constant);
        if (!stn_token_is(loader->token, ","))
            stn_load_need_end(loader);
        stn_load_recover(loader, comma);
    } while (stn_load_take(loader, ","));
}

static void declare_tag(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *tag = stn_load_name_or_constant(loader, "a tag");
    if (strlen(tag) > STANCE_MAX_TAG)
        stn_load_error(loader, token, "a tag has at most %d bytes", STANCE_MAX_TAG);
    else
        loader->body.defaults.tag = tag;
}

static void declare_shape(stn_loader *loader) {
    static const char *const options[] = {"AT", "PASSIVE", "SWEPT", NULL};
    stance_shape *shape = &loader->body.defaults.shape;
    if (stn_load_take(loader, "SPHERE")) {
        if (!stn_load_symbol(loader, loader->token))
            stn_load_take(loader, "RADIUS");
        shape->radius = (float)stn_load_constant(loader, "the radius", STN_ABOVE_ZERO);
    } else if (stn_load_take(loader, "BOX")) {
        shape->size = stn_load_fixed_point(loader, STN_ABOVE_ZERO);
    } else {
        stn_load_expected(loader, "SPHERE or BOX");
    }
    uint32_t seen = 0;
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == 0)
            shape->offset = stn_load_fixed_point(loader, STN_ANY_SIGN);
        else
            *(option == 1 ? &shape->passive : &shape->swept) = true;
    }
}

static void declare_position(stn_loader *loader) {
    loader->body.defaults.position = stn_load_fixed_point(loader, STN_ANY_SIGN);
    if (stn_load_take(loader, "FACING"))
        loader->body.defaults.yaw = (float)stn_load_constant(loader, "the angle", STN_ANY_SIGN);
}

static void declare_count(stn_loader *loader) {
    const stn_token *token = loader->token;
    double count = stn_load_constant(loader, "the count", STN_NOT_NEGATIVE);
    if (count != floor(count) || count > STANCE_MAX_TARGETS)
        stn_load_error(loader, token, "the count must be a whole number from 0 to %d",
                       STANCE_MAX_TARGETS);
    else
        loader->body.defaults.count = (uint32_t)count;
    loader->body.defaults.counted = true;
}

static void declare_default_fade(stn_loader *loader) {
    stance_target_defaults *defaults = &loader->body.defaults;
    stn_load_need(loader, "FADE");
    defaults->fade = stn_load_fixed_seconds(loader);
    defaults->no_fade = defaults->fade == 0;
}

/* The outline has already marked the label. */
static void declare_final(stn_loader *loader) {
    (void)loader;
}

const stn_declaration *stn_script_declarations(void) {
    static const stn_declaration declarations[] = {
        {"VAR", PASS_NAMES, false, declare_variables},
        {"CONST", PASS_NAMES, false, declare_variables},
        {"SHARED", PASS_NAMES, false, declare_variables},
        {"MODEL", PASS_MODEL, true, stn_load_model_line},
        {"CLIPS", PASS_MODEL, false, stn_load_clips_line},
        {"BONE", PASS_MODEL, false, stn_load_bone_line},
        {"CLIP", PASS_CLIPS, false, stn_load_clip_line},
        {"BLEND", PASS_BLENDS, false, stn_load_blend_line},
        {"MARKER", PASS_REST, false, stn_load_marker_line},
        {"WINDOW", PASS_REST, false, stn_load_window_line},
        {"LAYER", PASS_REST, false, stn_load_layer_line},
        {"ROOT", PASS_REST, true, stn_load_root_line},
        {"GAITS", PASS_REST, true, stn_load_gaits_line},
        {"DEFAULT", PASS_REST, true, declare_default_fade},
        {"TAG", PASS_REST, true, declare_tag},
        {"SHAPE", PASS_REST, true, declare_shape},
        {"POSITION", PASS_REST, true, declare_position},
        {"COUNT", PASS_REST, true, declare_count},
        {"FINAL", PASS_REST, false, declare_final},
        {NULL, 0, false, NULL},
    };
    return declarations;
}

const stn_declaration *stn_find_declaration(const stn_token *first) {
    for (const stn_declaration *known = stn_script_declarations(); known->keyword; known++)
        if (stn_token_is(first, known->keyword))
            return stn_is_assignment(first) ? NULL : known;
    return NULL;
}

static void note_misplaced(stn_loader *loader, const stn_clause *clause) {
    /* In a block that extends another, each name of a VAR line is a clause. */
    const stn_misplaced *latest = loader->chart->misplaced;
    if (clause->lacks_keyword && latest && latest->place.line == clause->line.number)
        return;
    stn_misplaced *line = stn_chart_allocate(loader->chart, 1, sizeof *line);
    if (!line) {
        stn_load_run_out(loader);
        return;
    }
    *line = (stn_misplaced){loader->chart->misplaced,
                            clause->declaration->keyword,
                            {clause->line.number, clause->column}};
    loader->chart->misplaced = line;
}

static void read_declaration(stn_loader *loader, const stn_clause *clause) {
    const stn_declaration *declaration = clause->declaration;
    uint32_t bit = 1U << (declaration - stn_script_declarations());
    stn_load_open(loader, clause);
    if (declaration->once && loader->body.declared & bit) {
        stn_load_error(loader, loader->token,
                       "there is already a %s line in this top-level block, and it can have one",
                       declaration->keyword);
        return;
    }
    loader->body.declared |= bit;
    if (clause->is_under_label && declaration->read != declare_final)
        note_misplaced(loader, clause);
    stn_load_advance(loader, !clause->lacks_keyword);
    declaration->read(loader);
    stn_load_need_end(loader);
}

void stn_load_declarations(stn_loader *loader, const stn_section *block) {
    uint32_t slips = loader->slips;
    for (const stn_clause *clause = loader->shared.first;
         clause &&
         stn_load_repeat(loader, clause->line, clause->column, clause->end - clause->start);
         clause = clause->next_declaration)
        read_declaration(loader, clause);
    for (int pass = 0; pass < DECLARATION_PASSES && !loader->stopped; pass++) {
        for (const stn_clause *clause = block->declarations.first; clause && !loader->stopped;
             clause = clause->next_declaration)
            if (clause->declaration->pass == pass)
                read_declaration(loader, clause);
        if (pass == PASS_MODEL)
            stn_load_open_rig(loader, block->line, block->column);
        if (pass == PASS_BLENDS)
            stn_load_finish_blends(loader);
    }
    stn_load_settle_rig(loader);
    stn_block_body *body = &loader->body;
    body->defaults.rig = body->rig;
    body->defaults.animator.layers = body->layers;
    if (loader->slips == slips)
        stn_load_check(loader, block->line, block->column,
                       stance_chart_set_target_defaults(loader->chart, &body->defaults));
}
