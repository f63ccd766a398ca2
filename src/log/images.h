/* Cutting full row images down to what binlog_row_image and binlog_row_value_options ask for. */
#ifndef MKB_LOG_IMAGES_H
#define MKB_LOG_IMAGES_H

#include "log/state.h"
#include "types/row.h"

/* Room for `count` fields, until the next call; or NULL. */
struct mkb_slice *mkb_images_fields(struct mkb_log *log, size_t count, struct mkb_error *err);

/* Whether a change's images go into its event as they are, so that they may be recipes. */
static inline bool mkb_images_stay_whole(const struct mkb_log_session *session,
                                         enum mkb_log_operation operation)
{
    const struct mkb_settings *settings = session->settings;

    return settings->binlog_row_image == MKB_ROW_IMAGE_FULL &&
           !(operation == MKB_LOG_UPDATE && settings->binlog_row_value_options) &&
           !session->log->settings.log_bin_compress;
}

/* If the image is a recipe, makes it the bytes at `at`. */
void mkb_images_render(struct mkb_log_image *image, uint8_t *at);

/* Makes the full images in `rows` those to log, as bytes that hold until the next call. */
bool mkb_images_shape(struct mkb_log_session *session, const struct mkb_log_change *change,
                      struct mkb_logged_rows *rows, struct mkb_error *err);

#endif
