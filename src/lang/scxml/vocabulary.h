/* Which elements and attributes are read, and where each may stand. */
#ifndef STN_LANG_SCXML_VOCABULARY_H
#define STN_LANG_SCXML_VOCABULARY_H

#include "lang/scxml/document.h"

const char *stn_tag_name(stn_tag tag);
/* Each fails the document when the name is unknown or not allowed there. A partial import goes on
 * without an element for which the first gives false. */
bool stn_element_identify(stn_document *document, stn_element *element, const char *name);
void stn_element_check_attribute(stn_document *document, const stn_element *element,
                                 const char *name);

#endif
