/* Finds the end of a stored program's body, whose own `;` do not end the statement around it. */
#include "sql/grammar.h"

/* Moves to `phrase`, passing over those in parentheses and in CASE expressions. */
static void skip_to(struct mkb_parser *p, const char *phrase)
{
    for (size_t open_cases = 0; !p->failed && (open_cases || !mkb_at(p, phrase));) {
        open_cases += mkb_at(p, "CASE");
        open_cases -= open_cases && mkb_at(p, "END");
        if (mkb_at_statement_end(p))
            mkb_expect(p, phrase);
        mkb_skip_term(p);
    }
}

static void skip_statements(struct mkb_parser *p)
{
    while (!p->failed && !mkb_at(p, "END|ELSE|ELSEIF|WHEN|UNTIL")) {
        mkb_skip_program(p);
        mkb_expect(p, mkb_token(p)->kind == MKB_TOKEN_END ? "END" : ";");
    }
}

/* After IF, or after the first WHEN of a CASE. */
static void skip_branches(struct mkb_parser *p, const char *next_branch)
{
    do {
        skip_to(p, "THEN");
        mkb_advance(p);
        skip_statements(p);
    } while (mkb_accept(p, next_branch));
    if (mkb_accept(p, "ELSE"))
        skip_statements(p);
}

/* After HANDLER FOR. */
static void skip_handler(struct mkb_parser *p)
{
    do {
        mkb_accept(p, "SQLSTATE VALUE|SQLSTATE|NOT");
        mkb_skip_term(p);
    } while (mkb_accept_symbol(p, ','));
    mkb_skip_program(p);
}

/* Returns the words that close the statement, or NULL if it is not a compound one. */
static const char *skip_compound(struct mkb_parser *p)
{
    if (mkb_accept(p, "BEGIN NOT ATOMIC|BEGIN")) {
        skip_statements(p);
        return "END";
    }
    if (mkb_accept(p, "IF")) {
        skip_branches(p, "ELSEIF");
        return "END IF";
    }
    if (mkb_accept(p, "CASE")) {
        skip_to(p, "WHEN");
        skip_branches(p, "WHEN");
        return "END CASE";
    }
    if (mkb_accept(p, "REPEAT")) {
        skip_statements(p);
        skip_to(p, "END REPEAT");
        return "END REPEAT";
    }

    const char *closing = mkb_at(p, "WHILE")  ? "END WHILE"
                          : mkb_at(p, "FOR")  ? "END FOR"
                          : mkb_at(p, "LOOP") ? "END LOOP"
                                              : NULL;

    if (closing) {
        skip_to(p, "DO|LOOP");
        mkb_advance(p);
        skip_statements(p);
    }
    return closing;
}

static bool accept_label(struct mkb_parser *p)
{
    struct mkb_parser ahead = *p;

    mkb_advance(&ahead);
    if (!mkb_at_name(p) || !mkb_accept_symbol(&ahead, ':'))
        return false;
    *p = ahead;
    return true;
}

static void skip_statement(struct mkb_parser *p)
{
    bool labelled = accept_label(p);
    const char *closing = skip_compound(p);

    if (closing) {
        mkb_expect(p, closing);
        if (labelled && mkb_at_name(p))
            mkb_advance(p);
    } else if (mkb_accept(p, "DECLARE CONTINUE HANDLER FOR|DECLARE EXIT HANDLER FOR")) {
        skip_handler(p);
    } else {
        do
            mkb_skip_term(p);
        while (!mkb_at_statement_end(p));
    }
}

void mkb_skip_program(struct mkb_parser *p)
{
    if (mkb_descend(p))
        skip_statement(p);
    p->depth--;
}
