/*
 * `build --verify`. Each block is read back as it is written, so a pipe can be verified too. It
 * must pass all checks of `verify`, encode to the same bytes again, and say what the engine gave
 * the log. What the scenario itself damages, a torn tail or a raw event, is left out.
 */
#ifndef MKB_BUILD_VERIFY_H
#define MKB_BUILD_VERIFY_H

#include "log/tap.h"

struct mkb_build_verifier;

struct mkb_build_verifier *mkb_build_verifier_new(struct mkb_error *err);
void mkb_build_verifier_free(struct mkb_build_verifier *verifier);

struct mkb_log_tap mkb_build_verifier_tap(struct mkb_build_verifier *verifier);

/* After the log's last file has been closed. */
bool mkb_build_verifier_finish(struct mkb_build_verifier *verifier, struct mkb_error *err);

#endif
