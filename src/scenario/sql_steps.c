/* The steps that run SQL: `sql`, and `include` with its script. */
#include <errno.h>
#include <unistd.h>

#include "scenario/hazards.h"
#include "scenario/stage.h"
#include "sql/parser.h"

static bool compile_sql(struct mkb_scenario *scenario, struct mkb_step *step, struct mkb_error *err)
{
    const struct mkb_yaml *sql = step->value;

    (void)scenario;
    if (sql->kind != MKB_YAML_SCALAR)
        return mkb_yaml_fail(sql, err, "'sql' must be text; put ; between several statements");
    if (mkb_yaml_is_null(sql) || !mkb_slice_trim(sql->text).size)
        return mkb_yaml_fail(sql, err, "this step is empty; give it SQL or remove it");
    if (sql->text.size > MKB_SQL_MOST_BYTES)
        return mkb_yaml_fail(sql, err,
                             "a step has at most %d MiB of SQL; split it, or include a script",
                             MKB_SQL_MOST_BYTES >> 20);
    return true;
}

static bool run_sql(struct mkb_runner *runner, struct mkb_actor *actor, const struct mkb_step *step,
                    struct mkb_error *err)
{
    const struct mkb_sql_options options = mkb_actor_sql_options(runner, actor);

    return (runner->scenario->is_json || mkb_check_spelling(step->value, &options, err)) &&
           mkb_actor_run(runner, actor, step, step->value->text, err);
}

const struct mkb_step_kind mkb_sql_step = {
    .options = (1U << MKB_STEP_OPTION_COUNT) - 1,
    .compile = compile_sql,
    .run = run_sql,
};

struct included {
    const char *path;
    struct mkb_slice text; /* with no data, the file is read */
};

bool mkb_step_of_script(struct mkb_scenario *scenario, const char *path,
                        const struct mkb_slice *text, struct mkb_step *step, struct mkb_error *err)
{
    struct included *included = mkb_arena_new(&scenario->arena, struct included, 1, err);

    *step = mkb_step_plain(&mkb_include_step);
    step->detail = included;
    if (included)
        included->path = path;
    return included && (!text || mkb_arena_copy(&scenario->arena, *text, &included->text, err));
}

static bool compile_include(struct mkb_scenario *scenario, struct mkb_step *step,
                            struct mkb_error *err)
{
    struct mkb_slice name = step->value->text;

    if (!name.size || memchr(name.data, 0, name.size) || mkb_slice_is(name, "-"))
        return mkb_yaml_fail(step->value, err, "'include' takes the path of one SQL script");

    struct mkb_slice folder = name.data[0] == '/' ? (struct mkb_slice){0} : scenario->folder;
    struct included *included = mkb_arena_new(&scenario->arena, struct included, 1, err);
    char *path =
        included ? mkb_arena_alloc(&scenario->arena, folder.size + name.size + 1, err) : NULL;

    if (!path)
        return false;
    if (folder.size)
        memcpy(path, folder.data, folder.size);
    memcpy(path + folder.size, name.data, name.size);
    included->path = path;
    step->detail = included;
    return access(path, R_OK) == 0 ||
           mkb_yaml_fail(step->value, err,
                         "cannot read '%s': %s; a path starts at the scenario's folder", path,
                         strerror(errno));
}

/* Called again and again, for one statement each time, as long as it leaves a script open. */
static bool run_include(struct mkb_runner *runner, struct mkb_actor *actor,
                        const struct mkb_step *step, struct mkb_error *err)
{
    const struct included *included = step->detail;
    struct mkb_sql_options options = mkb_actor_sql_options(runner, actor);
    uint64_t done, total;

    if (!runner->script) {
        runner->script =
            mkb_script_open(included->path, included->text.data ? &included->text : NULL, err);
        if (!runner->script ||
            !mkb_script_next(runner->script, &options, &runner->script_text, err))
            return false;
        if (!runner->script_text.size && !step->value) {
            mkb_fail(err, MKB_INVALID, "the script has no statements; has the dump failed?");
            return mkb_script_blame(runner->script, 0, err);
        }
    }
    if (runner->script_text.size) {
        if (!mkb_actor_run(runner, actor, step, runner->script_text, err))
            return false;
        options = mkb_actor_sql_options(runner, actor);
        if (!mkb_script_next(runner->script, &options, &runner->script_text, err))
            return false;
    }
    mkb_script_progress(runner->script, &done, &total);
    mkb_runner_progress(runner, done, total);
    if (!runner->script_text.size) {
        mkb_script_close(runner->script);
        runner->script = NULL;
    }
    return true;
}

const struct mkb_step_kind mkb_include_step = {
    .options = MKB_STEP_TAKES_KEY(SESSION) | MKB_STEP_TAKES_KEY(AT),
    .compile = compile_include,
    .run = run_include,
};
