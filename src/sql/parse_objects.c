/* Views, triggers, procedures, functions and events. */
#include "sql/grammar.h"

static const char *const object_keywords[] = {
    [MKB_OBJECT_VIEW] = "VIEW",           [MKB_OBJECT_TRIGGER] = "TRIGGER",
    [MKB_OBJECT_PROCEDURE] = "PROCEDURE", [MKB_OBJECT_FUNCTION] = "FUNCTION",
    [MKB_OBJECT_EVENT] = "EVENT",
};

static void parse_kind(struct mkb_parser *p, struct mkb_object_statement *object)
{
    object->keyword_offset = mkb_here(p);
    for (size_t kind = 0; kind < MKB_COUNT(object_keywords); kind++) {
        object->kind = (enum mkb_object_kind)kind;
        if (mkb_accept(p, object_keywords[kind]))
            return;
    }
    mkb_reject(p,
               "TABLESPACE|UNDO|LOGFILE|SERVER|SEQUENCE|PACKAGE|AGGREGATE|INSTANCE|RESOURCE|"
               "LIBRARY|IGNORE|ONLINE|DATABASE|SCHEMA|USER|ROLE|INDEX|PREPARE",
               "this statement");
    mkb_expected(p, "TABLE, INDEX, DATABASE, VIEW, TRIGGER, PROCEDURE, FUNCTION, EVENT or USER");
}

static bool accept_security(struct mkb_parser *p, struct mkb_object_statement *object)
{
    if (!mkb_accept(p, "SQL SECURITY"))
        return false;
    object->security = mkb_accept_one(p, (const char *const[]){"DEFINER", "INVOKER", NULL});
    return object->security || mkb_expected(p, "DEFINER or INVOKER");
}

/* A view's query is not parsed: this notes the little that its logged text and errors depend on. */
static void skim_query(struct mkb_parser *p, struct mkb_object_statement *view)
{
    bool has_table = false, has_own_names = mkb_at(p, "WITH");

    while (mkb_accept_symbol(p, '('))
        continue;
    while (!mkb_at_statement_end(p)) {
        view->cannot_merge |= mkb_at(p, "DISTINCT|GROUP BY|HAVING|LIMIT|UNION|OVER|COUNT (|SUM (|"
                                        "MIN (|MAX (|AVG (|GROUP_CONCAT (|JSON_ARRAYAGG (");
        if (!mkb_accept(p, "FROM|JOIN")) {
            if (!mkb_accept_symbol(p, ')'))
                mkb_skip_term(p);
            continue;
        }
        has_table = true;
        if (mkb_at_name(p) && !has_own_names) {
            struct mkb_object_name source = mkb_parse_object_name(p, "a table name");

            if (!mkb_at_symbol(p, '('))
                mkb_parser_push(p, &view->sources, source);
        }
    }
    view->cannot_merge |= !has_table;
}

static void parse_view(struct mkb_parser *p, struct mkb_object_statement *view)
{
    if (mkb_at_symbol(p, '('))
        mkb_parse_names_in_parentheses(p, &view->columns, "a column name");
    mkb_expect(p, "AS");
    if (!mkb_at(p, "SELECT|WITH|TABLE|VALUES|("))
        mkb_expected(p, "SELECT");
    view->body.start = mkb_here(p);
    view->after_as = p->last_end;
    while (view->after_as < view->body.start && mkb_is_space(p->lexer.input.data[view->after_as]))
        view->after_as++;
    skim_query(p, view);
    view->body.end = p->last_end;
}

/* Notes the types and the rows that a program names, from here up to the offset `end`. */
static void skim_program(struct mkb_parser *p, struct mkb_object_statement *object, uint32_t end)
{
    for (bool after_set = false, after_name = false; !p->failed && mkb_here(p) < end;) {
        struct mkb_row_reference reference = {.is_new = mkb_at(p, "NEW"), .assigned = after_set};

        if (object->kind == MKB_OBJECT_TRIGGER && mkb_accept(p, "NEW .|OLD .")) {
            reference.column = mkb_parse_any_name(p, "a column name");
            mkb_parser_push(p, &object->row_references, reference);
            after_set = after_name = false;
            continue;
        }
        object->declares_timestamp |= after_name && mkb_at(p, "TIMESTAMP");
        after_name = mkb_at_name(p);
        after_set = mkb_at(p, "SET");
        mkb_advance(p);
    }
}

