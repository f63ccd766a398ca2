/* Users, roles, privileges and FLUSH. */
#include "base/text.h"
#include "sql/grammar.h"

struct mkb_account_name mkb_parse_account_name(struct mkb_parser *p)
{
    struct mkb_account_name account = {.offset = mkb_here(p)};

    if (mkb_accept(p, "CURRENT_USER ( )|CURRENT_USER"))
        return account;
    account.user = mkb_parse_any_name(p, "a user's name");
    if (mkb_accept_symbol(p, '@'))
        account.host = mkb_parse_dotted_name(p, "a host in quotes");
    return account;
}

static void parse_account_names(struct mkb_parser *p, mkb_account_names *names)
{
    do {
        struct mkb_account_name name = mkb_parse_account_name(p);

        mkb_parser_push(p, names, name);
    } while (mkb_accept_symbol(p, ','));
}

/* After IDENTIFIED. */
static void parse_identification(struct mkb_parser *p, struct mkb_account_def *account)
{
    if (mkb_accept(p, "WITH|VIA"))
        account->plugin = mkb_parse_any_name(p, "a plugin's name");
    if (mkb_at(p, "BY PASSWORD"))
        mkb_needs(p, MKB_SYNTAX_GRANT_IDENTIFIES, "BY PASSWORD; use WITH plugin AS");
    if (account->plugin.text.data && mkb_at(p, "BY"))
        mkb_needs(p, MKB_REWRITES_ACCOUNT_STATEMENTS, "BY after a plugin's name");
    mkb_reject(p, "BY RANDOM|USING PASSWORD|AS PASSWORD", "this way to give a password");
    if (mkb_accept(p, account->plugin.text.data ? "AS|USING" : "BY PASSWORD"))
        account->hash = mkb_parse_string(p);
    else if (account->plugin.text.data ? mkb_accept(p, "BY") : mkb_expect(p, "BY"))
        account->password = mkb_parse_string(p);
}

static struct mkb_account_def parse_account(struct mkb_parser *p, bool may_identify)
{
    struct mkb_account_def account = {.name = mkb_parse_account_name(p)};

    if (may_identify && mkb_accept(p, "IDENTIFIED"))
        parse_identification(p, &account);
    return account;
}

static bool accept_limit(struct mkb_parser *p, struct mkb_account_options *options)
{
    static const char *const names[MKB_ACCOUNT_LIMIT_COUNT] = {
        "MAX_QUERIES_PER_HOUR", "MAX_UPDATES_PER_HOUR", "MAX_CONNECTIONS_PER_HOUR",
        "MAX_USER_CONNECTIONS"};

    for (size_t i = 0; i < MKB_COUNT(names); i++) {
        if (mkb_accept(p, names[i])) {
            options->limits[i].name = names[i];
            options->limits[i].value = mkb_parse_number(p, INT32_MAX);
            return true;
        }
    }
    return false;
}

static void parse_account_options(struct mkb_parser *p, struct mkb_account_options *options)
{
    options->require = mkb_accept_one(
        p, (const char *const[]){"REQUIRE NONE", "REQUIRE SSL", "REQUIRE X509", NULL});
    if (mkb_accept(p, "WITH")) {
        while (accept_limit(p, options))
            continue;
    }
    for (;;) {
        if (mkb_at(p, "ACCOUNT LOCK|ACCOUNT UNLOCK")) {
            options->lock =
                mkb_accept_one(p, (const char *const[]){"ACCOUNT LOCK", "ACCOUNT UNLOCK", NULL});
        } else if (mkb_accept(p, "PASSWORD EXPIRE INTERVAL")) {
            options->expiry = "PASSWORD EXPIRE INTERVAL";
            options->expiry_days = mkb_parse_number(p, UINT16_MAX);
            mkb_expect(p, "DAY");
        } else if (mkb_at(p, "PASSWORD EXPIRE")) {
            options->expiry = mkb_accept_one(p, (const char *const[]){"PASSWORD EXPIRE DEFAULT",
                                                                      "PASSWORD EXPIRE NEVER",
                                                                      "PASSWORD EXPIRE", NULL});
            options->expiry_days = 0;
        } else {
            break;
        }
    }
    if (mkb_token(p)->kind == MKB_TOKEN_WORD)
        mkb_unsupported(p, "this option of an account");
}

void mkb_rule_default_roles(struct mkb_parser *p, struct mkb_statement *statement)
{
    mkb_account_names roles = {0};

    statement->account.sets_default_roles = true;
    if (!mkb_parser_has(p, MKB_SYNTAX_DEFAULT_ROLES))
        mkb_unsupported(p, "SET DEFAULT ROLE for this server");
    if (!mkb_accept(p, "ALL|NONE"))
        parse_account_names(p, &roles);
    mkb_expect(p, "TO");
    do {
        struct mkb_account_def account = parse_account(p, false);

        mkb_parser_push(p, &statement->account.accounts, account);
    } while (mkb_accept_symbol(p, ','));
}

void mkb_rule_account(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_account_statement *change = &statement->account;
    bool creates = statement->kind == MKB_STATEMENT_CREATE_ACCOUNT;
    bool renames = statement->kind == MKB_STATEMENT_RENAME_ACCOUNT;

    change->is_role = mkb_at(p, "ROLE") && mkb_needs(p, MKB_SYNTAX_ROLES, "roles");
    mkb_advance(p);
    change->conditional = !renames && mkb_accept(p, creates ? "IF NOT EXISTS" : "IF EXISTS");

    bool defines = !change->is_role && (creates || statement->kind == MKB_STATEMENT_ALTER_ACCOUNT);

    do {
        struct mkb_account_def account = parse_account(p, defines);

        mkb_parser_push(p, &change->accounts, account);
    } while (renames && change->accounts.count % 2 ? mkb_expect(p, "TO")
                                                   : mkb_accept_symbol(p, ','));
    if (defines)
        parse_account_options(p, &change->options);
}

