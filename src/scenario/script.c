#include "scenario/script.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/list.h"
#include "log/pool.h"
#include "scenario/source.h"
#include "scenario/sql_pieces.h"
#include "sql/parser.h"

enum {
    LEAST_READ = 64 << 10,
    LOOKAHEAD = 32, /* more than any delimiter, comment opener or client command takes */
    /* The sizes of statement for which reading ahead is worth a thread, and the memory. */
    LEAST_AHEAD = 8 << 10,
    MOST_AHEAD = 4 << 20,
};

/* From `edited` on, the text that is sent is the file's from `typed` on. */
struct shift {
    size_t edited, typed;
};

/* Where a statement ends, counted from the start of `rest`. */
struct cut {
    size_t end, next;
    bool has_comments;
    size_t trailer; /* the start of a comment after the delimiter that is sent along, or 0 */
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

    struct cut cut;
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
    char delimiter[16];
    struct mkb_buf edited;
    MKB_LIST(struct shift) shifts;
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
    if (script->window.size > 2 && !memcmp(script->window.data, "\x1f\x8b", 2)) {
        mkb_fail(err, MKB_INVALID, "the file is compressed; unpack it with gunzip first");
        return mkb_source_blame(&script->rest, 0, err);
    }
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
    *script = (struct mkb_script){.fd = -1, .rest.name = mkb_source_name(path), .delimiter = ";"};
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
    mkb_buf_free(&script->edited);
    mkb_list_free(&script->shifts);
    free(script);
}

static size_t line_end(struct mkb_slice text, size_t at)
{
    const uint8_t *end = memchr(text.data + at, '\n', text.size - at);

    return end ? (size_t)(end - text.data) : text.size;
}

/* The rest of the line, if the client's command `word` stands at `at`. */
static bool is_command(struct mkb_slice text, size_t at, const char *word,
                       struct mkb_slice *argument)
{
    size_t after = at + strlen(word);

    if (after > text.size || !mkb_slice_is(mkb_slice_of(text.data + at, after - at), word) ||
        (after < text.size && !mkb_is_space(text.data[after])))
        return false;
    *argument = mkb_slice_trim(mkb_slice_of(text.data + after, line_end(text, after) - after));
    return true;
}

/* A client that keeps comments sends one that follows the delimiter with the statement. */
static void take_trailer(struct mkb_slice text, const struct mkb_sql_options *options,
                         struct cut *cut)
{
    size_t at = cut->next;

    while (at < text.size && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    if (at == text.size || (text.data[at] != '#' && text.data[at] != '-'))
        return;

    struct mkb_piece piece = mkb_sql_piece(text, at, 0, options);

    if (piece.kind == MKB_PIECE_LINE_COMMENT) {
        cut->trailer = cut->next;
        cut->next = piece.end;
    }
}

static struct cut find_end(struct mkb_slice text, const char *delimiter,
                           const struct mkb_sql_options *options)
{
    struct mkb_slice argument;
    size_t size = strlen(delimiter);
    struct cut cut = {.end = text.size, .next = text.size};

    /* USE and DELIMITER are the client's own, and end with their line. */
    size_t first = mkb_sql_skip_comments(text, 0, options);

    if (is_command(text, first, "delimiter", &argument) ||
        (is_command(text, first, "use", &argument) && argument.size &&
         !memmem(argument.data, argument.size, delimiter, size))) {
        cut.end = cut.next = line_end(text, first);
        return cut;
    }
    for (size_t at = 0; at < text.size;) {
        if (text.data[at] == (uint8_t)delimiter[0] && text.size - at >= size &&
            !memcmp(text.data + at, delimiter, size)) {
            cut.end = at;
            cut.next = at + size;
            if (options->dialect->has[MKB_CLIENT_KEEPS_COMMENTS])
                take_trailer(text, options, &cut);
            break;
        }

        struct mkb_piece piece = mkb_sql_piece(text, at, (uint8_t)delimiter[0], options);

        cut.has_comments |= piece.kind >= MKB_PIECE_LINE_COMMENT;
        at = piece.end;
    }
    return cut;
}

/* Passes blank lines, and comments that the client drops or sends on their own. */
static void skip_lead(struct mkb_script *script, const struct mkb_sql_options *options)
{
    struct mkb_slice text = script->rest.text;
    bool keeps = options->dialect->has[MKB_CLIENT_KEEPS_COMMENTS];
    size_t at = 0;

    while (at < text.size) {
        if (mkb_is_space(text.data[at])) {
            at++;
            continue;
        }
        if (text.data[at] != '#' && text.data[at] != '-')
            break;

        struct mkb_piece piece = mkb_sql_piece(text, at, 0, options);
        bool indented = at ? text.data[at - 1] != '\n' : script->rest.columns_before;

        if (piece.kind != MKB_PIECE_LINE_COMMENT || piece.open || (keeps && indented))
            break;
        at = piece.end;
    }
    if (at)
        mkb_source_advance(&script->rest, at);
}

static bool cut_next(struct mkb_script *script, const struct mkb_sql_options *options,
                     struct cut *cut, struct mkb_error *err)
{
    /* With room for a statement like the last, and one to guess at, few are scanned twice. */
    size_t room = script->taken * (script->guess.pool && script->taken <= MOST_AHEAD ? 2 : 1);
    size_t wanted = MKB_MAX(room + room / 4, LEAST_READ);

