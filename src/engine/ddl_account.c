/* CREATE, ALTER, RENAME and DROP of users and roles. */
#include <openssl/sha.h>

#include "base/sql_error.h"
#include "base/sql_text.h"
#include "engine/ddl_account.h"

static const char native_plugin[] = "mysql_native_password";

bool mkb_ddl_account_name(struct mkb_ddl *ddl, const struct mkb_account_name *name,
                          struct mkb_slice *user, struct mkb_slice *host)
{
    struct mkb_folded_name room;

    *user = name->user.text.data ? name->user.text : MKB_LITERAL("root");
    *host = name->user.text.data ? MKB_LITERAL("%") : MKB_LITERAL("localhost");
    if (mkb_charset_length(mkb_charset_utf8(), *user) > (size_t)mkb_ddl_code(ddl, 32, 32, 128) ||
        name->host.text.size > (size_t)mkb_ddl_code(ddl, 60, 255, 255))
        return mkb_ddl_fail(ddl, name->offset, ER_WRONG_STRING_LENGTH,
                            "the user's name or host is too long");
    return !name->host.text.data ||
           mkb_arena_copy(ddl->scratch, mkb_fold_name(name->host.text, &room), host, ddl->err);
}

struct mkb_account *mkb_account_named(struct mkb_ddl *ddl, const struct mkb_account_name *name)
{
    struct mkb_arena *arena = &ddl->catalog->arena;
    uint8_t room[4 * MKB_MOST_NAME_BYTES];
    struct mkb_buf key = mkb_buf_fixed(room, sizeof room);
    struct mkb_slice user, host;
    struct mkb_map_entry *entry;
    struct mkb_account *account;

    if (!mkb_ddl_account_name(ddl, name, &user, &host))
        return NULL;
    mkb_put_slice(&key, user);
    mkb_put_byte(&key, 0);
    mkb_put_slice(&key, host);
    entry = mkb_map_insert(&ddl->catalog->accounts, mkb_buf_slice(&key), ddl->err);
    if (!entry || entry->pointer)
        return entry ? entry->pointer : NULL;
    account = entry->pointer = mkb_arena_new(arena, struct mkb_account, 1, ddl->err);
    if (!account)
        return NULL;
    account->user = mkb_slice_of(entry->key.data, user.size);
    account->host = mkb_slice_of(entry->key.data + user.size + 1, host.size);
    account->exists = mkb_slice_equal(mkb_buf_slice(&key), MKB_LITERAL("root\0localhost"));
    return account;
}

static void put_name(struct mkb_ddl *ddl, const struct mkb_account *account)
{
    mkb_put_sql_string(&ddl->text, account->user, "\\'");
    mkb_put_byte(&ddl->text, '@');
    mkb_put_sql_string(&ddl->text, account->host, "\\'");
}

bool mkb_account_log(struct mkb_ddl *ddl)
{
    if (ddl->statement->kind != MKB_STATEMENT_ALTER_ACCOUNT || ddl->has[MKB_DATA_DICTIONARY])
        mkb_ddl_touch(ddl, MKB_LITERAL("mysql"));
    if (!ddl->has[MKB_REWRITES_ACCOUNT_STATEMENTS])
        ddl->text.size = 0;
    ddl->event.atomic = true;
    return mkb_ddl_log(ddl);
}

static const char *find_plugin(struct mkb_ddl *ddl, struct mkb_slice name)
{
    const struct {
        const char *name;
        bool is_loaded;
    } plugins[] = {
        {native_plugin, ddl->has[MKB_LOADS_NATIVE_PASSWORD]},
        {"caching_sha2_password", ddl->has[MKB_HAS_CACHING_SHA2_PASSWORD]},
        {"sha256_password", ddl->has[MKB_HAS_SHA256_PASSWORD]},
        {"unix_socket", ddl->has[MKB_HAS_UNIX_SOCKET_PLUGIN]},
    };

    for (size_t i = 0; i < MKB_COUNT(plugins); i++) {
        if (plugins[i].is_loaded && mkb_slice_is(name, plugins[i].name))
            return plugins[i].name;
    }
    mkb_fail_sql(ddl->err, ER_PLUGIN_IS_NOT_LOADED, "this server has not loaded the plugin '%.*s'",
                 MKB_SHOW(name));
    return NULL;
}

