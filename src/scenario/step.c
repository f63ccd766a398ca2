/* The keys that all kinds of steps share. */
#include "base/units.h"
#include "scenario/moment.h"
#include "scenario/scenario.h"

#define KEY_OF(name) #name,
#define KIND_OF(name) &mkb_##name##_step,

/* The options' keys, then the kinds'. */
static const char *const step_keys[] = {
    "session", "at",    "takes",
    "fails",   "waits", "pin",
    "gtid",    "tear",  MKB_EACH_STEP_KIND(KEY_OF) NULL,
};
static const struct mkb_step_kind *const kinds[] = {MKB_EACH_STEP_KIND(KIND_OF)};

static const char *const pin_keys[] = {
    [MKB_PIN_THREAD_ID] = "thread_id", [MKB_PIN_TABLE_ID] = "table_id", [MKB_PIN_XID] = "xid",
    [MKB_PIN_EXEC_TIME] = "exec_time", [MKB_PIN_COUNT] = "server_id",   NULL,
};

struct mkb_step mkb_step_plain(const struct mkb_step_kind *kind)
{
    static const struct mkb_step_extras none;

    return (struct mkb_step){.kind = kind, .session = MKB_LITERAL("main"), .extras = &none};
}

static bool compile_at(const struct mkb_yaml *node, struct mkb_step *step, struct mkb_error *err)
{
    struct mkb_slice text = mkb_slice_trim(node->text);
    uint64_t delay;

    if (!text.size || text.data[0] != '+') {
        step->starts = MKB_STARTS_AT;
        if (mkb_yaml_moment(node, "'at'", &step->at, err))
            return true;
        if (mkb_parse_duration(text, &delay) && !mkb_is_digit(text.data[text.size - 1]))
            mkb_error_append(err, "; for a time after the step before, write +%.*s",
                             MKB_SHOW(text));
        return false;
    }
    if (!mkb_parse_duration(mkb_slice_after(text, 1), &delay) || delay > MKB_LAST_MOMENT)
        return mkb_yaml_fail(node, err, "'at' must be a delay such as +90s or +1h30m, not '%.*s'",
                             MKB_SHOW(text));
    step->starts = MKB_STARTS_AFTER;
    step->at = (int64_t)delay;
    return true;
}

static bool compile_pins(const struct mkb_yaml *node, struct mkb_step_extras *extras,
                         struct mkb_error *err)
{
    static const uint64_t most[MKB_PIN_COUNT] = {
        [MKB_PIN_THREAD_ID] = UINT32_MAX,
        [MKB_PIN_TABLE_ID] = (UINT64_C(1) << 48) - 2,
        [MKB_PIN_XID] = UINT64_MAX,
        [MKB_PIN_EXEC_TIME] = UINT32_MAX,
    };
    const struct mkb_yaml *values[MKB_COUNT(pin_keys)];
    uint64_t server_id = 0;

    if (!mkb_yaml_fields(node, "'pin'", pin_keys, values, err) ||
        !mkb_yaml_uint(values[MKB_PIN_COUNT], "server_id", 1, UINT32_MAX, &server_id, err))
        return false;
    extras->server_id = (uint32_t)server_id;
    for (size_t pin = 0; pin < MKB_PIN_COUNT; pin++) {
        extras->pins.has[pin] = values[pin];
        if (!mkb_yaml_uint(values[pin], pin_keys[pin], pin == MKB_PIN_XID, most[pin],
                           &extras->pins.value[pin], err))
            return false;
    }
    return true;
}

static bool compile_extras(struct mkb_scenario *scenario, const struct mkb_yaml *values[],
                           struct mkb_step *step, struct mkb_error *err)
{
    struct mkb_step_extras *extras =
        mkb_arena_new(&scenario->arena, struct mkb_step_extras, 1, err);
    const struct mkb_yaml *gtid = values[MKB_STEP_GTID];
    uint64_t fails = 0;

