#include "lang/scxml/import/names.h"

#include "base/text.h"
#include "lang/scxml/ecma/library.h"
#include "lang/scxml/ecma/object.h"
#include "lang/scxml/ecma/parse_statements.h"
#include "lang/scxml/import/data.h"
#include "lang/scxml/import/notation.h"
#include "lang/scxml/import/values.h"

enum { MOST_LOCALS = 256 };

static const char *const system_names[] = {"_event", "_sessionid", "_name", "_ioprocessors"};

typedef struct {
    stn_import *importer;
    const stn_action *action;
    const stn_es_node *root;
    bool in_function;
    uint32_t local_count;
    const char *locals[MOST_LOCALS];
} scope;

/* Puts the text that the last error is about before it. */
static void name_the_source(const stn_es_node *root) {
    char shown[120];
    size_t size = (size_t)(root->end - root->start);
    stn_text_copy(shown, size < sizeof shown ? size + 1 : sizeof shown, root->start);
    shown[strcspn(shown, "\r\n")] = '\0';
    stn_set_error("in \"%s%s\": %s", shown, strlen(shown) < size ? "..." : "", stance_last_error());
}

/* The last error says why. */
static void set_aside(const scope *in, stn_es_node *node) {
    node->name = stn_import_keep_text(in->importer, stance_last_error());
    node->kind = STN_ES_UNSUPPORTED;
    node->first = NULL;
    name_the_source(in->root);
    stn_document_cannot_run(in->importer->document, in->action->place, "%s", stance_last_error());
}

static void warn(const scope *in, const char *consequence) {
    name_the_source(in->root);
    stn_document_warn(in->importer->document, in->action->place, "%s%s", stance_last_error(),
                      consequence);
}

static void warn_of_borrowing(const scope *in, const char *what) {
    stn_set_error("\"%s\" is not ECMAScript here", what);
    warn(in, "; it is read as in the chart's own notation");
}

void stn_import_note(stn_import *importer, stn_noted **list, stn_es_node *node,
                     const stn_action *action) {
    stn_noted *noted = stn_document_allocate(importer->document, 1, sizeof *noted);
    if (!noted)
        return;
    *noted = (stn_noted){*list, node, action};
    *list = noted;
}

stn_es_node *stn_import_parse(stn_import *importer, const stn_action *action, const char *text,
                              bool script) {
    const char *source = stn_import_keep_text(importer, text + strspn(text, STN_SCXML_SPACES));
    stn_es_parsed parsed = {0};
    if (source)
        parsed = stn_es_parse(&importer->model->arena, &importer->model->allocator, source, script);
    if (!parsed.root)
        stn_document_fail(importer->document, action->place, "out of memory");
    if (!parsed.root || importer->document->failed)
        return NULL;
    scope in = {importer, action, .root = parsed.root};
    parsed.root->unusual = parsed.unusual;
    if (parsed.borrowed)
        warn_of_borrowing(&in, parsed.borrowed);
    if (parsed.root->kind != STN_ES_INVALID && parsed.root->kind != STN_ES_UNSUPPORTED)
        return parsed.root;
    stn_set_error("%s", parsed.root->name);
    if (parsed.root->kind == STN_ES_UNSUPPORTED || importer->foreign)
        set_aside(&in, parsed.root);
    else
        warn(&in, ", so this raises error.execution");
    return parsed.root;
}

stn_es_node *stn_import_expression(stn_import *importer, const stn_action *action,
                                   const char *text) {
    stn_es_node *root = stn_import_parse(importer, action, text, false);
    if (root)
        stn_import_resolve(importer, action, root);
    return root;
}

/* ---- Declaring ---- */

static uint32_t find_name(const char *const *names, uint32_t count, const char *name) {
    uint32_t at = 0;
    while (at < count && strcmp(names[at], name) != 0)
        at++;
    return at;
}

static bool is_local(const scope *in, const char *name) {
    return find_name(in->locals, in->local_count, name) < in->local_count;
}

static void add_local(scope *in, const char *name) {
    if (in->local_count == MOST_LOCALS)
        stn_document_fail(in->importer->document, in->action->place,
                          "a function has at most %d variables", MOST_LOCALS);
    else if (!is_local(in, name))
        in->locals[in->local_count++] = name;
}

