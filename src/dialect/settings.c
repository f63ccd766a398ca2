/* Finding a setting by name, and the rules of where it can be set. */
#include "base/sql_error.h"
#include "base/text.h"
#include "base/units.h"
#include "dialect/charset.h"
#include "dialect/settings_table.h"

struct name {
    uint8_t text[96];
    struct mkb_slice key; /* in lower case, with underscores */
};

static void normalise(struct name *name, struct mkb_slice typed)
{
    name->key = mkb_slice_of(name->text, MKB_MIN(typed.size, sizeof name->text));
    for (size_t i = 0; i < name->key.size; i++)
        name->text[i] = typed.data[i] == '-' ? '_' : mkb_lower(typed.data[i]);
}

/* With no dialect, the first row of that name in any version. */
static const struct mkb_setting *find(struct mkb_slice key, const struct mkb_dialect *dialect)
{
    for (const struct mkb_setting *setting = mkb_setting_table; setting->name; setting++) {
        if (mkb_slice_equal(key, mkb_slice_text(setting->name)) &&
            (!dialect || mkb_dialect_within(dialect, setting->versions)))
            return setting;
    }
    return NULL;
}

static bool is_real(struct mkb_slice key)
{
    return find(key, NULL) || mkb_setting_is_unkept(key);
}

static bool fail_unknown(struct mkb_slice key, const struct mkb_dialect *dialect,
                         struct mkb_error *err)
{
    struct mkb_suggestion suggestion = {.typed = key};

    if (find(key, NULL))
        return mkb_fail_sql(err, ER_UNKNOWN_SYSTEM_VARIABLE,
                            "%s has no setting '%.*s'; remove it or choose another version",
                            dialect->name, MKB_SHOW(key));
    for (const struct mkb_setting *setting = mkb_setting_table; setting->name; setting++) {
        if (mkb_dialect_within(dialect, setting->versions))
            mkb_suggestion_offer(&suggestion, mkb_slice_text(setting->name));
    }
    mkb_setting_offer_unkept(&suggestion);
    mkb_fail_sql(err, ER_UNKNOWN_SYSTEM_VARIABLE, "unknown setting '%.*s'", MKB_SHOW(key));
    return mkb_error_suggest(err, &suggestion);
}

static bool drop_prefix(struct mkb_slice *key, const char *prefix)
{
    size_t size = strlen(prefix);

    if (key->size <= size || memcmp(key->data, prefix, size) != 0)
        return false;
    *key = mkb_slice_after(*key, size);
    return true;
}

/* In an option file everything is text, and a switch with no value is on. */
static bool read_option(const struct mkb_setting *setting, struct mkb_setting_value *value,
                        struct mkb_error *err)
{
    switch (setting->type) {
    case MKB_AS_NUMBER:
    case MKB_AS_SIZE:
        value->kind = MKB_SETTING_NUMBER;
        if (mkb_parse_size(value->text, &value->number) &&
            (setting->type == MKB_AS_SIZE ||
             (value->number >= setting->least && value->number <= setting->most)))
            return true;
        return mkb_fail(err, MKB_INVALID,
                        "%s is a number from %" PRIu64 " to %" PRIu64 ", not '%.*s'", setting->name,
                        setting->least, setting->most, MKB_SHOW(value->text));
    case MKB_AS_SWITCH:
    case MKB_AS_CHOICE:
        if (!value->text.size && !strncmp(setting->choices, "OFF,ON", strlen("OFF,ON")))
            value->text = MKB_LITERAL("ON");
        /* fall through */
    case MKB_AS_SQL_MODE:
        if (mkb_parse_uint(value->text, &value->number))
            value->kind = MKB_SETTING_NUMBER;
        return true;
    default:
        return true;
    }
}

static bool store_option(const struct mkb_setting *setting, struct mkb_settings *settings,
                         const struct mkb_dialect *dialect, struct mkb_setting_value *value,
                         struct mkb_error *err)
{
    const struct mkb_collation *collation = settings->collation_server;
    struct mkb_settings lenient = *settings;

    /* Options are read before sql_mode can make a rounded size an error. */
    lenient.sql_mode = 0;
    if (!read_option(setting, value, err) ||
        !mkb_setting_store(setting, &lenient, dialect, value, err))
        return false;
    memcpy((char *)settings + setting->offset, (char *)&lenient + setting->offset, setting->size);

    /* collation_server holds whether it comes before or after its character set. */
    if (setting->type == MKB_AS_CHARSET &&
        settings->collation_server->charset == collation->charset)
        settings->collation_server = collation;
    settings->collation_database = settings->collation_server;
    return true;
}

static bool configure(struct mkb_settings *settings, const struct mkb_dialect *dialect,
                      struct mkb_slice key, struct mkb_slice text, bool *bad_name,
                      struct mkb_error *err)
{
    struct mkb_setting_value value = {.kind = MKB_SETTING_TEXT, .text = mkb_slice_trim(text)};
    bool loose = drop_prefix(&key, "loose_"), on = true;
    struct mkb_slice bare = key;

