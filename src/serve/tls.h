/* TLS between buffers, so that it sits between a socket and a connection without doing I/O. */
#ifndef MKB_SERVE_TLS_H
#define MKB_SERVE_TLS_H

#include <openssl/ssl.h>

#include "base/buf.h"

/*
 * With no `certificate` it makes a self-signed one. A key may be in the certificate's file. MySQL
 * 5.7's own clients may know nothing newer than TLS 1.1 and RSA, and give up if that is refused.
 */
SSL_CTX *mkb_tls_context(const char *certificate, const char *key, bool old_clients,
                         struct mkb_error *err);

SSL *mkb_tls_accept(SSL_CTX *context);

/* These append what they make of their input. False if the connection is lost. */
bool mkb_tls_decrypt(SSL *tls, struct mkb_slice wire, struct mkb_buf *plain);
bool mkb_tls_encrypt(SSL *tls, struct mkb_slice plain, struct mkb_buf *wire);

#endif