static void gather_locals(scope *in, const stn_es_node *node) {
    if (node->kind == STN_ES_DECLARATION)
        add_local(in, node->first->name);
    for (const stn_es_node *part = node->first; part; part = part->next)
        gather_locals(in, part);
}

static void enter_function(scope *in, const stn_es_node *function) {
    in->in_function = true;
    for (const stn_es_node *parameter = function->first->next; parameter;
         parameter = parameter->next)
        add_local(in, parameter->name);
    gather_locals(in, function->first);
}

static void leave_function(scope *in) {
    in->in_function = false;
    in->local_count = 0;
}

static const stn_es_node *find_function(const stn_import *importer, const char *name) {
    uint32_t number = stn_names_find(&importer->functions, 0, name, strlen(name));
    return number ? importer->function_nodes[number - 1] : NULL;
}

static void add_function(const scope *in, stn_es_node *function) {
    stn_import *importer = in->importer;
    const stance_allocator *allocator = importer->document->allocator;
    if (find_function(importer, function->name) || stn_import_find_datum(importer, function->name))
        stn_document_cannot_run(importer->document, in->action->place,
                                "declaring \"%s\" twice is not supported", function->name);
    else if (!stn_reserve(allocator, (void *)&importer->function_nodes,
                          &importer->function_capacity, (size_t)importer->function_count + 1,
                          sizeof(stn_es_node *)) ||
             !stn_names_add(&importer->functions, allocator, 0, function->name,
                            importer->function_count + 1))
        stn_document_fail(importer->document, in->action->place, "out of memory");
    else
        importer->function_nodes[importer->function_count++] = function;
}

bool stn_import_may_declare(const stn_import *importer, const char *name) {
    return stn_es_is_identifier(name) && !stn_es_is_listed("undefined NaN Infinity", name) &&
           find_name(system_names, STN_COUNT(system_names), name) == STN_COUNT(system_names) &&
           !find_function(importer, name) && !stance_chart_find_symbol(importer->chart, name).name;
}

static void declare_within(scope *in, stn_es_node *node) {
    if (node->kind == STN_ES_FUNCTION) {
        add_function(in, node);
        enter_function(in, node);
    }
    bool sets = node->kind == STN_ES_DECLARATION || (node->kind == STN_ES_ASSIGNMENT && !node->op);
    if (sets && node->first->kind == STN_ES_NAME && !is_local(in, node->first->name) &&
        stn_import_may_declare(in->importer, node->first->name))
        stn_import_declare(in->importer, node->first->name, in->action->place);
    for (stn_es_node *part = node->first; part; part = part->next)
        declare_within(in, part);
    if (node->kind == STN_ES_FUNCTION)
        leave_function(in);
}

void stn_import_declare_script(stn_import *importer, const stn_action *script) {
    declare_within(&(scope){importer, script, .root = script->value}, script->value);
}

/* ---- Resolving ---- */

static bool is_spelled(const char *name, const char *word) {
    return word && stn_text_equal_folded(name, strlen(name), word, strlen(word));
}

/* Whether the node is now one of the chart's words, which the chart reads from the node's text. */
static bool make_word(const scope *in, stn_es_node *node, const char *name) {
    stance_word_info word;
    for (uint32_t i = 0; (word = stance_expression_word(i)).name != NULL; i++)
        if (is_spelled(name, word.name) || is_spelled(name, word.alias))
            break;
    if (!word.name || (node->kind != STN_ES_CALL && word.fewest_arguments > 0))
        return false;
    if (in->in_function) {
        stn_set_error("the chart's word \"%s\" is not supported in a function; pass it in", name);
        set_aside(in, node);
        return true;
    }
    if (in->root->unusual && node->kind == STN_ES_CALL)
        warn_of_borrowing(in, name);
    bool truth = stn_es_is_listed(STN_SCXML_TRUTH_WORDS, word.name);
    node->kind = STN_ES_WORD;
    node->name = word.name;
    node->value.type = truth ? STN_ES_BOOLEAN : STN_ES_NUMBER;
    if (strcmp(word.name, "text") == 0)
        node->value.type = STN_ES_STRING;
    if (!in->importer->values)
        stn_import_note(in->importer, &in->importer->words, node, in->action);
    return true;
}

