/* Finds a place for a fault, writes the copy, and has the verifier confirm it for the label. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "binlog/input.h"
#include "binlog/log_files.h"
#include "fuzz/edited_copy.h"
#include "inspect/verify.h"

/* Whether a fault shows can depend on what follows it, so several places are tried. */
enum {
    MOST_TRIES = 8
};

struct candidate {
    uint64_t rank; /* the least is tried first */
    struct mkb_site site;
    const char *event;
    struct mkb_event_group group;
};

struct damage {
    const struct mkb_damage_options *options;
    const struct mkb_fault *fault;
    struct mkb_log_files files;
    size_t named_file;
    struct candidate candidates[MOST_TRIES];
    size_t candidate_count;
    struct mkb_damage_label label;
    struct mkb_error *err;
};

static const char *name_of(const char *path)
{
    return (const char *)mkb_file_name_of(mkb_slice_text(path)).data;
}

static bool is_placed_by_hand(const struct damage *damage)
{
    return damage->options->file || damage->options->position;
}

static bool is_alone(const struct damage *damage)
{
    return damage->files.paths.count == 1 && !damage->files.index;
}

static bool find_named_file(struct damage *damage)
{
    const char *name = damage->options->file;

    for (size_t *i = &damage->named_file; name && *i < damage->files.paths.count; ++*i) {
        if (strcmp(name_of(damage->files.paths.items[*i]), name_of(name)) == 0)
            return true;
    }
    return !name || mkb_fail(damage->err, MKB_INVALID, "the log has no file '%s'", name);
}

static void consider(struct damage *damage, const struct mkb_event *event, struct mkb_site *site,
                     uint64_t ordinal)
{
    struct candidate *list = damage->candidates;
    uint64_t rank = is_placed_by_hand(damage)
                        ? ordinal
                        : mkb_draw_at(mkb_mix64(damage->options->seed), ordinal);
    size_t at = damage->candidate_count;

    if (is_placed_by_hand(damage) &&
        (site->file != damage->named_file || event->end <= damage->options->position))
        return;
    while (at && list[at - 1].rank > rank)
        at--;
    if (at == MOST_TRIES)
        return;
    damage->candidate_count += damage->candidate_count < MOST_TRIES;
    memmove(list + at + 1, list + at, (damage->candidate_count - at - 1) * sizeof *list);
    site->start = event->offset;
    site->end = event->end;
    site->is_compressed =
        event->in_payload || (event->body.kind == MKB_BODY_ROWS && event->body.rows.compressed);
    site->has_checksums = event->file->format.checksum == MKB_CHECKSUM_CRC32;
    site->is_relay_log = event->file->is_relay_log;
    list[at] = (struct candidate){rank, *site, mkb_event_type_name(event->header.type)};
    if (event->group)
        list[at].group = *event->group;
}

static void end_transaction(struct damage *damage, uint64_t end)
{
    for (size_t i = 0; i < damage->candidate_count; i++) {
        if (!damage->candidates[i].site.last)
            damage->candidates[i].site.last = end;
    }
}

static bool find_candidates(struct damage *damage, struct mkb_reader *reader,
                            struct mkb_verifier *verifier)
{
    struct mkb_site site = {.is_alone = is_alone(damage)};
    const struct mkb_event *event;
    uint64_t ordinal = 0, end = 0;
    bool ok, in_group = false;

    while ((ok = mkb_reader_next(reader, &event, damage->err)) && event &&
           (ok = mkb_verifier_check(verifier, event, damage->err))) {
        if (!in_group || !event->group || event->opens_group) {
            end_transaction(damage, end);
            site.file = event->file->index;
            site.first = event->offset;
            site.index = 0;
        }
        if (damage->fault->place->is(event))
            consider(damage, event, &site, ordinal++);
        if (event->closes_group)
            site.prior = *event->group;
        site.index += event->body.kind != MKB_BODY_PAYLOAD;
        in_group = event->group;
        end = event->end;
    }
    end_transaction(damage, end);
    return ok && mkb_verifier_finish(verifier, damage->err);
}

static bool survey(struct damage *damage, const char *log)
{
    const struct mkb_reader_options options = {.cancel = damage->options->cancel};
    struct mkb_reader *reader = mkb_reader_open(log, &options, damage->err);
    struct mkb_verifier verifier = {0};
    bool ok = reader && find_candidates(damage, reader, &verifier);

    if (!ok && damage->err->status == MKB_CORRUPT)
        mkb_error_append(damage->err, "\nonly a sound log can be given a known fault");
    mkb_verifier_free(&verifier);
    mkb_reader_close(reader);
    return ok;
}

