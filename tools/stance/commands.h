/* One line for each command, in the order that --help lists them. NAME.c defines cli_NAME_command.
 */
#ifndef STANCE_COMMANDS_H
#define STANCE_COMMANDS_H

#include "cli.h"

/* clang-format off */
#define CLI_COMMANDS(COMMAND) \
    COMMAND(run) \
    COMMAND(check) \
    COMMAND(test) \
    COMMAND(explore) \
    COMMAND(graph) \
    COMMAND(replay) \
    COMMAND(info) \
    COMMAND(pose) \
    COMMAND(lens) \
    COMMAND(lsp) \
    /* end */
/* clang-format on */

#define CLI_DECLARE_COMMAND(name) extern const cli_command cli_##name##_command;
CLI_COMMANDS(CLI_DECLARE_COMMAND)

#endif
