/* Random command streams, against a plain model of what they mean. */
#include "api/record.h"
#include "tests/common/random.h"
#include "tests/record/scratch.h"
#include "tests/runtime/sample.h"

#include <stdlib.h>

enum {
    CLASSES = 5,
    OBJECTS = 24,
    FRAMES = 20,
    ROOM = 96, /* for a value */
};

typedef struct {
    size_t size;
    uint8_t bytes[ROOM];
} Value;

typedef struct {
    uint32_t life; /* a number of its own, or 0 while it does not exist */
    uint32_t class_number;
    Value values[FX_MAX_COMPONENTS];
} Object;

typedef struct {
    uint32_t number;
    Object objects[OBJECTS];
} Frame;

typedef struct {
    enum {
        CREATE,
        DESTROY,
        SET
    } kind;
    uint32_t object, component; /* or the class */
    Value value;
} Command;

static FxArena arena;
static FxError error;
static uint64_t seed;
static FxClass classes[CLASSES];
static uint32_t class_count, lives;
static uint32_t numbers[OBJECTS]; /* rising */
static Frame frames[FRAMES];

static uint32_t below(uint32_t limit) {
    return random_below(&seed, limit);
}

static const char *random_name(uint32_t index) {
    static const char *const odd[] = {"", " ", "#", "\"", "\\", "\n", "\xc3\xa9", "\xff", "frame"};
    return fx_format(&arena, "%s%u", odd[below(FX_COUNT_OF(odd))], index);
}

static bool varies(const FxComponent *component) {
    return component->is_array || component->type == FX_PART_STRING;
}

static size_t item_size(const FxComponent *component) {
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1};
    return sizes[component->type] * component->width;
}

static void add_class(FxRecorder *recorder) {
    const uint32_t count = below(4) ? below(6) : FX_MAX_COMPONENTS;
    FxComponent *components = FX_NEW(&arena, FxComponent, count);
    for (uint32_t i = 0; i < count; i++) {
        const FxPartType type = (FxPartType)below(FX_PART_TYPE_COUNT);
        components[i] = (FxComponent){random_name(i), type, 1, false};
        if (type != FX_PART_STRING) {
            components[i].width += below(4);
            components[i].is_array = !below(3);
        }
    }
    uint32_t number;
    classes[class_count] = (FxClass){random_name(class_count), components, count, 0};
    assert_ok(fx_recorder_add_class(recorder, &classes[class_count], &number, &error));
    assert_int_equal(number, class_count++);
}

/* Bytes at the edges make NaNs, infinities, negative zeros, subnormals and the extreme ints. */
static Value random_value(const FxComponent *component) {
    static const uint8_t edges[] = {0, 0, 0, 0xff, 0xff, 0x80, 0x7f, 0xf0, 1, '"', '\\'};
    Value value = {item_size(component), {0}};
    value.size *= varies(component) ? below((uint32_t)(ROOM / value.size) + 1) % 9 : 1;
    const uint32_t style = below(4);
    for (size_t i = 0; style && i < value.size; i++)
        value.bytes[i] = style == 1 ? edges[below(sizeof edges)] : (uint8_t)below(256);
    return value;
}

static void begin_life(Object *object, uint32_t class_number) {
    *object = (Object){.life = ++lives, .class_number = class_number};
    for (uint32_t i = 0; i < classes[class_number].component_count; i++) {
        const FxComponent *component = &classes[class_number].components[i];
        object->values[i].size = varies(component) ? 0 : item_size(component);
    }
}

/* Gives the number of commands. All that it does to the model but the sets is done here. */
static uint32_t random_commands(Frame *frame, Command *commands) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        Object *object = &frame->objects[i];
        const bool existed = object->life;
        const bool is_destroyed = !below(5);
        const bool is_created = (!existed || is_destroyed) && below(2);
        if (is_created) {
            begin_life(object, below(class_count));
            commands[count++] = (Command){CREATE, i, .component = object->class_number};
        }
        const FxClass *own = &classes[object->class_number];
        for (uint32_t left = object->life && own->component_count ? below(5) : 0; left; left--) {
            const uint32_t k = below(own->component_count);
            commands[count++] = (Command){
                SET, i, k, below(4) ? random_value(&own->components[k]) : object->values[k]};
        }
        if (is_destroyed && object->life) {
            commands[count++] = (Command){DESTROY, .object = i};
            object->life = existed && is_created ? object->life : 0;
        }
    }
    return count;
}

static void record_frame(FxRecorder *recorder, Frame *frame) {
    static Command commands[OBJECTS * 6];
    for (uint32_t left = below(8) ? random_commands(frame, commands) : 0; left; left--) {
        Command *chosen = &commands[below(left)];
        const uint32_t number = numbers[chosen->object];
        if (chosen->kind == CREATE) {
            assert_ok(fx_recorder_create(recorder, number, chosen->component, &error));
        } else if (chosen->kind == DESTROY) {
            assert_ok(fx_recorder_destroy(recorder, number, &error));
        } else {
            assert_ok(fx_recorder_set(recorder, number, chosen->component, chosen->value.bytes,
                                      chosen->value.size, &error));
            frame->objects[chosen->object].values[chosen->component] = chosen->value;
        }
        *chosen = commands[left - 1];
    }
    assert_ok(fx_recorder_submit(recorder, frame->number, &error));
}