    if (!is_real(key) && (drop_prefix(&bare, "skip_") || drop_prefix(&bare, "disable_")) &&
        is_real(bare) && (!value.text.size || mkb_parse_bool(value.text, &on))) {
        key = bare;
        value.text = mkb_slice_text(on ? "OFF" : "ON");
    }

    const struct mkb_setting *setting = find(key, dialect);

    if (setting && setting->places & MKB_AT_START)
        return store_option(setting, settings, dialect, &value, err);
    if (!setting && mkb_setting_is_unkept(key))
        return mkb_setting_check_unkept(key, &value, err);
    *bad_name = true;
    if (setting)
        return mkb_fail(err, MKB_INVALID, "%s is not an option of the server; use SET in a step",
                        setting->name);
    return loose || fail_unknown(key, dialect, err);
}

bool mkb_settings_configure(struct mkb_settings *settings, const struct mkb_dialect *dialect,
                            struct mkb_slice name, struct mkb_slice value, bool *bad_name,
                            struct mkb_error *err)
{
    struct name normal;

    *bad_name = false;
    normalise(&normal, mkb_slice_trim(name));
    if (configure(settings, dialect, normal.key, value, bad_name, err))
        return true;
    if (err->status == MKB_SQL_ERROR) {
        err->status = MKB_INVALID;
        err->sql_code = 0;
    }
    return false;
}

bool mkb_settings_check(const struct mkb_settings *settings, struct mkb_error *err)
{
    if (settings->gtid_mode == MKB_GTID_MODE_ON &&
        settings->enforce_gtid_consistency != MKB_GTID_CONSISTENCY_ON)
        return mkb_fail(err, MKB_INVALID,
                        "gtid_mode ON, the default here, needs enforce_gtid_consistency ON; for "
                        "anonymous transactions set gtid_mode to OFF too");
    return true;
}

static bool check_scope(const struct mkb_setting *setting, enum mkb_setting_scope scope,
                        struct mkb_error *err)
{
    if (!(setting->places & (MKB_IN_GLOBAL | MKB_IN_SESSION)))
        return mkb_fail_sql(err, ER_INCORRECT_GLOBAL_LOCAL_VAR,
                            "%s is read only; set it under 'server'", setting->name);
    if (scope == MKB_SCOPE_GLOBAL && !(setting->places & MKB_IN_GLOBAL))
        return mkb_fail_sql(err, ER_LOCAL_VARIABLE, "%s belongs to a session; leave out GLOBAL",
                            setting->name);
    if (scope == MKB_SCOPE_SESSION && !(setting->places & MKB_IN_SESSION))
        return mkb_fail_sql(err, ER_GLOBAL_VARIABLE, "%s is server-wide; use SET GLOBAL",
                            setting->name);
    return true;
}

bool mkb_settings_set(struct mkb_settings *settings, const struct mkb_settings *global,
                      const struct mkb_dialect *dialect, enum mkb_setting_scope scope,
                      struct mkb_slice name, const struct mkb_setting_value *value,
                      struct mkb_error *err)
{
    struct mkb_settings defaults;
    struct name normal;

    normalise(&normal, name);

    const struct mkb_setting *setting = find(normal.key, dialect);

    if (!setting && mkb_setting_is_unkept(normal.key))
        return mkb_setting_check_unkept(normal.key, value, err);
    if (!setting)
        return fail_unknown(normal.key, dialect, err);
    if (!check_scope(setting, scope, err))
        return false;
    if (value->kind != MKB_SETTING_DEFAULT)
        return mkb_setting_store(setting, settings, dialect, value, err);
    if (scope == MKB_SCOPE_GLOBAL)
        mkb_settings_init(&defaults, dialect);
    else
        defaults = *global;
    memcpy((char *)settings + setting->offset, (char *)&defaults + setting->offset, setting->size);
    return true;
}

bool mkb_settings_get(const struct mkb_settings *session, const struct mkb_settings *global,
                      const struct mkb_dialect *dialect, struct mkb_slice name,
                      struct mkb_setting_value *value, struct mkb_buf *scratch,
                      struct mkb_error *err)
{
    struct name normal;

    normalise(&normal, name);

    const struct mkb_setting *setting = find(normal.key, dialect);

    if (!setting && mkb_setting_is_unkept(normal.key))
        return mkb_refuse(err, "@@%.*s cannot be read: its value is not kept", MKB_SHOW(name));
    if (!setting)
        return fail_unknown(normal.key, dialect, err);
    mkb_setting_load(setting, setting->places & MKB_IN_SESSION ? session : global, dialect, value,
                     scratch);
    return mkb_buf_check(scratch, err);
}

const char *mkb_settings_name(const struct mkb_dialect *dialect, size_t index)
{
    for (const struct mkb_setting *setting = mkb_setting_table; setting->name; setting++) {
        if (!setting->is_alias && mkb_dialect_within(dialect, setting->versions) && !index--)
            return setting->name;
    }
    return NULL;
}
