/* Expression trees as ECMAScript. */
#ifndef STN_LANG_SCXML_EXPORT_EXPRESSIONS_H
#define STN_LANG_SCXML_EXPORT_EXPRESSIONS_H

#include "lang/scxml/export/export.h"

/* Who can evaluate an expression. */
typedef enum {
    STN_REACH_ANY_ENGINE,
    STN_REACH_STANCE, /* it has one of the chart's own words, such as `time` */
    STN_REACH_NOBODY
} stn_reach;

/* Reports each part that is left out, so ask once. */
stn_reach stn_export_reach(stn_export *exporter, const stance_expression_info *expression);

/* These write attributes, for an expression that somebody can evaluate. */
void stn_export_value(stn_export *exporter, const char *attribute,
                      const stance_expression_info *expression, bool truncates);
void stn_export_array(stn_export *exporter, const stance_expression_info *list);
void stn_export_delay(stn_export *exporter, const stance_expression_info *seconds);
void stn_export_print(stn_export *exporter, const stance_expression_info *print);
/* Whatever cannot evaluate it reads "false". */
void stn_export_condition(stn_export *exporter, const stance_expression_info *expression,
                          stn_reach reach);
/* Which random numbers a rule's or a guard's condition draws. */
void stn_export_stream(stn_export *exporter, const stance_expression_info *expression);

#endif
