#include "lang/scxml/import/notation.h"

#include "base/bytes.h"
#include "base/maths.h"
#include "base/number.h"
#include "base/text.h"
#include "lang/scxml/ecma/lexer.h"
#include "lang/scxml/import/facts.h"

#include <math.h>
#include <string.h>

typedef struct {
    stn_import *importer;
    stance_place place;
    const char *whole, *at;
    stn_writer out;
    bool initial; /* variables stand for their first values */
} translation;

static bool goes_on(const translation *job) {
    return *job->at && !job->importer->document->failed;
}

static void emit(translation *job, const char *text) {
    stn_write_bytes(&job->out, text, strlen(text));
}

/* Writes each of the characters in `special` twice. */
static void emit_doubling(translation *job, const char *text, const char *special) {
    for (; *text; text++)
        for (int copies = strchr(special, *text) ? 2 : 1; copies > 0; copies--)
            stn_write_bytes(&job->out, text, 1);
}

static const char *finish_translation(translation *job) {
    if (job->out.failed)
        stn_import_check(job->importer, job->importer->document->root, stn_out_of_memory());
    const char *text = stn_document_copy(job->importer->document, job->out.bytes, job->out.size);
    stn_writer_release(&job->out);
    return text;
}

static void refuse_text(translation *job, const char *problem) {
    stn_document_cannot_run(job->importer->document, job->place, "in \"%.200s\": %s", job->whole,
                            problem);
}

static bool take(translation *job, const char *text) {
    const char *at = job->at + strspn(job->at, STN_SCXML_SPACES);
    bool found = strncmp(at, text, strlen(text)) == 0;
    if (!found)
        return false;
    job->at = at + strlen(text);
    return true;
}

/* Never NULL. */
static const char *read_string(translation *job) {
    stn_es_token token = stn_es_scan(job->at);
    char *text =
        stn_document_allocate(job->importer->document, (size_t)(token.end - token.start) + 1, 1);
    if (text && token.kind == STN_ES_TOKEN_STRING)
        stn_es_unescape(token.start + 1, token.end - 1, text);
    else
        refuse_text(job, "its text has no closing quote");
    job->at = token.end > job->at ? token.end : job->at + 1;
    return text ? text : "";
}

static void emit_string(translation *job, const char *text) {
    emit(job, "\"");
    emit_doubling(job, text, "\"");
    emit(job, "\"");
}

/* An id need not be the state's name. */
static void translate_state_id(translation *job) {
    const char *id;
    job->at += strspn(job->at, STN_SCXML_SPACES);
    if (*job->at == '\'' || *job->at == '"') {
        id = read_string(job);
    } else {
        size_t size = strcspn(job->at, ")" STN_SCXML_SPACES);
        id = stn_document_copy(job->importer->document, job->at, size);
        job->at += size;
    }
    const stance_chart *chart = job->importer->chart;
    stance_state_info state =
        stance_chart_state(chart, id ? stn_import_look_up_state(job->importer, id) : 0);
    if (!state.id) {
        emit_string(job, id ? id : "");
        return;
    }
    bool name_is_enough = stance_chart_find_state(chart, state.name) == state.id;
    emit_string(job, name_is_enough ? state.name : state.full_path);
}

static void emit_number(translation *job, double number) {
    emit(job, "(");
    emit(job, stn_number_text(number).text);
    emit(job, ")");
}

static bool is_spelled(const char *name, size_t size, const char *word) {
    return strlen(word) == size && stn_text_equal_folded(name, size, word, size);
}

static void translate_name(translation *job, size_t size) {
    stance_chart *chart = job->importer->chart;
    const char *name = job->at;
    job->at += size;
    if (is_spelled(name, size, "Math") && take(job, ".")) {
        if (take(job, "PI"))
            emit_number(job, STN_PI);
        else if (take(job, "round(")) /* whose halves go up, not away from zero */
            emit(job, "floor(0.5 + ");
        else if (take(job, "random("))
            emit(job, "rnd(");
        return;
    }
    bool names_state = is_spelled(name, size, "In") || is_spelled(name, size, "going") ||
                       is_spelled(name, size, "coming");
    if (names_state && take(job, "(")) {
        stn_write_bytes(&job->out, name, size);
        emit(job, "(");
        translate_state_id(job);
        return;
    }
    const char *word = stn_document_copy(job->importer->document, name, size);
    stance_symbol_info symbol = stance_chart_find_symbol(chart, word ? word : "");
    const stn_datum *datum = word ? stn_import_find_datum(job->importer, word) : NULL;
    if (datum && !datum->dynamic && job->initial) {
        emit_number(job, datum->first);
        return;
    }
    if (datum && datum->alias) {
        emit(job, datum->alias);
        return;
    }
    if (!symbol.name && is_spelled(name, size, "Infinity")) {
        stance_variable_desc infinity = {.name = "Infinity", .value = INFINITY, .constant = true};
        stn_import_check(job->importer, job->importer->document->root,
                         stance_chart_add_variable(chart, &infinity));
    }
    stn_write_bytes(&job->out, name, size);
}

