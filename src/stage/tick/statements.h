/* The statements that act on the stage, such as PLACE and REMOVE. */
#ifndef STN_STAGE_TICK_STATEMENTS_H
#define STN_STAGE_TICK_STATEMENTS_H

#include "stage/world/stage.h"

/* `ref` is the target whose statement it is. */
typedef void stn_stage_runner(stn_target_ref ref, const stn_host_statement *run);

#define STN_STATEMENT(kind, runner, ...)
#define STN_STAGE_STATEMENT(kind, runner, ...) stn_stage_runner runner;
#include "chart/statement_rows.h"

void stn_target_run_statement(stn_target_ref ref, const stn_host_statement *run);

#endif