    /* Passing the line's end as well saves counting its columns. */
    script->taken +=
        script->taken < script->rest.text.size && script->rest.text.data[script->taken] == '\n';
    if (script->taken)
        mkb_source_advance(&script->rest, script->taken);
    if (script->fd >= 0 && script->rest.text.size < room + room / 8 && !fill(script, wanted, err))
        return false;
    script->taken = 0;
    for (;;) {
        skip_lead(script, options);
        if (guess_holds(script, options))
            *cut = script->guess.cut;
        else if (script->rest.text.size)
            *cut = find_end(script->rest.text, script->delimiter, options);
        else
            *cut = (struct cut){0};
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

/* Sends a part of the file, with LF for CRLF. */
static bool send_part(struct mkb_script *script, size_t at, size_t end, struct mkb_error *err)
{
    struct mkb_slice text = script->rest.text;

    while (at < end) {
        const uint8_t *found = memmem(text.data + at, MKB_MIN(end + 1, text.size) - at, "\r\n", 2);
        size_t stop = found ? (size_t)(found - text.data) : end;

        if (!mkb_list_push(&script->shifts, ((struct shift){script->edited.size, at}), err))
            return false;
        mkb_put_bytes(&script->edited, text.data + at, stop - at);
        at = stop + 1;
    }
    return true;
}

/* Each MariaDB dump opens with this. Its \- is a command to the client, which takes it out. */
static size_t sandbox_command_end(struct mkb_slice text)
{
    static const char opening[] = "/*M!999999\\-";
    size_t size = strlen(opening);

    return text.size > size && !memcmp(text.data, opening, size) ? size : 0;
}

static bool edit(struct mkb_script *script, const struct cut *cut,
                 const struct mkb_sql_options *options, struct mkb_error *err)
{
    struct mkb_slice text = mkb_slice_of(script->rest.text.data, cut->end);
    bool keeps = options->dialect->has[MKB_CLIENT_KEEPS_COMMENTS];
    size_t sent = sandbox_command_end(text);

    if (sent && !send_part(script, 0, sent - strlen("\\-"), err))
        return false;
    for (size_t at = 0, next; cut->has_comments && at < text.size; at = next) {
        struct mkb_piece piece = mkb_sql_piece(text, at, 0, options);
        bool block = piece.kind == MKB_PIECE_BLOCK_COMMENT && !piece.open;

        next = piece.end;
        if (at < sent || (!block && (keeps || piece.kind != MKB_PIECE_LINE_COMMENT)))
            continue;
        if (!send_part(script, sent, keeps ? next : at, err))
            return false;
        sent = next;
        /* Kept or not, a block comment parts what is around it. */
        if (block && next < text.size && !mkb_is_space(text.data[next]))
            mkb_put_byte(&script->edited, ' ');
    }
    return send_part(script, sent, text.size, err) &&
           (!cut->trailer || send_part(script, cut->trailer, cut->next, err)) &&
           mkb_buf_check(&script->edited, err);
}

static bool set_delimiter(struct mkb_script *script, struct mkb_slice argument,
                          struct mkb_error *err)
{
    size_t size = 0;

    while (size < argument.size && !mkb_is_space(argument.data[size]))
        size++;
    argument.size = size;
    if (size > 2 && strchr("'\"`", argument.data[0]) && argument.data[size - 1] == argument.data[0])
        argument = mkb_slice_of(argument.data + 1, size - 2);
    if (!argument.size || argument.size >= sizeof script->delimiter ||
        memchr(argument.data, 0, argument.size) || memchr(argument.data, '\\', argument.size))
        return mkb_fail(err, MKB_INVALID,
                        "DELIMITER takes 1 to %zu characters with no backslash, such as ;; or $$",
                        sizeof script->delimiter - 1);
    memcpy(script->delimiter, argument.data, argument.size);
    script->delimiter[argument.size] = '\0';
    return true;
}

bool mkb_script_next(struct mkb_script *script, const struct mkb_sql_options *options,
                     struct mkb_slice *text, struct mkb_error *err)
{
    await_guess(&script->guess);
    for (;;) {
        struct mkb_slice argument;
        struct cut cut;

        script->edited.size = script->shifts.count = 0;
        if (!cut_next(script, options, &cut, err))
            return false;
        script->taken = cut.next;
        *text = mkb_slice_of(script->rest.text.data, cut.end);
        if (!cut.next)
            return true;

        size_t first = mkb_sql_skip_comments(*text, 0, options);

        if (first == text->size)
            continue;
        if (is_command(*text, first, "delimiter", &argument)) {
            if (!set_delimiter(script, argument, err))
                return mkb_source_blame(&script->rest, first, err);
            continue;
        }
        if (is_command(*text, first, "source", &argument) || text->data[first] == '\\') {
            mkb_refuse(err, "of the client's commands only DELIMITER and USE are supported; to "
                            "read several files, give a scenario an 'include' step for each");
            return mkb_source_blame(&script->rest, first, err);
        }
        if (!cut.has_comments && !cut.trailer && !sandbox_command_end(*text) &&
            !memchr(text->data, '\r', text->size))
            return true;

        bool ok = edit(script, &cut, options, err);

        *text = mkb_buf_slice(&script->edited);
        return ok;
    }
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
    guess->cut = find_end(guess->text, guess->delimiter, &guess->options);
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
                                   .delimiter = script->delimiter,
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
    struct shift last = {0};

    for (size_t i = 0; i < script->shifts.count && script->shifts.items[i].edited <= offset; i++)
        last = script->shifts.items[i];
    return mkb_source_blame(&script->rest, last.typed + offset - last.edited, err);
}

void mkb_script_progress(const struct mkb_script *script, uint64_t *done, uint64_t *total)
{
    *done = script->read - MKB_MIN(script->rest.text.size, script->read);
    *total = script->total;
}
