/* A setting's value, from and to its field. */
#include <stdio.h>

#include "base/sql_error.h"
#include "base/text.h"
#include "base/units.h"
#include "base/uuid.h"
#include "dialect/charset.h"
#include "dialect/settings_table.h"

#define IS_FIELD(setting, field) ((setting)->offset == offsetof(struct mkb_settings, field))

/* One assignment in progress. */
struct store {
    const struct mkb_setting *setting;
    const struct mkb_settings *settings;
    const struct mkb_dialect *dialect;
    const struct mkb_setting_value *value;
    void *field;
    struct mkb_error *err;
};

bool mkb_setting_next_item(const char **list, struct mkb_slice *item)
{
    if (!*list)
        return false;

    const char *end = strchrnul(*list, ',');

    *item = mkb_slice_of(*list, (size_t)(end - *list));
    *list = *end ? end + 1 : NULL;
    return true;
}

static void put_number(const struct store *store, uint64_t number)
{
    if (store->setting->size == sizeof(bool))
        *(bool *)store->field = number;
    else if (store->setting->size == sizeof(unsigned))
        *(unsigned *)store->field = (unsigned)number;
    else
        *(uint64_t *)store->field = number;
}

static uint64_t get_number(const struct mkb_setting *setting, const void *field)
{
    if (setting->size == sizeof(bool))
        return *(const bool *)field;
    return setting->size == sizeof(unsigned) ? *(const unsigned *)field : *(const uint64_t *)field;
}

static bool wrong_value(const struct store *store)
{
    const struct mkb_setting_value *value = store->value;
    const char *name = store->setting->name;

    if (value->kind == MKB_SETTING_NUMBER)
        return mkb_fail_sql(store->err, ER_WRONG_VALUE_FOR_VAR, "%s cannot be %s%" PRIu64, name,
                            value->negative ? "-" : "", value->number);
    if (value->kind == MKB_SETTING_NULL)
        return mkb_fail_sql(store->err, ER_WRONG_VALUE_FOR_VAR, "%s cannot be NULL", name);
    return mkb_fail_sql(store->err, ER_WRONG_VALUE_FOR_VAR, "%s cannot be '%.*s'", name,
                        MKB_SHOW(value->text));
}

static bool put_text(const struct store *store, struct mkb_slice text)
{
    if (text.size >= store->setting->size || (text.size && memchr(text.data, 0, text.size))) {
        wrong_value(store);
        mkb_error_append(store->err, "; it has at most %zu characters", store->setting->size - 1);
        return false;
    }
    snprintf(store->field, store->setting->size, "%.*s", MKB_SHOW(text));
    return true;
}

static bool store_number(const struct store *store)
{
    const struct mkb_setting *setting = store->setting;
    uint64_t given = store->value->negative ? 0 : store->value->number;
    uint64_t number = MKB_MIN(MKB_MAX(given, setting->least), setting->most);

    if (store->value->kind != MKB_SETTING_NUMBER)
        return mkb_fail_sql(store->err, ER_WRONG_TYPE_FOR_VAR, "%s takes a number", setting->name);
    if (setting->step)
        number -= number % setting->step;
    if ((number != given || store->value->negative) &&
        store->settings->sql_mode & MKB_MODE_STRICT_ALL_TABLES)
        return wrong_value(store);
    put_number(store, number);
    return true;
}

static bool fail_with_choices(const struct store *store)
{
    const char *list = store->setting->choices, *separator = "; use ";
    struct mkb_slice choice;

    wrong_value(store);
    while (mkb_setting_next_item(&list, &choice)) {
        if (choice.size && choice.data[0] == '!')
            continue;
        mkb_error_append(store->err, choice.size ? "%s%.*s" : "%s''", separator, MKB_SHOW(choice));
        separator =
            list && strchr(list, ',') && list[strcspn(list, ",") + 1] != '!' ? ", " : " or ";
    }
    return false;
}

static bool store_choice(const struct store *store)
{
    const struct mkb_setting_value *value = store->value;
    const char *list = store->setting->choices;
    struct mkb_slice text = value->text, choice;
    bool truth;

    if (value->kind == MKB_SETTING_TEXT && !strncmp(list, "OFF,", 4) &&
        mkb_parse_bool(text, &truth))
        text = mkb_slice_text(truth ? "ON" : "OFF");
    for (uint64_t index = 0; mkb_setting_next_item(&list, &choice); index++) {
        bool refused = choice.size && choice.data[0] == '!';

        choice = mkb_slice_after(choice, refused);
        if (value->kind == MKB_SETTING_NUMBER
                ? value->negative || value->number != index
                : value->kind != MKB_SETTING_TEXT || !mkb_slice_equal_fold(text, choice))
            continue;
        if (refused) {
            fail_with_choices(store);
            return mkb_refuse(store->err, "%s %.*s is not supported%s", store->setting->name,
                              MKB_SHOW(choice), strrchr(store->err->message, ';'));
        }
        if (store->setting->type == MKB_AS_NAME)
            return put_text(store, choice);
        put_number(store, store->setting->least + index);
        return true;
    }
    return fail_with_choices(store);
}