static void parse_body(struct mkb_parser *p, struct mkb_object_statement *object)
{
    struct mkb_parser start = *p;

    object->body.start = mkb_here(p);
    mkb_skip_program(p);
    object->body.end = p->last_end;
    if (p->failed)
        return;
    *p = start;
    skim_program(p, object, object->body.end);
}

static void parse_trigger_steps(struct mkb_parser *p, struct mkb_object_statement *trigger)
{
    if (mkb_descend(p) && mkb_accept(p, "BEGIN")) {
        while (!p->failed && !mkb_accept(p, "END")) {
            parse_trigger_steps(p, trigger);
            mkb_expect(p, ";");
        }
    } else if (mkb_at(p, "SET|INSERT|REPLACE|UPDATE|DELETE")) {
        struct mkb_statement *step = mkb_parser_new(p, struct mkb_statement);

        if (step)
            mkb_parse_statement(p, step);
        mkb_parser_push(p, &trigger->steps, step);
    } else {
        mkb_unsupported(p,
                        "a trigger's statement other than SET, INSERT, REPLACE, UPDATE or DELETE");
    }
    p->depth--;
}

/* A body that cannot run is still logged, so its error waits until the trigger fires. */
static void parse_trigger_body(struct mkb_parser *p, struct mkb_object_statement *trigger)
{
    struct mkb_parser again = *p;

    parse_body(p, trigger);
    again.lexer.err = mkb_parser_new(p, struct mkb_error);
    if (p->failed)
        return;
    parse_trigger_steps(&again, trigger);
    if (!mkb_at_statement_end(&again))
        mkb_expected(&again, "the end of the trigger");
    if (again.failed) {
        trigger->cannot_run = again.lexer.err;
        trigger->steps.count = 0;
    }
    if (again.failed && trigger->cannot_run->status != MKB_UNSUPPORTED) {
        *p->lexer.err = *trigger->cannot_run;
        mkb_parser_stop(p, trigger->body.start);
    }
}

static void parse_trigger(struct mkb_parser *p, struct mkb_object_statement *trigger)
{
    trigger->before = mkb_at(p, "BEFORE");
    mkb_expect(p, "BEFORE|AFTER");
    trigger->event = mkb_at(p, "INSERT")   ? MKB_TRIGGER_INSERT
                     : mkb_at(p, "UPDATE") ? MKB_TRIGGER_UPDATE
                                           : MKB_TRIGGER_DELETE;
    mkb_expect(p, "INSERT|UPDATE|DELETE");
    mkb_expect(p, "ON");
    trigger->table = mkb_parse_object_name(p, "a table name");
    mkb_expect(p, "FOR EACH ROW");
    if (mkb_at(p, "FOLLOWS|PRECEDES")) {
        struct mkb_name *other = mkb_at(p, "FOLLOWS") ? &trigger->follows : &trigger->precedes;

        mkb_advance(p);
        *other = mkb_parse_any_name(p, "a trigger's name");
    }
    parse_trigger_body(p, trigger);
}

static void parse_characteristics(struct mkb_parser *p, struct mkb_object_statement *routine)
{
    static const char *const accesses[] = {"CONTAINS SQL", "NO SQL", "READS SQL DATA",
                                           "MODIFIES SQL DATA", NULL};

    for (;;) {
        const char *access = mkb_accept_one(p, accesses);

        if (access)
            routine->data_access = access;
        else if (mkb_accept(p, "COMMENT"))
            routine->comment = mkb_parse_quoted_text(p, "a quoted comment");
        else if (mkb_accept(p, "DETERMINISTIC"))
            routine->deterministic = true;
        else if (mkb_accept(p, "NOT DETERMINISTIC"))
            routine->deterministic = false;
        else if (!mkb_accept(p, "LANGUAGE SQL") && !accept_security(p, routine))
            break;
    }
    mkb_reject(p, "LANGUAGE", "a routine in another language than SQL");
}

static void parse_routine(struct mkb_parser *p, struct mkb_object_statement *routine)
{
    mkb_reject(p, "RETURNS", "a loadable function");
    mkb_expect(p, "(");
    routine->parameters.start = p->last_end;
    while (!p->failed && !mkb_at_symbol(p, ')')) {
        routine->declares_timestamp |= mkb_at(p, "TIMESTAMP");
        mkb_skip_term(p);
    }
    routine->parameters.end = mkb_here(p);
    mkb_advance(p);
    if (routine->kind == MKB_OBJECT_FUNCTION && mkb_expect(p, "RETURNS"))
        mkb_parse_type(p, &routine->returns);
    parse_characteristics(p, routine);
    parse_body(p, routine);
}

