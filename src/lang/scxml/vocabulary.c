#include "lang/scxml/vocabulary.h"

#include "base/text.h"

#include <string.h>

#define TAG(name) (UINT64_C(1) << STN_TAG_##name)
#define STATES (TAG(STATE) | TAG(PARALLEL) | TAG(FINAL))
#define HANDLERS (TAG(ONENTRY) | TAG(ONUPDATE) | TAG(ONEXIT) | TAG(GUARD))
#define STATE_CONTENT                                                                              \
    (STATES | HANDLERS | TAG(HISTORY) | TAG(INITIAL) | TAG(TRANSITION) | TAG(DATAMODEL) |          \
     TAG(INVOKE))
#define STATEMENTS (TAG(COUNT) - TAG(IF))

#define NAMING "id", "stance:name", "stance:key"
#define STATE_OPTIONS NAMING, "initial", "stance:initial", "stance:final", "stance:remember"
#define REQUEST "target", "force", "reenter"

typedef struct {
    const char *name;
    uint64_t children;
    const char *const *attributes; /* or NULL */
} tag_form;

static const tag_form tag_forms[STN_TAG_COUNT] = {
    [STN_TAG_SCXML] = {"scxml", STATES | TAG(INITIAL) | TAG(DATAMODEL) | TAG(SCRIPT),
                       STANCE_NAMES("initial", "name", "version", "datamodel", "binding", "profile",
                                    "exmode", "stance:name", "stance:payload-size",
                                    "stance:event-capacity", "stance:stack-depth",
                                    "stance:recent-states", "stance:ignore-case",
                                    "stance:numbers")},
    [STN_TAG_STATE] = {"state", STATE_CONTENT, STANCE_NAMES(STATE_OPTIONS, "stance:root")},
    [STN_TAG_PARALLEL] = {"parallel", STATE_CONTENT, STANCE_NAMES(STATE_OPTIONS)},
    [STN_TAG_FINAL] = {"final", HANDLERS | TAG(DONEDATA), STANCE_NAMES(NAMING, "stance:initial")},
    [STN_TAG_HISTORY] = {"history", TAG(TRANSITION), STANCE_NAMES(NAMING, "type")},
    [STN_TAG_INITIAL] = {"initial", TAG(TRANSITION), STANCE_NAMES("id")},
    [STN_TAG_TRANSITION] = {"transition", STATEMENTS,
                            STANCE_NAMES(
                                "event", "cond", "target", "type", "stance:event", "stance:after",
                                "stance:after-updates", "stance:every", "stance:every-updates",
                                "stance:any", "stance:priority", "stance:force", "stance:reenter",
                                "stance:immediate", "stance:late", "stance:push", "stance:pop",
                                "stance:buffer", "stance:lifetime", "stance:lifetime-updates",
                                "stance:disabled", "stance:payload", "stance:implied",
                                "stance:stream", "stance:cond", "stance:values")},
    [STN_TAG_ONENTRY] = {"onentry", STATEMENTS, NULL},
    [STN_TAG_ONUPDATE] = {"stance:onupdate", STATEMENTS, NULL},
    [STN_TAG_ONEXIT] = {"onexit", STATEMENTS, NULL},
    [STN_TAG_DATAMODEL] = {"datamodel", TAG(DATA), NULL},
    [STN_TAG_DATA] = {"data", 0,
                      STANCE_NAMES("id", "expr", "src", "stance:integer", "stance:shared",
                                   "stance:name")},
    [STN_TAG_INVOKE] = {"invoke", 0,
                        STANCE_NAMES("type", "typeexpr", "src", "srcexpr", "id", "idlocation",
                                     "namelist", "autoforward")},
    [STN_TAG_DONEDATA] = {"donedata", TAG(PARAM) | TAG(CONTENT), NULL},
    [STN_TAG_PARAM] = {"param", 0, STANCE_NAMES("name", "expr", "location")},
    [STN_TAG_CONTENT] = {"content", 0, STANCE_NAMES("expr")},
    [STN_TAG_GUARD] = {"stance:guard", 0, STANCE_NAMES("gate", "name", "cond", "stance:stream")},
    [STN_TAG_ELSEIF] = {"elseif", 0, STANCE_NAMES("cond", "stance:cond")},
    [STN_TAG_ELSE] = {"else", 0, NULL},
    [STN_TAG_IF] = {"if", STATEMENTS | TAG(ELSEIF) | TAG(ELSE),
                    STANCE_NAMES("cond", "stance:cond")},
    [STN_TAG_RAISE] = {"raise", 0, STANCE_NAMES("event", "stance:event")},
    [STN_TAG_SEND] = {"send", TAG(PARAM) | TAG(CONTENT),
                      STANCE_NAMES("event", "delay", "target", "type", "id", "eventexpr",
                                   "delayexpr", "targetexpr", "typeexpr", "idlocation", "namelist",
                                   "stance:event", "stance:delay-updates")},
    [STN_TAG_LOG] = {"log", 0, STANCE_NAMES("label", "expr")},
    [STN_TAG_ASSIGN] = {"assign", 0, STANCE_NAMES("location", "expr")},
    [STN_TAG_SCRIPT] = {"script", 0, STANCE_NAMES("src")},
    [STN_TAG_CANCEL] = {"cancel", 0, STANCE_NAMES("sendid", "sendidexpr")},
    [STN_TAG_FOREACH] = {"foreach", STATEMENTS, STANCE_NAMES("array", "item", "index")},
    [STN_TAG_SET] = {"stance:assign", 0, STANCE_NAMES("location", "expr")},
    [STN_TAG_PRINT] = {"stance:log", 0, STANCE_NAMES("expr")},
    [STN_TAG_EVALUATE] = {"stance:evaluate", 0, STANCE_NAMES("expr")},
    [STN_TAG_TELL] = {"stance:send", 0, STANCE_NAMES("event", "to")},
    [STN_TAG_CHANGE] = {"stance:change", 0, STANCE_NAMES(REQUEST)},
    [STN_TAG_PUSH] = {"stance:push", 0, STANCE_NAMES(REQUEST)},
    [STN_TAG_POP] = {"stance:pop", 0, STANCE_NAMES("force", "reenter")},
    [STN_TAG_STOP] = {"stance:stop", 0, NULL},
    [STN_TAG_QUEUE] = {"stance:queue", 0, STANCE_NAMES(REQUEST, "lifetime", "lifetime-updates")},
    [STN_TAG_LOCK] = {"stance:lock", 0,
                      STANCE_NAMES("name", "until", "lifetime", "lifetime-updates")},
    [STN_TAG_UNLOCK] = {"stance:unlock", 0, STANCE_NAMES("name")},
};

