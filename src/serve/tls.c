#include "serve/tls.h"

#include <openssl/err.h>
#include <openssl/rsa.h>
#include <openssl/x509.h>

enum {
    RECORD_SIZE = 16 << 10,
    SECONDS_PER_YEAR = 365 * 86400,
};

static bool use_self_signed(SSL_CTX *context, bool old_clients)
{
    EVP_PKEY *key = old_clients ? EVP_RSA_gen(2048) : EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_NAME *name = certificate ? X509_get_subject_name(certificate) : NULL;
    bool ok = key && name && X509_set_version(certificate, X509_VERSION_3) &&
              ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) &&
              X509_gmtime_adj(X509_getm_notBefore(certificate), -SECONDS_PER_YEAR) &&
              X509_gmtime_adj(X509_getm_notAfter(certificate), SECONDS_PER_YEAR) &&
              X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"mkbinlog", -1,
                                         -1, 0) &&
              X509_set_issuer_name(certificate, name) && X509_set_pubkey(certificate, key) &&
              X509_sign(certificate, key, EVP_sha256()) &&
              SSL_CTX_use_certificate(context, certificate) && SSL_CTX_use_PrivateKey(context, key);

    X509_free(certificate);
    EVP_PKEY_free(key);
    return ok;
}

static SSL_CTX *fail_context(SSL_CTX *context, const char *path, const char *action,
                             struct mkb_error *err)
{
    unsigned long code = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);

    mkb_fail(err, MKB_IO_ERROR, "cannot %s: %s", action,
             reason ? reason : "OpenSSL gives no reason");
    mkb_error_in_file(err, path);
    ERR_clear_error();
    SSL_CTX_free(context);
    return NULL;
}

SSL_CTX *mkb_tls_context(const char *certificate, const char *key, bool old_clients,
                         struct mkb_error *err)
{
    SSL_CTX *context = SSL_CTX_new(TLS_server_method());

    if (!context || (!certificate && !use_self_signed(context, old_clients)))
        return fail_context(context, "", "start TLS", err);
    if (old_clients)
        SSL_CTX_set_security_level(context, 0);
    SSL_CTX_set_num_tickets(context, 0);
    SSL_CTX_set_mode(context, SSL_MODE_RELEASE_BUFFERS);
    if (!certificate)
        return context;
    key = key ? key : certificate;
    if (!SSL_CTX_use_certificate_chain_file(context, certificate))
        return fail_context(context, certificate, "use it as a PEM certificate", err);
    if (!SSL_CTX_use_PrivateKey_file(context, key, SSL_FILETYPE_PEM) ||
        !SSL_CTX_check_private_key(context))
        return fail_context(context, key, "use it as the certificate's PEM key", err);
    return context;
}

SSL *mkb_tls_accept(SSL_CTX *context)
{
    SSL *tls = SSL_new(context);
    BIO *in = BIO_new(BIO_s_mem()), *out = BIO_new(BIO_s_mem());

    if (!tls || !in || !out) {
        BIO_free(in);
        BIO_free(out);
        SSL_free(tls);
        return NULL;
    }
    SSL_set_bio(tls, in, out);
    SSL_set_accept_state(tls);
    return tls;
}

bool mkb_tls_decrypt(SSL *tls, struct mkb_slice wire, struct mkb_buf *plain)
{
    size_t size;

    ERR_clear_error();
    if (wire.size && !BIO_write_ex(SSL_get_rbio(tls), wire.data, wire.size, &size))
        return false;
    for (uint8_t *at; (at = mkb_buf_reserve(plain, RECORD_SIZE)); plain->size += size) {
        if (!SSL_read_ex(tls, at, RECORD_SIZE, &size))
            return SSL_get_error(tls, 0) == SSL_ERROR_WANT_READ;
    }
    return false;
}

bool mkb_tls_encrypt(SSL *tls, struct mkb_slice plain, struct mkb_buf *wire)
{
    BIO *out = SSL_get_wbio(tls);
    size_t done = 0, size;

    /* Record by record, so that OpenSSL's own buffer stays small. */
    do {
        char *bytes;

        size = MKB_MIN(plain.size - done, RECORD_SIZE);
        if (size && !SSL_write_ex(tls, plain.data + done, size, &size))
            return false;
        done += size;
        size = (size_t)BIO_get_mem_data(out, &bytes);
        mkb_put_bytes(wire, bytes, size);
        (void)BIO_reset(out);
    } while (done < plain.size);
    return !wire->failed;
}
