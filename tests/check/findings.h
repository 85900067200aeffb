/* A check's findings as text. It lasts until the test program ends. */
#ifndef TEST_CHECK_FINDINGS_H
#define TEST_CHECK_FINDINGS_H

#include "support/command.h"
#include "support/text_buffer.h"

#include <stance/check.h>

/* As in "dead_end:4 unreachable:7", with each one's line, or its state if it has no place. */
const char *chart_findings(const stance_chart *chart, stance_check_desc desc);
/* The same for the body of an AntBASIC block, in which '|' ends a line. Its first line is 1. */
const char *script_findings(const char *body);
/* The latest check's messages, a line each. */
const char *finding_messages(void);

#define assert_finds(body, expected) assert_string_equal(script_findings(body), expected)
#define assert_clean(body) assert_finds(body, "")

#endif
