/* Gathers a script's errors, finds their likeliest causes, and hands them over in order. */
#ifndef STN_LANG_BASIC_TEXT_PROBLEMS_H
#define STN_LANG_BASIC_TEXT_PROBLEMS_H

#include "lang/basic/text/loader.h"

/* Each notes an error. The first two take the last error as its message. */
void stn_load_report_at(stn_loader *loader, stn_line line, int column);
void stn_load_report(stn_loader *loader, const stn_token *token);
void stn_load_error(stn_loader *loader, const stn_token *token, const char *format, ...)
    STN_PRINTF(3, 4);
/* The same, and the loader is lost. */
void stn_load_fail(stn_loader *loader, const stn_token *token, const char *format, ...)
    STN_PRINTF(3, 4);
/* Fails at the current token, with the likeliest cause. `wanted` is such as "a label". */
void stn_load_expected(stn_loader *loader, const char *wanted);
/* Reports a refusal by the library, and returns whether there was none. */
bool stn_load_check(stn_loader *loader, stn_line line, int column, stance_result result);
void stn_load_run_out(stn_loader *loader);
/* Counts text that is built more than once, and stops the load past the limit. */
bool stn_load_repeat(stn_loader *loader, stn_line line, int column, size_t bytes);
/* Hands the errors over, and leaves them in the last error. */
void stn_load_publish(stn_loader *loader);

#endif