static bool put_native_hash(struct mkb_ddl *ddl, struct mkb_slice password)
{
    uint8_t once[SHA_DIGEST_LENGTH], twice[SHA_DIGEST_LENGTH];

    if (!SHA1(password.data, password.size, once) || !SHA1(once, sizeof once, twice))
        return mkb_fail_memory(ddl->err);
    mkb_put_text(&ddl->text, "'*");
    for (size_t i = 0; i < sizeof twice; i++)
        mkb_put_format(&ddl->text, "%02X", twice[i]);
    mkb_put_byte(&ddl->text, '\'');
    return true;
}

static bool check_hash(struct mkb_ddl *ddl, const char *plugin, const struct mkb_expr *hash)
{
    struct mkb_slice text = hash->text;
    bool fits =
        plugin == native_plugin ? text.size == 41 && text.data[0] == '*' : text.data[0] == '$';
    int code = mkb_ddl_code(ddl, 0, ER_PASSWORD_FORMAT, ER_PASSWD_LENGTH);

    return fits || !code ||
           mkb_ddl_fail(ddl, hash->span.start, code, "this is no password hash of %s", plugin);
}

static bool put_secret(struct mkb_ddl *ddl, const char *plugin, const struct mkb_account_def *def)
{
    const struct mkb_expr *secret = def->hash ? def->hash : def->password;

    if (!secret || !secret->text.size)
        return true;
    /* The dictionary notes when the password changed. */
    ddl->session->values.used_zone = ddl->session->values.used_microseconds =
        ddl->has[MKB_DATA_DICTIONARY];
    mkb_put_text(&ddl->text, " AS ");
    if (def->hash) {
        mkb_put_sql_string(&ddl->text, secret->text, "\\'");
        return check_hash(ddl, plugin, secret);
    }
    if (!ddl->has[MKB_REWRITES_ACCOUNT_STATEMENTS] || !mkb_session_logs(ddl->session))
        return true;
    if (plugin == native_plugin)
        return put_native_hash(ddl, secret->text);
    return mkb_ddl_refuse(ddl, secret->span.start,
                          "the server would log this password's hash with a random salt; give the "
                          "hash instead: IDENTIFIED WITH %s AS '...'",
                          plugin);
}

bool mkb_account_put_definition(struct mkb_ddl *ddl, const struct mkb_account *account,
                                const struct mkb_account_def *def, const char **plugin)
{
    const char *usual = ddl->session->engine->settings.default_authentication_plugin;
    bool creates = ddl->statement->kind == MKB_STATEMENT_CREATE_ACCOUNT;

    put_name(ddl, account);
    *plugin = account->plugin;
    if (def->plugin.text.data)
        *plugin = find_plugin(ddl, def->plugin.text);
    else if (creates || !*plugin)
        *plugin = ddl->has[MKB_HAS_DEFAULT_PLUGIN_SETTING] ? find_plugin(ddl, mkb_slice_text(usual))
                                                           : native_plugin;
    if (!*plugin)
        return mkb_error_at_offset(ddl->err, def->name.offset);
    if (creates || def->plugin.text.data || def->hash || def->password)
        mkb_put_format(&ddl->text, " IDENTIFIED WITH '%s'", *plugin);
    return put_secret(ddl, *plugin, def);
}

static bool fail_operation(struct mkb_ddl *ddl, const struct mkb_account_def *def,
                           const struct mkb_account *account)
{
    if (ddl->statement->account.accounts.count > 1 && !ddl->has[MKB_DATA_DICTIONARY] &&
        ddl->statement->kind != MKB_STATEMENT_RENAME_ACCOUNT)
        return mkb_ddl_refuse(ddl, def->name.offset,
                              "'%.*s' %s, so this server would change only some of the accounts",
                              MKB_SHOW(account->user), account->exists ? "exists" : "is unknown");
    return mkb_ddl_fail(ddl, def->name.offset, ER_CANNOT_USER, "the account '%.*s'@'%.*s' %s",
                        MKB_SHOW(account->user), MKB_SHOW(account->host),
                        account->exists ? "exists already" : "does not exist");
}

struct change {
    struct mkb_account *account;
    const char *plugin;
};

