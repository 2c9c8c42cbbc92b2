#include "base/mapping.h"

#include "base/file.h"
#include "base/pages.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 1 << 20,
    MAX_RESIDENT = 8 << 20 /* of the bytes that have been released */
};

typedef struct Mapping Mapping;
struct Mapping {
    FxCleanup cleanup;
    Mapping *next;
    char *start;
    size_t size;
    int descriptor;
    struct timespec modified;
    bool has_faulted;
    size_t released_from, released_to; /* what may still be resident of that */
    char name[];
};

/* Addresses and signals belong to the process, so this state does too. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Mapping *mappings;
static struct sigaction previous_action;

/* Takes the lock, even if it gives null. */
static Mapping *lock_mapping_at(const void *address) {
    pthread_mutex_lock(&lock);
    Mapping *mapping = mappings;
    while (mapping && (uintptr_t)address - (uintptr_t)mapping->start >= mapping->size)
        mapping = mapping->next;
    return mapping;
}

static char *map_zeros(char *start, size_t size) {
    return mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | (start ? MAP_FIXED : 0), -1,
                0);
}

/* No thread reads a mapping while it holds the lock, so one that faults may take it. */
static bool replace_with_zeros(const void *address) {
    Mapping *mapping = lock_mapping_at(address);
    const bool is_replaced = mapping && map_zeros(mapping->start, mapping->size) != MAP_FAILED;
    if (mapping)
        mapping->has_faulted = true;
    pthread_mutex_unlock(&lock);
    return is_replaced;
}

static void on_bus_error(int number, siginfo_t *info, void *context) {
    if (info->si_code == BUS_ADRERR && replace_with_zeros(info->si_addr))
        return;
    if (previous_action.sa_handler == SIG_DFL || previous_action.sa_handler == SIG_IGN) {
        sigaction(number, &previous_action, NULL);
        raise(number);
    } else if (previous_action.sa_flags & SA_SIGINFO) {
        previous_action.sa_sigaction(number, info, context);
    } else {
        previous_action.sa_handler(number);
    }
}

static void catch_bus_errors(bool is_wanted) {
    const struct sigaction ours = {.sa_sigaction = on_bus_error,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK};
    struct sigaction current;
    sigaction(SIGBUS, NULL, &current);
    if (is_wanted && current.sa_sigaction != on_bus_error)
        sigaction(SIGBUS, &ours, &previous_action);
    else if (!is_wanted && current.sa_sigaction == on_bus_error)
        sigaction(SIGBUS, &previous_action, NULL);
}

static void unmap(FxCleanup *cleanup) {
    Mapping *mapping = (Mapping *)cleanup;
    pthread_mutex_lock(&lock);
    Mapping **link = &mappings;
    while (*link != mapping)
        link = &(*link)->next;
    *link = mapping->next;
    if (!mappings)
        catch_bus_errors(false);
    pthread_mutex_unlock(&lock);
    munmap(mapping->start, mapping->size + 1);
    close(mapping->descriptor);
}

/* The file is laid over zeros, so that one follows it even if it ends with a page. */
bool fx_descriptor_map(FxArena *arena, int descriptor, const char *name, FxBytes *content) {
    const size_t name_size = strlen(name) + 1;
    Mapping *mapping = fx_arena_try(arena, sizeof *mapping + name_size, 1);
    struct stat status;
    if (!mapping || fstat(descriptor, &status) != 0)
        return false;
    const size_t size = (size_t)status.st_size;
    char *start = map_zeros(NULL, size + 1);
    if (start == MAP_FAILED)
        return false;
    if (mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, 0) == MAP_FAILED) {
        munmap(start, size + 1);
        return false;
    }
    *mapping = (Mapping){
        .start = start, .size = size, .descriptor = descriptor, .modified = status.st_mtim};
    memcpy(mapping->name, name, name_size);
    fx_arena_defer(arena, &mapping->cleanup, unmap);
    pthread_mutex_lock(&lock);
    mapping->next = mappings;
    mappings = mapping;
    catch_bus_errors(true);
    pthread_mutex_unlock(&lock);
    *content = (FxBytes){start, size};
    return true;
}

/* If a file cannot be mapped, reading it either works or says why not. */
FxStatus fx_file_map(FxArena *arena, const char *path, FxBytes *content, FxError *error) {
    struct stat status;
    const bool is_large = stat(path, &status) == 0 && status.st_size >= FX_LEAST_MAPPED_SIZE;
    const int descriptor = is_large ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0 && fx_descriptor_map(arena, descriptor, path, content))
        return FX_OK;
    if (descriptor >= 0)
        close(descriptor);
    return fx_file_read(arena, path, content, error);
}

bool fx_is_mapped(const void *address) {
    const bool is_mapped = lock_mapping_at(address) != NULL;
    pthread_mutex_unlock(&lock);
    return is_mapped;
}

/* A write dates the file before it changes a byte. A file that is replaced by renaming another over
 * it, as fxc does, has not changed. */
static bool has_changed(const Mapping *mapping) {
    struct stat status;
    return mapping->has_faulted || fstat(mapping->descriptor, &status) != 0 ||
           (size_t)status.st_size != mapping->size ||
           status.st_mtim.tv_sec != mapping->modified.tv_sec ||
           status.st_mtim.tv_nsec != mapping->modified.tv_nsec;
}

FxStatus fx_mapping_check(const void *address, FxError *error) {
    const Mapping *mapping = lock_mapping_at(address);
    const FxStatus status =
        mapping && has_changed(mapping)
            ? FX_FAIL(error, FX_BAD_INPUT, "%s was changed while it was being read", mapping->name)
            : FX_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

/* A fault maps the pages around it too, up to a huge page of them. */
static void drop_released(Mapping *mapping) {
    const size_t from = mapping->released_from / FX_HUGE_PAGE * FX_HUGE_PAGE;
    const size_t start = from ? from - FX_HUGE_PAGE : 0;
    const size_t end = mapping->released_to + FX_HUGE_PAGE;
    madvise(mapping->start + start, (end < mapping->size ? end : mapping->size) - start,
            MADV_DONTNEED);
    mapping->released_to = 0;
}

void fx_mapping_release(FxBytes bytes) {
    Mapping *mapping = lock_mapping_at(bytes.data);
    if (mapping) {
        const size_t from = (size_t)((const char *)bytes.data - mapping->start);
        if (!mapping->released_to || from < mapping->released_from)
            mapping->released_from = from;
        if (from + bytes.size > mapping->released_to)
            mapping->released_to = from + bytes.size;
        if (mapping->released_to - mapping->released_from >= MAX_RESIDENT)
            drop_released(mapping);
    }
    pthread_mutex_unlock(&lock);
}

FxBytes fx_mapping_next(FxBytes *rest) {
    const FxBytes block = {rest->data, rest->size < BLOCK_SIZE ? rest->size : BLOCK_SIZE};
    *rest = (FxBytes){(const char *)rest->data + block.size, rest->size - block.size};
    return block;
}

FxHash fx_mapping_hash(FxBytes bytes) {
    FxHasher *hasher = bytes.size > BLOCK_SIZE ? fx_hasher_new() : NULL;
    if (!hasher)
        return fx_hash(bytes.data, bytes.size);
    while (bytes.size) {
        const FxBytes block = fx_mapping_next(&bytes);
        fx_hasher_add(hasher, block.data, block.size);
        fx_mapping_release(block);
    }
    const FxHash hash = fx_hasher_take(hasher);
    fx_hasher_free(hasher);
    return hash;
}
