/* GRANT and REVOKE. */
#include "base/sql_error.h"
#include "base/suggest.h"
#include "engine/ddl_account.h"

enum level {
    GLOBAL = 1 << 0,
    DATABASE = 1 << 1,
    TABLE = 1 << 2,
    ROUTINE = 1 << 3,
    COLUMN = 1 << 4,
    OF_TABLES = GLOBAL | DATABASE | TABLE,
    OF_ROUTINES = GLOBAL | DATABASE | ROUTINE,
};

/* In the order of SHOW GRANTS. */
static const struct privilege {
    const char *name;
    unsigned levels;
} privileges[] = {
    {"SELECT", OF_TABLES | COLUMN},
    {"INSERT", OF_TABLES | COLUMN},
    {"UPDATE", OF_TABLES | COLUMN},
    {"DELETE", OF_TABLES},
    {"CREATE", OF_TABLES},
    {"DROP", OF_TABLES},
    {"RELOAD", GLOBAL},
    {"SHUTDOWN", GLOBAL},
    {"PROCESS", GLOBAL},
    {"FILE", GLOBAL},
    {"GRANT OPTION", OF_TABLES | ROUTINE},
    {"REFERENCES", OF_TABLES | COLUMN},
    {"INDEX", OF_TABLES},
    {"ALTER", OF_TABLES},
    {"SHOW DATABASES", GLOBAL},
    {"SUPER", GLOBAL},
    {"CREATE TEMPORARY TABLES", GLOBAL | DATABASE},
    {"LOCK TABLES", GLOBAL | DATABASE},
    {"EXECUTE", OF_ROUTINES},
    {"REPLICATION SLAVE", GLOBAL},
    {"REPLICATION CLIENT", GLOBAL},
    {"CREATE VIEW", OF_TABLES},
    {"SHOW VIEW", OF_TABLES},
    {"CREATE ROUTINE", GLOBAL | DATABASE},
    {"ALTER ROUTINE", OF_ROUTINES},
    {"CREATE USER", GLOBAL},
    {"EVENT", GLOBAL | DATABASE},
    {"TRIGGER", OF_TABLES},
    {"CREATE TABLESPACE", GLOBAL},
    {"CREATE ROLE", GLOBAL},
    {"DROP ROLE", GLOBAL},
};

enum {
    CREATE = 1 << 4,
    GRANT_OPTION = 1 << 10,
};

/* MariaDB's own, which it logs as typed. */
static const char *const mariadb_privileges[] = {
    "BINLOG ADMIN",    "BINLOG MONITOR",  "BINLOG REPLAY",       "CONNECTION ADMIN",
    "DELETE HISTORY",  "FEDERATED ADMIN", "READ_ONLY ADMIN",     "REPLICATION MASTER ADMIN",
    "REPLICA MONITOR", "SLAVE MONITOR",   "REPLICATION REPLICA", "REPLICATION SLAVE ADMIN",
    "SET USER",
};

struct grant {
    struct mkb_ddl *ddl;
    const struct mkb_grant *def;
    bool revokes;
    enum level level;
    struct mkb_full_name on;
    uint64_t named; /* a bit for each of `privileges` that is named without columns */
    uint64_t on_columns;
    bool all;
};

static bool find_level(struct grant *g)
{
    struct mkb_ddl *ddl = g->ddl;
    const struct mkb_object_name *level = &g->def->level;
    const char *kind = g->def->level_kind;

    g->level = GLOBAL;
    if (g->def->all_databases || !g->def->has_level)
        return true;
    if (level->name.text.data) {
        g->level = kind && strcmp(kind, "TABLE") != 0 ? ROUTINE : TABLE;
        return mkb_ddl_resolve(ddl, level, &g->on);
    }
    g->level = DATABASE;
    g->on.database = level->database.text.data ? level->database.text : ddl->session->database;
    return g->on.database.size || mkb_ddl_home(ddl, &g->on);
}

static size_t find_privilege(struct mkb_slice name)
{
    size_t at = 0;

    while (at < MKB_COUNT(privileges) && !mkb_slice_is(name, privileges[at].name))
        at++;
    return at;
}

