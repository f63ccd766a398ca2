/* From a file to a scenario: the keys at its top, and its lists of steps. */
#include "scenario/scenario.h"

#include "dialect/charset.h"
#include "scenario/given_log.h"
#include "scenario/moment.h"

enum top_key {
    SERVER,
    START,
    FIRST_FILE,
    SEED,
    DATABASE,
    SETUP,
    STEPS,
    END,
    SERVE
};

static const char *const scenario_keys[] = {
    [SERVER] = "server",         [START] = "start",
    [FIRST_FILE] = "first_file", [SEED] = "seed",
    [DATABASE] = "database",     [SETUP] = "setup",
    [STEPS] = "steps",           [END] = "end",
    [SERVE] = "serve",           NULL,
};

#define DEFAULT_START INT64_C(1704067200000000) /* 2024-01-01 00:00:00 UTC */
#define MOST_YAML_BYTES ((size_t)1 << 30)

static bool is_key(const struct mkb_yaml *key, enum top_key name)
{
    return mkb_yaml_key_is(key, mkb_slice_text(scenario_keys[name]));
}

static bool holds_steps(const struct mkb_yaml *key)
{
    return is_key(key, STEPS) || is_key(key, SETUP);
}

/* A list within the list, such as an alias gives, adds each of its steps. */
static bool add_steps(struct mkb_scenario *scenario, mkb_steps *steps, const struct mkb_yaml *node,
                      struct mkb_error *err)
{
    if (node->kind == MKB_YAML_LIST) {
        for (size_t i = 0; i < node->count; i++) {
            if (!add_steps(scenario, steps, node->items[i], err))
                return false;
        }
        return true;
    }
    if (steps == &scenario->steps && !steps->count && !scenario->given &&
        mkb_given_log_starts(node) && !(scenario->given = mkb_given_log_new(err)))
        return false;
    if (steps == &scenario->steps && scenario->given)
        return mkb_given_log_step(scenario->given, node, err);
    if (steps->count && steps->items[steps->count - 1].extras->tear)
        return mkb_yaml_fail(node, err,
                             "no step can follow one with 'tear': a server that starts again cuts "
                             "the torn tail off, which 'restart: crash' gives");

    struct mkb_step *step = mkb_list_add(steps, err);

    return step && mkb_step_compile(scenario, node, steps == &scenario->setup, step, err);
}

static bool take_step(void *context, const struct mkb_yaml *key, const struct mkb_yaml *item,
                      struct mkb_error *err)
{
    struct mkb_scenario *scenario = context;

    return add_steps(scenario, is_key(key, SETUP) ? &scenario->setup : &scenario->steps, item, err);
}

/* Those that were not streamed: an anchored list, or one block of SQL. */
static bool add_remaining_steps(struct mkb_scenario *scenario, mkb_steps *steps,
                                const struct mkb_yaml *node, const char *what,
                                struct mkb_error *err)
{
    if (!node || mkb_yaml_is_null(node))
        return true;
    return (node->style == MKB_YAML_LITERAL || mkb_yaml_expect(node, MKB_YAML_LIST, what, err)) &&
           add_steps(scenario, steps, node, err);
}

static bool read_database(struct mkb_scenario *scenario, const struct mkb_yaml *node,
                          struct mkb_error *err)
{
    struct mkb_slice *name = &scenario->database;

    if (!mkb_yaml_text(node, "'database'", name, err))
        return false;
    if (name->size && name->data[name->size - 1] != ' ' && !memchr(name->data, 0, name->size) &&
        mkb_charset_span(mkb_collation_by_id(MKB_UTF8MB3_GENERAL_CI)->charset, *name, 64) ==
            name->size)
        return true;
    return mkb_yaml_fail(node, err,
                         "'database' must be a name of 1 to 64 characters from the Basic "
                         "Multilingual Plane, with no space at its end");
}

static bool read_end(struct mkb_scenario *scenario, const struct mkb_yaml *node,
                     struct mkb_error *err)
{
    static const char *const endings[] = {"shutdown", "open", NULL};
    const mkb_steps *steps = &scenario->steps;
    bool torn = steps->count && steps->items[steps->count - 1].extras->tear;
    size_t ending = torn;

    if (!mkb_yaml_choice(node, "'end'", endings, &ending, err))
        return false;
    scenario->ends_open = ending;
    return ending || !torn ||
           mkb_yaml_fail(node, err, "a server that tears its log has crashed; remove 'end'");
}

/* Its events say all, so anything else would be ignored. */
static bool finish_given(struct mkb_scenario *scenario, const struct mkb_yaml *root,
                         const struct mkb_scenario_input *input, struct mkb_error *err)
{
    for (size_t i = 0; i < root->count; i++) {
        if (!is_key(root->keys[i], STEPS))
            return mkb_yaml_fail(
                root->keys[i], err,
                "a scenario of events, which starts with 'file', has only 'steps'");
    }
    if (input->setting_count || input->write)
        return mkb_yaml_fail(root, err,
                             "no server runs a scenario of events; edit its steps instead");
    return mkb_given_log_finish(scenario->given, err) ||
           (err->status != MKB_NO_MEMORY && mkb_yaml_blame(root, err));
}

static bool read_yaml(struct mkb_scenario *scenario, const struct mkb_scenario_input *input,
                      struct mkb_error *err)
{
    const struct mkb_yaml_stream stream = {scenario, holds_steps, take_step};
    const struct mkb_yaml *root = mkb_yaml_read(&scenario->source, &stream, &scenario->arena, err);
    const struct mkb_yaml *values[MKB_COUNT(scenario_keys)];