static bool make_constant(stn_es_node *node, const char *owner, const char *name) {
    double number = 0;
    if (!stn_es_find_constant(owner, name, &number))
        return false;
    node->kind = STN_ES_LITERAL;
    node->value = stn_es_number(number);
    node->first = NULL;
    node->unusual |= strcmp(name, "PI") != 0 && strcmp(name, "Infinity") != 0;
    return true;
}

static void make_game_call(const scope *in, stn_es_node *node, stance_symbol_info symbol) {
    node->kind = STN_ES_GAME_CALL;
    node->meaning = stn_import_keep(in->importer, &symbol, sizeof symbol);
    if (stn_es_operand_count(node) > STANCE_MAX_ARGUMENTS) {
        stn_set_error("a call has at most %d arguments", STANCE_MAX_ARGUMENTS);
        set_aside(in, node);
    }
}

/* False when nothing in the document or the chart has the name. */
static bool resolve_declared(const scope *in, stn_es_node *node) {
    stn_model *model = in->importer->model;
    const stn_datum *datum = stn_import_find_datum(in->importer, node->name);
    stance_symbol_info symbol = stance_chart_find_symbol(in->importer->chart, node->name);
    uint32_t system = find_name(system_names, STN_COUNT(system_names), node->name);
    if (is_local(in, node->name)) {
        node->kind = STN_ES_LOCAL;
        node->index = find_name(in->locals, in->local_count, node->name);
    } else if (datum) {
        node->kind = STN_ES_VARIABLE;
        node->index = (uint32_t)(datum - model->data);
    } else if (system < STN_COUNT(system_names)) {
        node->kind = STN_ES_SYSTEM;
        node->index = system;
        model->reads_event |= system == STN_SYSTEM_EVENT;
        model->reads_processors |= system == STN_SYSTEM_PROCESSORS;
    } else if (symbol.kind == STANCE_SYMBOL_FUNCTION) {
        make_game_call(in, node, symbol);
    } else if (symbol.name) {
        node->kind = STN_ES_LITERAL;
        node->value = symbol.text ? stn_es_string(symbol.text) : stn_es_number(symbol.value);
    } else if (strcmp(node->name, "undefined") == 0) {
        node->kind = STN_ES_LITERAL;
    }
    return node->kind != STN_ES_NAME || make_constant(node, NULL, node->name);
}

static void report_undeclared(const scope *in, stn_es_node *node) {
    const stn_model *model = in->importer->model;
    stn_speller speller = stn_speller_start(node->name, strlen(node->name));
    for (uint32_t i = 0; i < model->datum_count; i++)
        stn_speller_offer(&speller, model->data[i].name);
    stn_set_error("no variable named \"%s\"", node->name);
    if (in->importer->foreign) {
        stn_speller_suggest(&speller);
        set_aside(in, node);
        return;
    }
    stn_append_error(", so this raises error.execution");
    stn_speller_suggest(&speller);
    warn(in, "");
}

static void resolve_name(const scope *in, stn_es_node *node, bool may_be_missing) {
    bool is_game_function =
        stance_chart_find_symbol(in->importer->chart, node->name).function != NULL;
    bool is_function =
        find_function(in->importer, node->name) || (may_be_missing && is_game_function);
    if ((!is_function || is_local(in, node->name)) && resolve_declared(in, node))
        return;
    if (is_function || stn_es_is_standard_name(node->name)) {
        stn_set_error("\"%s\" is not supported%s", node->name,
                      is_function ? " as a value; call it" : "");
        set_aside(in, node);
    } else if (!may_be_missing && !make_word(in, node, node->name)) {
        report_undeclared(in, node);
    }
}

static void resolve_node(scope *in, stn_es_node *node);

static void resolve_operands(scope *in, stn_es_node *node) {
    for (stn_es_node *part = node->first; part; part = part->next)
        resolve_node(in, part);
}

/* The key of a member, if it is spelled out. */
static const char *key_of(const stn_es_node *member) {
    const stn_es_node *key = member->kind == STN_ES_MEMBER ? member->first->next : NULL;
    return key && key->kind == STN_ES_LITERAL && key->value.type == STN_ES_STRING ? key->value.text
                                                                                  : NULL;
}

