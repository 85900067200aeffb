/* Expat's events to a tree. */
#include "lang/scxml/document.h"

#include "base/bytes.h"
#include "base/text.h"
#include "lang/scxml/attributes.h"
#include "lang/scxml/vocabulary.h"

#include <expat.h>
#include <stdio.h>
#include <string.h>

/* Expat joins a namespace and a name with this. */
#define SEPARATOR "\n"
#define INCLUDE_NAMESPACE "http://www.w3.org/2001/XInclude"

typedef struct {
    stn_document *document;
    XML_Parser parser;
    stn_element *open;
    int depth;
    int foreign_depth; /* inside an element that is passed over, how deep */
    stn_writer text;
} xml_reader;

void stn_document_fail(stn_document *document, stance_place place, const char *format, ...) {
    if (document->failed)
        return;
    document->failed = true;
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);

    char message[STN_ERROR_SIZE];
    memcpy(message, stn_error_text, sizeof message);
    if (document->desc->on_problem)
        document->desc->on_problem(place, message, document->desc->data);
    const char *file = document->file ? document->file : "SCXML";
    if (place.line > 0)
        stn_set_error("%s:%d:%d: %s", file, place.line, place.column, message);
    else
        stn_set_error("%s: %s", file, message);
}

void stn_document_warn(stn_document *document, stance_place place, const char *format, ...) {
    if (document->failed || !document->desc->on_warning)
        return;
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);
    char message[STN_ERROR_SIZE];
    memcpy(message, stn_error_text, sizeof message);
    document->desc->on_warning(place, message, document->desc->data);
}