static void translate_symbol(translation *job) {
    static const struct {
        const char *from, *to;
    } spellings[] = {{"===", "=="}, {"!==", "!="}, {"==", "=="}, {"!=", "!="}, {"<=", "<="},
                     {">=", ">="},  {"**", "^"},   {"\n", " "},  {"\t", " "}};
    const char *at = job->at;
    for (size_t i = 0; i < STN_COUNT(spellings); i++) {
        if (strncmp(at, spellings[i].from, strlen(spellings[i].from)) == 0) {
            job->at += strlen(spellings[i].from);
            emit(job, spellings[i].to);
            return;
        }
    }
    if (*at == '=')
        refuse_text(job, "compare with \"==\", and set a variable with <assign>");
    else if (*at == '^')
        refuse_text(job, "\"^\" is not supported; for a power, write \"**\"");
    else if ((*at == '+' || *at == '-') && at[1] == *at)
        refuse_text(job, "\"++\" and \"--\" are not supported; set a variable with <assign>");
    stn_write_bytes(&job->out, job->at++, 1);
}

static void translate_token(translation *job) {
    size_t size = 0;
    const char *value = stn_import_value_at(job->importer, job->at, &size);
    if (value) {
        emit(job, value);
        job->at += size;
    } else if (stn_name_length(job->at) > 0) {
        translate_name(job, stn_name_length(job->at));
    } else if (*job->at == '\'' || *job->at == '"') {
        emit_string(job, read_string(job));
    } else {
        translate_symbol(job);
    }
}

static void translate_node(translation *job, const stn_es_node *node) {
    const char *text =
        stn_document_copy(job->importer->document, node->start, (size_t)(node->end - node->start));
    job->whole = job->at = text ? text : "";
    while (goes_on(job))
        translate_token(job);
}

static translation start_translation(stn_import *importer, stance_place place) {
    return (translation){importer, place, .out.allocator = importer->document->allocator};
}

const char *stn_notation_of(stn_import *importer, stance_place place, const stn_es_node *node) {
    translation job = start_translation(importer, place);
    translate_node(&job, node);
    return finish_translation(&job);
}

const char *stn_notation_of_constant(stn_import *importer, stance_place place,
                                     const stn_es_node *node) {
    translation job = start_translation(importer, place);
    job.initial = true;
    translate_node(&job, node);
    return finish_translation(&job);
}

/* False when the chart would print it otherwise than ECMAScript. */
static bool print_piece(translation *job, const stn_es_node *node) {
    if (node->kind == STN_ES_LITERAL && node->value.type == STN_ES_STRING) {
        emit_doubling(job, node->value.text, "{}");
        return true;
    }
    stn_facts facts = stn_facts_of(job->importer, node);
    if (!stn_facts_allow_chart(facts) || facts.type == STN_ES_BOOLEAN ||
        facts.precision == STN_ROUNDED || !isfinite(facts.size))
        return false;
    emit(job, "{");
    translate_node(job, node);
    emit(job, "}");
    return true;
}

static bool is_sum(const stn_es_node *node) {
    return node->kind == STN_ES_BINARY && node->op == STN_ES_ADD;
}

static bool is_text(const stn_import *importer, const stn_es_node *node) {
    return stn_facts_of(importer, node).type == STN_ES_STRING;
}

/* Before the first text, "+" adds. */
static bool print_pieces(translation *job, const stn_es_node *root) {
    uint32_t joins = 0, sums = 0;
    const stn_es_node *node = root;
    for (; is_sum(node); node = node->first) {
        sums++;
        joins = is_text(job->importer, node->first->next) ? sums : joins;
    }
    joins = is_text(job->importer, node) ? sums : joins;
    const stn_es_node **pieces =
        stn_document_allocate(job->importer->document, joins + 1, sizeof(stn_es_node *));
    if (!pieces)
        return false;
    for (uint32_t i = joins; i > 0; i--, root = root->first)
        pieces[i] = root->first->next;
    pieces[0] = root;
    for (uint32_t i = 0; i <= joins; i++)
        if (!print_piece(job, pieces[i]))
            return false;
    return true;
}

const char *stn_notation_of_log(stn_import *importer, const stn_action *log) {
    translation job = start_translation(importer, log->place);
    if (log->label) {
        emit_doubling(&job, log->label, "{}");
        emit(&job, log->value ? ": " : "");
    }
    bool said = !log->value || (!log->value->unusual && print_pieces(&job, log->value));
    const char *text = finish_translation(&job);
    return said ? text : NULL;
}
