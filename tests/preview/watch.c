/* Each way in which editors save is reported once, and only when the file is whole. */
#include "tools/fxplay/preview/watch.h"

#include "tests/preview/folder.h"

#include <stdio.h>
#include <unistd.h>

#define PATHS(text) ((FxBytes){text, sizeof text})

static const struct timespec far_future = {INT32_MAX, 0};

static uint32_t saves_in(FxWatch *watch, uint32_t looks) {
    uint32_t saves = 0;
    for (uint32_t i = 0; i < looks; i++)
        saves += fx_watch_poll(watch);
    return saves;
}

static void assert_saved(FxWatch *watch) {
    assert_int_equal(saves_in(watch, 2), 1);
    assert_int_equal(saves_in(watch, 100), 0);
}

static void sees_each_kind_of_save(void **state) {
    (void)state;
    FxWatch watch = {0};
    put_file("a", "1");
    put_file("target", "1");
    assert_int_equal(symlink("target", "link"), 0);
    fx_watch_set(&watch, PATHS("a\0link\0later/b"), far_future);
    put_file("unwatched", "1");
    assert_int_equal(saves_in(&watch, 100), 0);

    put_file("a", "");
    assert_int_equal(saves_in(&watch, 10), 0);
    put_file("a", "22");
    assert_saved(&watch);

    put_file("new", "33");
    assert_int_equal(rename("new", "a"), 0);
    assert_saved(&watch);

    assert_int_equal(rename("a", "a~"), 0);
    assert_int_equal(saves_in(&watch, 10), 0);
    put_file("a", "44");
    assert_saved(&watch);

    put_file("target", "22");
    assert_saved(&watch);
    put_file("later/b", "1");
    assert_saved(&watch);

    assert_int_equal(unlink("a"), 0);
    assert_int_equal(saves_in(&watch, 100), 1);
    fx_watch_free(&watch);
}

static void misses_no_save_during_a_compile(void **state) {
    (void)state;
    FxWatch watch = {0};
    put_file("a", "1");
    fx_watch_set(&watch, PATHS("a"), far_future);
    put_file("a", "22");
    fx_watch_set(&watch, PATHS("a"), far_future);
    assert_saved(&watch);

    struct timespec began;
    clock_gettime(CLOCK_REALTIME_COARSE, &began);
    put_file("b", "1");
    fx_watch_set(&watch, PATHS("a\0b"), began);
    assert_saved(&watch);
    /* A file server's clock may be ahead, which must not make it compile for ever. */
    fx_watch_set(&watch, PATHS("a\0b"), began);
    assert_int_equal(saves_in(&watch, 100), 0);
    fx_watch_free(&watch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST_IN_FOLDER(sees_each_kind_of_save),
        TEST_IN_FOLDER(misses_no_save_during_a_compile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