void stn_document_cannot_run(stn_document *document, stance_place place, const char *format, ...) {
    if (document->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    stn_set_error_list(format, arguments);
    va_end(arguments);
    (document->desc->partial ? stn_document_warn : stn_document_fail)(document, place, "%s",
                                                                      stance_last_error());
}

static void *fail_when_null(stn_document *document, void *block) {
    if (!block)
        stn_document_fail(document, (stance_place){0}, "out of memory");
    return block;
}

void *stn_document_allocate(stn_document *document, size_t count, size_t size) {
    if (document->failed)
        return NULL;
    return fail_when_null(document,
                          stn_arena_allocate(&document->arena, document->allocator, count, size));
}

char *stn_document_copy(stn_document *document, const void *text, size_t size) {
    if (document->failed)
        return NULL;
    return fail_when_null(document,
                          stn_arena_copy(&document->arena, document->allocator, text, size));
}

/* Expat's memory hooks take no context, so they find it here for the length of a parse. */
static STN_THREAD_LOCAL stn_document *expat_document;

/* Each block starts with its size, which our allocators need in order to resize it. */
enum { BLOCK_HEADER = 16 };

static void *expat_allocate(size_t size) {
    /* Expat goes on after some failures, and misreads what follows. */
    char *block = fail_when_null(expat_document,
                                 stn_allocate(expat_document->allocator, 1, size + BLOCK_HEADER));
    if (!block)
        return NULL;
    memcpy(block, &size, sizeof size);
    return block + BLOCK_HEADER;
}

static void expat_release(void *block) {
    if (block)
        stn_release(expat_document->allocator, (char *)block - BLOCK_HEADER);
}

static void *expat_resize(void *old, size_t size) {
    void *block = expat_allocate(size);
    if (block && old) {
        size_t old_size;
        memcpy(&old_size, (char *)old - BLOCK_HEADER, sizeof old_size);
        memcpy(block, old, old_size < size ? old_size : size);
        expat_release(old);
    }
    return block;
}

static stance_place current_place(const xml_reader *reader) {
    return (stance_place){(int)XML_GetCurrentLineNumber(reader->parser),
                          (int)XML_GetCurrentColumnNumber(reader->parser) + 1};
}

static void stop_if_failed(const xml_reader *reader) {
    if (reader->document->failed)
        XML_StopParser(reader->parser, XML_FALSE);
}

static const char *after_prefix(const char *text, const char *prefix) {
    size_t size = strlen(prefix);
    return strncmp(text, prefix, size) == 0 ? text + size : NULL;
}

/* The name as the vocabulary spells it, or NULL for one in somebody else's namespace. */
static const char *known_name(const char *expanded, char *buffer, size_t capacity) {
    const char *name = after_prefix(expanded, STN_SCXML_NAMESPACE SEPARATOR);
    if (name)
        return name;
    const char *prefix = "stance:";
    name = after_prefix(expanded, STN_SCXML_OWN_NAMESPACE SEPARATOR);
    if (!name) {
        /* Passing over an inclusion would lose states in silence. */
        prefix = "xi:";
        name = after_prefix(expanded, INCLUDE_NAMESPACE SEPARATOR);
    }
    if (!name)
        return strstr(expanded, SEPARATOR) ? NULL : expanded;
    size_t size = (size_t)snprintf(buffer, capacity, "%s", prefix);
    stn_text_copy(buffer + size, capacity - size, name);
    return buffer;
}

static void add_attribute(stn_document *document, stn_element *element, const char *name,
                          const void *value, size_t size) {
    stn_attribute *attribute = stn_document_allocate(document, 1, sizeof *attribute);
    const char *name_copy = stn_document_copy(document, name, strlen(name));
    const char *value_copy = stn_document_copy(document, value, size);
    if (!attribute || !name_copy || !value_copy)
        return;
    *attribute = (stn_attribute){element->attributes, name_copy, value_copy};
    element->attributes = attribute;
}

static void open_element(xml_reader *reader, const char *name, const char **attributes) {
    stn_document *document = reader->document;
    stn_element *element = stn_document_allocate(document, 1, sizeof *element);
    if (!element)
        return;
    stn_element *parent = reader->open;
    *element = (stn_element){.parent = parent, .place = current_place(reader)};
    if (!stn_element_identify(document, element, name)) {
        reader->foreign_depth++;
        return;
    }
    for (; *attributes && !document->failed; attributes += 2) {
        char buffer[64];
        const char *attribute = known_name(attributes[0], buffer, sizeof buffer);
        if (!attribute)
            continue;
        stn_element_check_attribute(document, element, attribute);
        add_attribute(document, element, attribute, attributes[1], strlen(attributes[1]));
    }
    if (!parent)
        document->root = element;
    else if (parent->last)
        parent->last = parent->last->next = element;
    else
        parent->last = parent->first = element;
    reader->open = element;
}

static bool holds_value(const stn_element *element) {
    return element->tag == STN_TAG_DATA || element->tag == STN_TAG_ASSIGN ||
           element->tag == STN_TAG_CONTENT;
}

/* Another engine may have an action of this name. Editors keep their notes in such places too. */
static void warn_of_custom_action(const xml_reader *reader, const char *expanded) {
    stn_tag around = reader->open->tag;
    const char *name = strstr(expanded, SEPARATOR) + 1;
    bool holds_actions = around == STN_TAG_ONENTRY || around == STN_TAG_ONEXIT ||
                         around == STN_TAG_IF || around == STN_TAG_FOREACH;
    if (holds_actions && strcmp(name, "editorinfo") != 0 && strcmp(name, "metadata") != 0)
        stn_document_warn(reader->document, current_place(reader),
                          "<%s> belongs to another namespace, and does nothing", name);
}

static void meet_element(xml_reader *reader, const char *expanded, const char *name,
                         const char **attributes) {
    stn_element *open = reader->open;
    if (reader->foreign_depth > 0 || (open && open->tag == STN_TAG_INVOKE)) {
        reader->foreign_depth++;
    } else if (open && holds_value(open)) {
        open->holds_xml |= !strstr(expanded, SEPARATOR "editorinfo");
        reader->foreign_depth++;
    } else if (!name) {
        warn_of_custom_action(reader, expanded);
        reader->foreign_depth++;
    } else {
        open_element(reader, name, attributes);
    }
}

static void on_start(void *data, const char *expanded, const char **attributes) {
    xml_reader *reader = data;
    char buffer[64];
    const char *name = known_name(expanded, buffer, sizeof buffer);
    if (++reader->depth > STANCE_MAX_SCXML_DEPTH)
        stn_document_fail(reader->document, current_place(reader),
                          "elements are nested more than %d deep", STANCE_MAX_SCXML_DEPTH);
    else if (!name && !reader->open)
        stn_document_fail(reader->document, current_place(reader),
                          "this is not SCXML: it must start with <scxml xmlns=\"%s\">",
                          STN_SCXML_NAMESPACE);
    else
        meet_element(reader, expanded, name, attributes);
    stop_if_failed(reader);
}

static void on_end(void *data, const char *expanded) {
    (void)expanded;
    xml_reader *reader = data;
    if (reader->document->failed)
        return;
    reader->depth--;
    if (reader->foreign_depth > 0) {
        reader->foreign_depth--;
        return;
    }
    stn_element *element = reader->open;
    if (reader->text.failed)
        stn_document_fail(reader->document, element->place, "out of memory");
    else if (reader->text.size > 0 && stn_element_text(element, "expr"))
        stn_document_fail(reader->document, element->place,
                          "<%s> has both an \"expr\" and text inside; keep one",
                          stn_tag_name(element->tag));
    else if (reader->text.size > 0)
        element->text = stn_document_copy(reader->document, reader->text.bytes, reader->text.size);
    reader->text.size = 0;
    reader->open = element->parent;
    stop_if_failed(reader);
}

static void on_text(void *data, const char *text, int size) {
    xml_reader *reader = data;
    if (reader->document->failed || reader->foreign_depth > 0 || !reader->open)
        return;
    int blank = 0;
    while (blank < size && strchr(STN_SCXML_SPACES, text[blank]))
        blank++;
    if (blank == size && reader->text.size == 0)
        return;
    stn_tag tag = reader->open->tag;
    if (holds_value(reader->open) || tag == STN_TAG_SCRIPT) {
        stn_write_bytes(&reader->text, text, (size_t)size);
        return;
    }
    stance_place place = current_place(reader);
    place.column += blank;
    stn_document_cannot_run(reader->document, place,
                            "<%s> cannot hold text; put a note in <!-- -->", stn_tag_name(tag));
    stop_if_failed(reader);
}

static void refuse_declaration(xml_reader *reader, const char *what, const char *name) {
    stn_document_fail(reader->document, current_place(reader),
                      "%s \"%s\" is not supported; remove it, and write its text in place", what,
                      name);
    stop_if_failed(reader);
}

static void on_entity(void *data, const char *name, int is_parameter, const char *value, int size,
                      const char *base, const char *system, const char *public_id,
                      const char *notation) {
    (void)is_parameter, (void)value, (void)size, (void)base;
    (void)system, (void)public_id, (void)notation;
    refuse_declaration(data, "the entity declaration", name);
}

static void on_attribute_list(void *data, const char *element, const char *name, const char *type,
                              const char *value, int required) {
    (void)element, (void)type, (void)value, (void)required;
    refuse_declaration(data, "the attribute declaration", name);
}

/* With a DTD that it has not read, Expat would drop unknown entities from attributes in silence. */
static int on_outside_declarations(void *data) {
    xml_reader *reader = data;
    stn_document_fail(reader->document, current_place(reader),
                      "an external DTD or entity declaration is not supported; remove the DOCTYPE");
    return XML_STATUS_ERROR;
}

static void explain_xml_error(const xml_reader *reader) {
    stn_document *document = reader->document;
    enum XML_Error error = XML_GetErrorCode(reader->parser);
    stance_place place = current_place(reader);
    const stn_element *open = reader->foreign_depth > 0 ? NULL : reader->open;
    if (open && (error == XML_ERROR_TAG_MISMATCH || error == XML_ERROR_NO_ELEMENTS))
        stn_document_fail(document, place, "broken XML: the <%s> on line %d is not closed",
                          stn_tag_name(open->tag), open->place.line);
    else if (error == XML_ERROR_INVALID_TOKEN)
        stn_document_fail(document, place,
                          "broken XML: this character cannot stand here; use straight quotes, "
                          "write < as &lt; and & as &amp;, and save as UTF-8");
    else if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING)
        stn_document_fail(document, place, "broken XML: %s; declare and save it as UTF-8",
                          XML_ErrorString(error));
    else
        stn_document_fail(document, place, "broken XML: %s", XML_ErrorString(error));
}

void stn_document_parse(stn_document *document, const void *bytes, size_t size) {
    static const XML_Memory_Handling_Suite memory = {expat_allocate, expat_resize, expat_release};
    stn_document *outer_document = expat_document;
    expat_document = document;
    xml_reader reader = {.document = document, .text.allocator = document->allocator};
    reader.parser = fail_when_null(document, XML_ParserCreate_MM(NULL, &memory, SEPARATOR));
    if (reader.parser) {
        XML_SetUserData(reader.parser, &reader);
        XML_SetElementHandler(reader.parser, on_start, on_end);
        XML_SetCharacterDataHandler(reader.parser, on_text);
        XML_SetEntityDeclHandler(reader.parser, on_entity);
        XML_SetAttlistDeclHandler(reader.parser, on_attribute_list);
        XML_SetNotStandaloneHandler(reader.parser, on_outside_declarations);
        if (XML_Parse(reader.parser, bytes, (int)size, XML_TRUE) != XML_STATUS_OK)
            explain_xml_error(&reader);
        XML_ParserFree(reader.parser);
    }
    stn_writer_release(&reader.text);
    expat_document = outer_document;
}
