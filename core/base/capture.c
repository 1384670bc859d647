#include "core/base/capture.h"

#include "yoke_stream.h"

FILE *capture_begin(struct contents *contents, yoke_error *error)
{
    FILE *stream = yoke_stream_open(&contents->bytes, &contents->size);
    if (!stream)
        yoke_error_set(error, "out of memory for generated code");
    return stream;
}

yoke_status capture_end(FILE *stream, yoke_status status, yoke_error *error)
{
    const bool is_whole = !ferror(stream);
    if ((fclose(stream) != 0 || !is_whole) && status == YOKE_OK)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory for generated code");
    return status;
}
