#include "serve/login.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include "base/sql_error.h"
#include "dialect/charset.h"
#include "serve/query.h"

enum capability {
    LONG_PASSWORD = 0x1,
    FOUND_ROWS = 0x2,
    LONG_FLAG = 0x4,
    CONNECT_WITH_DB = 0x8,
    PROTOCOL_41 = 0x200,
    TLS = 0x800,
    TRANSACTIONS = 0x2000,
    SECURE_CONNECTION = 0x8000,
    MULTI_RESULTS = 0x20000,
    PLUGIN_AUTH = 0x80000,
    CONNECT_ATTRIBUTES = 0x100000,
    PACKED_PASSWORD = 0x200000,
};

static const char native_plugin[] = "mysql_native_password",
                  sha2_plugin[] = "caching_sha2_password";

static uint32_t capabilities(const struct mkb_service *service)
{
    return LONG_PASSWORD | FOUND_ROWS | LONG_FLAG | CONNECT_WITH_DB | PROTOCOL_41 | TRANSACTIONS |
           SECURE_CONNECTION | MULTI_RESULTS | PLUGIN_AUTH | CONNECT_ATTRIBUTES | PACKED_PASSWORD |
           (service->options->no_tls ? 0 : TLS);
}

static const char *default_plugin(const struct mkb_service *service)
{
    return strcmp(service->settings.default_authentication_plugin, sha2_plugin) == 0
               ? sha2_plugin
               : native_plugin;
}

static void put_terminated(struct mkb_buf *out, const char *text)
{
    mkb_put_bytes(out, text, strlen(text) + 1);
}

void mkb_login_greet(struct mkb_connection *connection)
{
    enum {
        PROTOCOL_VERSION = 10,
        FIRST_PART = 8
    };
    const struct mkb_service *service = connection->service;
    struct mkb_buf *out = mkb_packet_begin(&connection->out);

    mkb_put_byte(out, PROTOCOL_VERSION);
    if (service->dialect.has[MKB_GREETS_AS_5_5_5])
        mkb_put_text(out, "5.5.5-");
    put_terminated(out, service->version);
    mkb_put_le(out, connection->id, 4);
    mkb_put_bytes(out, connection->scramble, FIRST_PART);
    mkb_put_byte(out, 0);
    mkb_put_le(out, capabilities(service), 2);
    mkb_put_le(out, service->settings.collation_server->id, 1);
    mkb_put_le(out, connection->out.status, 2);
    mkb_put_le(out, capabilities(service) >> 16, 2);
    mkb_put_byte(out, MKB_SCRAMBLE_SIZE + 1);
    mkb_put_repeat(out, 0, 10);
    mkb_put_bytes(out, connection->scramble + FIRST_PART, MKB_SCRAMBLE_SIZE - FIRST_PART);
    mkb_put_byte(out, 0);
    put_terminated(out, default_plugin(service));
    mkb_packet_end(&connection->out);
}

/* Both plugins send hash(password) XOR the hash of hash(hash(password)) and the scramble. */
static bool proves_password(const struct mkb_connection *connection, bool sha2,
                            struct mkb_slice proof)
{
    unsigned char *(*hash)(const unsigned char *, size_t, unsigned char *) = sha2 ? SHA256 : SHA1;
    size_t size = sha2 ? SHA256_DIGEST_LENGTH : SHA_DIGEST_LENGTH;
    struct mkb_slice password = mkb_slice_text(connection->service->options->password);
    uint8_t once[SHA256_DIGEST_LENGTH], expected[sizeof once],
        salted[sizeof once + MKB_SCRAMBLE_SIZE];

    memcpy(salted + (sha2 ? size : 0), connection->scramble, MKB_SCRAMBLE_SIZE);
    if (proof.size != size || !hash(password.data, password.size, once) ||
        !hash(once, size, salted + (sha2 ? 0 : MKB_SCRAMBLE_SIZE)) ||
        !hash(salted, size + MKB_SCRAMBLE_SIZE, expected))
        return false;
    for (size_t i = 0; i < size; i++)
        expected[i] ^= once[i];
    return CRYPTO_memcmp(expected, proof.data, size) == 0;
}

