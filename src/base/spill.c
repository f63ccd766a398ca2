#include "base/spill.h"

#include <unistd.h>

#include "base/file.h"

static const char name[] = "a temporary file";

bool mkb_spill_write(struct mkb_spill *spill, uint64_t offset, struct mkb_slice bytes,
                     struct mkb_error *err)
{
    if (!spill->is_open)
        spill->fd = mkb_open_temporary(spill->folder ? spill->folder : mkb_temporary_folder(), err);
    spill->is_open = spill->fd >= 0;
    return spill->is_open &&
           (mkb_write_at(spill->fd, offset, bytes) || mkb_fail_errno(err, name, "write"));
}

bool mkb_spill_read(const struct mkb_spill *spill, uint64_t offset, void *to, size_t size,
                    struct mkb_error *err)
{
    return mkb_read_at(spill->fd, offset, to, size) || mkb_fail_errno(err, name, "read");
}

void mkb_spill_close(struct mkb_spill *spill)
{
    if (spill->is_open)
        close(spill->fd);
    spill->is_open = false;
}
