/* The command `stance lens`. */
#include "commands.h"
#include "source/files.h"

#include "base/file.h"
#ifdef STANCE_HAS_VIEWER
#include "lens/viewer.h"
#endif

static int run_lens(const cli_call *call) {
    uint64_t port = 0;
    bool port_given = false;
    const char *page = NULL;
    const cli_option options[] = {
        {"port", "N", "listen on this port; by default, on any that is free", .whole = &port,
         .most = UINT16_MAX, .given = &port_given},
        {"html", "FILE", "write one page that holds the trace, in place of serving", .text = &page},
    };
    const char *trace = cli_parse(call, options, STN_COUNT(options));
    if (page && port_given)
        return cli_wrong_call(call, "--html serves nothing, so it takes no --port");
    if (page && stn_same_file(page, trace))
        return cli_wrong_call(call, "--html would overwrite the trace");
#ifdef STANCE_HAS_VIEWER
    bool ok = page ? lens_export(trace, page) : lens_serve(trace, (uint16_t)port);
    return ok ? CLI_OK : cli_fail("%s", stance_last_error());
#else
    return cli_fail("stance: this build has no Lens, which needs libmicrohttpd and zlib");
#endif
}

const cli_command cli_lens_command = {
    .name = "lens",
    .operand = "TRACE",
    .summary = "Show in a browser what every machine did, and why it did not",
    .details = "\"stance run FILE --trace TRACE\" writes a trace, as does a game that calls\n"
               "stance_trace_stage. The page follows the file while it grows. The server listens\n"
               "on loopback alone.\n",
    .run = run_lens,
};
