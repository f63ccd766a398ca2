/* The tables behind settings.h. Not for use outside this folder. */
#ifndef MKB_DIALECT_SETTINGS_TABLE_H
#define MKB_DIALECT_SETTINGS_TABLE_H

#include "base/suggest.h"
#include "dialect/settings.h"
#include "dialect/version_range.h"

enum mkb_setting_type {
    MKB_AS_SWITCH,
    MKB_AS_NUMBER,
    MKB_AS_SIZE, /* a number that the server rounds down to `step` and forces into its range */
    MKB_AS_CHOICE,
    MKB_AS_NAME, /* one of `choices`, kept as text */
    MKB_AS_TEXT,
    MKB_AS_SQL_MODE,
    MKB_AS_CHARSET,
    MKB_AS_COLLATION,
    MKB_AS_TIME_ZONE,
    MKB_AS_UUID,
    MKB_AS_BASE_NAME,
};

/* Where a setting can be changed. */
enum {
    MKB_AT_START = 1,
    MKB_IN_GLOBAL = 2,
    MKB_IN_SESSION = 4,
};

struct mkb_setting {
    const char *name;
    size_t offset, size; /* of its field */
    unsigned places;
    struct mkb_version_range versions[2];
    enum mkb_setting_type type;
    uint64_t least, most, step; /* the first choice stands for `least` */
    const char *choices;        /* separated by commas; one that starts with ! is refused */
    bool is_alias;
};

/* A name can have a row for each range of versions. The last row has no name. */
extern const struct mkb_setting mkb_setting_table[];

/* Parses a value into the setting's field. It leaves `settings` as it was if it fails. */
bool mkb_setting_store(const struct mkb_setting *setting, struct mkb_settings *settings,
                       const struct mkb_dialect *dialect, const struct mkb_setting_value *value,
                       struct mkb_error *err);
void mkb_setting_load(const struct mkb_setting *setting, const struct mkb_settings *settings,
                      const struct mkb_dialect *dialect, struct mkb_setting_value *value,
                      struct mkb_buf *scratch);

/* Takes the next item of a list that commas separate; false at its end. */
bool mkb_setting_next_item(const char **list, struct mkb_slice *item);

/* The real settings that have no field. Names are in lower case, with underscores. */
bool mkb_setting_is_unkept(struct mkb_slice name);
void mkb_setting_offer_unkept(struct mkb_suggestion *suggestion);

/* Refuses a value of such a setting that would change a log. */
bool mkb_setting_check_unkept(struct mkb_slice name, const struct mkb_setting_value *value,
                              struct mkb_error *err);

#endif
