/* What a compiler says about the loops that it has tried to vectorise. */
#ifndef PLUGINS_CPU_REMARKS_H
#define PLUGINS_CPU_REMARKS_H

#include <stdbool.h>

/* Each is followed by the file to write them to. Clang's reasons come from a pass with no name. */
#define GCC_REMARKS "-fopt-info-vec-optimized-missed="
#define CLANG_REMARKS "-foptimization-record-file="
#define CLANG_REMARK_FLAGS "-foptimization-record-passes=^(loop-vectorize)?$ "

/* In rising order of weight, since a compiler may make several copies of a loop. */
enum fate {
    UNMENTIONED,
    MISSED,
    VECTORISED
};

struct remarks {
    enum fate lanes;      /* the worst among the generated loops over lanes that are mentioned */
    enum fate users_loop; /* the best among the loops in the kernel that were not unrolled */
    bool blames_branches;
};

/* `source` is the generated one. Cuts `text`, which may be NULL, into lines. */
struct remarks remarks_read(char *text, const char *source, bool is_gcc);

#endif