static bool store_sql_mode(const struct store *store)
{
    const struct mkb_setting_value *value = store->value;

    if (value->kind == MKB_SETTING_TEXT)
        return mkb_sql_mode_parse(store->field, value->text, store->dialect, store->err);
    if (value->kind == MKB_SETTING_NULL || value->negative)
        return wrong_value(store);
    return mkb_sql_mode_of_number(store->field, value->number, store->dialect, store->err);
}

static const struct mkb_collation *find_collation(const struct store *store)
{
    const struct mkb_setting_value *value = store->value;
    bool by_charset = store->setting->type == MKB_AS_CHARSET;

    if (value->kind == MKB_SETTING_NUMBER) {
        const struct mkb_collation *collation = mkb_collation_by_id(value->number);

        if (collation && !value->negative && mkb_collation_exists(collation, store->dialect))
            return collation;
        mkb_fail_sql(store->err, by_charset ? ER_UNKNOWN_CHARACTER_SET : ER_UNKNOWN_COLLATION,
                     "no collation has the id %" PRIu64, value->number);
        return NULL;
    }
    if (!by_charset)
        return mkb_collation_find(store->dialect, value->text, store->err);

    const struct mkb_charset *charset = mkb_charset_find(store->dialect, value->text, store->err);

    return charset ? mkb_charset_default(store->dialect, charset) : NULL;
}

static bool store_collation(const struct store *store)
{
    const struct mkb_collation *collation = NULL;

    if (store->value->kind != MKB_SETTING_NULL) {
        collation = find_collation(store);
        if (!collation)
            return false;
        if (IS_FIELD(store->setting, character_set_client) && collation->charset->min_bytes > 1)
            return wrong_value(store);
        if (IS_FIELD(store->setting, default_collation_for_utf8mb4) &&
            collation->id != MKB_UTF8MB4_GENERAL_CI && collation->id != MKB_UTF8MB4_0900_AI_CI)
            return mkb_fail_sql(store->err, ER_INVALID_DEFAULT_UTF8MB4_COLLATION,
                                "%s is utf8mb4_0900_ai_ci or utf8mb4_general_ci",
                                store->setting->name);
    } else if (!IS_FIELD(store->setting, character_set_results)) {
        return wrong_value(store);
    }
    *(const struct mkb_collation **)store->field = collation;
    return true;
}

/* An offset reads back with two digits on each side, and -00:00 as +00:00. */
static bool store_time_zone(const struct store *store)
{
    struct mkb_slice text = store->value->text;
    const uint8_t *colon = text.size ? memchr(text.data, ':', text.size) : NULL;
    uint64_t hours, minutes;

    if (mkb_slice_is(text, "SYSTEM"))
        return put_text(store, MKB_LITERAL("SYSTEM"));
    if (!colon || (text.data[0] != '+' && text.data[0] != '-'))
        return put_text(store, text);

    size_t at = (size_t)(colon - text.data);

    if (!mkb_parse_uint(mkb_slice_of(text.data + 1, at - 1), &hours) ||
        !mkb_parse_uint(mkb_slice_of(colon + 1, text.size - at - 1), &minutes))
        return put_text(store, text);
    snprintf(store->field, store->setting->size, "%c%02" PRIu64 ":%02" PRIu64,
             hours || minutes ? text.data[0] : '+', hours, minutes);
    return true;
}

static bool store_uuid(const struct store *store)
{
    uint8_t uuid[MKB_UUID_SIZE];

    if (!mkb_parse_uuid(store->value->text, uuid)) {
        wrong_value(store);
        mkb_error_append(store->err, "; write it like 3e11fa47-71ca-11e1-9e33-c80aa9429562");
        return false;
    }
    memcpy(store->field, uuid, sizeof uuid);
    return true;
}