const char *stn_tag_name(stn_tag tag) {
    return tag_forms[tag].name;
}

static void fail_with_suggestion(stn_document *document, const stn_element *element,
                                 const stn_speller *speller) {
    stn_speller_suggest(speller);
    stn_document_cannot_run(document, element->place, "%s", stance_last_error());
}

bool stn_element_identify(stn_document *document, stn_element *element, const char *name) {
    const stn_element *parent = element->parent;
    if (!parent) {
        if (strcmp(name, "scxml") != 0)
            stn_document_fail(document, element->place,
                              "this is not SCXML: it starts with <%s>, not <scxml>", name);
        return true;
    }
    const tag_form *around = &tag_forms[parent->tag];
    for (unsigned tag = 0; tag < STN_TAG_COUNT; tag++) {
        if (strcmp(name, tag_forms[tag].name) != 0)
            continue;
        element->tag = (stn_tag)tag;
        if (around->children >> tag & 1)
            return true;
        stn_document_cannot_run(document, element->place, "<%s> cannot be inside <%s>", name,
                                around->name);
        return false;
    }
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (unsigned tag = 0; tag < STN_TAG_COUNT; tag++)
        if (around->children >> tag & 1)
            stn_speller_offer(&speller, tag_forms[tag].name);
    stn_set_error("<%s> is not supported", name);
    fail_with_suggestion(document, element, &speller);
    return false;
}

void stn_element_check_attribute(stn_document *document, const stn_element *element,
                                 const char *name) {
    const tag_form *form = &tag_forms[element->tag];
    for (const char *const *known = form->attributes; known && *known; known++)
        if (strcmp(name, *known) == 0)
            return;
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (const char *const *known = form->attributes; known && *known; known++)
        stn_speller_offer(&speller, *known);
    stn_set_error("the attribute \"%s\" of <%s> is not supported", name, form->name);
    /* Some editors add their own with no namespace. */
    if (speller.best || strncmp(name, "stance:", 7) == 0)
        fail_with_suggestion(document, element, &speller);
    else
        stn_document_warn(document, element->place, "%s, and does nothing", stance_last_error());
}