/* MySQL 8's plugins and components add privileges such as BACKUP_ADMIN. */
static bool is_dynamic(const struct mkb_ddl *ddl, struct mkb_slice name)
{
    return ddl->has[MKB_HAS_DYNAMIC_PRIVILEGES] && memchr(name.data, '_', name.size) &&
           !memchr(name.data, ' ', name.size);
}

static bool check_other_privilege(struct grant *g, const struct mkb_name *name)
{
    struct mkb_ddl *ddl = g->ddl;
    struct mkb_suggestion suggestion = {.typed = name->text};

    g->all |= mkb_slice_is(name->text, "ALL");
    if (g->all || mkb_slice_is(name->text, "USAGE"))
        return true;
    if (is_dynamic(ddl, name->text))
        return g->level == GLOBAL || mkb_ddl_fail(ddl, name->offset, ER_ILLEGAL_PRIVILEGE_LEVEL,
                                                  "%.*s is only for *.*", MKB_SHOW(name->text));
    for (size_t i = 0; ddl->has[MKB_HAS_MARIADB_PRIVILEGES] && i < MKB_COUNT(mariadb_privileges);
         i++) {
        if (mkb_slice_is(name->text, mariadb_privileges[i]))
            return true;
    }
    for (size_t i = 0; i < MKB_COUNT(privileges); i++)
        mkb_suggestion_offer(&suggestion, mkb_slice_text(privileges[i].name));
    mkb_ddl_fail(ddl, name->offset, ER_PARSE_ERROR, "unknown privilege '%.*s'",
                 MKB_SHOW(name->text));
    return mkb_error_suggest(ddl->err, &suggestion);
}

static bool read_privileges(struct grant *g)
{
    for (size_t i = 0; i < g->def->privileges.count; i++) {
        const struct mkb_privilege *typed = &g->def->privileges.items[i];
        size_t at = find_privilege(typed->name.text);
        unsigned needed = g->level | (typed->columns.count ? COLUMN | TABLE : 0);

        if (at == MKB_COUNT(privileges)) {
            if (!check_other_privilege(g, &typed->name))
                return false;
        } else if ((privileges[at].levels & needed) != needed ||
                   (typed->columns.count && g->level != TABLE)) {
            return mkb_ddl_fail(g->ddl, typed->name.offset,
                                g->level == DATABASE && !typed->columns.count
                                    ? ER_WRONG_USAGE
                                    : ER_ILLEGAL_GRANT_FOR_TABLE,
                                "%s does not apply at this level", privileges[at].name);
        } else {
            *(typed->columns.count ? &g->on_columns : &g->named) |= UINT64_C(1) << at;
        }
    }
    return true;
}

static bool check_object(const struct grant *g)
{
    struct mkb_ddl *ddl = g->ddl;
    const struct mkb_full_name *on = &g->on;
    const struct mkb_database *home = mkb_catalog_database(ddl->catalog, on->database);

    if (g->level == ROUTINE)
        return mkb_database_get(home,
                                strcmp(g->def->level_kind, "FUNCTION") == 0
                                    ? MKB_NAMES_OF_FUNCTIONS
                                    : MKB_NAMES_OF_PROCEDURES,
                                on->name) ||
               mkb_ddl_fail(ddl, on->offset, ER_SP_DOES_NOT_EXIST, "routine '%.*s' does not exist",
                            MKB_SHOW(on->name));
    if (g->level != TABLE || g->all || g->named & CREATE ||
        mkb_catalog_view(ddl->catalog, on->database, on->name) ||
        mkb_catalog_need_table(ddl->catalog, NULL, on->database, on->name, ddl->err))
        return true;
    /* The server's own tables are not modelled, but are there. */
    if (ddl->err->status == MKB_UNSUPPORTED) {
        *ddl->err = (struct mkb_error){0};
        return true;
    }
    ddl->err->sql_code = ER_NO_SUCH_TABLE;
    return mkb_error_at_offset(ddl->err, on->offset);
}

