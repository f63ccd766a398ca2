/*
 * The real settings that have no field: most cannot affect a log, and some only off their default.
 */
#include <stdio.h>

#include "base/units.h"
#include "dialect/settings_table.h"

/* A name that ends in * stands for all that start so. */
static const char inert[] =
#include "dialect/settings_inert.def"
    ;

/* These would change a log or a statement's outcome in ways that are not modelled. */
static const struct unmodelled {
    char name[44];
    char harmless[28]; /* the values that change nothing, the first being the default */
} unmodelled[] = {
    {"authentication_policy", "*,caching_sha2_password"},
    {"binlog_alter_two_phase", "OFF"},
    {"binlog_direct_non_transactional_updates", "OFF"},
    {"binlog_do_db", ""},
    {"binlog_encryption", "OFF"},
    {"binlog_ignore_db", ""},
    {"binlog_legacy_event_pos", "OFF"},
    {"binlog_storage_engine", ""},
    {"character_set_collations", ""},
    {"completion_type", "NO_CHAIN,0"},
    {"encrypt_binlog", "OFF"},
    {"enforce_storage_engine", ""},
    {"flashback", "OFF"},
    {"init_file", ""},
    {"innodb_force_primary_key", "OFF"},
    {"innodb_native_foreign_keys", "OFF"},
    {"lc_time_names", "en_US,0"},
    {"log_basename", ""},
    {"log_builtin_as_identified_by_password", "OFF"},
    {"old_mode", "UTF8_IS_UTF8MB3"},
    {"partial_revokes", "OFF"},
    {"server_id_bits", "32"},
    {"skip_replication", "OFF"},
    {"sql_if_exists", "OFF"},
    {"sql_safe_updates", "OFF"},
    {"sysdate_is_now", "OFF"},
    {"system_versioning_insert_history", "OFF"},
    {"transaction_read_only", "OFF"},
    {"tx_read_only", "OFF"},
    {"wsrep_on", "OFF"},
};

static const struct unmodelled *find_unmodelled(struct mkb_slice name)
{
    for (size_t i = 0; i < MKB_COUNT(unmodelled); i++) {
        if (mkb_slice_equal(name, mkb_slice_text(unmodelled[i].name)))
            return &unmodelled[i];
    }
    return NULL;
}

bool mkb_setting_is_unkept(struct mkb_slice name)
{
    const char *list = inert;
    struct mkb_slice known;

    while (mkb_setting_next_item(&list, &known)) {
        bool family = known.data[known.size - 1] == '*';

        if (family ? mkb_slice_starts_with(name, mkb_slice_of(known.data, known.size - 1))
                   : mkb_slice_equal(name, known))
            return true;
    }
    return find_unmodelled(name);
}

void mkb_setting_offer_unkept(struct mkb_suggestion *suggestion)
{
    const char *list = inert;
    struct mkb_slice known;

    for (size_t i = 0; i < MKB_COUNT(unmodelled); i++)
        mkb_suggestion_offer(suggestion, mkb_slice_text(unmodelled[i].name));
    while (mkb_setting_next_item(&list, &known)) {
        if (known.data[known.size - 1] != '*')
            mkb_suggestion_offer(suggestion, known);
    }
}

bool mkb_setting_check_unkept(struct mkb_slice name, const struct mkb_setting_value *value,
                              struct mkb_error *err)
{
    const struct unmodelled *setting = find_unmodelled(name);
    struct mkb_slice text = value->text, harmless;
    char digits[24];
    bool on;

    if (!setting || value->kind == MKB_SETTING_DEFAULT)
        return true;
    if (value->kind == MKB_SETTING_NUMBER) {
        snprintf(digits, sizeof digits, "%" PRIu64, value->number);
        text = mkb_slice_text(digits);
    }
    /* authentication_policy lists three factors, of which the later two are optional. */
    while (text.size && text.data[text.size - 1] == ',')
        text.size--;
    for (const char *list = setting->harmless; mkb_setting_next_item(&list, &harmless);) {
        if (mkb_slice_equal_fold(text, harmless) ||
            (mkb_slice_is(harmless, "OFF") && mkb_parse_bool(text, &on) && !on))
            return true;
    }
    mkb_refuse(err, "%s changes what a server logs, in a way that is not supported; remove it",
               setting->name);
    if (setting->harmless[0])
        mkb_error_append(err, " or set it to %.*s", (int)strcspn(setting->harmless, ","),
                         setting->harmless);
    return false;
}
