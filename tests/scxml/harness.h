/* Charts to and from text, and a log of what a machine does. */
#ifndef TEST_SCXML_HARNESS_H
#define TEST_SCXML_HARNESS_H

#include "support/command.h"
#include "support/text_buffer.h"

#include <stance/machine.h>
#include <stance/scxml.h>

#define SCXML_OPEN                                                                                 \
    "<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:stance='urn:stance:scxml:1'"
#define SCXML(body) SCXML_OPEN ">\n" body "</scxml>"

#define ON_ENTRY_WITH(data, body)                                                                  \
    SCXML("<datamodel>" data "</datamodel><state id='a'><onentry>" body "</onentry></state>")

/* Fit to stand in an attribute or an element. */
const char *xml_escaped(const char *text);

/* These fail the test when they are refused. */
stance_chart *import_text(const char *text);
stance_chart *export_and_import(const stance_chart *chart);

/* The log has "+name" for an enter, "-name" for an exit and what was printed, each and a space.
 * `thorough` gives whole paths, and adds every other notice. */
typedef struct {
    stance_chart *chart;
    stance_machine *machine;
    text_buffer log, taken;
    bool thorough;
} watched;

/* Takes the chart over, and starts a machine on it. */
void watch_start(watched *run, stance_chart *chart, bool thorough);
/* Imports the text and starts it, which has to log `expected`. */
void watch_text(watched *run, const char *text, const char *expected);
void check_start(const char *text, const char *expected);
void watch_end(watched *run);
/* The log since the last time, without its last space. Good until the next call. */
const char *watch_log(watched *run);
const char *watch_send(watched *run, const char *event);
const char *watch_update(watched *run, double seconds);

#endif