static struct mkb_held_privileges *find_held(const struct grant *g, struct mkb_account *account)
{
    for (size_t i = 0; i < account->held.count; i++) {
        struct mkb_held_privileges *held = &account->held.items[i];

        if (mkb_slice_equal(held->database, g->on.database) &&
            mkb_slice_equal(held->object, g->on.name))
            return held;
    }
    return NULL;
}

static bool check_account(const struct grant *g, const struct mkb_account_def *def)
{
    struct mkb_ddl *ddl = g->ddl;
    const struct mkb_account_name *name = &def->name;
    struct mkb_account *account = mkb_account_named(ddl, name);
    const struct mkb_held_privileges *held = account ? find_held(g, account) : NULL;
    bool is_root = account && mkb_slice_is(account->user, "root");
    int code = g->level == TABLE     ? ER_NONEXISTING_TABLE_GRANT
               : g->level == ROUTINE ? ER_NONEXISTING_PROC_GRANT
                                     : ER_NONEXISTING_GRANT;

    if (!account)
        return false;
    if (!account->exists) {
        if (!g->revokes && !ddl->has[MKB_DATA_DICTIONARY] &&
            (def->password || def->hash || def->plugin.text.data ||
             !(ddl->settings->sql_mode & MKB_MODE_NO_AUTO_CREATE_USER)))
            return true;
        code = g->def->roles.count ? mkb_ddl_code(ddl, 0, ER_UNKNOWN_AUTHID, ER_PASSWORD_NO_MATCH)
               : !g->revokes       ? mkb_ddl_code(ddl, ER_PASSWORD_NO_MATCH,
                                                  ER_CANT_CREATE_USER_WITH_GRANT, ER_PASSWORD_NO_MATCH)
               : g->def->has_level ? code
                                   : ER_REVOKE_GRANTS;
        return mkb_ddl_fail(ddl, name->offset, code, "the account '%.*s'@'%.*s' does not exist",
                            MKB_SHOW(account->user), MKB_SHOW(account->host));
    }
    return !g->revokes || g->level == GLOBAL || is_root || (held && held->privileges) ||
           mkb_ddl_fail(ddl, name->offset, code, "'%.*s' has no such grant",
                        MKB_SHOW(account->user));
}

static bool change_account(const struct grant *g, struct mkb_account *account)
{
    struct mkb_ddl *ddl = g->ddl;
    struct mkb_arena *arena = &ddl->catalog->arena;
    struct mkb_held_privileges *held = find_held(g, account);
    uint64_t changed = g->named | g->on_columns | (g->def->with_option ? GRANT_OPTION : 0);

    for (size_t i = 0; g->all && i < MKB_COUNT(privileges); i++)
        changed |= privileges[i].levels & g->level ? (UINT64_C(1) << i) & ~GRANT_OPTION : 0;
    if (g->revokes && g->all && !g->def->has_level)
        account->held.count = 0;
    if (g->level == GLOBAL)
        return true;
    if (!held && !((held = mkb_list_add_in(arena, &account->held, ddl->err)) &&
                   mkb_arena_copy(arena, g->on.database, &held->database, ddl->err) &&
                   mkb_arena_copy(arena, g->on.name, &held->object, ddl->err)))
        return false;
    held->privileges = g->revokes ? held->privileges & ~changed : held->privileges | changed;
    return true;
}

static void put_columns(const struct grant *g, const char *privilege)
{
    struct mkb_ddl *ddl = g->ddl;
    const char *lead = " (";

    for (size_t i = 0; i < g->def->privileges.count; i++) {
        const struct mkb_privilege *typed = &g->def->privileges.items[i];

        for (size_t j = 0; mkb_slice_is(typed->name.text, privilege) && j < typed->columns.count;
             j++) {
            mkb_put_text(&ddl->text, lead);
            if (ddl->has[MKB_DATA_DICTIONARY])
                mkb_ddl_put_name(ddl, typed->columns.items[j].text);
            else
                mkb_put_slice(&ddl->text, typed->columns.items[j].text);
            lead = ", ";
        }
    }
    mkb_put_byte(&ddl->text, ')');
}

