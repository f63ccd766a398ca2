/* `build --verify` must notice a log that differs from what the engine did. */
#include "log_fixture.h"

#include "build/verify.h"

/* One byte of the first event of a type, under a checksum that is right again. */
struct fault {
    uint8_t type;
    int at; /* from the start of the body, or if negative from its end */
    uint8_t flip;
    const char *message;
};

struct saboteur {
    struct mkb_log_tap verifier;
    const struct fault *fault;
    bool done;
};

static bool sabotage(void *context, const struct mkb_log_block *block, struct mkb_slice prepared,
                     struct mkb_error *err)
{
    struct saboteur *saboteur = context;
    const struct fault *fault = saboteur->fault;
    struct mkb_log_block changed = *block;
    struct mkb_buf copy = {0};

    mkb_put_slice(&copy, block->bytes);
    for (size_t at = block->offset ? 0 : MKB_MAGIC_SIZE; at < copy.size && !saboteur->done;) {
        uint8_t *event = copy.data + at;
        struct mkb_header header = mkb_header_load(event);

        if (header.type == fault->type) {
            uint8_t *base = fault->at < 0 ? event + header.size - 4 : event + MKB_HEADER_SIZE;

            base[fault->at] ^= fault->flip;
            mkb_event_seal(event, header.size);
            saboteur->done = true;
        }
        at += header.size;
    }
    changed.bytes = mkb_buf_slice(&copy);

    bool ok = saboteur->verifier.deliver(saboteur->verifier.context, &changed, prepared, err);

    mkb_buf_free(&copy);
    return ok;
}

TEST(each_kind_of_difference_is_named)
{
    static const struct fault faults[] = {
        {MKB_EVENT_WRITE_ROWS, 0, 0, NULL},
        {MKB_EVENT_WRITE_ROWS, -1, 1, "its row 2 is not"},
        {MKB_EVENT_WRITE_ROWS, 6, 1, "STMT_END"},
        {MKB_EVENT_TABLE_MAP, 15, 1, "does not describe test.t"},
        {MKB_EVENT_GTID, 17, 4, "its GTID is not"},
        {MKB_EVENT_GTID, 42, 1, "commit timestamp"},
        {MKB_EVENT_XID, 0, 1, "xid should be"},
        {MKB_EVENT_QUERY, -1, 1, "its text should be: DO 1"},
    };

    for (const struct fault *fault = faults; fault < faults + MKB_COUNT(faults); fault++) {
        struct fixture *f = fixture_new("8.4.2");
        struct mkb_build_verifier *verifier = mkb_build_verifier_new(&f->err);
        struct saboteur saboteur = {mkb_build_verifier_tap(verifier), fault};
        struct mkb_log_tap tap = {&saboteur, .deliver = sabotage};
        struct mkb_log_ddl ddl = {&f->query, f->query.time};

        f->options.taps = &tap;
        f->options.tap_count = 1;

        bool ok = start(f) && mkb_log_ddl(f->session, &ddl, &f->err) && insert(f, 1, 2) &&
                  stop(f, MKB_LOG_SHUTDOWN) && mkb_build_verifier_finish(verifier, &f->err);

        if (!fault->message)
            assert_ok(ok, &f->err);
        else if (ok || !strstr(f->err.message, fault->message) || !f->err.has_offset)
            fail_msg("'%s' was expected, not '%s'", fault->message, f->err.message);
        fixture_free(f);
        mkb_build_verifier_free(verifier);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_difference_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
