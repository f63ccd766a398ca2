#include "scenario/script.h"

#include <sys/stat.h>
#include <unistd.h>

#include "log/pool.h"
#include "scenario/client.h"
#include "sql/parser.h"

enum {
    LEAST_READ = 64 << 10,
    LOOKAHEAD = 32, /* more than any delimiter, comment opener or client command takes */
    /* The sizes of statement for which reading ahead is worth a thread, and the memory. */
    LEAST_AHEAD = 8 << 10,
    MOST_AHEAD = 4 << 20,
};

/* A worker's guess at the next statement. It only reads the window, and a wrong one is dropped. */
struct guess {
    struct mkb_job job;
    struct mkb_pool *pool; /* NULL until the first guess */
    bool pending;
    struct mkb_slice text;
    uint64_t position; /* of `text` */
    const char *delimiter;
    struct mkb_sql_options options;

    struct mkb_client_cut cut;
    struct mkb_statement *statement; /* NULL if the guess has failed */
    size_t used;
    struct mkb_arena trees;
};

struct mkb_script {
    int fd; /* -1 once all has been read */
    struct mkb_buf window;
    struct mkb_source_text rest; /* in the window, from the start of the last text on */
    size_t taken;                /* of `rest`, by the last text */
    uint64_t read, total;
    struct mkb_client client;
    struct guess guess;
};

static void await_guess(struct guess *guess)
{
    struct mkb_error for_the_log_to_report = {0};

    if (guess->pending && !mkb_pool_wait(guess->pool, &guess->job, &for_the_log_to_report))
        guess->statement = NULL;
    guess->pending = false;
}

static bool guess_holds(const struct mkb_script *script, const struct mkb_sql_options *options)
{
    const struct guess *guess = &script->guess;

    return !guess->pending && guess->statement &&
           guess->position == script->read - script->rest.text.size &&
           guess->options.sql_mode == options->sql_mode &&
           guess->options.charset == options->charset;
}

static bool fill(struct mkb_script *script, size_t wanted, struct mkb_error *err)
{
    struct mkb_buf *window = &script->window;
    size_t kept = script->rest.text.size;

    if (kept)
        memmove(window->data, script->rest.text.data, kept);
    window->size = kept;

    bool ok = mkb_source_read(script->fd, script->rest.name, wanted, window, err);

    script->read += window->size - kept;
    script->rest.text = mkb_buf_slice(window);
    if (window->size - kept < wanted) {
        close(script->fd);
        script->fd = -1;
    }
    return ok;
}

static bool start(struct mkb_script *script, const char *path, const struct mkb_slice *text,
                  struct mkb_error *err)
{
    struct stat status;

    if (text) {
        mkb_put_slice(&script->window, *text);
        script->read = script->total = text->size;
        return mkb_buf_check(&script->window, err);
    }
    script->fd = mkb_source_open(path, err);
    if (script->fd < 0)
        return false;
    if (fstat(script->fd, &status) == 0 && S_ISREG(status.st_mode))
        script->total = (uint64_t)status.st_size;
    if (!fill(script, LEAST_READ, err))
        return false;
    return script->fd < 0 || !mkb_source_is_utf16(script->rest.text) || fill(script, SIZE_MAX, err);
}

static bool decode(struct mkb_script *script, struct mkb_error *err)
{
    struct mkb_slice *text = &script->rest.text;

    if (!mkb_source_decode(&script->window, script->rest.name, err))
        return false;
    *text = mkb_buf_slice(&script->window);

    const uint8_t *lone = text->size ? memchr(text->data, '\r', text->size) : NULL;

    if (!lone || memchr(text->data, '\n', text->size))
        return true;
    mkb_fail(err, MKB_INVALID,
             "lines end in CR alone, so a comment would swallow the rest; save the file with LF");
    return mkb_source_blame(&script->rest, (size_t)(lone - text->data), err);
}

struct mkb_script *mkb_script_open(const char *path, const struct mkb_slice *text,
                                   struct mkb_error *err)
{
    struct mkb_script *script = malloc(sizeof *script);

    if (!script) {
        mkb_fail_memory(err);
        return NULL;
    }
    *script =
        (struct mkb_script){.fd = -1, .rest.name = mkb_source_name(path), .client.delimiter = ";"};
    if (!start(script, path, text, err) || !decode(script, err)) {
        mkb_script_close(script);
        return NULL;
    }
    return script;
}

void mkb_script_close(struct mkb_script *script)
{
    if (!script)
        return;
    await_guess(&script->guess);
    mkb_arena_free(&script->guess.trees);
    if (script->fd >= 0)
        close(script->fd);
    mkb_buf_free(&script->window);
    mkb_client_free(&script->client);
    free(script);
}

