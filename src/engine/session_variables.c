/* User variables, and reading the server's. */
#include "dialect/charset.h"
#include "engine/catalog_edit.h"
#include "engine/session.h"
#include "engine/transaction.h"
#include "types/decimal.h"

void mkb_user_variables_free(struct mkb_user_variables *variables)
{
    for (size_t i = 0; i < variables->by_name.entries.count; i++)
        free(variables->by_name.entries.items[i].pointer);
    mkb_map_free(&variables->by_name);
}

struct mkb_user_variable *mkb_user_variable_find(const struct mkb_user_variables *variables,
                                                 struct mkb_slice name)
{
    struct mkb_folded_name room;

    return mkb_named_get(&variables->by_name, mkb_fold_name(name, &room));
}

void mkb_user_variable_read(const struct mkb_user_variables *variables, struct mkb_slice name,
                            struct mkb_value *value)
{
    const struct mkb_user_variable *variable = mkb_user_variable_find(variables, name);

    *value = variable ? variable->value : (struct mkb_value){0};
}

bool mkb_user_variable_write(struct mkb_session *session, struct mkb_slice name,
                             const struct mkb_value *value, struct mkb_error *err)
{
    struct mkb_folded_name room;
    struct mkb_map_entry *entry =
        mkb_map_insert(&session->variables.by_name, mkb_fold_name(name, &room), err);
    struct mkb_value kept = *value;
    struct mkb_slice payload = {0};
    struct mkb_user_variable *variable, *old;

    /* A variable holds a number or a string, and knows nothing of where that came from. */
    if (!entry || (kept.kind > MKB_VALUE_STRING &&
                   !mkb_value_to_string(&session->values, value, NULL, &kept)))
        return false;
    kept.is_boolean = kept.is_hex_literal = false;
    kept.origin = NULL;
    if (kept.kind == MKB_VALUE_STRING)
        payload = kept.bytes;
    else if (kept.kind == MKB_VALUE_DECIMAL)
        payload = mkb_slice_of(kept.decimal, sizeof *kept.decimal);
    old = entry->pointer;
    name = old ? old->name : name;
    variable = malloc(sizeof *variable + payload.size + name.size);
    if (!variable)
        return mkb_fail_memory(err);
    variable->name = mkb_slice_of((uint8_t *)variable->payload + payload.size, name.size);
    mkb_store_slice((uint8_t *)variable->payload + payload.size, name);
    variable->event = old ? old->event : 0;
    variable->connection = session->settings.collation_connection;
    if (payload.size)
        memcpy(variable->payload, payload.data, payload.size);
    if (kept.kind == MKB_VALUE_STRING)
        kept.bytes.data = (const uint8_t *)variable->payload;
    else if (kept.kind == MKB_VALUE_DECIMAL)
        kept.decimal = (const struct mkb_decimal *)variable->payload;
    variable->value = kept;
    free(old);
    entry->pointer = variable;
    return true;
}

/* Those that are a session's running state or the log's. Text is written to `text`. */
static bool read_state(struct mkb_session *session, struct mkb_slice name,
                       struct mkb_setting_value *value, struct mkb_buf *text)
{
    *value = (struct mkb_setting_value){MKB_SETTING_NUMBER};
    if (mkb_slice_is(name, "last_insert_id") || mkb_slice_is(name, "identity")) {
        value->number = session->last_insert_id;
    } else if (mkb_slice_is(name, "insert_id")) {
        value->number = session->insert_id;
    } else if (mkb_slice_is(name, "pseudo_thread_id")) {
        value->number = session->thread_id;
    } else if (mkb_slice_is(name, "in_transaction")) {
        value->number = mkb_session_in_transaction(session);
    } else if (mkb_slice_is(name, "transaction_read_only") || mkb_slice_is(name, "tx_read_only")) {
        value->number = session->read_only;
    } else {
        if (mkb_slice_is(name, "gtid_next"))
            mkb_log_print_gtid_next(session->log, text);
        else if (mkb_slice_is(name, "gtid_executed") || mkb_slice_is(name, "gtid_binlog_state"))
            mkb_log_print_executed(session->engine->log, text);
        else
            return false;
        *value = (struct mkb_setting_value){MKB_SETTING_TEXT, .text = mkb_buf_slice(text)};
    }
    return true;
}

bool mkb_system_variable_read(struct mkb_session *session, struct mkb_slice name, bool global,
                              struct mkb_value *value, struct mkb_error *err)
{
    const struct mkb_settings *server = &session->engine->settings;
    struct mkb_setting_value setting;
    struct mkb_buf text = {0};
    bool ok;

    *value = (struct mkb_value){0};
    if (mkb_slice_is(name, "timestamp")) {
        *value = (struct mkb_value){MKB_VALUE_DOUBLE, .real = (double)session->running.time / 1e6};
        return true;
    }
    ok = (read_state(session, name, &setting, &text) ||
          mkb_settings_get(global ? server : &session->settings, server, session->dialect, name,
                           &setting, &text, err)) &&
         mkb_buf_check(&text, err);
    if (ok && setting.kind == MKB_SETTING_NUMBER) {
        value->kind = setting.negative || setting.number <= 1 ? MKB_VALUE_INT : MKB_VALUE_UINT;
        value->natural = setting.negative ? -setting.number : setting.number;
    } else if (ok && setting.kind == MKB_SETTING_TEXT) {
        value->kind = MKB_VALUE_STRING;
        value->collation = mkb_collation_by_id(MKB_UTF8MB3_GENERAL_CI);
        ok = mkb_arena_copy(&session->arena, setting.text, &value->bytes, err);
    }
    mkb_buf_free(&text);
    return ok;
}
