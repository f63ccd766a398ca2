/* All of libmkbinlog. Separate handles and calls can be used on separate threads. */
#ifndef MKBINLOG_H
#define MKBINLOG_H

#include "mkbinlog/build.h"
#include "mkbinlog/catalog.h"
#include "mkbinlog/core.h"
#include "mkbinlog/fuzz.h"
#include "mkbinlog/import.h"
#include "mkbinlog/inspect.h"
#include "mkbinlog/read.h"
#include "mkbinlog/scenario.h"
#include "mkbinlog/serve.h"
#include "mkbinlog/timeline.h"
#include "mkbinlog/write.h"

#endif
