/* What components mean to the exporters. A component has the role that it is named after, or that
 * --map gives it, and a class's roles decide what its objects are. */
#ifndef FX_TOOLS_FXTRACK_SCHEMA_H
#define FX_TOOLS_FXTRACK_SCHEMA_H

#include "tools/common/pose.h"
#include "tools/fxtrack/walk.h"

/* Each with its name, and the parts that it has: 0 is a string, and 5 any number of them. */
#define FX_ROLES(X)            \
    X(NAME, "name", 0)         \
    X(ID, "id", 1)             \
    X(PARENT, "parent", 1)     \
    X(POSITION, "position", 3) \
    X(RESIDUE, "residue", 3)   \
    X(VELOCITY, "velocity", 3) \
    X(ROTATION, "rotation", 4) \
    X(SCALE, "scale", 3)       \
    X(SHEAR, "shear", 3)       \
    X(FOV, "fov", 1)           \
    X(GROUP, "group", 1)       \
    X(VALUE, "value", 5)       \
    X(RANGE, "range", 5)       \
    X(SIZE, "size", 2)         \
    X(SHOT, "shot", 1)

#define FX_ROLE_CONSTANT(constant, name, parts) FX_ROLE_##constant,
typedef enum {
    FX_ROLES(FX_ROLE_CONSTANT) FX_ROLE_COUNT
} FxRole;

extern const char *const fx_role_names[FX_ROLE_COUNT];

typedef enum {
    FX_IS_OTHER,
    FX_IS_FILM,
    FX_IS_CAMERA,
    FX_IS_NODE,
    FX_IS_PARTICLE,
    FX_IS_SIGNAL,
    FX_MEANING_COUNT,
} FxMeaning;

extern const char *const fx_meaning_names[FX_MEANING_COUNT];

typedef struct {
    const FxClass *described;
    const char *label; /* its name, without "particles." */
    FxMeaning meaning;
    bool is_wanted;
    uint32_t components[FX_ROLE_COUNT]; /* or FX_NONE */
} FxClassSchema;

typedef struct {
    const char *names[FX_ROLE_COUNT]; /* of a component that has the role; or null */
    FxNameList only;                  /* the classes that are wanted; empty: all */
} FxSchemaRequest;

typedef struct {
    const FxRecording *recording;
    FX_LIST(FxClassSchema) classes;
    double origin[3], origin_residue[3]; /* what positions are measured from */
} FxSchema;

/* A request that no class meets is FX_BAD_USAGE. */
FxStatus fx_schema_make(FxArena *arena, const FxRecording *recording,
                        const FxSchemaRequest *request, FxSchema *schema, FxError *error);

/* Whether an object is wanted, and has this meaning. */
bool fx_schema_is(const FxSchema *schema, const FxRecordedObject *object, FxMeaning meaning);
/* Gives how many parts the role has, and up to `room` of them. What is not finite is 0. */
uint32_t fx_schema_numbers(const FxSchema *schema, const FxRecordedObject *object, FxRole role,
                           double *numbers, uint32_t room);
/* Its own, or its class's and its id. It lasts until the frame is left, or `spare` is used. */
typedef struct {
    char text[FX_MAX_NAME_SIZE + 32];
} FxSpareName;
const char *fx_schema_name(const FxSchema *schema, const FxRecordedObject *object,
                           FxSpareName *spare);

/* The last parent that was asked for. Start with zeros in each frame. */
typedef struct {
    uint32_t number;
    bool is_known, is_plain;
    FxSpace space;
} FxParentSpace;

/* Measures positions from where this object now is. */
void fx_schema_set_origin(FxSchema *schema, const FxRecordedObject *object);
FxPose fx_schema_pose(const FxSchema *schema, const FxRecordedObject *object);
/* A particle's position or velocity, in the scene's space. False if it is as it was recorded. */
bool fx_schema_place(const FxSchema *schema, const FxRecordedObject *object, FxRole role,
                     FxParentSpace *parent, double vector[3]);

#endif
