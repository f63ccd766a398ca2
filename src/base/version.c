#include "mkbinlog/core.h"

const char *mkb_version(void)
{
    return MKB_VERSION;
}
