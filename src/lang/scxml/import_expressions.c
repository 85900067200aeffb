/* ECMAScript to the chart's own notation. The two mostly agree, so this copies the text, respells
 * what differs, and refuses what the chart would read with another meaning. */
#include "lang/scxml/import.h"

#include "base/bytes.h"
#include "base/maths.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

typedef struct {
    stn_import *importer;
    const stn_element *element;
    const char *whole, *at;
    stn_writer out;
    int depth;    /* of open brackets */
    bool initial; /* variables stand for their first values */
} translation;

static translation start_translation(stn_import *importer, const stn_element *element,
                                     const char *text) {
    return (translation){importer, element, text, text,
                         .out.allocator = importer->document->allocator};
}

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
        stn_import_check(job->importer, job->element, stn_out_of_memory());
    const char *text = stn_document_copy(job->importer->document, job->out.bytes, job->out.size);
    stn_writer_release(&job->out);
    return text;
}

static void refuse_text(translation *job, const char *problem) {
    stn_document_fail(job->importer->document, job->element->place, "in \"%.200s\": %s", job->whole,
                      problem);
}

static bool take(translation *job, const char *text) {
    const char *at = job->at + strspn(job->at, STN_SCXML_SPACES);
    bool found = strncmp(at, text, strlen(text)) == 0;
    if (!found)
        return false;
    job->at = at + strlen(text);
    job->depth += job->at[-1] == '(';
    return true;
}

static bool at_string(translation *job) {
    job->at += strspn(job->at, STN_SCXML_SPACES);
    return *job->at == '\'' || *job->at == '"';
}

static uint32_t read_hexadecimal(translation *job, int digits) {
    uint32_t value = 0;
    for (; digits > 0 && stn_hex_digit(*job->at) >= 0; digits--)
        value = value * 16 + (uint32_t)stn_hex_digit(*job->at++);
    return digits == 0 ? value : 0;
}

/* After a backslash. Returns the bytes written, which are never more than those read. */
static size_t read_escape(translation *job, char *to) {
    static const char letters[] = "nrtbfv";
    char letter = *job->at++;
    if (letter != 'u' && letter != 'x' && letter != '0') {
        const char *known = strchr(letters, letter);
        *to = (char)(known ? "\n\r\t\b\f\v"[known - letters] : letter);
        return 1;
    }
    uint32_t character = letter == '0' ? 0 : read_hexadecimal(job, letter == 'u' ? 4 : 2);
    if (character >> 10 == 0x36 && strncmp(job->at, "\\u", 2) == 0) {
        job->at += 2;
        uint32_t low = read_hexadecimal(job, 4);
        character = low >> 10 == 0x37 ? 0x10000 + ((character & 0x3ff) << 10) + (low & 0x3ff) : 0;
    }
    if (character != 0 && character >> 11 != 0x1b)
        return stn_utf8_encode(character, to);
    refuse_text(job, "an escape in its text names no character");
    return 0;
}

