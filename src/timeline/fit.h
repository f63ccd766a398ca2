/* Making users' text safe to show, and fitting it into the room that there is. */
#ifndef MKB_TIMELINE_FIT_H
#define MKB_TIMELINE_FIT_H

#include "timeline/story.h"

/* Any bytes as the story's kind of text, in its arena; or NULL. `scratch` is emptied. */
const char *mkb_story_keep(struct mkb_story *story, struct mkb_slice text, struct mkb_buf *scratch,
                           struct mkb_error *err);

/* Columns in a terminal. */
size_t mkb_text_width(struct mkb_slice text);

/* Appends at most `width` columns, the last of them an ellipsis if need be; returns how many. */
size_t mkb_put_fitted(struct mkb_buf *out, const char *text, size_t width,
                      void (*put)(struct mkb_buf *out, struct mkb_slice text));

/* As text or a quoted attribute of XML or HTML. */
void mkb_put_markup(struct mkb_buf *out, struct mkb_slice text);

#endif
