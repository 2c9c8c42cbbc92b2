/* Recordings: objects and how they change from frame to frame, in the .fxt files of fxt(5).
 *
 * An object is of a class, which lists its components. The recorder gives none of them a meaning.
 * A recorder, or a recording, belongs to one thread at a time. */
#ifndef FX_API_RECORD_H
#define FX_API_RECORD_H

#include "api/player.h"

enum {
    FX_MAX_CLASSES = 4096,
    FX_MAX_COMPONENTS = 32,
    FX_MAX_OBJECTS = 16777215,       /* numbered from 1 */
    FX_MAX_FRAMES = 2147483647,      /* numbered from 0 */
    FX_MAX_NAME_SIZE = 255,          /* in bytes */
    FX_MAX_VALUE_SIZE = 16 * 1048576 /* of an array or a string, in bytes */
};

typedef enum {
    FX_PART_U8,
    FX_PART_I8,
    FX_PART_U16,
    FX_PART_I16,
    FX_PART_U32,
    FX_PART_I32,
    FX_PART_U64,
    FX_PART_I64,
    FX_PART_F32,
    FX_PART_F64,
    FX_PART_STRING, /* any bytes; its width is 1, and it is not an array */
    FX_PART_TYPE_COUNT,
} FxPartType;

/* In bytes: 1 for a string, and 0 for what is not a type. */
uint32_t fx_part_size(FxPartType type);

/* A value is one item, or an array of them, and an item is `width` parts: 1 to 4. */
typedef struct {
    const char *name;
    FxPartType type;
    uint32_t width;
    bool is_array;
} FxComponent;

/* Names are not empty. A class's is its own in the recording, and a component's in its class. */
typedef struct {
    const char *name;
    const FxComponent *components;
    uint32_t component_count;
    uint32_t first_frame; /* set by the recorder: the first that it could be used in */
} FxClass;

typedef struct {
    FxRatio fps;
    uint32_t whole_interval; /* the most frames from one whole frame to the next; 0 is 60 */
} FxRecordSettings;

/* Writing */

typedef struct FxRecorder FxRecorder;

/* The file replaces an earlier one once it holds a frame, or is finished. It then grows in order,
 * so that it can be read if the program is killed. While another recorder has the path open, this
 * is FX_MACHINE. */
FxStatus fx_recorder_open(const char *path, const FxRecordSettings *settings, FxRecorder **recorder,
                          FxError *error);
/* Writes through a copy of a descriptor, which may be a pipe's. `name` is for messages. */
FxStatus fx_recorder_open_descriptor(int descriptor, const char *name,
                                     const FxRecordSettings *settings, FxRecorder **recorder,
                                     FxError *error);
/* Waits for the last frame, and adds the index. Commands that were not submitted are an error. */
FxStatus fx_recorder_finish(FxRecorder *recorder, FxError *error);
/* Unless it was finished, the file reads as cut short after the last frame. Null is allowed. */
void fx_recorder_free(FxRecorder *recorder);

/* Copies the class. Classes are numbered from 0, and may be added at any time. */
FxStatus fx_recorder_add_class(FxRecorder *recorder, const FxClass *added, uint32_t *number,
                               FxError *error);

/* A frame's commands may come in any order, and take effect together when it is submitted.
 *
 * The caller numbers the objects, and may use a number again. A new object's values are zeros, or
 * empty. If a number is both created and destroyed in one frame, an object that had it is replaced,
 * and the sets go to the new one; if none had it, nothing is recorded. Of two sets of one component
 * the later counts, and a set that changes nothing is not stored. */
FxStatus fx_recorder_create(FxRecorder *recorder, uint32_t object, uint32_t class_number,
                            FxError *error);
FxStatus fx_recorder_destroy(FxRecorder *recorder, uint32_t object, FxError *error);
/* Copies `size` bytes: one item, any number of them for an array, or a string without an end. */
FxStatus fx_recorder_set(FxRecorder *recorder, uint32_t object, uint32_t component,
                         const void *data, size_t size, FxError *error);
/* Frames' numbers rise, by any step. A thread writes the frame while the next is being made, so a
 * failed write shows in a later call. Commands that do not fit the objects are FX_BAD_USAGE: all
 * of that frame's are then dropped, and the recorder can go on. */
FxStatus fx_recorder_submit(FxRecorder *recorder, uint32_t frame, FxError *error);

/* Reading. Memory holds the index and the objects of one frame, whatever the size of the file. */

typedef struct FxRecording FxRecording;

/* A file that was cut short opens, up to its last complete frame. */
FxStatus fx_recording_open(const char *path, FxRecording **recording, FxError *error);
/* Null is allowed. */
void fx_recording_close(FxRecording *recording);

typedef struct {
    FxRecordSettings settings;                     /* zeros if the file ends before them */
    uint32_t frame_count, first_frame, last_frame; /* the last two are FX_NONE without frames */
    uint32_t whole_count;
    uint32_t class_count;
    uint64_t size;       /* of the file */
    uint64_t bytes_read; /* so far */
    bool is_cut;
    const char *flaw; /* a sentence for the user if it is cut, or its end is damaged; else null */
} FxRecordingInfo;

FxRecordingInfo fx_recording_info(const FxRecording *recording);
/* Null past the last. It lasts as long as the recording. */
const FxClass *fx_recording_class(const FxRecording *recording, uint32_t number);

/* These move to a frame and give its number, or FX_NONE if there is none. A damaged chunk on the
 * way is FX_BAD_INPUT and is named; only a seek can follow that. */

/* To the first that is `frame` or later, from the nearest whole frame. Every object is new. */
FxStatus fx_recording_seek(FxRecording *recording, uint32_t frame, uint32_t *found, FxError *error);
/* To the next, which in a recording just opened is the first. */
FxStatus fx_recording_advance(FxRecording *recording, uint32_t *found, FxError *error);
/* On to the first that is `frame` or later. What happened in the frame that it leaves, and in those
 * on the way, is told as part of that one. */
FxStatus fx_recording_skip(FxRecording *recording, uint32_t frame, uint32_t *found, FxError *error);

/* One that is both destroyed and created was replaced, and the rest describes the new one. One that
 * is only destroyed is no longer there, but has its last values. */
typedef struct {
    uint32_t number;
    uint32_t class_number;
    bool is_created, is_destroyed;
    uint32_t changes; /* a bit for each component; for a new object, those that were not zero */
} FxRecordedObject;

/* Moves on to the frame's next object by number, or the next that anything has happened to. Start
 * with zeros. False after the last. */
bool fx_recording_next_object(const FxRecording *recording, FxRecordedObject *object);
bool fx_recording_next_change(const FxRecording *recording, FxRecordedObject *object);

/* `data` is aligned, and lasts until the frame is left. A zero byte follows a string. */
typedef struct {
    const void *data;
    size_t size;
} FxRecordedValue;

/* `data` is null if the frame has no such object, or its class no such component. */
FxRecordedValue fx_recording_value(const FxRecording *recording, uint32_t object,
                                   uint32_t component);

#endif
