#include "lang/basic/statements/spawning.h"

#include "base/text.h"
#include "chart/visit.h"
#include "lang/basic/cues/draft.h"
#include "lang/basic/expressions/amounts.h"
#include "lang/basic/expressions/phrase.h"
#include "lang/basic/text/cursor.h"
#include "lang/basic/text/problems.h"

#include <string.h>

/* A variable that a SPAWN sets. */
typedef struct stn_spawn_mention {
    struct stn_spawn_mention *next;
    size_t block;
    const char *variable;
    stn_line line;
    int column;
} stn_spawn_mention;

/* The block's index + 1, or 0 after an error. */
static uint32_t read_spawned_block(stn_loader *loader) {
    const stn_token *token = loader->token;
    const char *name = stn_load_name(loader, "a block to spawn");
    uint32_t number =
        stn_names_find_folded(&loader->names, STN_SPELLING_BLOCKS, name, strlen(name));
    if (number || loader->lost)
        return number;
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < loader->block_count; i++)
        stn_speller_offer(&speller, loader->blocks[i]->name);
    stn_set_error("no block named \"%s\" that can be spawned", name);
    stn_speller_suggest(&speller);
    stn_load_report(loader, token);
    return 0;
}

static const char *read_spawn_place(stn_loader *loader) {
    stn_amount point[3];
    stn_load_point(loader, point, STN_ANY_SIGN);
    const char *place = stn_load_format(
        loader, "%s, %s, %s", stn_load_amount_text(loader, point[0]),
        stn_load_amount_text(loader, point[1]), stn_load_amount_text(loader, point[2]));
    if (!stn_load_take(loader, "FACING"))
        return place;
    return stn_load_format(loader, "%s, %s", place, stn_load_phrase(loader, STN_PHRASE_WHOLE).text);
}

static const char *read_spawned_variable(stn_loader *loader, uint32_t block) {
    const stn_token *token = loader->token;
    if (token->kind != STN_TOKEN_WORD) {
        stn_load_expected(loader, "a variable of the spawned block");
        return "";
    }
    stn_load_advance(loader, 1);
    stn_spawn_mention *mention =
        stn_arena_allocate(&loader->arena, loader->allocator, 1, sizeof *mention);
    const char *name = stn_arena_copy(&loader->arena, loader->allocator, token->text, token->size);
    if (!mention || !name) {
        stn_load_run_out(loader);
        return "";
    }
    *mention = (stn_spawn_mention){loader->spawns, block - 1, name, loader->line, token->column};
    loader->spawns = block ? mention : loader->spawns;
    return name;
}

static void read_spawned_values(stn_loader *loader, uint32_t block, stance_statement *spawn) {
    const char **names = stn_load_allocate(loader, STN_MAX_ARGUMENTS + 1, sizeof *names);
    size_t count = 0;
    spawn->variables = names;
    do {
        if (count == STN_MAX_ARGUMENTS)
            stn_load_fail(loader, loader->token, "WITH sets at most %d variables",
                          STN_MAX_ARGUMENTS);
        if (loader->lost)
            return;
        names[count++] = read_spawned_variable(loader, block);
        stn_load_need(loader, "=");
        const char *value = stn_load_phrase(loader, STN_PHRASE_WHOLE).text;
        spawn->arguments =
            spawn->arguments ? stn_load_format(loader, "%s, %s", spawn->arguments, value) : value;
    } while (stn_load_take(loader, ","));
}

void stn_load_spawn(stn_loader *loader, stn_draft *draft, const stn_token *keyword) {
    static const char *const options[] = {"AT", "WITH", NULL};
    uint32_t block = read_spawned_block(loader), seen = 0;
    stance_statement spawn = {.kind = STANCE_DO_SPAWN,
                              .name = block ? loader->blocks[block - 1]->name : ""};
    for (int option; (option = stn_load_option(loader, options, &seen)) >= 0;) {
        if (option == 0)
            spawn.value = read_spawn_place(loader);
        else
            read_spawned_values(loader, block, &spawn);
    }
    stn_load_add(loader, draft, keyword, spawn);
}

typedef struct {
    const stn_loader *loader;
    const stance_script *script;
    stance_chart *chart;
} block_tying;

static void tie_spawn(void *data, const stn_statement *statement, stn_statement_owner owner) {
    (void)owner;
    const block_tying *tying = data;
    if (statement->kind != STANCE_DO_SPAWN)
        return;
    uint32_t number = stn_names_find(&tying->loader->names, STN_SPELLING_BLOCKS, statement->name,
                                     strlen(statement->name));
    STN_ASSERT(number > 0);
    ((stn_statement *)statement)->chart = tying->script->blocks[number - 1].chart;
    tying->chart->features |= STN_HAS_SPAWNS;
}

void stn_load_tie_blocks(stn_loader *loader, const stance_script *script) {
    for (const stn_spawn_mention *mention = loader->spawns; mention && !loader->stopped;
         mention = mention->next) {
        const stance_chart *chart = script->blocks[mention->block].chart;
        if (stance_chart_find_variable(chart, mention->variable))
            continue;
        stn_set_error("in \"%s\": %s", chart->name, stance_last_error());
        stn_load_report_at(loader, mention->line, mention->column);
    }
    for (size_t i = 0; i < script->block_count && loader->slips == 0; i++) {
        const stn_script_block *block = &script->blocks[i];
        stn_visit_chart_statements(block->chart, tie_spawn,
                                   &(block_tying){loader, script, block->chart});
        for (const stn_block_link *link = block->links; link; link = link->next)
            block->chart->variables[link->variable - 1].link = script->blocks[link->block].chart;
    }
}
