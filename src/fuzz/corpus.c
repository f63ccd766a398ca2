/* Draws samples a batch at a time, and of each batch takes first those that add the most. */
#include "base/random.h"
#include "fuzz/forms.h"
#include "fuzz/narrowing.h"
#include "inspect/printer.h"

enum {
    USUAL_COUNT = 200,
    USUAL_MAX_SIZE = 128 << 10,
    BATCH_SIZE = 640,
    MOST_TAKEN = 500, /* of a batch; the rest would add little */
    MOST_DRAWS = 4 * BATCH_SIZE,
};

struct offer {
    struct mkb_sample sample;
    uint64_t gain; /* when it was last worked out */
};

struct corpus {
    const struct mkb_corpus_options *options;
    struct mkb_narrowing narrowing;
    struct mkb_coverage coverage;
    struct mkb_forms forms;
    MKB_LIST(struct offer) batch;
    uint64_t wanted, drawn, bytes;
    struct mkb_error *err;
};

static bool note_events(struct corpus *corpus, const struct mkb_sample *sample, bool *is_allowed)
{
    struct mkb_reader *reader =
        mkb_reader_open_memory("a sample", mkb_buf_slice(&sample->log), NULL, corpus->err);
    const struct mkb_event *event;
    bool ok = reader;

    while (ok && *is_allowed && (ok = mkb_reader_next(reader, &event, corpus->err)) && event) {
        *is_allowed = !corpus->narrowing.bans_event[event->header.type];
        ok = mkb_coverage_note_event(&corpus->coverage, event);
    }
    mkb_reader_close(reader);
    return ok;
}

/* Ingredients can clash, so a draw may give nothing. */
static bool draw_offer(struct corpus *corpus)
{
    const struct mkb_corpus_options *options = corpus->options;
    const struct mkb_narrowing *narrowing = &corpus->narrowing;
    uint64_t index = corpus->drawn++, seed = mkb_draw_at(mkb_mix64(options->seed), index);
    struct offer offer = {.gain = UINT64_MAX};
    struct mkb_sample *sample = &offer.sample;
    bool is_kept;

    if (!mkb_check_cancel(options->cancel, corpus->err))
        return false;
    mkb_coverage_start(&corpus->coverage, &sample->features);
    mkb_sample_draw(sample, &narrowing->pantries.items[index % narrowing->pantries.count], seed,
                    &corpus->coverage);

    bool ok = mkb_sample_build(sample, &is_kept, corpus->err) && !corpus->coverage.failed;

    is_kept &= sample->log.size <= (options->max_size ? options->max_size : USUAL_MAX_SIZE);
    ok = ok && (!is_kept || note_events(corpus, sample, &is_kept)) &&
         (!is_kept || mkb_list_push(&corpus->batch, offer, corpus->err));
    if (!ok || !is_kept)
        mkb_sample_free(sample);
    return ok;
}

static bool is_better(const struct offer *one, const struct offer *another)
{
    return one->gain != another->gain ? one->gain > another->gain
                                      : one->sample.log.size < another->sample.log.size;
}

/* Gains only fall, so the best of the old figures is the best of all if it still holds. */
static struct offer *best_offer(struct corpus *corpus)
{
    while (corpus->batch.count) {
        struct offer *best = corpus->batch.items;

        for (size_t i = 1; i < corpus->batch.count; i++)
            best = is_better(&corpus->batch.items[i], best) ? &corpus->batch.items[i] : best;

        uint64_t gain = mkb_coverage_gain(&corpus->coverage, &best->sample.features);

        if (gain == best->gain)
            return gain ? best : NULL;
        best->gain = gain;
    }
    return NULL;
}

static bool take_batch(struct corpus *corpus)
{
    uint64_t most = MKB_MIN(corpus->wanted, corpus->forms.count + MOST_TAKEN);
    struct offer *best;
    bool ok = true;

    for (int draws = 0; ok && draws < MOST_DRAWS && corpus->batch.count < BATCH_SIZE; draws++)
        ok = draw_offer(corpus);
    while (ok && corpus->forms.count < most && (best = best_offer(corpus))) {
        mkb_coverage_add(&corpus->coverage, &best->sample.features);
        corpus->bytes += best->sample.log.size;
        ok = mkb_forms_add(&corpus->forms, &best->sample);
    }
    while (corpus->batch.count)
        mkb_sample_free(&corpus->batch.items[--corpus->batch.count].sample);
    return ok;
}

static bool fill(struct corpus *corpus)
{
    uint64_t before;

    do {
        before = corpus->forms.count;
        if (!take_batch(corpus))
            return false;
    } while (corpus->forms.count < corpus->wanted && corpus->forms.count > before);
    return corpus->forms.count ||
           mkb_fail(corpus->err, MKB_INVALID,
                    "no log meets these limits; allow a larger size or more event types");
}

static void put_report(struct mkb_buf *out, const struct corpus *corpus)
{
    uint64_t count = corpus->forms.count;

    mkb_put_format(out, "%" PRIu64 " log%s, %" PRIu64 " bytes in all%s\n", count,
                   count == 1 ? "" : "s", corpus->bytes,
                   count < corpus->wanted ? "; no more within these limits would add anything"
                                          : "");
    mkb_coverage_print(out, &corpus->coverage);
}

/* It becomes the name of a folder. */
static bool check_go_test(const char *name, struct mkb_error *err)
{
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

    return !name ||
           (!strncmp(name, "Fuzz", 4) && !name[strspn(name, letters)] && strlen(name) < 200) ||
           mkb_fail(err, MKB_USAGE, "a Go fuzz test has a name such as FuzzBinlog, not '%s'", name);
}

bool mkb_corpus(const struct mkb_corpus_options *options, const char *directory, FILE *report,
                struct mkb_error *err)
{
    struct corpus corpus = {options, .coverage.err = err, .forms = {options, NULL, err},
                            .wanted = options->count ? options->count : USUAL_COUNT, .err = err};
    struct mkb_buf text = {0};
    bool ok = check_go_test(options->go_test, err) &&
              mkb_narrowing_read(&corpus.narrowing, options, err) &&
              (corpus.forms.staging = mkb_staging_open(directory, err)) && fill(&corpus);

    if (ok)
        put_report(&text, &corpus);
    ok = ok && mkb_buf_check(&text, err) && mkb_forms_finish(&corpus.forms) &&
         mkb_staging_commit(corpus.forms.staging, err) &&
         (!report || mkb_flush_text(&text, report, err));
    mkb_buf_free(&text);
    mkb_staging_free(corpus.forms.staging);
    mkb_forms_free(&corpus.forms);
    mkb_list_free(&corpus.batch);
    mkb_map_free(&corpus.coverage.names);
    mkb_list_free(&corpus.narrowing.pantries);
    return ok;
}