static void put_privileges(const struct grant *g)
{
    struct mkb_ddl *ddl = g->ddl;
    uint64_t named = g->named & (ddl->has[MKB_DATA_DICTIONARY] ? ~0 : ~GRANT_OPTION);
    const char *lead = "";

    for (size_t i = 0; i < MKB_COUNT(privileges); i++) {
        if (g->on_columns >> i & 1) {
            mkb_put_format(&ddl->text, "%s%s", lead, privileges[i].name);
            put_columns(g, privileges[i].name);
            lead = ", ";
        }
        if (named >> i & 1) {
            mkb_put_format(&ddl->text, "%s%s", lead, privileges[i].name);
            lead = ", ";
        }
    }
    for (size_t i = 0; i < g->def->privileges.count; i++) {
        if (is_dynamic(ddl, g->def->privileges.items[i].name.text)) {
            mkb_put_text(&ddl->text, lead);
            mkb_put_slice(&ddl->text, g->def->privileges.items[i].name.text);
            lead = ", ";
        }
    }
    mkb_put_text(&ddl->text, *lead ? "" : g->all ? "ALL PRIVILEGES" : "USAGE");
}

/* Up to the accounts. */
static void put_head(const struct grant *g)
{
    struct mkb_ddl *ddl = g->ddl;

    mkb_put_text(&ddl->text, "GRANT ");
    put_privileges(g);
    mkb_put_text(&ddl->text, " ON ");
    if (g->level == ROUTINE)
        mkb_put_format(&ddl->text, "%s ", g->def->level_kind);
    if (g->level == GLOBAL)
        mkb_put_byte(&ddl->text, '*');
    else
        mkb_ddl_put_name(ddl, g->on.database);
    mkb_put_byte(&ddl->text, '.');
    if (g->on.name.data)
        mkb_ddl_put_name(ddl, g->on.name);
    else
        mkb_put_byte(&ddl->text, '*');
    mkb_put_text(&ddl->text, " TO ");
}

static bool check_roles(struct mkb_ddl *ddl, const mkb_account_names *roles)
{
    for (size_t i = 0; i < roles->count; i++) {
        const struct mkb_account *role = mkb_account_named(ddl, &roles->items[i]);

        if (!role)
            return false;
        if (!role->exists)
            return mkb_ddl_fail(ddl, roles->items[i].offset,
                                mkb_ddl_code(ddl, 0, ER_UNKNOWN_AUTHID, ER_MARIA_INVALID_ROLE),
                                "the role '%.*s' does not exist", MKB_SHOW(role->user));
    }
    return true;
}

bool mkb_ddl_grant(struct mkb_ddl *ddl)
{
    const struct mkb_grant *def = &ddl->statement->grant;
    struct grant g = {ddl, def, ddl->statement->kind == MKB_STATEMENT_REVOKE};
    bool rewrites = !g.revokes && !def->roles.count;

    if (!find_level(&g) || !read_privileges(&g) || !check_roles(ddl, &def->roles) ||
        (!g.revokes && !check_object(&g)))
        return false;
    for (size_t i = 0; i < def->accounts.count; i++) {
        if (!check_account(&g, &def->accounts.items[i]))
            return false;
    }
    if (rewrites)
        put_head(&g);
    for (size_t i = 0; i < def->accounts.count; i++) {
        struct mkb_account *account = mkb_account_named(ddl, &def->accounts.items[i].name);

        if (!account || !change_account(&g, account))
            return false;
        account->exists = true;
        mkb_put_text(&ddl->text, rewrites && i ? "," : "");
        if (rewrites &&
            !mkb_account_put_definition(ddl, account, &def->accounts.items[i], &account->plugin))
            return false;
    }
    if (rewrites && (def->with_option || g.named & GRANT_OPTION))
        mkb_put_text(&ddl->text, " WITH GRANT OPTION");
    if (g.level != GLOBAL)
        mkb_ddl_touch(ddl, g.on.database);
    ddl->event.has_invoker =
        !def->roles.count && (def->has_level || ddl->has[MKB_REVOKE_ALL_HAS_INVOKER]);
    ddl->event.not_ddl = g.on_columns;
    return mkb_account_log(ddl);
}
