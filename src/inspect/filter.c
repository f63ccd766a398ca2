#include "inspect/filter.h"

#include "base/text.h"
#include "types/moment.h"
#include "types/temporal.h"

static bool parse_time(const char *text, int64_t *seconds, struct mkb_error *err)
{
    struct mkb_slice trimmed;
    uint64_t epoch;
    int64_t moment;

    if (!text)
        return true;
    trimmed = mkb_slice_trim(mkb_slice_text(text));
    if (mkb_moment_parse(trimmed, &moment))
        *seconds = moment / MKB_MICROS_PER_SECOND;
    else if (mkb_parse_uint(trimmed, &epoch) && epoch <= UINT32_MAX)
        *seconds = (int64_t)epoch;
    else
        return mkb_fail(err, MKB_USAGE,
                        "'%.*s' is neither a date with the year first, such as 2024-01-31 09:05:00 "
                        "+08:00, nor epoch seconds",
                        MKB_SHOW(trimmed));
    return true;
}

static bool parse_gtids(const char *text, struct mkb_gtid_choice *choice, struct mkb_error *err)
{
    choice->given = text;
    if (!text)
        return true;
    if (text[strspn(text, "0123456789-, \t\r\n")]
            ? mkb_gtid_set_parse(&choice->mysql, mkb_slice_text(text), err)
            : mkb_maria_gtids_parse(&choice->maria, mkb_slice_text(text), err))
        return true;
    if (err->status == MKB_INVALID)
        err->status = MKB_USAGE;
    return false;
}

bool mkb_sieve_init(struct mkb_sieve *sieve, const struct mkb_filter *filter, struct mkb_error *err)
{
    *sieve = (struct mkb_sieve){.filter = filter, .stop_time = INT64_MAX};
    sieve->takes_all = !(filter->start_position || filter->stop_position ||
                         filter->start_datetime || filter->stop_datetime || filter->include_gtids ||
                         filter->exclude_gtids || mkb_filter_names_tables(filter));
    return parse_time(filter->start_datetime, &sieve->start_time, err) &&
           parse_time(filter->stop_datetime, &sieve->stop_time, err) &&
           parse_gtids(filter->include_gtids, &sieve->include, err) &&
           parse_gtids(filter->exclude_gtids, &sieve->exclude, err);
}

void mkb_sieve_free(struct mkb_sieve *sieve)
{
    mkb_gtid_set_free(&sieve->include.mysql);
    mkb_gtid_set_free(&sieve->exclude.mysql);
    mkb_list_free(&sieve->include.maria.list);
    mkb_list_free(&sieve->exclude.maria.list);
}

static bool is_chosen(const struct mkb_gtid_choice *choice, const struct mkb_event_group *group)
{
    if (group->gtid_type != MKB_EVENT_MARIA_GTID)
        return group->gtid_type && mkb_gtid_set_has(&choice->mysql, &group->gtid);
    for (size_t i = 0; i < choice->maria.list.count; i++) {
        const struct mkb_maria_gtid *gtid = &choice->maria.list.items[i];

        if (gtid->domain == group->maria_gtid.domain &&
            gtid->server_id == group->maria_gtid.server_id &&
            gtid->sequence == group->maria_gtid.sequence)
            return true;
    }
    return false;
}

static bool names_table(const char *wanted, const struct mkb_schema *schema)
{
    struct mkb_cursor in = mkb_cursor_of(mkb_slice_text(wanted));

    return mkb_slice_equal(mkb_slice_text(wanted), schema->name) ||
           (mkb_slice_equal(mkb_take(&in, schema->database.size), schema->database) &&
            mkb_take_byte(&in) == '.' && mkb_slice_equal(mkb_take_rest(&in), schema->name));
}

/* As in mysqlbinlog, a statement belongs to its default database. It belongs to no table. */
static bool takes_subject(const struct mkb_filter *filter, const struct mkb_event *event)
{
    struct mkb_slice database;

    if (!event->table && event->body.kind != MKB_BODY_QUERY)
        return false;
    database = event->table ? event->table->schema.database : event->body.query.database;
    if (filter->database && !mkb_slice_equal(database, mkb_slice_text(filter->database)))
        return false;
    for (size_t i = 0; event->table && i < filter->table_count; i++) {
        if (names_table(filter->tables[i], &event->table->schema))
            return true;
    }
    return !filter->table_count;
}

enum mkb_verdict mkb_sieve_judge(struct mkb_sieve *sieve, const struct mkb_event *event)
{
    const struct mkb_filter *filter = sieve->filter;

    if (sieve->takes_all)
        return MKB_TAKE;
    if (event->opens_group)
        sieve->takes_group = (!sieve->include.given || is_chosen(&sieve->include, event->group)) &&
                             !is_chosen(&sieve->exclude, event->group);
    /* A payload goes or stays as a whole, and a file's own time starts nothing. */
    if (!event->in_payload) {
        sieve->is_early = (event->file->index == 0 && event->offset < filter->start_position) ||
                          event->header.time < sieve->start_time;
        if (!sieve->is_early && event->body.kind != MKB_BODY_FORMAT)
            sieve->start_time = 0;
        if (!sieve->is_early && (event->header.time >= sieve->stop_time ||
                                 (filter->stop_position && event->file->is_last &&
                                  event->offset >= filter->stop_position)))
            return MKB_PAST_STOP;
    }
    if (sieve->is_early)
        return MKB_BEFORE_START;
    if (event->group && !sieve->takes_group)
        return MKB_OTHER_GTID;
    if (mkb_filter_names_tables(filter) && mkb_event_is_subject(event) &&
        !takes_subject(filter, event))
        return MKB_OTHER_TABLE;
    return MKB_TAKE;
}