    if (!root)
        return false;
    if (root->kind == MKB_YAML_LIST)
        return mkb_yaml_fail(root, err, "a scenario is a mapping; put 'steps:' above this list");
    if (root->kind == MKB_YAML_SCALAR)
        return mkb_yaml_fail(root, err,
                             "a scenario is a mapping with 'steps'; the name of an SQL script must "
                             "end in .sql");
    if (!mkb_yaml_fields(root, "a scenario", scenario_keys, values, err))
        return false;
    if (!values[STEPS] && !values[SERVE])
        return mkb_yaml_fail(root, err, "the scenario has no 'steps'");
    scenario->serve = values[SERVE];
    scenario->is_json =
        root->style == MKB_YAML_FLOW && root->keys[0]->style == MKB_YAML_DOUBLE_QUOTED;
    return mkb_scenario_configure(scenario, values[SERVER], input, err) &&
           mkb_yaml_moment(values[START], "'start'", &scenario->start, err) &&
           mkb_yaml_uint(values[FIRST_FILE], "'first_file'", 1, INT32_MAX, &scenario->first_file,
                         err) &&
           mkb_yaml_uint(values[SEED], "'seed'", 0, UINT64_MAX, &scenario->seed, err) &&
           read_database(scenario, values[DATABASE], err) &&
           add_remaining_steps(scenario, &scenario->setup, values[SETUP], "'setup'", err) &&
           add_remaining_steps(scenario, &scenario->steps, values[STEPS], "'steps'", err) &&
           read_end(scenario, values[END], err) &&
           (!scenario->given || finish_given(scenario, root, input, err));
}

static bool load(struct mkb_scenario *scenario, const struct mkb_scenario_input *input,
                 struct mkb_error *err)
{
    const char *name = scenario->source.name;

    if (input->text.data) {
        mkb_put_slice(&scenario->text, input->text);
        return mkb_buf_check(&scenario->text, err);
    }
    if (!mkb_source_load(input->path, MOST_YAML_BYTES, &scenario->text, err))
        return false;
    if (scenario->text.size < MOST_YAML_BYTES)
        return true;
    mkb_fail(err, MKB_INVALID, "a scenario has less than 1 GiB; include its SQL from a .sql file");
    return mkb_error_in_file(err, name);
}

static bool is_script(const struct mkb_scenario_input *input)
{
    const char *extension = input->path ? strrchr(input->path, '.') : NULL;

    return input->is_sql || (extension && mkb_slice_is(mkb_slice_text(extension), ".sql"));
}

static bool compile(struct mkb_scenario *scenario, const struct mkb_scenario_input *input,
                    struct mkb_error *err)
{
    if (!input->path && !input->text.data)
        return input->write ? mkb_scenario_configure(scenario, NULL, input, err)
                            : mkb_fail(err, MKB_USAGE, "give a scenario's path or its text");

    const char *path = mkb_arena_text(&scenario->arena,
                                      mkb_slice_text(input->path ? input->path : "scenario"), err);

    if (!path)
        return false;

    const char *slash = strrchr(path, '/');

    scenario->source.name = mkb_source_name(path);
    scenario->folder = mkb_slice_of(path, slash ? (size_t)(slash + 1 - path) : 0);
    if (is_script(input)) {
        struct mkb_step *step = mkb_list_add(&scenario->steps, err);

        return step &&
               mkb_step_of_script(scenario, path, input->text.data ? &input->text : NULL, step,
                                  err) &&
               mkb_scenario_configure(scenario, NULL, input, err);
    }
    if (!load(scenario, input, err) ||
        !mkb_source_decode(&scenario->text, scenario->source.name, err))
        return false;
    scenario->source.text = mkb_buf_slice(&scenario->text);
    return read_yaml(scenario, input, err);
}

static bool add_program(struct mkb_scenario *scenario, const struct mkb_scenario_input *input,
                        struct mkb_error *err)
{
    struct mkb_scenario_input *kept =
        mkb_arena_new(&scenario->arena, struct mkb_scenario_input, 1, err);
    struct mkb_step step = mkb_step_plain(&mkb_program_step);

    if (kept)
        *kept = (struct mkb_scenario_input){.write = input->write,
                                            .write_context = input->write_context};
    step.detail = kept;
    return kept && mkb_list_push(&scenario->steps, step, err);
}

struct mkb_scenario *mkb_scenario_compile(const struct mkb_scenario_input *input,
                                          struct mkb_error *err)
{
    struct mkb_scenario *scenario = malloc(sizeof *scenario);

    if (!scenario) {
        mkb_fail_memory(err);
        return NULL;
    }
    *scenario = (struct mkb_scenario){
        .start = DEFAULT_START, .first_file = 1, .seed = 1, .database = MKB_LITERAL("test")};
    if (!compile(scenario, input, err) || (input->write && !add_program(scenario, input, err))) {
        mkb_scenario_free(scenario);
        return NULL;
    }
    if (input->has_seed)
        scenario->seed = input->seed;
    return scenario;
}

void mkb_scenario_free(struct mkb_scenario *scenario)
{
    if (!scenario)
        return;
    mkb_given_log_free(scenario->given);
    mkb_list_free(&scenario->setup);
    mkb_list_free(&scenario->steps);
    mkb_buf_free(&scenario->text);
    mkb_arena_free(&scenario->arena);
    free(scenario);
}
