/* The plan: all that a pack holds, as the compiler makes it and the runtime reads it.
 *
 * It is the graph level of the IR after scheduling: buffers, passes with their read and write sets,
 * and the state that simulations carry. It gives no meaning to any of them; tools find what they
 * want among the named inputs and outputs.
 *
 * Everything refers by index, and FX_NONE is "none". An FxRegister indexes the one register file of
 * the host bytecode. */
#ifndef FX_FORMAT_PLAN_H
#define FX_FORMAT_PLAN_H

#include "base/hash.h"
#include "format/bytecode.h"
#include "format/native.h"
#include "format/picture.h"

enum {
    FX_COLUMN_ALIGNMENT = 32 /* words: a GPU's cache line, to which a device may pad each column */
};

typedef uint32_t FxRegister;

/* A host value and the type that it enters a kernel with. */
typedef struct {
    FxRegister source;
    FxType type;
} FxUniform;

/* A value that the scene exposes. */
typedef struct {
    const char *name;
    const char *doc;
    const char *type; /* as the language spells it: "float", "vec3", "color", "enum" */
    const char *text; /* the value of one that is not a number or vector; else null */
    FxNotation notation;
    uint32_t width;          /* components: 0 with `text`, else 1 to 4 */
    FxRegister registers[4]; /* these are among the plan's `values` */
    bool is_const;           /* compiled in, so it cannot be set */
    bool has_range;
    double low, high; /* inclusive, for each component */
} FxParam;

/* A float that the player or a tool supplies. The player sets "time" (seconds), "width" and
 * "height" (pixels). Its default is among the plan's `values`. */
typedef struct {
    const char *name;
    FxRegister target;
    bool is_fixed; /* the setup code reads it, so a change may resize buffers */
} FxInput;

typedef struct {
    const char *name;
    FxNotation notation;
} FxColumnInfo;

/* Columns of 32-bit words, all of one length. */
typedef struct {
    const char *name;
    const char *owner; /* see fx_owner_text */
    FxRegister length; /* a signed word from the setup code; under 1 is 0 */
    FX_LIST(FxColumnInfo) columns;
    uint32_t asset; /* what its one column always holds, or FX_NONE */
} FxBuffer;

typedef struct {
    uint32_t buffer; /* FX_NONE: no column */
    uint32_t column;
} FxColumn;

enum {
    FX_READS = 1,
    FX_WRITES = 2, /* by stores at the element's own index */
    FX_SCATTERS = 4,
    FX_MAY_SKIP = 8, /* its stores depend on a uniform, and the buffer is empty when they are off */
    FX_AT_OFFSET = 16, /* it stores to a part of the buffer, which starts at its first uniform */
};

enum {
    FX_MAX_REGISTERS = 1 << 24,
    FX_MAX_BINDINGS = 2048,
    FX_MAX_UNIFORMS = 1 << 16,
    FX_MAX_REPEAT_DEPTH = 4,
    FX_MAX_CHAIN_DEPTH = 1000, /* of systems that each seek the one before */
};

/* What a kernel does with the buffer at one of its bindings. */
typedef struct {
    uint32_t access;  /* FX_READS, FX_WRITES, FX_SCATTERS. No column is both read and changed. */
    uint32_t columns; /* it touches only columns below this */
} FxBinding;

/* One kernel in each of its forms. */
typedef struct {
    FxHash hash; /* of its IR */
    uint32_t dimensions;
    uint32_t uniform_count;
    FX_LIST(FxBinding) bindings;
    FxBytes spirv;
    FxBytes source;                  /* C, to follow the plan's `prelude` */
    FxBytes native[FX_TARGET_COUNT]; /* shared objects; empty where not built */
    /* Builds that are part of the program, used before those. No pack stores them. */
    FxNativeKernel *linked[FX_TARGET_COUNT];
} FxKernelCode;

typedef enum {
    FX_PASS_KERNEL,
    FX_PASS_FILL,
    FX_PASS_COPY,
    FX_PASS_UPLOAD,
    FX_PASS_SORT,
    FX_PASS_SCAN,
    FX_PASS_SEEK,
    FX_PASS_REPEAT,
    FX_PASS_DECODE,
} FxPassKind;

