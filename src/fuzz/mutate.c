/* The mutator: takes a log apart, changes it, and writes it again. Changes of order are here. */
#include "fuzz/mutation.h"

enum {
    MOST_INFLATED = 1 << 20,
    MOST_TRIES = 16
};

typedef bool change(struct mkb_mutation *mutation);

static struct mkb_loose_event *chosen(const struct mkb_mutation *mutation)
{
    return &mutation->log.events.items[mutation->index];
}

/* A place for events, after the format description. */
static size_t draw_gap(struct mkb_mutation *mutation)
{
    return 1 + mkb_mutation_draw(mutation, mutation->log.events.count);
}

/* The first of some events to move: the one at `index`, or as often its whole transaction. */
static size_t draw_run(struct mkb_mutation *mutation, const struct mkb_loose_log *log, size_t index,
                       size_t *count)
{
    size_t first = 0, end = 0;

    *count = 1;
    if (mkb_mutation_draw(mutation, 2))
        return index;
    while (end <= index)
        end = mkb_loose_transaction_end(log, first = end);
    first += !first;
    *count = end - first;
    return first;
}

static bool insert_run(struct mkb_mutation *mutation, const struct mkb_loose_event *run,
                       size_t count)
{
    size_t gap = draw_gap(mutation);

    if (count > 1)
        gap = mkb_loose_transaction_end(&mutation->log, gap - 1);
    return mkb_loose_insert(&mutation->log, gap, run, count);
}

static bool repeat_events(struct mkb_mutation *mutation)
{
    size_t count, first = draw_run(mutation, &mutation->log, mutation->index, &count);

    return insert_run(mutation, &mutation->log.events.items[first], count);
}

static bool remove_events(struct mkb_mutation *mutation)
{
    size_t count, first = draw_run(mutation, &mutation->log, mutation->index, &count);

    if (first)
        mkb_loose_remove(&mutation->log, first, count);
    return first;
}

/* Makes events change places with the event or the transaction that follows them. */
static bool swap_events(struct mkb_mutation *mutation)
{
    struct mkb_loose_log *log = &mutation->log;
    size_t count, first = draw_run(mutation, log, mutation->index, &count), next = first + count;

    if (!first || next == log->events.count ||
        !mkb_loose_insert(log, count > 1 ? mkb_loose_transaction_end(log, next) : next + 1,
                          &log->events.items[first], count))
        return false;
    mkb_loose_remove(log, first, count);
    return true;
}

/* Adds an event of any known type, with a body that has the layout of that type. */
static bool add_event(struct mkb_mutation *mutation)
{
    static const uint8_t types[] = {
#define EVENT(NAME, number, name, body) (number),
#include "binlog/events.def"
#undef EVENT
    };
    static const uint8_t zeros[64];
    struct mkb_loose_event event = *chosen(mutation);
    struct mkb_body body;

    event.header.type = types[mkb_mutation_draw(mutation, MKB_COUNT(types))];
    event.body = mkb_slice_of(zeros, mkb_mutation_draw(mutation, 16));
    while (!mkb_loose_decode(&event, &body)) {
        if (++event.body.size == sizeof zeros)
            return false;
    }
    return mkb_loose_insert(&mutation->log, mutation->index + 1, &event, 1);
}

static bool toggle_compression(struct mkb_mutation *mutation)
{
    size_t end = mkb_loose_transaction_end(&mutation->log, mutation->index);
    struct mkb_loose_event *event = chosen(mutation);
    bool in_payload = !event->in_payload;

    if (mkb_mutation_draw(mutation, 2)) {
        event->deflated = !event->deflated;
        return true;
    }
    for (size_t i = MKB_MAX(mutation->index, 1); i < end; i++)
        mutation->log.events.items[i].in_payload = in_payload;
    return true;
}

static bool mutate_body(struct mkb_mutation *mutation)
{
    mkb_put_mutated(mutation, &mutation->log.scratch, chosen(mutation)->body, false, SIZE_MAX);
    return mkb_loose_take_scratch(&mutation->log, mutation->index);
}

/* Of two events the larger, since it has more to change; but seldom the format description. */
static size_t draw_event(struct mkb_mutation *mutation)
{
    const struct mkb_loose_event *events = mutation->log.events.items;
    size_t one = mkb_mutation_draw(mutation, mutation->log.events.count);
    size_t another = mkb_mutation_draw(mutation, mutation->log.events.count);

    return !one || (another && events[another].body.size > events[one].body.size) ? another : one;
}

