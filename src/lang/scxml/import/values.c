#include "lang/scxml/import/values.h"

#include "base/file.h"
#include "base/source.h"
#include "lang/scxml/attributes.h"
#include "lang/scxml/ecma/json.h"
#include "lang/scxml/ecma/parse_statements.h"
#include "lang/scxml/vocabulary.h"

#include <stdio.h>

stn_es_node *stn_import_literal(stn_import *importer, stn_es_value value) {
    if (value.type == STN_ES_STRING)
        value.text = stn_import_keep_text(importer, value.text);
    stn_es_node node = {.kind = STN_ES_LITERAL, .value = value};
    return importer->document->failed ? NULL : stn_import_keep(importer, &node, sizeof node);
}

static stance_result read_source(stn_document *document, const char *src, const char **text) {
    const char *folder = document->desc->folder;
    src += strncmp(src, "file:", 5) == 0 ? 5 : 0;
    if (!folder || strchr(src, ':') || strchr("/\\", *src))
        return stn_refuse(STANCE_UNSUPPORTED, "only a file in the document's own folder is read");
    size_t size = strlen(folder) + strlen(src) + 2;
    char *path = stn_document_allocate(document, size, 1), *bytes = NULL;
    if (!path)
        return stn_out_of_memory();
    bool ends_well = !*folder || strchr(STN_PATH_SEPARATORS, folder[strlen(folder) - 1]);
    (void)snprintf(path, size, "%s%s%s", folder, ends_well ? "" : "/", src);
    STN_TRY(stn_file_check_inside(folder, path));
    STN_TRY(stn_file_read(document->allocator, path, STANCE_MAX_SCXML_SOURCE, &bytes, &size));
    stn_source source;
    stance_result result = stn_source_decode(document->allocator, path, bytes, size, &source);
    if (result.ok)
        *text = stn_document_copy(document, source.text, source.size);
    stn_source_release(&source, document->allocator);
    stn_release(document->allocator, bytes);
    return result;
}

const char *stn_import_text_inside(stn_import *importer, const stn_element *element) {
    stn_document *document = importer->document;
    const char *src = stn_element_text(element, "src"), *text = element->text;
    if (src && (text || stn_element_text(element, "expr")))
        stn_document_fail(document, element->place, "<%s> has both a \"src\" and a value; keep one",
                          stn_tag_name(element->tag));
    else if (src && !read_source(document, src, &text).ok)
        stn_document_cannot_run(document, element->place, "src=\"%s\" cannot be read: %s", src,
                                stance_last_error());
    return text;
}

static const char *tidied(stn_import *importer, const char *text) {
    char *copy = stn_document_allocate(importer->document, strlen(text) + 1, 1), *to = copy;
    while (copy && *(text += strspn(text, STN_SCXML_SPACES))) {
        size_t size = strcspn(text, STN_SCXML_SPACES);
        if (to > copy)
            *to++ = ' ';
        memcpy(to, text, size);
        to += size;
        text += size;
    }
    return copy;
}

static void warn_of_lookalike(stn_import *importer, const stn_element *element, const char *text) {
    stn_arena arena = {0};
    const stn_es_node *root = stn_es_parse(&arena, importer->document->allocator, text, false).root;
    if (!root)
        stn_import_check(importer, element, stn_out_of_memory());
    bool is_words = !root || root->kind == STN_ES_INVALID || root->kind == STN_ES_UNSUPPORTED ||
                    (root->kind == STN_ES_NAME && !stn_import_find_datum(importer, root->name));
    if (!is_words)
        stn_document_warn(
            importer->document, element->place,
            "\"%.200s\" is not JSON, so it is text; to have it worked out, put it in \"expr\"",
            text);
    stn_arena_release(&arena, importer->document->allocator);
}

static stn_es_node *value_of_text(stn_import *importer, const stn_element *element,
                                  stn_es_heap *heap, const char *text) {
    stn_es_value value = stn_es_parse_json(heap, text);
    if (heap->outcome != STN_ES_FINE) {
        stn_document_cannot_run(importer->document, element->place, "%s", heap->message);
        value = STN_ES_NOTHING;
    } else if (value.type == STN_ES_UNDEFINED) {
        value = stn_es_string(tidied(importer, text));
        if (value.text)
            warn_of_lookalike(importer, element, value.text);
    }
    stn_es_node *node =
        stn_import_literal(importer, value.type == STN_ES_OBJECT ? STN_ES_NOTHING : value);
    if (!node)
        return NULL;
    node->kind = value.type == STN_ES_OBJECT ? STN_ES_JSON : STN_ES_LITERAL;
    node->name = stn_import_keep_text(importer, text);
    if (!node->name)
        return NULL;
    node->start = node->name + strspn(node->name, STN_SCXML_SPACES);
    node->end = node->name + strlen(node->name);
    while (node->end > node->start && strchr(STN_SCXML_SPACES, node->end[-1]))
        node->end--;
    node->unusual = value.type == STN_ES_STRING;
    return node;
}

stn_es_node *stn_import_value_inside(stn_import *importer, const stn_element *element) {
    if (element->holds_xml && element->tag == STN_TAG_DATA)
        stn_document_warn(importer->document, element->place,
                          "XML as a value is not supported, so this is undefined");
    else if (element->holds_xml)
        stn_document_cannot_run(importer->document, element->place,
                                "XML as a value is not supported");
    const char *text = stn_import_text_inside(importer, element);
    if (!text || element->holds_xml)
        return element->holds_xml ? stn_import_literal(importer, STN_ES_NOTHING) : NULL;
    stn_es_heap heap;
    stn_es_heap_open(&heap, importer->document->allocator);
    stn_es_node *node = value_of_text(importer, element, &heap, text);
    stn_es_heap_close(&heap);
    return node;
}