/* Never NULL. */
static const char *read_string(translation *job) {
    char quote = *job->at++;
    const char *end = job->at;
    while (*end && *end != quote)
        end += *end == '\\' && end[1] ? 2 : 1;
    if (!*end)
        refuse_text(job, "its text has no closing quote");
    char *text = stn_document_allocate(job->importer->document, (size_t)(end - job->at) + 1, 1);
    for (char *to = text; text && job->at < end;) {
        char next = *job->at++;
        if (next == '\\')
            to += read_escape(job, to);
        else
            *to++ = next;
    }
    job->at = *end ? end + 1 : end;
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
    if (at_string(job)) {
        id = read_string(job);
    } else {
        size_t size = strcspn(job->at, ")" STN_SCXML_SPACES);
        id = stn_document_copy(job->importer->document, job->at, size);
        job->at += size;
    }
    const stance_chart *chart = job->importer->chart;
    stance_state_info state =
        stance_chart_state(chart, stn_import_find_state(job->importer, job->element, id));
    if (!state.id)
        return;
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
    if (is_spelled(name, size, "In") && take(job, "(")) {
        emit(job, "In(");
        translate_state_id(job);
        return;
    }
    const char *word = stn_document_copy(job->importer->document, name, size);
    stance_symbol_info symbol = stance_chart_find_symbol(chart, word ? word : "");
    if (job->initial && symbol.kind == STANCE_SYMBOL_VARIABLE) {
        emit_number(job, symbol.value);
        return;
    }
    if (!symbol.name && is_spelled(name, size, "_event"))
        refuse_text(job, "_event is not supported; conditions read numeric <data>");
    if (!symbol.name && is_spelled(name, size, "Infinity")) {
        stance_variable_desc infinity = {.name = "Infinity", .value = INFINITY, .constant = true};
        stn_import_check(job->importer, job->element, stance_chart_add_variable(chart, &infinity));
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
    if (*at == ';' && at[1 + strspn(at + 1, STN_SCXML_SPACES)] == '\0') {
        job->at += strlen(at);
        return;
    }
    if (*at == '=')
        refuse_text(job, "compare with \"==\", and set a variable with <assign>");
    else if (*at == '^')
        refuse_text(job, "\"^\" is not supported; for a power, write \"**\"");
    else if ((*at == '+' || *at == '-') && at[1] == *at)
        refuse_text(job, "\"++\" and \"--\" are not supported; set a variable with <assign>");
    job->depth += (*at == '(') - (*at == ')');
    stn_write_bytes(&job->out, job->at++, 1);
}

static void translate_token(translation *job) {
    size_t size = stn_name_length(job->at);
    if (size > 0)
        translate_name(job, size);
    else if (*job->at == '\'' || *job->at == '"')
        emit_string(job, read_string(job));
    else
        translate_symbol(job);
}

static const char *translate(stn_import *importer, const stn_element *element, const char *text,
                             bool initial) {
    translation job = start_translation(importer, element, text + strspn(text, STN_SCXML_SPACES));
    job.initial = initial;
    while (goes_on(&job))
        translate_token(&job);
    while (job.out.size > 0 && job.out.bytes[job.out.size - 1] == ' ')
        job.out.size--;
    return finish_translation(&job);
}

const char *stn_import_expression(stn_import *importer, const stn_element *element,
                                  const char *name) {
    const char *text = stn_element_text(element, name);
    return text ? translate(importer, element, text, false) : NULL;
}

double stn_import_initial_value(stn_import *importer, const stn_element *element) {
    const char *given = stn_element_text(element, "expr");
    if (!given || strcmp(given, "NaN") == 0)
        return given ? NAN : 0;
    const char *text = translate(importer, element, given, true);
    if (!text)
        return 0;
    if (strcmp(text, "-Infinity") == 0)
        return -INFINITY;
    if (!strchr("\"[{", text[0])) {
        double value = 0;
        stance_result result = stance_chart_evaluate_constant(importer->chart, text, &value);
        if (result.status != STANCE_UNSUPPORTED) {
            stn_import_check(importer, element, result);
            return value;
        }
    }
    stn_document_fail(importer->document, element->place,
                      "<data> must start as a number, and \"%.200s\" is not one", given);
    return 0;
}

/* Up to the "+" that joins it to the next piece. Before any text, "+" between numbers adds. */
static void translate_logged_number(translation *job, bool after_text) {
    emit(job, "{");
    while (goes_on(job)) {
        if (job->depth == 0 && *job->at == '+') {
            translation ahead = *job;
            ahead.at++;
            bool in_exponent = job->at - job->whole > 1 && (job->at[-1] | 0x20) == 'e' &&
                               strchr("0123456789.", job->at[-2]);
            if ((after_text && !in_exponent) || at_string(&ahead))
                break;
        }
        translate_token(job);
    }
    emit(job, "}");
}

const char *stn_import_log(stn_import *importer, const stn_element *element) {
    const char *label = stn_element_text(element, "label");
    const char *text = stn_element_text(element, "expr");
    translation job = start_translation(importer, element, text ? text : "");
    if (label) {
        emit_doubling(&job, label, "{}");
        emit(&job, text ? ": " : "");
    }
    bool after_text = false;
    while (goes_on(&job)) {
        if (at_string(&job)) {
            emit_doubling(&job, read_string(&job), "{}");
            after_text = true;
        } else {
            translate_logged_number(&job, after_text);
        }
        if (!take(&job, "+") && job.at[strspn(job.at, STN_SCXML_SPACES ";")] == '\0')
            break;
        if (job.at[-1] != '+')
            refuse_text(&job, "the pieces of a <log> are joined with \"+\"");
    }
    return finish_translation(&job);
}