static void authenticate(struct mkb_connection *connection, bool sha2, struct mkb_slice proof)
{
    const struct mkb_serve_options *options = connection->service->options;
    struct mkb_slice user = mkb_buf_slice(&connection->user);
    struct mkb_error err;

    if (options->password &&
        (!proves_password(connection, sha2, proof) ||
         !mkb_slice_equal(user, mkb_slice_text(options->user ? options->user : "root")))) {
        mkb_fail_sql(&err, ER_ACCESS_DENIED_ERROR,
                     "Access denied for user '%.*s'@'localhost' (using password: %s)",
                     MKB_SHOW(user), proof.size > 1 ? "YES" : "NO");
        mkb_connection_reject(connection, err.sql_code, err.message);
        return;
    }
    if (connection->database.size &&
        !mkb_query_check_database(connection, mkb_buf_slice(&connection->database), &err)) {
        mkb_connection_reject(connection, ER_BAD_DB_ERROR, err.message);
        return;
    }
    /* The password is known here, so it is always "in the cache" and RSA is never needed. */
    if (sha2 && proof.size > 1) {
        mkb_put_text(mkb_packet_begin(&connection->out), "\1\3");
        mkb_packet_end(&connection->out);
    }
    mkb_packet_ok(&connection->out, 0);
    connection->state = MKB_AWAITS_COMMAND;
    connection->wake_at = MKB_NEVER;
}

static void ask_for_default_plugin(struct mkb_connection *connection)
{
    struct mkb_buf *out = mkb_packet_begin(&connection->out);

    mkb_put_byte(out, 0xfe); /* a request to switch plugins */
    put_terminated(out, default_plugin(connection->service));
    mkb_put_bytes(out, connection->scramble, MKB_SCRAMBLE_SIZE);
    mkb_put_byte(out, 0);
    mkb_packet_end(&connection->out);
    connection->state = MKB_AWAITS_PASSWORD;
}

static void receive_handshake(struct mkb_connection *connection, struct mkb_slice payload)
{
    struct mkb_cursor in = mkb_cursor_of(payload);
    uint32_t agreed = (uint32_t)mkb_take_le(&in, 4) & capabilities(connection->service);

    mkb_take(&in, 4); /* the largest packet */

    const struct mkb_collation *collation = mkb_collation_by_id(mkb_take_byte(&in));

    mkb_take(&in, 23);
    if (!in.overrun && (agreed & TLS) && !connection->secured) {
        connection->state = MKB_AWAITS_TLS;
        return;
    }
    mkb_put_slice(&connection->user, mkb_take_terminated(&in));

    struct mkb_slice proof =
        mkb_take(&in, agreed & PACKED_PASSWORD ? mkb_take_packed(&in) : mkb_take_byte(&in));
    struct mkb_slice plugin = MKB_LITERAL(native_plugin);

    if ((agreed & CONNECT_WITH_DB) && in.left)
        mkb_put_slice(&connection->database, mkb_take_terminated(&in));
    if ((agreed & PLUGIN_AUTH) && in.left)
        plugin = mkb_take_terminated(&in);
    if (collation && collation->charset->min_bytes == 1)
        connection->client = connection->results = collation;

    /* A client whose plugin is not the greeting's may leave its password for the second round. */
    bool sha2 = mkb_slice_is(plugin, sha2_plugin);
    bool usable = mkb_slice_is(plugin, default_plugin(connection->service)) ||
                  ((sha2 || mkb_slice_is(plugin, native_plugin)) && proof.size > 1);

    if (in.overrun || !(agreed & PROTOCOL_41))
        mkb_connection_reject(connection, ER_HANDSHAKE_ERROR, "Bad handshake");
    else if (usable || !(agreed & PLUGIN_AUTH))
        authenticate(connection, sha2, proof);
    else
        ask_for_default_plugin(connection);
}

void mkb_login_receive(struct mkb_connection *connection, struct mkb_slice payload)
{
    if (connection->state == MKB_AWAITS_LOGIN)
        receive_handshake(connection, payload);
    else
        authenticate(connection, default_plugin(connection->service) == sha2_plugin, payload);
}