static struct mkb_name parse_privilege_name(struct mkb_parser *p)
{
    struct mkb_name name = {MKB_LITERAL("ALL"), mkb_here(p)};
    char words[64];
    struct mkb_buf text = mkb_buf_fixed(words, sizeof words);

    if (mkb_accept(p, "ALL PRIVILEGES"))
        return name;
    for (; mkb_token(p)->kind == MKB_TOKEN_WORD && !mkb_at(p, "ON|TO|FROM"); mkb_advance(p)) {
        struct mkb_slice word = mkb_token(p)->text;

        if (text.size)
            mkb_put_byte(&text, ' ');
        mkb_put_upper(&text, word);
    }
    if (!text.size || text.failed)
        mkb_expected(p, "a privilege");
    else if (!mkb_arena_copy(p->lexer.arena, mkb_buf_slice(&text), &name.text, p->lexer.err))
        mkb_parser_stop(p, name.offset);
    return name;
}

static void parse_privileges(struct mkb_parser *p, struct mkb_grant *grant)
{
    do {
        struct mkb_privilege privilege = {.name = parse_privilege_name(p)};

        if (mkb_at_symbol(p, '('))
            mkb_parse_names_in_parentheses(p, &privilege.columns, "a column name");
        mkb_parser_push(p, &grant->privileges, privilege);
    } while (mkb_accept_symbol(p, ','));
}

/* After ON. */
static void parse_level(struct mkb_parser *p, struct mkb_grant *grant)
{
    grant->has_level = true;
    grant->level_kind =
        mkb_accept_one(p, (const char *const[]){"TABLE", "FUNCTION", "PROCEDURE", NULL});
    grant->all_databases = mkb_accept(p, "* . *");
    if (grant->all_databases || mkb_accept_symbol(p, '*'))
        return;
    grant->level.name = mkb_parse_name(p, "a database or table name");
    if (!mkb_accept_symbol(p, '.'))
        return;
    grant->level.database = grant->level.name;
    grant->level.name =
        mkb_accept_symbol(p, '*') ? (struct mkb_name){0} : mkb_parse_name(p, "a table name");
}

static bool names_privileges(const struct mkb_parser *p)
{
    struct mkb_parser ahead = *p;

    while (!mkb_at_statement_end(&ahead) && !mkb_at(&ahead, "ON|TO|FROM"))
        mkb_advance(&ahead);
    return mkb_at(p, "ALL") || mkb_at(&ahead, "ON");
}

void mkb_rule_grant(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_grant *grant = &statement->grant;
    bool revokes = statement->kind == MKB_STATEMENT_REVOKE;

    mkb_reject(p, "PROXY|IF EXISTS", "this form of GRANT or REVOKE");
    if (names_privileges(p)) {
        parse_privileges(p, grant);
        if (revokes ? mkb_accept(p, "ON") : mkb_expect(p, "ON"))
            parse_level(p, grant);
    } else {
        mkb_needs(p, MKB_SYNTAX_ROLES, "roles");
        parse_account_names(p, &grant->roles);
    }
    mkb_expect(p, revokes ? "FROM" : "TO");
    do {
        struct mkb_account_def account = parse_account(p, !revokes);

        if (account.plugin.text.data || account.hash || account.password)
            mkb_needs(p, MKB_SYNTAX_GRANT_IDENTIFIES, "IDENTIFIED in GRANT; use CREATE USER");
        mkb_parser_push(p, &grant->accounts, account);
    } while (mkb_accept_symbol(p, ','));
    grant->with_option =
        !revokes && mkb_accept(p, grant->roles.count ? "WITH ADMIN OPTION" : "WITH GRANT OPTION");
    mkb_reject(p, "REQUIRE|WITH|AS|IGNORE", "this option of GRANT or REVOKE");
}

void mkb_rule_flush(struct mkb_parser *p, struct mkb_statement *statement)
{
    struct mkb_flush *flush = &statement->flush;

    flush->local = mkb_accept(p, "LOCAL|NO_WRITE_TO_BINLOG");
    if (mkb_accept(p, "TABLES|TABLE")) {
        flush->targets = MKB_FLUSH_TABLES;
        if (mkb_at_name(p))
            mkb_parse_object_names(p, &flush->tables, "a table name");
        flush->with_read_lock = mkb_accept(p, "WITH READ LOCK");
        mkb_reject(p, "FOR EXPORT", "FOR EXPORT");
        return;
    }
    do {
        unsigned target =
            mkb_accept(p, "LOGS")          ? MKB_FLUSH_LOGS
            : mkb_accept(p, "BINARY LOGS") ? MKB_FLUSH_BINARY_LOGS
            : mkb_accept(p, "PRIVILEGES")  ? MKB_FLUSH_PRIVILEGES
            : mkb_accept(p, "STATUS|USER_RESOURCES|ENGINE LOGS|ERROR LOGS|GENERAL LOGS|SLOW LOGS")
                ? MKB_FLUSH_OTHER
                : 0;

        if (!target && mkb_at(p, "HOSTS") && mkb_needs(p, MKB_SYNTAX_FLUSH_HOSTS, "FLUSH HOSTS")) {
            mkb_advance(p);
            target = MKB_FLUSH_OTHER;
        }
        if (!target)
            mkb_unsupported(p, "this kind of FLUSH");
        flush->targets |= target;
    } while (mkb_accept_symbol(p, ','));
}
