/* The words that the rest of the interface is written in: statuses, numbers, hashes and targets. */
#ifndef FX_API_BASICS_H
#define FX_API_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The index that refers to nothing. */
#define FX_NONE UINT32_MAX

/* The values are the tools' exit codes. */
typedef enum {
    FX_OK = 0,
    FX_BAD_INPUT = 1, /* the input is wrong, or a check found a difference */
    FX_BAD_USAGE = 2, /* the request is wrong */
    FX_MACHINE = 3,   /* a device, the disk, memory or the C compiler failed */
} FxStatus;

/* A call that fails leaves one sentence here, for the user. It may not be given a null one. */
typedef struct {
    char message[2048];
} FxError;

/* How a value reads to a person. In an array a bool is the word 0 or 1. */
typedef enum {
    FX_AS_BOOL,
    FX_AS_INT,
    FX_AS_UINT,
    FX_AS_FLOAT,
} FxNotation;

/* A value on the host: `real` if its notation is FX_AS_FLOAT, else `word`. */
typedef union {
    uint64_t raw;
    double real;
    uint32_t word;
} FxScalar;

/* XXH3, for identity and damage, not for security. */
typedef struct {
    uint64_t high, low;
} FxHash;

/* A file that a scene was made from, as a pack remembers it. */
typedef struct {
    const char *name;   /* as the scene wrote it, or else without its folder */
    FxHash fingerprint; /* of its content, or zero */
} FxSourceFile;

/* What an edit to a scene can touch. A pack has a hash of each. */
typedef enum {
    FX_TOPOLOGY,   /* the shape of the simulations' state, and the code of their steps */
    FX_BEHAVIOUR,  /* the values that reach that state */
    FX_DERIVED,    /* what only feeds history kept for the picture, such as trails */
    FX_APPEARANCE, /* all else that reaches pixels */
    FX_HASH_CLASS_COUNT,
} FxHashClass;

/* The processors that kernels can be built for. */
typedef enum {
    FX_TARGET_SCALAR,
    FX_TARGET_X86_64,
    FX_TARGET_X86_64_V3,
    FX_TARGET_X86_64_V4,
    FX_TARGET_ARM64,
    FX_TARGET_COUNT,
} FxTarget;

/* Kernels count events, such as neighbours left out. A pack names its counters. */
enum {
    FX_MAX_COUNTERS = 16,
    FX_COUNTER_NON_FINITE = 0, /* floats that were not finite when stored */
};

/* The library's release, such as "0.1.0". */
const char *fx_version(void);
/* Null for a value that is none of the above. */
const char *fx_hash_class_name(FxHashClass hash_class);
const char *fx_target_name(FxTarget target);
/* Whether this processor runs a target's code. */
bool fx_cpu_runs(FxTarget target);

#endif
