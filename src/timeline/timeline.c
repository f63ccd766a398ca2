#include "base/same_file.h"
#include "base/staging.h"
#include "timeline/story.h"

static bool save(struct mkb_slice bytes, const char *path, struct mkb_error *err)
{
    struct mkb_staged_file file;
    bool ok = mkb_staged_file_open(&file, path, err) && mkb_write(file.fd, bytes, file.name, err) &&
              mkb_staged_file_commit(&file, err);

    mkb_staged_file_close(&file);
    return ok;
}

bool mkb_timeline_write(const struct mkb_timeline_options *options, const char *path,
                        struct mkb_error *err)
{
    if (!options->scenario.text.data && mkb_is_same_file(options->scenario.path, path))
        return mkb_fail(err, MKB_USAGE, "%s is the scenario; write the timeline to another file",
                        path);

    struct mkb_story story = {0};
    struct mkb_buf out = {0};
    bool ok = mkb_story_record(&story, options, err);

    if (ok && options->format == MKB_TIMELINE_HTML)
        mkb_story_put_page(&out, &story);
    else if (ok && options->format == MKB_TIMELINE_SVG)
        mkb_story_put_svg(&out, &story);
    else if (ok)
        mkb_story_put_text(&out, &story);
    ok = ok && mkb_buf_check(&out, err) && save(mkb_buf_slice(&out), path, err);
    mkb_buf_free(&out);
    mkb_arena_free(&story.arena);
    return ok;
}
