#include "base/utf8.h"
#include "tools/fxtrack/parts.h"
#include "tools/fxtrack/text.h"

#include <string.h>

typedef struct {
    FxFrameWalk *walk;
    FILE *stream;
    uint32_t class_count; /* written so far */
} Writer;

/* A zero byte follows the text. */
static void put_quoted(FILE *stream, const char *text, size_t size) {
    fputs(" \"", stream);
    for (size_t at = 0; at < size;) {
        const unsigned char byte = (unsigned char)text[at];
        const size_t length = byte < ' ' || byte == 127 ? 0 : fx_utf8_decode(text + at, NULL);
        if (byte == '"' || byte == '\\')
            fputc('\\', stream);
        if (length)
            fwrite(text + at, 1, length, stream);
        else
            fprintf(stream, "\\x%02x", byte);
        at += length ? length : 1;
    }
    fputc('"', stream);
}

static void put_name(FILE *stream, const char *name) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    if (name[strspn(name, plain)])
        put_quoted(stream, name, strlen(name));
    else
        fprintf(stream, " %s", name);
}

/* Each goes where it was added, so that the text makes the very same file. */
static void put_classes(Writer *writer, uint32_t frame) {
    const FxClass *described;
    for (; (described = fx_recording_class(writer->walk->recording, writer->class_count)) &&
           described->first_frame <= frame;
         writer->class_count++) {
        fputs("class", writer->stream);
        put_name(writer->stream, described->name);
        for (uint32_t i = 0; i < described->component_count; i++) {
            fputc(' ', writer->stream);
            put_name(writer->stream, described->components[i].name);
            fprintf(writer->stream, " %s", fx_component_type_text(&described->components[i]).text);
        }
        fputc('\n', writer->stream);
    }
}

static void put_value(FILE *stream, FxPartType type, FxRecordedValue value) {
    if (type == FX_PART_STRING)
        put_quoted(stream, value.data, value.size);
    for (size_t at = 0; type != FX_PART_STRING && at < value.size; at += fx_part_size(type)) {
        fputc(' ', stream);
        fputs(fx_part_text(type, (const char *)value.data + at).text, stream);
    }
    fputc('\n', stream);
}

/* A new object's changes may have come back to zero in frames that were passed over. */
static bool is_zero(const FxComponent *component, FxRecordedValue value) {
    static const uint64_t zeros[4];
    const bool varies = component->is_array || component->type == FX_PART_STRING;
    return varies ? !value.size : memcmp(value.data, zeros, value.size) == 0;
}

static FxStatus put_frame(void *context, FxError *error) {
    Writer *writer = context;
    FILE *stream = writer->stream;
    const FxRecording *recording = writer->walk->recording;
    put_classes(writer, writer->walk->frame);
    fprintf(stream, "frame %u\n", writer->walk->frame);
    for (FxRecordedObject object = {0}; fx_recording_next_change(recording, &object);) {
        const FxClass *described = fx_recording_class(recording, object.class_number);
        if (object.is_destroyed)
            fprintf(stream, "destroy %u\n", object.number);
        if (object.is_created) {
            fprintf(stream, "create %u", object.number);
            put_name(stream, described->name);
            fputc('\n', stream);
        }
        for (uint32_t i = 0; i < described->component_count; i++) {
            const FxRecordedValue value = fx_recording_value(recording, object.number, i);
            if (!(object.changes >> i & 1) ||
                (object.is_created && is_zero(&described->components[i], value)))
                continue;
            fprintf(stream, "set %u", object.number);
            put_name(stream, described->components[i].name);
            put_value(stream, described->components[i].type, value);
        }
    }
    return ferror(stream) ? FX_FAIL(error, FX_MACHINE, "cannot write the text") : FX_OK;
}

FxStatus fx_track_text_write(FxFrameWalk *walk, FILE *stream, FxError *error) {
    const FxRecordSettings settings = fx_recording_info(walk->recording).settings;
    Writer writer = {walk, stream, 0};
    fputs("fxt 1\n", stream);
    if (settings.whole_interval)
        fprintf(stream, "fps %u %u\nwhole %u\n", settings.fps.numerator, settings.fps.denominator,
                settings.whole_interval);
    FX_TRY(fx_walk_frames(walk, put_frame, &writer, error));
    put_classes(&writer, FX_NONE);
    return FX_OK;
}