/* The server drops the extension. The folder goes too: the files belong in the build's output. */
static bool store_base_name(const struct store *store)
{
    struct mkb_slice name = store->value->text;
    bool on;

    if (mkb_parse_bool(name, &on) && !on)
        return mkb_fail(store->err, MKB_INVALID, "with log_bin off there is no log to build");
    if (!name.size || mkb_parse_bool(name, &on))
        return true;
    for (size_t i = name.size; i-- > 0;) {
        if (name.data[i] == '/' || name.data[i] == '\\') {
            name = mkb_slice_of(name.data + i + 1, name.size - i - 1);
            break;
        }
    }

    const uint8_t *dot = memrchr(name.data, '.', name.size);
    bool printable = true;

    if (dot)
        name.size = (size_t)(dot - name.data);
    for (size_t i = 0; i < name.size; i++)
        printable &= name.data[i] >= ' ' && name.data[i] != 0x7f;
    if (!name.size || name.data[0] == '.' || !printable) {
        wrong_value(store);
        mkb_error_append(store->err, "; give the files a base name, such as mysql-bin");
        return false;
    }
    return put_text(store, name);
}

bool mkb_setting_store(const struct mkb_setting *setting, struct mkb_settings *settings,
                       const struct mkb_dialect *dialect, const struct mkb_setting_value *value,
                       struct mkb_error *err)
{
    const struct store store = {
        setting, settings, dialect, value, (char *)settings + setting->offset, err};

    switch (setting->type) {
    case MKB_AS_NUMBER:
    case MKB_AS_SIZE:
        return store_number(&store);
    case MKB_AS_SWITCH:
    case MKB_AS_CHOICE:
    case MKB_AS_NAME:
        return store_choice(&store);
    case MKB_AS_SQL_MODE:
        return store_sql_mode(&store);
    case MKB_AS_CHARSET:
    case MKB_AS_COLLATION:
        return store_collation(&store);
    case MKB_AS_TIME_ZONE:
        if (value->kind == MKB_SETTING_NUMBER)
            return mkb_fail_sql(err, ER_WRONG_TYPE_FOR_VAR, "%s takes text, such as '+05:30'",
                                setting->name);
        return value->kind == MKB_SETTING_NULL ? wrong_value(&store) : store_time_zone(&store);
    case MKB_AS_UUID:
        return store_uuid(&store);
    case MKB_AS_BASE_NAME:
        return store_base_name(&store);
    case MKB_AS_TEXT:
        break;
    }
    return put_text(&store, value->text);
}

static void put_choice(struct mkb_buf *out, const char *list, uint64_t index)
{
    struct mkb_slice choice = {0};

    while (mkb_setting_next_item(&list, &choice) && index)
        index--;
    mkb_put_slice(out, choice);
}

void mkb_setting_load(const struct mkb_setting *setting, const struct mkb_settings *settings,
                      const struct mkb_dialect *dialect, struct mkb_setting_value *value,
                      struct mkb_buf *scratch)
{
    const void *field = (const char *)settings + setting->offset;
    const struct mkb_collation *const *collation = field;
    size_t start = scratch->size;

    *value = (struct mkb_setting_value){.kind = MKB_SETTING_NUMBER,
                                        .is_switch = setting->type == MKB_AS_SWITCH ||
                                                     setting->type == MKB_AS_BASE_NAME};
    switch (setting->type) {
    case MKB_AS_BASE_NAME:
        value->number = 1;
        return;
    case MKB_AS_SWITCH:
    case MKB_AS_NUMBER:
    case MKB_AS_SIZE:
        value->number = get_number(setting, field);
        return;
    case MKB_AS_CHOICE:
        put_choice(scratch, setting->choices, get_number(setting, field) - setting->least);
        break;
    case MKB_AS_SQL_MODE:
        mkb_sql_mode_print(scratch, settings->sql_mode, dialect);
        break;
    case MKB_AS_CHARSET:
        if (!*collation) {
            value->kind = MKB_SETTING_NULL;
            return;
        }
        mkb_put_text(scratch, mkb_charset_name(dialect, (*collation)->charset));
        break;
    case MKB_AS_COLLATION:
        mkb_collation_name(scratch, dialect, *collation);
        break;
    case MKB_AS_UUID:
        mkb_put_uuid(scratch, field);
        break;
    case MKB_AS_NAME:
    case MKB_AS_TEXT:
    case MKB_AS_TIME_ZONE:
        mkb_put_text(scratch, field);
        break;
    }
    value->kind = MKB_SETTING_TEXT;
    value->text =
        scratch->size > start ? mkb_slice_after(mkb_buf_slice(scratch), start) : MKB_LITERAL("");
}
