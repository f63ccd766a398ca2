/* Building entries of the catalog, each into a folder of one staged directory. */
#include <stdio.h>

#include "build/build.h"
#include "dialect/version_list.h"
#include "mkbinlog/catalog.h"

struct fixtures {
    const struct mkb_catalog_options *options;
    struct mkb_dialect dialect; /* that the settings name; it has no name if they name none */
    struct mkb_staging *staging;
    struct mkb_build_summary total;
};

static bool read_version(struct fixtures *fixtures, struct mkb_error *err)
{
    const struct mkb_catalog_options *options = fixtures->options;

    for (size_t i = options->setting_count; i--;) {
        const char *setting = options->settings[i], *equals = strchr(setting, '=');

        if (equals &&
            mkb_slice_is(mkb_slice_trim(mkb_slice_of(setting, (size_t)(equals - setting))),
                         "version"))
            return mkb_dialect_parse(&fixtures->dialect, mkb_slice_text(equals + 1), err);
    }
    return true;
}

static bool version_lacks(const struct fixtures *fixtures, const struct mkb_catalog_entry *entry)
{
    return fixtures->dialect.name[0] && entry->versions &&
           !mkb_dialect_is_listed(&fixtures->dialect, entry->versions);
}

static bool is_chosen(const struct fixtures *fixtures, const struct mkb_catalog_entry *entry)
{
    const struct mkb_catalog_options *options = fixtures->options;
    char reason[200];

    for (size_t i = 0; i < options->name_count; i++) {
        if (mkb_slice_is(mkb_slice_text(options->names[i]), entry->name))
            return true;
    }
    if (options->name_count)
        return false;
    if (version_lacks(fixtures, entry))
        snprintf(reason, sizeof reason, "it is only in %s", entry->versions);
    else if (entry->large)
        snprintf(reason, sizeof reason, "it has %s, so it is built only by name", entry->large);
    else
        return true;
    if (options->skipped)
        options->skipped(options->context, entry, reason);
    return false;
}

static bool check_names(const struct fixtures *fixtures, struct mkb_error *err)
{
    for (size_t i = 0; i < fixtures->options->name_count; i++) {
        const struct mkb_catalog_entry *entry = mkb_catalog_find(fixtures->options->names[i], err);

        if (!entry)
            return false;
        if (version_lacks(fixtures, entry))
            return mkb_fail(err, MKB_INVALID, "%s is only in %s, not in %s; set another version",
                            entry->name, entry->versions, fixtures->dialect.name);
    }
    return true;
}

static bool stage(struct fixtures *fixtures, const struct mkb_catalog_entry *entry,
                  struct mkb_error *err)
{
    const struct mkb_catalog_options *asked = fixtures->options;
    const struct mkb_build_options options = {
        .scenario = {.path = entry->name,
                     .text = mkb_slice_text(entry->scenario),
                     .settings = asked->settings,
                     .setting_count = asked->setting_count},
        .expect = asked->expect,
        .cancel = asked->cancel,
    };
    struct mkb_scenario *scenario = mkb_scenario_compile(&options.scenario, err);
    struct mkb_build_summary summary = {0};

    mkb_staging_enter(fixtures->staging, entry->name);

    bool ok = scenario && mkb_build_stage(scenario, &options, fixtures->staging, &summary, err) &&
              mkb_staging_put(fixtures->staging, "scenario.yaml", options.scenario.text, err);

    mkb_staging_enter(fixtures->staging, NULL);
    mkb_scenario_free(scenario);
    fixtures->total.files += summary.files;
    fixtures->total.bytes += summary.bytes;
    fixtures->total.transactions += summary.transactions;
    fixtures->total.rows += summary.rows;
    return ok;
}

bool mkb_catalog_build(const struct mkb_catalog_options *options, const char *directory,
                       struct mkb_build_summary *total, struct mkb_error *err)
{
    struct fixtures fixtures = {options};
    const struct mkb_catalog_entry *entry;

    if (!directory)
        return mkb_fail(err, MKB_USAGE, "give the directory of the output");

    bool ok = read_version(&fixtures, err) && check_names(&fixtures, err) &&
              (fixtures.staging = mkb_staging_open(directory, err));

    for (size_t i = 0; ok && (entry = mkb_catalog_at(i)); i++)
        ok = !is_chosen(&fixtures, entry) || stage(&fixtures, entry, err);
    ok = ok && mkb_staging_commit(fixtures.staging, err);
    mkb_staging_free(fixtures.staging);
    if (ok && total)
        *total = fixtures.total;
    return ok;
}