static FxBytes record_stream(void) {
    const Scratch file = scratch_of((FxBytes){0});
    FxRecorder *recorder;
    const FxRecordSettings settings = {{30000, 1001}, 1 + below(8)};
    assert_ok(fx_recorder_open(file.path, &settings, &recorder, &error));
    for (uint32_t i = 0; i < OBJECTS; i++)
        numbers[i] = i ? numbers[i - 1] + 1 + below(below(3) ? 2 : 700000) : 1;
    numbers[OBJECTS - 1] = FX_MAX_OBJECTS;
    class_count = 0;
    for (uint32_t i = 0; i < FRAMES; i++) {
        if (class_count < CLASSES && (!i || !below(3)))
            add_class(recorder);
        frames[i] = i ? frames[i - 1] : (Frame){0};
        frames[i].number += (i > 0) + (below(4) ? 0 : below(100));
        record_frame(recorder, &frames[i]);
    }
    assert_ok(fx_recorder_finish(recorder, &error));
    fx_recorder_free(recorder);
    const FxBytes bytes = scratch_bytes(&arena, &file);
    scratch_close(&file);
    return bytes;
}

static bool are_equal(const Value *value, FxRecordedValue other) {
    return value->size == other.size && memcmp(value->bytes, other.data, other.size) == 0;
}

/* `before` is the frame that the reader came from. */
static void expect_frame(const FxRecording *recording, const Frame *frame, const Frame *before,
                         bool is_next) {
    FxRecordedObject found = {0};
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const Object *object = &frame->objects[i];
        const Object *old = &before->objects[i];
        if (!object->life && !old->life)
            continue;
        assert_true(fx_recording_next_object(recording, &found));
        assert_int_equal(found.number, numbers[i]);
        assert_int_equal(found.is_created, object->life && object->life != old->life);
        assert_int_equal(found.is_destroyed, old->life && object->life != old->life);
        if (!object->life)
            continue;
        assert_int_equal(found.class_number, object->class_number);
        for (uint32_t k = 0; k < classes[object->class_number].component_count; k++) {
            const FxRecordedValue value = fx_recording_value(recording, found.number, k);
            assert_true(are_equal(&object->values[k], value));
            if (!found.is_created && (is_next || !are_equal(&old->values[k], value)))
                assert_int_equal(found.changes >> k & 1, !are_equal(&old->values[k], value));
        }
    }
    assert_false(fx_recording_next_object(recording, &found));
}

static void expect_classes(const FxRecording *recording) {
    assert_int_equal(fx_recording_info(recording).class_count, class_count);
    for (uint32_t i = 0; i < class_count; i++) {
        const FxClass *found = fx_recording_class(recording, i);
        assert_string_equal(found->name, classes[i].name);
        assert_int_equal(found->component_count, classes[i].component_count);
        for (uint32_t k = 0; k < found->component_count; k++) {
            const FxComponent *one = &found->components[k];
            const FxComponent *other = &classes[i].components[k];
            assert_string_equal(one->name, other->name);
            assert_true(one->type == other->type && one->width == other->width &&
                        one->is_array == other->is_array);
        }
    }
}

static void expect_stream(FxBytes bytes) {
    static const Frame nothing;
    const Scratch file = scratch_of(bytes);
    FxRecording *recording;
    uint32_t found;
    assert_ok(fx_recording_open(file.path, &recording, &error));
    assert_int_equal(fx_recording_info(recording).frame_count, FRAMES);
    expect_classes(recording);
    for (uint32_t i = 0; i < FRAMES; i++) {
        assert_ok(fx_recording_advance(recording, &found, &error));
        assert_int_equal(found, frames[i].number);
        expect_frame(recording, &frames[i], i ? &frames[i - 1] : &nothing, true);
    }
    assert_ok(fx_recording_advance(recording, &found, &error));
    assert_int_equal(found, FX_NONE);
    for (uint32_t round = 0; round < 8; round++) {
        const uint32_t from = 1 + below(FRAMES - 3);
        const uint32_t to = from + 2 + below(FRAMES - from - 2);
        assert_ok(fx_recording_seek(recording, frames[from - 1].number + 1, &found, &error));
        assert_int_equal(found, frames[from].number);
        expect_frame(recording, &frames[from], &nothing, false);
        assert_ok(fx_recording_advance(recording, &found, &error));
        assert_ok(fx_recording_skip(recording, frames[to].number, &found, &error));
        assert_int_equal(found, frames[to].number);
        expect_frame(recording, &frames[to], &frames[from], false);
    }
    fx_recording_close(recording);
    scratch_close(&file);
}

static void streams_read_back_in_both_forms(void **state) {
    (void)state;
    const char *rounds = getenv("FX_FUZZ_ROUNDS");
    for (uint64_t round = rounds ? strtoull(rounds, NULL, 10) : 60; round; round--) {
        seed = round;
        const FxBytes bytes = record_stream();
        expect_stream(bytes);
        FxBytes text;
        FxBytes again;
        assert_ok(text_of_recording(&arena, bytes, &text, &error));
        assert_ok(recording_of_text(&arena, text, &again, &error));
        assert_int_equal(again.size, bytes.size);
        assert_memory_equal(again.data, bytes.data, bytes.size);
        fx_arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(streams_read_back_in_both_forms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
