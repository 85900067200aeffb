/* Rules as transitions. An option is written only where an import would assume otherwise. */
#ifndef STN_LANG_SCXML_EXPORT_RULES_H
#define STN_LANG_SCXML_EXPORT_RULES_H

#include "lang/scxml/export/export.h"

/* These write attributes. */
void stn_export_targets(stn_export *exporter, const char *attribute, const stance_rule_info *rule);
void stn_export_events(stn_export *exporter, const char *const *events, uint32_t count, bool heard);
/* This writes elements. */
void stn_export_rules(stn_export *exporter, stance_rule_list rules);

#endif