static struct mkb_expr *parse_moment(struct mkb_parser *p, struct mkb_object_statement *event)
{
    struct mkb_expr *moment = mkb_parse_expr(p);

    event->starts_now |= moment && moment->kind == MKB_EXPR_CALL;
    return moment;
}

static void parse_schedule(struct mkb_parser *p, struct mkb_object_statement *event)
{
    event->schedule.start = mkb_here(p);
    if (mkb_accept(p, "AT")) {
        event->last_moment = parse_moment(p, event);
    } else if (mkb_expect(p, "EVERY")) {
        mkb_parse_expr(p);
        mkb_parse_any_name(p, "a unit of time");
        event->starts_now = !mkb_at(p, "STARTS");
        if (mkb_accept(p, "STARTS"))
            parse_moment(p, event);
        if (mkb_accept(p, "ENDS"))
            event->last_moment = parse_moment(p, event);
    }
    event->schedule.end = p->last_end;
}

static void parse_event(struct mkb_parser *p, struct mkb_object_statement *event, bool creates)
{
    if (creates ? mkb_expect(p, "ON SCHEDULE") : mkb_accept(p, "ON SCHEDULE"))
        parse_schedule(p, event);
    event->preserved =
        !mkb_accept(p, "ON COMPLETION NOT PRESERVE") && mkb_accept(p, "ON COMPLETION PRESERVE");
    if (!creates && mkb_accept(p, "RENAME TO"))
        event->new_name = mkb_parse_object_name(p, "an event's name");
    mkb_accept(p, "ENABLE|DISABLE ON SLAVE|DISABLE ON REPLICA|DISABLE");
    if (mkb_accept(p, "COMMENT"))
        event->comment = mkb_parse_quoted_text(p, "a quoted comment");
    if (creates ? mkb_expect(p, "DO") : mkb_accept(p, "DO"))
        parse_body(p, event);
}

static void parse_head(struct mkb_parser *p, struct mkb_object_statement *object, bool creates)
{
    object->or_replace = creates && mkb_accept(p, "OR REPLACE");
    if (mkb_accept(p, "ALGORITHM =")) {
        object->algorithm =
            mkb_accept_one(p, (const char *const[]){"UNDEFINED", "MERGE", "TEMPTABLE", NULL});
        if (!object->algorithm)
            mkb_expected(p, "UNDEFINED, MERGE or TEMPTABLE");
    }
    object->has_definer = mkb_accept(p, "DEFINER =");
    if (object->has_definer)
        object->definer = mkb_parse_account_name(p);
    accept_security(p, object);
    parse_kind(p, object);
    if (object->or_replace && object->kind != MKB_OBJECT_VIEW)
        mkb_needs(p, MKB_SYNTAX_OR_REPLACE_ANYTHING, "OR REPLACE for this kind of object");
    if (object->kind != MKB_OBJECT_EVENT && mkb_at(p, "IF"))
        mkb_needs(p,
                  object->kind == MKB_OBJECT_VIEW ? MKB_SYNTAX_VIEW_IF_NOT_EXISTS
                                                  : MKB_SYNTAX_ROUTINE_IF_NOT_EXISTS,
                  "IF NOT EXISTS for this kind of object");
    object->conditional = creates && mkb_accept(p, "IF NOT EXISTS");
    object->name = mkb_parse_object_name(p, "a name");
}

void mkb_rule_define_object(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_object_statement *object = &statement->object;
    bool creates = statement->kind == MKB_STATEMENT_CREATE_OBJECT;

    parse_head(p, object, creates);
    if (object->kind == MKB_OBJECT_VIEW)
        parse_view(p, object);
    else if (object->kind == MKB_OBJECT_EVENT)
        parse_event(p, object, creates);
    else if (object->kind == MKB_OBJECT_TRIGGER && !creates)
        mkb_expected(p, "DROP and CREATE, since a trigger cannot be altered");
    else if (object->kind == MKB_OBJECT_TRIGGER)
        parse_trigger(p, object);
    else if (creates)
        parse_routine(p, object);
    else
        parse_characteristics(p, object);
}

void mkb_rule_drop_object(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_object_statement *object = &statement->object;

    parse_kind(p, object);
    object->conditional = mkb_accept(p, "IF EXISTS");
    object->name = mkb_parse_object_name(p, "a name");
    if (object->kind != MKB_OBJECT_VIEW)
        return;
    if (mkb_accept_symbol(p, ','))
        mkb_parse_object_names(p, &object->more_names, "a view's name");
    mkb_accept(p, "RESTRICT|CASCADE");
}
