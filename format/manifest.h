/* The manifest: a plan's structure as JSON, with its bulk and its doubles in binary sections.
 *
 * One table of descriptors, in manifest_schema.c, describes it to both the writer and the reader. A
 * value that is absent or null has its descriptor's default, the writer leaves out what has it, and
 * the reader passes over keys that it does not know. So a new field costs one line and no version.
 */
#ifndef FX_FORMAT_MANIFEST_H
#define FX_FORMAT_MANIFEST_H

#include "format/plan.h"

/* Each is one chunk of the pack. */
typedef enum {
    FX_SECTION_MANIFEST,
    FX_SECTION_VALUES,
    FX_SECTION_BYTECODE,
    FX_SECTION_ASSETS,
    FX_SECTION_SELF_TEST,
    FX_SECTION_SPIRV,
    FX_SECTION_SOURCE,
    FX_SECTION_NATIVE,
    FX_SECTION_COUNT,
} FxSection;

/* Chunks, and the ranges in them, start at multiples of this, so tables are used where they lie. */
enum {
    FX_PACK_ALIGNMENT = 8
};

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a pack's tables are little-endian");

/* The C type, then the JSON, then the default where it is not zero or empty. */
typedef enum {
    FX_DESCRIPTOR_NUMBER, /* uint32_t; a whole number */
    FX_DESCRIPTOR_INDEX,  /* the same; FX_NONE */
    FX_DESCRIPTOR_FLAG,   /* bool; true or false */
    FX_DESCRIPTOR_NAME,   /* const char *; a string */
    FX_DESCRIPTOR_TEXT,   /* the same; a null pointer */
    FX_DESCRIPTOR_CHOICE, /* an enum; one of `count` `words`; the first, though it is always written
                           */
    FX_DESCRIPTOR_HASH,   /* FxHash; 32 hex digits */
    FX_DESCRIPTOR_REAL,   /* double; a range of `section`, as [offset, size] in bytes */
    FX_DESCRIPTOR_BYTES,  /* FxBytes; likewise */
    FX_DESCRIPTOR_TABLE,  /* an FX_LIST of `item`s, stored as they are in memory; likewise */
    FX_DESCRIPTOR_LIST,   /* an FX_LIST of `item`s; an array */
    FX_DESCRIPTOR_ARRAY,  /* `count` `item`s; an array, or an object if they have `words` for names
                           */
    FX_DESCRIPTOR_RECORD, /* a struct of `count` `members`; an object */
} FxDescriptorKind;

typedef struct FxDescriptor FxDescriptor;

typedef struct {
    const char *key;
    size_t offset;
    const FxDescriptor *descriptor;
    /* Of a union: it exists only if the record's first member, a choice, is `variant`. */
    bool is_variant;
    uint32_t variant;
} FxMember;

struct FxDescriptor {
    FxDescriptorKind kind;
    size_t size;
    uint32_t count;
    FxSection section;
    const char *const *words;
    const FxDescriptor *item;
    const FxMember *members;
};

/* The layout of every FX_LIST. */
typedef FX_LIST(char) FxAnyList;

extern const FxDescriptor fx_plan_descriptor;

bool fx_member_exists(const FxMember *member, const void *record);

/* A section's bytes, end to end. Most of them point into the plan. */
typedef struct {
    FX_LIST(FxBytes) list;
    uint64_t size;
} FxPieces;

FxStatus fx_manifest_write(FxArena *arena, const FxPlan *plan, FxPieces sections[FX_SECTION_COUNT],
                           FxError *error);
/* The sections are aligned. The plan points into them, and is not yet checked. */
FxStatus fx_manifest_read(FxArena *arena, const FxBytes sections[FX_SECTION_COUNT], FxPlan *plan,
                          FxError *error);

/* The zeros from `size` up to the next multiple of FX_PACK_ALIGNMENT. */
FxBytes fx_pack_padding(uint64_t size);

#endif
