/* Drawing a scenario: its sessions against time, beside the order in its log. */
#ifndef MKBINLOG_TIMELINE_H
#define MKBINLOG_TIMELINE_H

#include "mkbinlog/scenario.h"

enum mkb_timeline_format {
    MKB_TIMELINE_TEXT,
    MKB_TIMELINE_SVG,
    MKB_TIMELINE_HTML, /* one page that needs no other file and no network */
};

/* Start it zeroed. Only `scenario` is needed. */
struct mkb_timeline_options {
    struct mkb_scenario_input scenario;
    enum mkb_timeline_format format;
    size_t limit; /* about how many statements are shown, with the rest folded; 0 for 200 */
    mkb_cancel_flag cancel;
};

/* Runs the scenario, and writes the file whole or not at all. "-" is standard output. */
MKB_API bool mkb_timeline_write(const struct mkb_timeline_options *options, const char *path,
                                struct mkb_error *err);

#endif
