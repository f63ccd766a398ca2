#include "dialect/dialect.h"

#include <stdio.h>

#include "base/cursor.h"
#include "dialect/version_range.h"

static const struct mkb_version_range traits[MKB_TRAIT_COUNT][2] = {
#define TRAIT(name, ...) [MKB_##name] = {__VA_ARGS__},
#include "dialect/traits.def"
#undef TRAIT
};

/* The release series that can be built, and the patch level that a bare "8.0" stands for. */
static const struct series {
    enum mkb_flavor flavor;
    uint32_t major, first_minor, last_minor, patch;
} known_series[] = {
    {MKB_MYSQL, 5, 7, 7, 20},   {MKB_MYSQL, 8, 0, 0, 33},      {MKB_MYSQL, 8, 1, 3, 0},
    {MKB_MYSQL, 8, 4, 4, 2},    {MKB_MYSQL, 9, 0, 7, 0},       {MKB_MARIADB, 10, 3, 10, 19},
    {MKB_MARIADB, 11, 0, 8, 2}, {MKB_MARIADB, 10, 11, 11, 19},
};

struct version_text {
    uint32_t part[3];
    size_t part_count;
    struct mkb_slice suffix;
    bool names_mariadb;
};

static struct version_text split_version(struct mkb_slice text)
{
    struct version_text version = {0};
    struct mkb_cursor in = mkb_cursor_of(text);

    while (version.part_count < 3 && in.left && mkb_is_digit(*in.at)) {
        uint32_t *part = &version.part[version.part_count++];

        for (int digits = 0; digits < 2 && in.left && mkb_is_digit(*in.at); digits++)
            *part = *part * 10 + (uint32_t)(mkb_take_byte(&in) - '0');
        if (version.part_count == 3 || in.left < 2 || *in.at != '.' || !mkb_is_digit(in.at[1]))
            break;
        mkb_take_byte(&in);
    }
    version.suffix = mkb_take_rest(&in);
    for (size_t i = 0; i + strlen("MariaDB") <= text.size; i++)
        version.names_mariadb |= mkb_slice_is(mkb_slice_of(text.data + i, 7), "MariaDB");
    return version;
}

static void init(struct mkb_dialect *dialect, enum mkb_flavor flavor, const uint32_t part[3])
{
    *dialect = (struct mkb_dialect){.flavor = flavor, .version = V(part[0], part[1], part[2])};
    for (size_t trait = 0; trait < MKB_TRAIT_COUNT; trait++)
        dialect->has[trait] = mkb_dialect_within(dialect, traits[trait]);
}

void mkb_dialect_of_log(struct mkb_dialect *dialect, struct mkb_slice version)
{
    struct version_text parsed = split_version(version);

    init(dialect, parsed.names_mariadb ? MKB_MARIADB : MKB_MYSQL, parsed.part);
    snprintf(dialect->name, sizeof dialect->name, "%.*s", MKB_SHOW(version));
}

static const struct series *find_series(const struct version_text *version)
{
    if (version->part_count < 2 || (version->suffix.size && version->suffix.data[0] != '-'))
        return NULL;
    for (size_t i = 0; i < MKB_COUNT(known_series); i++) {
        const struct series *series = &known_series[i];

        if (series->major == version->part[0] && version->part[1] >= series->first_minor &&
            version->part[1] <= series->last_minor &&
            (series->flavor == MKB_MARIADB || !version->names_mariadb))
            return series;
    }
    return NULL;
}

/* Takes off what stands before the number in "mysql:8.0", "MariaDB 10.11" or "v8.4.2". */
static struct mkb_slice take_product(struct mkb_slice *version)
{
    struct mkb_slice product = mkb_slice_of(version->data, 0);

    while (product.size < version->size && !mkb_is_digit(version->data[product.size]))
        product.size++;
    *version = mkb_slice_after(*version, product.size);
    while (product.size && strchr(":- vV", product.data[product.size - 1]))
        product.size--;
    return product;
}

bool mkb_dialect_parse(struct mkb_dialect *dialect, struct mkb_slice version, struct mkb_error *err)
{
    struct mkb_slice number = mkb_slice_trim(version), product = take_product(&number);
    struct version_text parsed = split_version(number);
    const struct series *series = find_series(&parsed);

    if (!series ||
        (product.size && !mkb_slice_is(product, series->flavor == MKB_MYSQL ? "MySQL" : "MariaDB")))
        return mkb_fail(err, MKB_INVALID,
                        "unknown server version '%.*s'; use MySQL 5.7, 8.0 to 8.4 or 9.0 to 9.7, "
                        "or MariaDB 10.3 to 11.8, as in 8.4.2 or 10.11.19-MariaDB",
                        MKB_SHOW(version));
    if (parsed.part_count < 3)
        parsed.part[2] = series->patch;
    init(dialect, series->flavor, parsed.part);
    if (series->flavor == MKB_MYSQL && !dialect->has[MKB_GTID_HAS_CLOCK])
        return mkb_fail(err, MKB_INVALID, "previews before 5.7.6 cannot be built; use a later 5.7");

    if (mkb_slice_is(parsed.suffix, "-MariaDB")) {
        parsed.suffix.size = 0;
        parsed.names_mariadb = false;
    }
    int size = snprintf(dialect->name, sizeof dialect->name, "%u.%u.%u%s%.*s", parsed.part[0],
                        parsed.part[1], parsed.part[2],
                        series->flavor == MKB_MARIADB && !parsed.names_mariadb ? "-MariaDB" : "",
                        MKB_SHOW(parsed.suffix));

    if ((size_t)size >= sizeof dialect->name)
        return mkb_fail(err, MKB_INVALID, "a server version has at most %zu characters",
                        sizeof dialect->name - 1);
    return true;
}

bool mkb_dialect_runs_comment(const struct mkb_dialect *dialect, uint32_t number, bool mariadb_only)
{
    if (dialect->flavor == MKB_MYSQL)
        return !mariadb_only && number <= dialect->version;
    /* MariaDB takes these numbers for MySQL syntax from after the fork. */
    if (!mariadb_only && number >= V(5, 7, 0) && number < V(10, 0, 0))
        return false;
    return number <= dialect->version;
}