typedef struct {
    FxPassKind kind;
    const char *name;
    FxRegister guard; /* the pass (and a repeat's body) is skipped if this is false; or FX_NONE */
    union {
        /* Runs a kernel once for each element of a grid. A buffer that it stores to has as many
         * elements as the grid, unless it does so FX_AT_OFFSET. */
        struct {
            uint32_t kernel;
            FxRegister extent[3]; /* signed words; the grid is empty if any is under 1 */
            FxWords buffers;      /* one a binding, all different */
            FX_LIST(FxUniform) uniforms;
        } kernel;
        struct {
            FxColumn target;
            uint32_t word;
        } fill;
        /* Between columns of one length. */
        struct {
            FxColumn target, source;
        } copy;
        /* Fills a column from as many registers as it is long, starting at `first`. */
        struct {
            FxColumn target;
            FxUniform first;
            bool is_fixed; /* only the setup code writes those registers */
        } upload;
        /* Fills `order` with the indices 0..n sorted by (bin, tie, index), all unsigned.
         * `starts` has bins + 1 elements. An index's bin is min(key, bins), so that those with
         * larger keys are left over at the end; a left-over's tie is 0. starts[b] counts the
         * indices in bins under b. Only the low `tie_bits` of a tie count. Without `keys` there is
         * no `starts`, and all share bin 0. Without `ties` all ties are 0. */
        struct {
            FxColumn keys, ties, order, starts;
            uint32_t tie_bits;
        } sort;
        /* target[i] is the wrapping sum of source[0..i), and target is one element longer. */
        struct {
            FxColumn target, source;
        } scan;
        /* Brings a system to a step (a signed word; under 0 is 0). Its front buffers then hold that
         * step, and its back buffers the one before, or step 0 again. Other systems that this run
         * of the routine has sought are left where they were. */
        struct {
            uint32_t system;
            FxRegister step;
        } seek;
        /* Runs the next `length` passes up to `limit` times, while stop[0] is 0. The flag is read
         * before each iteration, on the device. The body holds no seek or decode. */
        struct {
            uint32_t length;
            FxRegister limit;
            FxColumn stop;
        } repeat;
        /* Fills a column with a frame of the video in an asset; see format/stream.h. Its number is
         * the one signed word of `frame`. */
        struct {
            FxColumn target, frame;
            uint32_t stream;
        } decode;
    };
    const char *owner; /* see fx_owner_text */
} FxPass;

/* Host code, then passes. */
typedef struct {
    FxBytecode code;
    FX_LIST(FxPass) passes;
} FxRoutine;

/* Two buffers of one layout that trade contents after each step. */
typedef struct {
    uint32_t front, back;
    bool is_derived; /* history kept for the picture; the simulation never reads it */
    uint32_t memory; /* of history: it depends only on this many of the last steps; 0 for all */
} FxState;

/* A simulation. Both routines fill every column of the back buffers: `start` with step 0, and
 * `advance` with the step after the one in the front buffers. They seek only earlier systems. */
typedef struct {
    const char *name;
    FX_LIST(FxState) state;
    FxRegister step; /* the player sets this word to the number of the step being made */
    uint32_t start, advance;
    double rate;     /* steps a second, or 0 if it does not say */
    uint32_t origin; /* the step at which its own clock reads 0 */
} FxSystem;

typedef struct FxField {
    const char *name; /* of the component or column; empty for a lone number */
    FxNotation notation;
    FxRegister source; /* of a host value, else FX_NONE */
    FxColumn column;   /* of an array */
} FxField;

/* Something a tool may ask for: host values or an array, ready once its routine has run. */
typedef struct FxOutput {
    const char *name;
    uint32_t routine;
    bool is_array;
    FxRegister extent[3]; /* of an array, x fastest */
    FX_LIST(FxField) fields;
} FxOutput;

/* A kernel with known answers that a device must give before it is trusted. It is one-dimensional,
 * reads binding 0, and stores or scatters to binding 1. The tables hold `length` words a column. A
 * plan without one has `length` 0. */