static bool cut_next(struct mkb_script *script, const struct mkb_sql_options *options,
                     struct mkb_client_cut *cut, struct mkb_error *err)
{
    /* With room for a statement like the last, and one to guess at, few are scanned twice. */
    size_t room = script->taken * (script->guess.pool && script->taken <= MOST_AHEAD ? 2 : 1);
    size_t wanted = MKB_MAX(room + room / 4, LEAST_READ);

    /* Passing the line's end as well saves counting its columns. */
    script->taken +=
        script->taken < script->rest.text.size && script->rest.text.data[script->taken] == '\n';
    mkb_source_advance(&script->rest, script->taken);
    if (script->fd >= 0 && script->rest.text.size < room + room / 8 && !fill(script, wanted, err))
        return false;
    script->taken = 0;
    for (;;) {
        mkb_source_advance(&script->rest, mkb_client_lead(&script->rest, options));
        if (guess_holds(script, options))
            *cut = script->guess.cut;
        else if (script->rest.text.size)
            *cut = mkb_client_find_end(script->rest.text, script->client.delimiter, options);
        else
            *cut = (struct mkb_client_cut){0};
        if (cut->end > MKB_SQL_MOST_BYTES) {
            mkb_fail(
                err, MKB_INVALID,
                "this statement is longer than the limit of %d MiB; split it, or close its quote",
                MKB_SQL_MOST_BYTES >> 20);
            return mkb_source_blame(&script->rest, 0, err);
        }
        if (script->fd < 0 || cut->next + LOOKAHEAD < script->rest.text.size)
            return true;
        if (!fill(script, MKB_MAX(script->rest.text.size, LEAST_READ), err))
            return false;
    }
}

bool mkb_script_next(struct mkb_script *script, const struct mkb_sql_options *options,
                     struct mkb_slice *text, struct mkb_error *err)
{
    struct mkb_client_cut cut;

    await_guess(&script->guess);
    do {
        if (!cut_next(script, options, &cut, err) ||
            !mkb_client_send(&script->client, &script->rest, &cut, options, text, err))
            return false;
        script->taken = cut.next;
    } while (cut.next && !text->size);
    return true;
}

/* An error is left for the runner to meet in its turn. */
static bool make_guess(struct mkb_job *job, unsigned worker, struct mkb_error *err)
{
    struct guess *guess = (struct guess *)job;
    struct mkb_error ignored = {0};
    struct mkb_slice copy; /* since the window will move */

    (void)worker;
    (void)err;
    mkb_arena_reset(&guess->trees);
    guess->cut = mkb_client_find_end(guess->text, guess->delimiter, &guess->options);
    if (guess->cut.next + LOOKAHEAD < guess->text.size &&
        mkb_arena_copy(&guess->trees, mkb_slice_of(guess->text.data, guess->cut.end), &copy,
                       &ignored))
        guess->statement =
            mkb_sql_parse(copy, &guess->options, &guess->trees, &guess->used, &ignored);
    return true;
}

static void start_guess(struct mkb_script *script, const struct mkb_sql_options *options,
                        struct mkb_pool *pool)
{
    struct mkb_slice text = mkb_slice_after(script->rest.text, script->taken);

    while (text.size && mkb_is_space(text.data[0]))
        text = mkb_slice_after(text, 1);
    script->guess = (struct guess){.job.run = make_guess,
                                   .pool = pool,
                                   .pending = text.size >= LEAST_AHEAD,
                                   .text = mkb_slice_of(text.data, MKB_MIN(text.size, MOST_AHEAD)),
                                   .position = script->read - text.size,
                                   .delimiter = script->client.delimiter,
                                   .options = *options,
                                   .trees = script->guess.trees};
    if (script->guess.pending)
        mkb_pool_submit(pool, &script->guess.job, true);
}

struct mkb_statement *mkb_script_parse(struct mkb_script *script, struct mkb_slice text,
                                       const struct mkb_sql_options *options, struct mkb_pool *pool,
                                       struct mkb_arena *trees, size_t *used, struct mkb_error *err)
{
    struct guess *guess = &script->guess;
    struct mkb_statement *guessed = NULL;

    if (guess_holds(script, options) && text.data == script->rest.text.data &&
        text.size == guess->cut.end) {
        struct mkb_arena spent = *trees;

        *trees = guess->trees;
        *used = guess->used;
        guessed = guess->statement;
        guess->trees = spent;
        guess->statement = NULL;
    }
    if (!guess->pending && text.size >= LEAST_AHEAD && mkb_pool_size(pool) > 1)
        start_guess(script, options, pool);
    if (guessed)
        return guessed;
    mkb_arena_reset(trees);
    return mkb_sql_parse(text, options, trees, used, err);
}

bool mkb_script_blame(const struct mkb_script *script, size_t offset, struct mkb_error *err)
{
    return mkb_source_blame(&script->rest, mkb_client_typed_offset(&script->client, offset), err);
}

void mkb_script_progress(const struct mkb_script *script, uint64_t *done, uint64_t *total)
{
    *done = script->read - MKB_MIN(script->rest.text.size, script->read);
    *total = script->total;
}
