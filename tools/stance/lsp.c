/* The command `stance lsp`. */
#include "commands.h"
#include "source/source.h"

#ifdef STANCE_HAS_JANSSON

#include "lsp/server.h"

static int run_lsp(const cli_call *call) {
    lsp_workspace workspace = {0};
    cli_clip_options clips = {0};
    const char *tags = "", *events = "";
    bool stdio = false;
    const cli_option options[] = {
        {"model", "FILE", "a model, or \"figure\", in place of each script's own",
         .text = &workspace.model},
        CLI_CLIP_OPTIONS(clips),
        CLI_GAME_OPTIONS(tags, events),
        {"stdio", NULL, "changes nothing; many editors pass it", .flag = &stdio}};
    (void)cli_parse(call, options, STN_COUNT(options));
    stn_arena arena = {0};
    workspace.tags = cli_split_names(&arena, tags);
    workspace.events = cli_split_names(&arena, events);
    bool is_ready = workspace.tags && workspace.events &&
                    cli_clip_sources(&clips, &arena, &workspace.clips) &&
                    lsp_workspace_open(&workspace);
    int status = is_ready ? lsp_serve(&workspace) : cli_fail("stance lsp: out of memory");
    lsp_workspace_release(&workspace);
    stn_arena_release(&arena, &cli_heap);
    return status;
}

#else

static int run_lsp(const cli_call *call) {
    (void)cli_parse(call, NULL, 0);
    return cli_fail("stance lsp: this program was built without Jansson, so it cannot speak JSON");
}

#endif

const cli_command cli_lsp_command = {
    "lsp", "", "Serve an editor, as a language server for AntBASIC",
    "An editor starts it, and speaks the Language Server Protocol on its input and output.\n"
    "It gives errors and findings as you type, completion, hover and go to definition.\n",
    run_lsp};