typedef struct {
    uint32_t kernel;
    uint32_t length;
    FxBytes operands;
    FxBytes answers;
    FX_LIST(const char *) names; /* of what each column of answers tests */
} FxSelfTest;

/* What binding 1 holds beforehand: a word that every kind of scatter can change. */
enum {
    FX_SELF_TEST_BLANK = 0x55555555
};

typedef FX_LIST(FxSourceFile) FxSourceFiles;

typedef struct {
    const char *release; /* of the fxc that compiled it; null for 0.1 */
    FxSourceFiles sources;
    FxHash hashes[FX_HASH_CLASS_COUNT];
    uint32_t register_count;
    FX_LIST(FxScalar) values; /* what the first registers start as; the rest start as zero */
    FxBytecode setup;         /* run at first, and when a param or a fixed input changes */
    FX_LIST(FxParam) params;
    FX_LIST(FxInput) inputs;
    FX_LIST(const char *) counters;
    FX_LIST(FxBytes) assets;           /* words */
    FX_LIST(const char *) asset_names; /* one an asset */
    FX_LIST(FxBuffer) buffers;
    FX_LIST(FxKernelCode) kernels;
    FxBytes prelude; /* C */
    FX_LIST(FxRoutine) routines;
    FX_LIST(FxSystem) systems;
    FX_LIST(FxOutput) outputs;
    FxPicture picture;
    FxSelfTest self_test;
} FxPlan;

extern const char *const fx_hash_class_names[FX_HASH_CLASS_COUNT];
extern const char *const fx_target_names[FX_TARGET_COUNT];

/* The name of a pass or a buffer may be the library's, so it is only for --stats, --verify and
 * --emit. Other messages give its owner, which is the scene's own node that asked for it, or null.
 * This is that in backquotes, or else "the scene". */
typedef struct {
    char text[80];
} FxOwnerText;
FxOwnerText fx_owner_text(const char *owner);

/* The fastest that this processor runs. */
FxTarget fx_cpu_best_target(void);

/* Checks every index and every rule above that does not depend on a register's value. */
FxStatus fx_plan_check(const FxPlan *plan, FxError *error);
/* The part of that which checks the names in its picture. */
FxStatus fx_plan_check_picture(const FxPlan *plan, FxError *error);

/* Null if there is none. */
const FxOutput *fx_plan_output(const FxPlan *plan, const char *name);
const FxField *fx_plan_field(const FxOutput *output, const char *name);

/* Whether every kernel has a native build for a target. */
bool fx_plan_has_build(const FxPlan *plan, FxTarget target);

bool fx_bindings_scatter(const FxBinding *bindings, uint32_t count);

/* The place of the pass after one, and after its body if it is a repeat. */
static inline uint32_t fx_pass_end(const FxRoutine *routine, uint32_t index) {
    const FxPass *pass = &routine->passes.items[index];
    return index + 1 + (pass->kind == FX_PASS_REPEAT ? pass->repeat.length : 0);
}

static inline const FxRoutine *fx_system_routine(const FxPlan *plan, uint32_t system,
                                                 bool is_advance) {
    const FxSystem *layout = &plan->systems.items[system];
    return &plan->routines.items[is_advance ? layout->advance : layout->start];
}

static inline bool fx_pass_is_on(const FxPass *pass, const FxScalar *registers) {
    return pass->guard == FX_NONE || registers[pass->guard].word;
}

static inline uint32_t fx_seek_step(const FxPass *seek, const FxScalar *registers) {
    const uint32_t step = registers[seek->seek.step].word;
    return step > INT32_MAX ? 0 : step;
}

/* Columns of one buffer that a pass may touch. */
typedef struct {
    uint32_t buffer;
    uint32_t first, count;
    bool is_changed;
} FxUse;

/* Lists what a pass touches, and gives the count. That leaves out a repeat's body, and the system
 * of a seek. */
uint32_t fx_pass_uses(const FxPlan *plan, const FxPass *pass, FxUse uses[FX_MAX_BINDINGS]);

#endif
