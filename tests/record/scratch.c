#include "tests/record/scratch.h"

#include "base/file.h"
#include "tools/fxtrack/text.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

Scratch scratch_of(FxBytes content) {
    Scratch file = {.descriptor = memfd_create("scratch", 0)};
    if (file.descriptor < 0 || (content.size && write(file.descriptor, content.data,
                                                      content.size) != (ssize_t)content.size))
        abort();
    snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

FxBytes scratch_bytes(FxArena *arena, const Scratch *file) {
    FxBytes bytes;
    if (fx_file_read(arena, file->path, &bytes, &(FxError){0}) != FX_OK)
        abort();
    return bytes;
}

void scratch_close(const Scratch *file) {
    close(file->descriptor);
}

FxStatus text_of_recording(FxArena *arena, FxBytes recording, FxBytes *text, FxError *error) {
    const Scratch file = scratch_of(recording);
    char *written;
    size_t size;
    FILE *stream = open_memstream(&written, &size);
    FxFrameWalk walk = {0};
    FxStatus status = fx_recording_open(file.path, &walk.recording, error);
    if (status == FX_OK)
        status = fx_track_text_write(&walk, stream, error);
    fclose(stream);
    *text = (FxBytes){fx_arena_string(arena, written, size), size};
    free(written);
    fx_recording_close(walk.recording);
    scratch_close(&file);
    return status;
}

FxStatus recording_of_text(FxArena *arena, FxBytes text, FxBytes *recording, FxError *error) {
    const Scratch input = scratch_of(text);
    const Scratch output = scratch_of((FxBytes){0});
    FILE *stream = fopen(input.path, "r");
    const FxStatus status =
        fx_track_text_read(arena, stream, "text", output.descriptor, "output", error);
    *recording = scratch_bytes(arena, &output);
    fclose(stream);
    scratch_close(&input);
    scratch_close(&output);
    return status;
}