/* The standard object that a member is of, such as "Math", or NULL. */
static const char *owner_of(const scope *in, const stn_es_node *member) {
    const stn_es_node *owner = key_of(member) ? member->first : NULL;
    if (!owner || owner->kind != STN_ES_NAME || is_local(in, owner->name) ||
        stn_import_find_datum(in->importer, owner->name))
        return NULL;
    return stn_es_is_standard_name(owner->name) || is_spelled(owner->name, "Math") ? owner->name
                                                                                   : NULL;
}

/* For a member of a standard object that the library lacks. */
static void resolve_missing_member(const scope *in, stn_es_node *node, const char *owner,
                                   const char *key) {
    if (is_spelled(owner, "Math") && make_word(in, node, key)) {
        warn_of_borrowing(in, key);
        return;
    }
    stn_set_error("\"%s.%s\" is not supported", owner, key);
    set_aside(in, node);
}

static void make_builtin(scope *in, stn_es_node *call, const stn_es_builtin *builtin,
                         stn_es_node *self) {
    stn_es_node *arguments = call->first->next;
    if (stn_es_operand_count(call) - 1 > builtin->most) {
        stn_set_error("\"%s\" with so many arguments is not supported", builtin->name);
        set_aside(in, call);
        return;
    }
    if (self)
        self->next = arguments;
    /* The chart's notation has "Math.abs(x)" as just that, with no other brackets or blanks. */
    call->unusual |= (size_t)(call->first->end - call->first->start) != strlen(builtin->name) ||
                     *call->first->end != '(';
    call->kind = STN_ES_BUILTIN;
    call->meaning = builtin;
    call->first = self ? self : arguments;
    resolve_operands(in, call);
}

static void resolve_method(scope *in, stn_es_node *call) {
    const char *owner = owner_of(in, call->first), *key = key_of(call->first);
    const char *prefix = owner ? owner : "";
    const stn_es_builtin *builtin = key ? stn_es_find_builtin(prefix, key) : NULL;
    if (builtin) {
        make_builtin(in, call, builtin, owner ? NULL : call->first->first);
    } else if (owner && !strcmp(owner, "Math") && !strcmp(key, "random") && !call->first->next) {
        call->unusual |= strncmp(call->first->start, "Math.random(", 12) != 0;
        call->kind = STN_ES_RANDOM;
        call->value.type = STN_ES_NUMBER;
        call->first = NULL;
    } else if (owner) {
        resolve_missing_member(in, call, owner, key);
    } else {
        stn_set_error("calling \"%.*s\" is not supported",
                      (int)(call->first->end - call->first->start), call->first->start);
        set_aside(in, call);
    }
}

static void resolve_state_test(scope *in, stn_es_node *call) {
    stn_es_node *id = call->first = call->first->next;
    call->kind = STN_ES_IN_STATE;
    const char *bare =
        stn_document_copy(in->importer->document, id->start, (size_t)(id->end - id->start));
    if (bare && !is_local(in, bare) && !stn_import_find_datum(in->importer, bare) &&
        stn_names_find(&in->importer->model->ids, 0, bare, strlen(bare))) {
        warn_of_borrowing(in, bare);
        *id = (stn_es_node){.kind = STN_ES_LITERAL,
                            .value = stn_es_string(stn_import_keep_text(in->importer, bare)),
                            .start = id->start,
                            .end = id->end};
    }
    resolve_node(in, id);
    if (id->kind == STN_ES_LITERAL && id->value.type == STN_ES_STRING &&
        !stn_import_look_up_state(in->importer, id->value.text))
        warn(in, "");
}

static double stand_in(stance_machine *machine, const stance_argument *arguments, size_t count,
                       void *data) {
    (void)machine, (void)arguments, (void)count, (void)data;
    return 0;
}