    if (!extras || !mkb_yaml_duration(values[MKB_STEP_TAKES], "'takes'", &extras->takes, err) ||
        !mkb_yaml_uint(values[MKB_STEP_FAILS], "'fails', a MySQL error number,", 1, UINT16_MAX,
                       &fails, err) ||
        !mkb_yaml_bool(values[MKB_STEP_WAITS], "'waits'", &extras->waits, err) ||
        !mkb_yaml_uint(values[MKB_STEP_TEAR], "'tear', a number of bytes,", 1, INT64_MAX,
                       &extras->tear, err) ||
        (values[MKB_STEP_PIN] && !compile_pins(values[MKB_STEP_PIN], extras, err)))
        return false;
    if (extras->takes > MKB_LAST_MOMENT)
        return mkb_yaml_fail(values[MKB_STEP_TAKES], err,
                             "'takes' is past the end of time in 2106");
    extras->fails = (int)fails;
    step->extras = extras;
    if (!gtid)
        return true;
    extras->gtid = mkb_yaml_keep(gtid, &scenario->arena, err);
    return extras->gtid && mkb_yaml_expect(gtid, MKB_YAML_SCALAR, "'gtid'", err);
}

static bool compile_options(struct mkb_scenario *scenario, const struct mkb_yaml *values[],
                            const char *kind, struct mkb_step *step, struct mkb_error *err)
{
    bool has_extras = false;

    for (size_t option = 0; option < MKB_STEP_OPTION_COUNT; option++) {
        if (values[option] && !(step->kind->options & 1U << option))
            return mkb_yaml_fail(values[option], err, "'%s' does not go with '%s'; remove it",
                                 step_keys[option], kind);
        has_extras |= values[option] && option > MKB_STEP_AT;
    }
    if (!mkb_yaml_text(values[MKB_STEP_SESSION], "'session'", &step->session, err))
        return false;
    step->session = mkb_slice_trim(step->session);
    if (!step->session.size)
        return mkb_yaml_fail(values[MKB_STEP_SESSION], err, "'session' needs a name");
    return (!values[MKB_STEP_AT] || compile_at(values[MKB_STEP_AT], step, err)) &&
           (!has_extras || compile_extras(scenario, values, step, err));
}

static bool compile_mapping(struct mkb_scenario *scenario, const struct mkb_yaml *node,
                            bool in_setup, struct mkb_step *step, struct mkb_error *err)
{
    const struct mkb_yaml *values[MKB_COUNT(step_keys)];
    const char *kind = NULL;

    if (!mkb_yaml_fields(node, "a step", step_keys, values, err))
        return false;
    for (size_t i = MKB_STEP_OPTION_COUNT; step_keys[i]; i++) {
        if (!values[i])
            continue;
        if (kind)
            return mkb_yaml_fail(values[i], err, "a step cannot have both '%s' and '%s'; make two",
                                 kind, step_keys[i]);
        kind = step_keys[i];
        step->kind = kinds[i - MKB_STEP_OPTION_COUNT];
        step->value = values[i];
    }
    if (!kind) {
        mkb_yaml_fail(node, err, "this step does nothing; give it 'sql'");
        for (size_t i = MKB_STEP_OPTION_COUNT + 1; step_keys[i]; i++)
            mkb_error_append(err, "%s'%s'", step_keys[i + 1] ? ", " : " or ", step_keys[i]);
        return false;
    }
    if (in_setup && (step->kind->needs_log || values[MKB_STEP_TEAR] || values[MKB_STEP_GTID]))
        return mkb_yaml_fail(node, err, "'setup' comes before the log; move this step to 'steps'");
    return compile_options(scenario, values, kind, step, err);
}

bool mkb_step_compile(struct mkb_scenario *scenario, const struct mkb_yaml *node, bool in_setup,
                      struct mkb_step *step, struct mkb_error *err)
{
    *step = mkb_step_plain(&mkb_sql_step);
    step->value = node;
    if (node->kind != MKB_YAML_SCALAR && !compile_mapping(scenario, node, in_setup, step, err))
        return false;
    step->value = mkb_yaml_keep(step->value, &scenario->arena, err);
    return step->value && (!step->kind->compile || step->kind->compile(scenario, step, err));
}