/* The weights add up to 100. */
static bool mutate(struct mkb_mutation *mutation)
{
    static const struct {
        change *make;
        unsigned weight;
    } changes[] = {{mkb_mutate_field, 70}, {mkb_mutate_text, 7},   {mutate_body, 8},
                   {add_event, 4},         {repeat_events, 2},     {remove_events, 4},
                   {swap_events, 3},       {toggle_compression, 2}};
    size_t i = 0;

    mutation->index = draw_event(mutation);
    for (uint64_t left = mkb_mutation_draw(mutation, 100); left >= changes[i].weight; i++)
        left -= changes[i].weight;
    return changes[i].make(mutation);
}

static bool load(struct mkb_loose_log *log, struct mkb_slice file)
{
    struct mkb_cursor in = mkb_cursor_of(file);

    mkb_take(&in, MKB_MAGIC_SIZE);
    return mkb_loose_load(log, mkb_take_rest(&in));
}

static bool cross_over(struct mkb_mutation *mutation)
{
    struct mkb_loose_log other = {.most_inflated = MOST_INFLATED, .err = mutation->log.err};
    bool ok = load(&other, mutation->other) && other.events.count > 1;
    size_t count = 0, first = 0;

    if (ok)
        first = draw_run(mutation, &other, 1 + mkb_mutation_draw(mutation, other.events.count - 1),
                         &count);
    for (size_t i = first; ok && i < first + count; i++) {
        struct mkb_slice *body = &other.events.items[i].body;

        ok = mkb_arena_copy(&mutation->log.arena, *body, body, other.err);
    }
    ok = ok && insert_run(mutation, &other.events.items[first], count);
    mkb_loose_free(&other);
    return ok;
}

/* A fuzzer that has no seeds starts from nothing. */
static bool add_format(struct mkb_loose_log *log)
{
    struct mkb_body body = {.kind = MKB_BODY_FORMAT};
    struct mkb_loose_event event = {{.type = MKB_EVENT_FORMAT_DESCRIPTION, .server_id = 1}};
    struct mkb_dialect dialect;

    mkb_dialect_of_log(&dialect, MKB_LITERAL("8.4.2"));
    mkb_format_init(&body.format, &dialect, true, 0);
    return mkb_list_push(&log->events, event, log->err) && mkb_loose_encode(log, 0, &body);
}

/* With no `make`, it only mends. A try that changes nothing or is too large is made again. */
static size_t apply(change *make, struct mkb_mutation mutation, uint8_t *data, size_t size,
                    size_t most)
{
    struct mkb_slice before = mkb_slice_of(data, size);
    struct mkb_buf out = {0};
    bool done = false;

    for (int tries = make ? MOST_TRIES : 1; tries && !done; tries--) {
        struct mkb_loose_log *log = &mutation.log;
        struct mkb_error err = {0};

        /* Now and then the compressed events themselves are changed. */
        *log = (struct mkb_loose_log){
            .most_inflated = make && mkb_mutation_draw(&mutation, 8) ? MOST_INFLATED : 0,
            .err = &err};
        out.size = 0;
        mkb_put_text(&out, MKB_MAGIC);
        done = load(log, before) && (log->events.count || add_format(log)) &&
               (!make || make(&mutation)) && mkb_loose_write(log, out.size, false, &out) &&
               out.size <= most && !mkb_slice_equal(before, mkb_buf_slice(&out));
        mkb_loose_free(log);
    }
    if (done)
        memcpy(data, out.data, out.size);
    size = done ? out.size : MKB_MIN(size, most);
    mkb_buf_free(&out);
    return size;
}

size_t mkb_mutate(uint8_t *data, size_t size, size_t most, uint64_t seed, mkb_byte_mutator *bytes)
{
    return apply(mutate, (struct mkb_mutation){.random = {mkb_mix64(seed)}, .bytes = bytes}, data,
                 size, most);
}

size_t mkb_cross_over(uint8_t *data, size_t size, size_t most, uint64_t seed,
                      struct mkb_slice other)
{
    return apply(cross_over, (struct mkb_mutation){.random = {mkb_mix64(seed)}, .other = other},
                 data, size, most);
}

size_t mkb_mend(uint8_t *data, size_t size, size_t most)
{
    return apply(NULL, (struct mkb_mutation){0}, data, size, most);
}