static void resolve_unknown_call(scope *in, stn_es_node *call, const char *name) {
    stn_import *importer = in->importer;
    bool standard = stn_es_is_standard_name(name);
    bool is_value = is_local(in, name) || stn_import_find_datum(importer, name);
    if (!standard && !is_value && importer->document->desc->any_function) {
        stance_result added = stance_chart_add_function(importer->chart, name, stand_in, NULL);
        if (added.ok)
            resolve_node(in, call);
        if (added.status == STANCE_OUT_OF_MEMORY)
            stn_import_check(importer, importer->document->root, added);
        if (added.ok)
            return;
    }
    stn_speller speller = stn_speller_start(name, strlen(name));
    for (uint32_t i = 0; i < importer->function_count; i++)
        stn_speller_offer(&speller, importer->function_nodes[i]->name);
    for (uint32_t i = 0; i < stance_chart_symbol_count(importer->chart); i++)
        if (stance_chart_symbol(importer->chart, i).function)
            stn_speller_offer(&speller, stance_chart_symbol(importer->chart, i).name);
    stn_set_error(standard ? "\"%s\" is not supported" : "no function named \"%s\"", name);
    stn_speller_suggest(&speller);
    set_aside(in, call);
}

static void resolve_call(scope *in, stn_es_node *call) {
    if (call->first->kind != STN_ES_NAME) {
        resolve_method(in, call);
        return;
    }
    const char *name = call->first->name;
    stance_symbol_info symbol = stance_chart_find_symbol(in->importer->chart, name);
    const stn_es_node *own = is_local(in, name) ? NULL : find_function(in->importer, name);
    const stn_es_builtin *builtin = stn_es_find_builtin(NULL, name);
    if (own || symbol.function) {
        call->first = call->first->next;
        call->kind = STN_ES_OWN_CALL;
        call->meaning = own;
        resolve_operands(in, call);
        if (!own)
            make_game_call(in, call, symbol);
    } else if (is_spelled(name, "In") && stn_es_operand_count(call) == 2) {
        resolve_state_test(in, call);
    } else if (builtin) {
        make_builtin(in, call, builtin, NULL);
    } else if (!make_word(in, call, name)) {
        resolve_unknown_call(in, call, name);
    }
}

static bool make_event_value(const scope *in, stn_es_node *node) {
    size_t size = 0;
    const char *name =
        node->bracketed ? stn_import_value_at(in->importer, node->start, &size) : NULL;
    if (!name || node->start + size != node->end)
        return false;
    node->kind = STN_ES_WORD;
    node->name = "";
    node->first = NULL;
    node->value.type = STN_ES_NUMBER;
    node->untyped = true;
    return true;
}

static void resolve_node(scope *in, stn_es_node *node) {
    const char *owner = owner_of(in, node);
    if (in->importer->document->failed || make_event_value(in, node))
        return;
    if (node->kind == STN_ES_NAME) {
        resolve_name(in, node, false);
    } else if (node->kind == STN_ES_CALL) {
        resolve_call(in, node);
    } else if (owner) {
        if (!make_constant(node, owner, key_of(node)))
            resolve_missing_member(in, node, owner, key_of(node));
    } else if (node->kind == STN_ES_FUNCTION) {
        enter_function(in, node);
        resolve_operands(in, node);
        node->index = in->local_count;
        leave_function(in);
    } else if (node->op == STN_ES_TYPEOF && node->first->kind == STN_ES_NAME) {
        resolve_name(in, node->first, true);
    } else if (node->op == STN_ES_DELETE && node->first->kind != STN_ES_MEMBER) {
        stn_set_error("delete is supported only for a property");
        set_aside(in, node);
    } else {
        resolve_operands(in, node);
    }
    bool sets = node->kind == STN_ES_ASSIGNMENT || node->kind == STN_ES_STEP ||
                (node->kind == STN_ES_DECLARATION && node->first->next);
    if (sets && node->first->kind == STN_ES_VARIABLE)
        stn_import_note(in->importer, &in->importer->stores, node, in->action);
}

void stn_import_resolve(stn_import *importer, const stn_action *action, stn_es_node *root) {
    resolve_node(&(scope){importer, action, .root = root}, root);
}

void stn_import_check_words(stn_import *importer) {
    const stn_noted *word = importer->document->desc->partial ? importer->words : NULL;
    for (; word && !importer->document->failed; word = word->next) {
        const char *text = stn_notation_of(importer, word->action->place, word->node);
        double value = 0;
        if (text && stance_chart_evaluate_constant(importer->chart, text, &value).status ==
                        STANCE_BAD_EXPRESSION)
            set_aside(&(scope){importer, word->action, .root = word->node}, word->node);
    }
}