static bool rename_accounts(struct mkb_ddl *ddl, const struct change *changes)
{
    const struct mkb_account_statement *statement = &ddl->statement->account;

    for (size_t i = 0; i < statement->accounts.count; i += 2) {
        struct mkb_account *from = changes[i].account, *to = changes[i + 1].account;

        if (!from->exists || to->exists) {
            if (i)
                return mkb_ddl_refuse(ddl, statement->accounts.items[i].name.offset,
                                      "a RENAME USER that fails halfway is not supported");
            return fail_operation(ddl, statement->accounts.items, from->exists ? to : from);
        }
        *to = (struct mkb_account){to->user, to->host, true, from->plugin, from->held};
        *from = (struct mkb_account){from->user, from->host};
    }
    return mkb_account_log(ddl);
}

static void put_options(struct mkb_buf *text, const struct mkb_account_options *options)
{
    const char *lead = " WITH";

    if (options->require)
        mkb_put_format(text, " %s", options->require);
    for (size_t i = 0; i < MKB_ACCOUNT_LIMIT_COUNT; i++) {
        if (!options->limits[i].name)
            continue;
        mkb_put_format(text, "%s %s %" PRIu64, lead, options->limits[i].name,
                       options->limits[i].value);
        lead = "";
    }
    if (options->expiry)
        mkb_put_format(text, " %s", options->expiry);
    if (options->expiry_days)
        mkb_put_format(text, " %" PRIu64 " DAY", options->expiry_days);
    if (options->lock)
        mkb_put_format(text, " %s", options->lock);
}

static bool prepare_changes(struct mkb_ddl *ddl, struct change *changes)
{
    const struct mkb_account_statement *statement = &ddl->statement->account;
    bool creates = ddl->statement->kind == MKB_STATEMENT_CREATE_ACCOUNT;
    bool defines = !statement->is_role && !statement->sets_default_roles &&
                   (creates || ddl->statement->kind == MKB_STATEMENT_ALTER_ACCOUNT);

    if (defines)
        mkb_put_format(&ddl->text, "%s USER %s", creates ? "CREATE" : "ALTER",
                       !statement->conditional ? ""
                       : creates               ? "IF NOT EXISTS "
                                               : "IF EXISTS ");
    for (size_t i = 0; i < statement->accounts.count; i++) {
        const struct mkb_account_def *def = &statement->accounts.items[i];
        struct mkb_account *account = changes[i].account;

        if (account->exists == creates && !statement->conditional)
            return fail_operation(ddl, def, account);
        ddl->event.has_invoker |=
            !def->name.user.text.data && !(defines && ddl->has[MKB_REWRITES_ACCOUNT_STATEMENTS]);
        mkb_put_text(&ddl->text, defines && i ? "," : "");
        if (defines && !mkb_account_put_definition(ddl, account, def, &changes[i].plugin))
            return false;
    }
    put_options(&ddl->text, &statement->options);
    return true;
}

bool mkb_ddl_account(struct mkb_ddl *ddl)
{
    const struct mkb_account_statement *statement = &ddl->statement->account;
    enum mkb_statement_kind verb = ddl->statement->kind;
    size_t count = statement->accounts.count;
    struct change *changes = mkb_arena_new(ddl->scratch, struct change, count, ddl->err);
    bool creates = verb == MKB_STATEMENT_CREATE_ACCOUNT, changed = false;

    for (size_t i = 0; i < count; i++) {
        if (!changes ||
            !(changes[i].account = mkb_account_named(ddl, &statement->accounts.items[i].name)))
            return false;
    }
    if (verb == MKB_STATEMENT_RENAME_ACCOUNT)
        return rename_accounts(ddl, changes);
    if (!prepare_changes(ddl, changes))
        return false;
    for (size_t i = 0; i < count; i++) {
        struct mkb_account *account = changes[i].account;

        if (account->exists == creates)
            continue;
        changed = true;
        if (changes[i].plugin)
            account->plugin = changes[i].plugin;
        account->exists = verb != MKB_STATEMENT_DROP_ACCOUNT;
        if (!account->exists)
            account->held.count = 0;
    }
    if (!changed && verb != MKB_STATEMENT_DROP_ACCOUNT && !ddl->has[MKB_DATA_DICTIONARY] &&
        !(creates && ddl->has[MKB_LOGS_CREATE_OF_EXISTING_ACCOUNT]))
        return true;
    ddl->event.has_invoker |=
        creates && statement->is_role && ddl->has[MKB_CREATE_ROLE_HAS_INVOKER];
    return mkb_account_log(ddl);
}
