/* What a manifest holds. Released packs depend on every key, word and default here: add to them,
 * and change none. */
#include "format/manifest.h"

#include <string.h>

_Static_assert(sizeof(FxPassKind) == sizeof(uint32_t), "a choice is one word");
_Static_assert(sizeof(FxHostInstruction) == 20 && sizeof(FxScalar) == 8, "tables are packed");

#define DESCRIPTOR(name, type, ...) \
    (&(const FxDescriptor){FX_DESCRIPTOR_##name, sizeof(type), __VA_ARGS__})
#define CHOICE(...)                                                           \
    DESCRIPTOR(CHOICE, uint32_t, .words = (const char *const[]){__VA_ARGS__}, \
               .count = FX_COUNT_OF(((const char *const[]){__VA_ARGS__})))
#define BYTES(where) DESCRIPTOR(BYTES, FxBytes, .section = FX_SECTION_##where)
#define TABLE(type, where)                                      \
    DESCRIPTOR(TABLE, FxAnyList, .section = FX_SECTION_##where, \
               .item = DESCRIPTOR(RECORD, type, .count = 0))
#define LIST(of) DESCRIPTOR(LIST, FxAnyList, .item = (of))
#define ARRAY(type, length, of, names) \
    DESCRIPTOR(ARRAY, type[length], .count = (length), .item = (of), .words = (names))
#define RECORD(type, list) DESCRIPTOR(RECORD, type, .count = FX_COUNT_OF(list), .members = (list))

/* A literal is stored once for each use, and these have many. */
static const FxDescriptor number = {FX_DESCRIPTOR_NUMBER, sizeof(uint32_t), .count = 0};
static const FxDescriptor an_index = {FX_DESCRIPTOR_INDEX, sizeof(uint32_t), .count = 0};
static const FxDescriptor flag = {FX_DESCRIPTOR_FLAG, sizeof(bool), .count = 0};
static const FxDescriptor a_name = {FX_DESCRIPTOR_NAME, sizeof(const char *), .count = 0};

#define NUMBER (&number)
#define INDEX (&an_index)
#define FLAG (&flag)
#define NAME (&a_name)
#define TEXT DESCRIPTOR(TEXT, const char *, .count = 0)
#define HASH DESCRIPTOR(HASH, FxHash, .count = 0)
#define REAL DESCRIPTOR(REAL, double, .section = FX_SECTION_VALUES)
#define NOTATION CHOICE("bool", "int", "uint", "float")
#define BYTECODE TABLE(FxHostInstruction, BYTECODE)
#define EXTENT ARRAY(FxRegister, 3, INDEX, NULL)
#define COLUMN (&a_column)
#define UNIFORM RECORD(FxUniform, uniform)

#define MEMBER(type, name, of) \
    { .key = #name, .offset = offsetof(type, name), .descriptor = (of) }
#define VARIANT(kind, group, name, of)                                                            \
    {                                                                                             \
#name, offsetof(FxPass, group) + offsetof(__typeof__((FxPass){0}.group), name), of, true, \
            FX_PASS_##kind                                                                        \
    }

static const FxMember column[] = {
    MEMBER(FxColumn, buffer, INDEX),
    MEMBER(FxColumn, column, NUMBER),
};

static const FxDescriptor a_column = {FX_DESCRIPTOR_RECORD, sizeof(FxColumn),
                                      .count = FX_COUNT_OF(column), .members = column};

static const FxMember uniform[] = {
    MEMBER(FxUniform, source, INDEX),
    MEMBER(FxUniform, type, CHOICE("void", "bool", "word", "float")),
};

static const FxMember param[] = {
    MEMBER(FxParam, name, NAME),
    MEMBER(FxParam, doc, TEXT),
    MEMBER(FxParam, type, NAME),
    MEMBER(FxParam, text, TEXT),
    MEMBER(FxParam, notation, NOTATION),
    MEMBER(FxParam, width, NUMBER),
    MEMBER(FxParam, registers, ARRAY(FxRegister, 4, INDEX, NULL)),
    MEMBER(FxParam, is_const, FLAG),
    MEMBER(FxParam, has_range, FLAG),
    MEMBER(FxParam, low, REAL),
    MEMBER(FxParam, high, REAL),
};

static const FxMember input[] = {
    MEMBER(FxInput, name, NAME),
    MEMBER(FxInput, target, INDEX),
    MEMBER(FxInput, is_fixed, FLAG),
};

static const FxMember column_info[] = {
    MEMBER(FxColumnInfo, name, NAME),
    MEMBER(FxColumnInfo, notation, NOTATION),
};

static const FxMember buffer[] = {
    MEMBER(FxBuffer, name, NAME),
    MEMBER(FxBuffer, owner, TEXT),
    MEMBER(FxBuffer, length, INDEX),
    MEMBER(FxBuffer, columns, LIST(RECORD(FxColumnInfo, column_info))),
    MEMBER(FxBuffer, asset, INDEX),
};

static const FxMember binding[] = {
    MEMBER(FxBinding, access, NUMBER),
    MEMBER(FxBinding, columns, NUMBER),
};

static const FxMember kernel[] = {
    MEMBER(FxKernelCode, hash, HASH),
    MEMBER(FxKernelCode, dimensions, NUMBER),
    MEMBER(FxKernelCode, uniform_count, NUMBER),
    MEMBER(FxKernelCode, bindings, LIST(RECORD(FxBinding, binding))),
    MEMBER(FxKernelCode, spirv, BYTES(SPIRV)),
    MEMBER(FxKernelCode, source, BYTES(SOURCE)),
    MEMBER(FxKernelCode, native, ARRAY(FxBytes, FX_TARGET_COUNT, BYTES(NATIVE), fx_target_names)),
};

static const FxMember pass[] = {
    MEMBER(FxPass, kind,
           CHOICE("kernel", "fill", "copy", "upload", "sort", "scan", "seek", "repeat", "decode")),
    MEMBER(FxPass, name, NAME),
    MEMBER(FxPass, owner, TEXT),
    MEMBER(FxPass, guard, INDEX),
    VARIANT(KERNEL, kernel, kernel, INDEX),
    VARIANT(KERNEL, kernel, extent, EXTENT),
    VARIANT(KERNEL, kernel, buffers, LIST(INDEX)),
    VARIANT(KERNEL, kernel, uniforms, LIST(UNIFORM)),
    VARIANT(FILL, fill, target, COLUMN),
    VARIANT(FILL, fill, word, NUMBER),
    VARIANT(COPY, copy, target, COLUMN),
    VARIANT(COPY, copy, source, COLUMN),
    VARIANT(UPLOAD, upload, target, COLUMN),
    VARIANT(UPLOAD, upload, first, UNIFORM),
    VARIANT(UPLOAD, upload, is_fixed, FLAG),
    VARIANT(SORT, sort, keys, COLUMN),
    VARIANT(SORT, sort, ties, COLUMN),
    VARIANT(SORT, sort, order, COLUMN),
    VARIANT(SORT, sort, starts, COLUMN),
    VARIANT(SORT, sort, tie_bits, NUMBER),
    VARIANT(SCAN, scan, target, COLUMN),
    VARIANT(SCAN, scan, source, COLUMN),
    VARIANT(SEEK, seek, system, INDEX),
    VARIANT(SEEK, seek, step, INDEX),
    VARIANT(REPEAT, repeat, length, NUMBER),
    VARIANT(REPEAT, repeat, limit, INDEX),
    VARIANT(REPEAT, repeat, stop, COLUMN),
    VARIANT(DECODE, decode, target, COLUMN),
    VARIANT(DECODE, decode, frame, COLUMN),
    VARIANT(DECODE, decode, stream, INDEX),
};

static const FxMember routine[] = {
    MEMBER(FxRoutine, code, BYTECODE),
    MEMBER(FxRoutine, passes, LIST(RECORD(FxPass, pass))),
};

static const FxMember state[] = {
    MEMBER(FxState, front, INDEX),
    MEMBER(FxState, back, INDEX),
    MEMBER(FxState, is_derived, FLAG),
    MEMBER(FxState, memory, NUMBER),
};

static const FxMember simulation[] = {
    MEMBER(FxSystem, name, NAME),     MEMBER(FxSystem, state, LIST(RECORD(FxState, state))),
    MEMBER(FxSystem, step, INDEX),    MEMBER(FxSystem, start, INDEX),
    MEMBER(FxSystem, advance, INDEX), MEMBER(FxSystem, rate, REAL),
    MEMBER(FxSystem, origin, NUMBER),
};

static const FxMember field[] = {
    MEMBER(FxField, name, NAME),
    MEMBER(FxField, notation, NOTATION),
    MEMBER(FxField, source, INDEX),
    MEMBER(FxField, column, COLUMN),
};

static const FxMember output[] = {
    MEMBER(FxOutput, name, NAME),
    MEMBER(FxOutput, routine, INDEX),
    MEMBER(FxOutput, is_array, FLAG),
    MEMBER(FxOutput, extent, EXTENT),
    MEMBER(FxOutput, fields, LIST(RECORD(FxField, field))),
};

static const FxMember setting[] = {
    MEMBER(FxSetting, input, NAME),
    MEMBER(FxSetting, value, NUMBER),
};

static const FxMember plane[] = {
    MEMBER(FxPicturePlane, name, NAME),
    MEMBER(FxPicturePlane, fields, LIST(NAME)),
    MEMBER(FxPicturePlane, settings, LIST(RECORD(FxSetting, setting))),
    MEMBER(FxPicturePlane, own_run, NUMBER),
    MEMBER(FxPicturePlane, is_aov, FLAG),
};

static const FxMember margin[] = {
    MEMBER(FxMargin, output, TEXT),
    MEMBER(FxMargin, fields, ARRAY(const char *, 2, NAME, NULL)),
};

static const FxMember prepass[] = {
    MEMBER(FxPrepass, name, NAME),
    MEMBER(FxPrepass, is_needed, NAME),
};

static const FxMember picture[] = {
    MEMBER(FxPicture, planes, LIST(RECORD(FxPicturePlane, plane))),
    MEMBER(FxPicture, margin, RECORD(FxMargin, margin)),
    MEMBER(FxPicture, prepasses, LIST(RECORD(FxPrepass, prepass))),
};

static const FxMember self_test[] = {
    MEMBER(FxSelfTest, kernel, INDEX),
    MEMBER(FxSelfTest, length, NUMBER),
    MEMBER(FxSelfTest, operands, BYTES(SELF_TEST)),
    MEMBER(FxSelfTest, answers, BYTES(SELF_TEST)),
    MEMBER(FxSelfTest, names, LIST(NAME)),
};

static const FxMember source_file[] = {
    MEMBER(FxSourceFile, name, NAME),
    MEMBER(FxSourceFile, fingerprint, HASH),
};

static const FxMember plan[] = {
    MEMBER(FxPlan, release, TEXT),
    MEMBER(FxPlan, sources, LIST(RECORD(FxSourceFile, source_file))),
    MEMBER(FxPlan, hashes, ARRAY(FxHash, FX_HASH_CLASS_COUNT, HASH, fx_hash_class_names)),
    MEMBER(FxPlan, register_count, NUMBER),
    MEMBER(FxPlan, values, TABLE(FxScalar, VALUES)),
    MEMBER(FxPlan, setup, BYTECODE),
    MEMBER(FxPlan, params, LIST(RECORD(FxParam, param))),
    MEMBER(FxPlan, inputs, LIST(RECORD(FxInput, input))),
    MEMBER(FxPlan, counters, LIST(NAME)),
    MEMBER(FxPlan, assets, LIST(BYTES(ASSETS))),
    MEMBER(FxPlan, asset_names, LIST(NAME)),
    MEMBER(FxPlan, buffers, LIST(RECORD(FxBuffer, buffer))),
    MEMBER(FxPlan, prelude, BYTES(SOURCE)),
    MEMBER(FxPlan, kernels, LIST(RECORD(FxKernelCode, kernel))),
    MEMBER(FxPlan, routines, LIST(RECORD(FxRoutine, routine))),
    MEMBER(FxPlan, systems, LIST(RECORD(FxSystem, simulation))),
    MEMBER(FxPlan, outputs, LIST(RECORD(FxOutput, output))),
    MEMBER(FxPlan, picture, RECORD(FxPicture, picture)),
    MEMBER(FxPlan, self_test, RECORD(FxSelfTest, self_test)),
};

const FxDescriptor fx_plan_descriptor = {FX_DESCRIPTOR_RECORD, sizeof(FxPlan),
                                         .count = FX_COUNT_OF(plan), .members = plan};

bool fx_member_exists(const FxMember *member, const void *record) {
    return !member->is_variant || memcmp(record, &member->variant, sizeof member->variant) == 0;
}