static void put_index_name(struct mkb_buf *out, const struct mkb_log_files *files)
{
    struct mkb_slice name = mkb_slice_text(name_of(files->paths.items[0])), stem;
    uint64_t number;

    if (files->index)
        mkb_put_text(out, name_of(files->index));
    else if (mkb_log_name_split(name, &stem, &number))
        mkb_put_format(out, "%.*sindex", (int)stem.size, stem.data);
    else
        mkb_put_format(out, "%s.index", name.data);
}

static bool stage_files(const struct damage *damage, const struct mkb_edit *edit,
                        const char *index_name, struct mkb_staging *staging)
{
    const char *const *paths = damage->files.paths.items;
    struct mkb_buf index = {0};
    bool ok = true;

    for (size_t i = 0; ok && i < damage->files.paths.count; i++) {
        size_t faulty = edit->site->file, listed = i;

        if (edit->listing == MKB_FILE_IS_SWAPPED && (i == faulty || i == faulty + 1))
            listed = i == faulty ? i + 1 : faulty;
        mkb_put_format(&index, "./%s\n", name_of(paths[listed]));
        if (edit->listing == MKB_FILE_IS_REPEATED && i == faulty)
            mkb_put_format(&index, "./%s\n", name_of(paths[i]));
        if (edit->listing != MKB_FILE_IS_MISSING || i != faulty)
            ok = mkb_edit_copy(i == faulty ? edit : &(struct mkb_edit){0}, paths[i], staging,
                               damage->options->cancel, damage->err);
    }
    ok = ok && mkb_buf_check(&index, damage->err) &&
         mkb_staging_put(staging, index_name, mkb_buf_slice(&index), damage->err);
    mkb_buf_free(&index);
    return ok;
}

/* Gives the label its last good position, if the verifier finds a fault in the staged `name`. */
static bool confirm(struct damage *damage, const struct mkb_staging *staging, const char *name,
                    bool *shows)
{
    const struct mkb_reader_options options = {.cancel = damage->options->cancel};
    struct mkb_damage_label *label = &damage->label;
    struct mkb_verifier verifier = {0};
    struct mkb_error found = {0};
    struct mkb_path path = mkb_staging_path(staging, name);
    struct mkb_reader *reader = mkb_reader_open(path.text, &options, &found);
    bool is_sound = reader && mkb_verifier_run(&verifier, reader, &found);

    *shows = !is_sound && found.status == MKB_CORRUPT;
    snprintf(label->last_good_file, sizeof label->last_good_file, "%s",
             verifier.good_file ? name_of(verifier.good_file) : "");
    label->last_good_position = verifier.good_offset;
    mkb_verifier_free(&verifier);
    mkb_reader_close(reader);
    if (!is_sound && !*shows)
        *damage->err = found;
    return is_sound || *shows;
}

static void put_member(struct mkb_buf *out, const char *name, const char *text)
{
    mkb_put_format(out, "  \"%s\": ", name);
    if (*text)
        mkb_put_json_string(out, mkb_slice_text(text));
    else
        mkb_put_text(out, "null");
    mkb_put_text(out, ",\n");
}

static bool stage_label(struct damage *damage, const struct candidate *candidate,
                        struct mkb_staging *staging)
{
    struct mkb_damage_label *label = &damage->label;
    struct mkb_buf gtid = mkb_buf_fixed(label->gtid, sizeof label->gtid - 1), json = {0};

    label->fault = &damage->fault->kind;
    snprintf(label->file, sizeof label->file, "%s",
             name_of(damage->files.paths.items[candidate->site.file]));
    label->position = candidate->site.start;
    label->event = candidate->event;
    mkb_event_group_print(&gtid, &candidate->group);

    mkb_put_text(&json, "{\n");
    put_member(&json, "fault", label->fault->name);
    put_member(&json, "effect", label->fault->effect);
    put_member(&json, "file", label->file);
    mkb_put_format(&json, "  \"position\": %" PRIu64 ",\n", label->position);
    put_member(&json, "event", label->event);
    put_member(&json, "gtid", label->gtid);
    put_member(&json, "last_good_file", label->last_good_file);
    mkb_put_format(&json, "  \"last_good_position\": %" PRIu64 "\n}\n", label->last_good_position);

    bool ok = mkb_buf_check(&json, damage->err) &&
              mkb_staging_put(staging, "label.json", mkb_buf_slice(&json), damage->err);

    mkb_buf_free(&json);
    return ok;
}

static bool spares_source(const struct damage *damage, const struct mkb_staging *staging)
{
    for (size_t i = 0; i < damage->files.paths.count; i++) {
        if (mkb_staging_replaces(staging, damage->files.paths.items[i])) {
            mkb_fail(damage->err, MKB_INVALID,
                     "the copy would replace its source; choose another directory");
            return mkb_error_in_file(damage->err, damage->files.paths.items[i]);
        }
    }
    return true;
}

static bool try_candidate(struct damage *damage, const struct candidate *candidate,
                          const char *directory, bool *shows)
{
    const char *path = damage->files.paths.items[candidate->site.file];
    struct mkb_edit edit = {&candidate->site, damage->options->position, {damage->options->seed}};
    struct mkb_staging *staging = mkb_staging_open(directory, damage->err);
    struct mkb_buf name = {0};

    if (!staging)
        return false;
    mkb_staging_keep_names(staging);
    put_index_name(&name, &damage->files);

    const char *index = mkb_buf_text(&name);
    bool ok = mkb_buf_check(&name, damage->err) && spares_source(damage, staging) &&
              mkb_edit_make(&edit, damage->fault, path, damage->err) &&
              stage_files(damage, &edit, index, staging) &&
              confirm(damage, staging, is_alone(damage) ? name_of(path) : index, shows) &&
              (!*shows || (stage_label(damage, candidate, staging) &&
                           mkb_staging_commit(staging, damage->err)));

    mkb_buf_free(&name);
    mkb_edit_free(&edit);
    mkb_staging_free(staging);
    return ok;
}

static bool damage_files(struct damage *damage, const char *log, const char *directory)
{
    bool shows = false;

    if (!mkb_log_files_find(&damage->files, log, damage->err) || !find_named_file(damage) ||
        !survey(damage, log))
        return false;
    for (size_t i = 0; !shows && i < damage->candidate_count; i++) {
        if (!try_candidate(damage, &damage->candidates[i], directory, &shows))
            return false;
    }
    return shows ||
           mkb_fail(damage->err, MKB_INVALID, "the log has no place for %s%s: that takes %s%s",
                    damage->fault->kind.name,
                    is_placed_by_hand(damage) ? " from there on in that file" : "",
                    damage->fault->place->what,
                    damage->candidate_count ? ", and events after it that show the fault" : "");
}

/* A log is read more than once, so what comes down a pipe goes to a temporary file first. */
static bool spool(const char *log, struct mkb_staging *staging, struct mkb_path *path,
                  struct mkb_error *err)
{
    static const char name[] = "stdin.binlog";
    struct mkb_input input = {0};

    mkb_staging_keep_names(staging);

    int fd = mkb_staging_create(staging, name, err);
    bool ok = fd >= 0 && mkb_input_open(&input, log, err);

    *path = mkb_staging_path(staging, name);
    while (ok && (ok = mkb_input_want(&input, 1, err)) && input.left) {
        ok = mkb_write(fd, mkb_slice_of(input.at, input.left), path->text, err);
        mkb_input_skip(&input, input.left);
    }
    ok = ok && mkb_close(&fd, path->text, err);
    if (fd >= 0)
        close(fd);
    mkb_input_free(&input);
    return ok;
}

static bool is_pipe(const char *log)
{
    struct stat status;

    return strcmp(log, "-") == 0 || (stat(log, &status) == 0 && S_ISFIFO(status.st_mode));
}

bool mkb_damage(const char *log, const struct mkb_damage_options *options, const char *directory,
                struct mkb_damage_label *label, struct mkb_error *err)
{
    struct damage damage = {options, mkb_fault_named(options->fault, err), .err = err};
    struct mkb_staging *temporary = NULL;
    struct mkb_path spooled;
    bool ok = damage.fault;

    if (ok && is_pipe(log)) {
        ok = (temporary = mkb_staging_open(NULL, err)) && spool(log, temporary, &spooled, err);
        log = spooled.text;
    }
    ok = ok && damage_files(&damage, log, directory);
    if (ok && label)
        *label = damage.label;
    mkb_log_files_free(&damage.files);
    mkb_staging_free(temporary);
    return ok;
}
