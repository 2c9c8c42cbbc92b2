#include "tools/fxtrack/schema.h"

#include "tools/fxtrack/parts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define ROLE_NAME(constant, name, parts) name,
#define ROLE_PARTS(constant, name, parts) parts,
const char *const fx_role_names[FX_ROLE_COUNT] = {FX_ROLES(ROLE_NAME)};
static const uint32_t role_parts[FX_ROLE_COUNT] = {FX_ROLES(ROLE_PARTS)};

const char *const fx_meaning_names[FX_MEANING_COUNT] = {NULL,   "film",     "camera",
                                                        "node", "particle", "signal"};

static uint32_t component_for(const FxClass *described, const char *name, FxRole role) {
    for (uint32_t i = 0; name && i < described->component_count; i++) {
        const FxComponent *component = &described->components[i];
        const bool fits = component->type == FX_PART_STRING
                              ? role_parts[role] == 0
                              : role_parts[role] > 4 ||
                                    (!component->is_array && component->width == role_parts[role]);
        if (fits && strcmp(component->name, name) == 0)
            return i;
    }
    return FX_NONE;
}

static FxMeaning meaning_of(const uint32_t *components) {
    if (components[FX_ROLE_POSITION] == FX_NONE) {
        if (components[FX_ROLE_VALUE] != FX_NONE)
            return FX_IS_SIGNAL;
        return components[FX_ROLE_SIZE] != FX_NONE ? FX_IS_FILM : FX_IS_OTHER;
    }
    if (components[FX_ROLE_ID] != FX_NONE)
        return FX_IS_PARTICLE;
    if (components[FX_ROLE_FOV] != FX_NONE)
        return FX_IS_CAMERA;
    return components[FX_ROLE_ROTATION] != FX_NONE ? FX_IS_NODE : FX_IS_PARTICLE;
}

/* A name stands for its copies too: NAME#2, NAME#3... */
static bool answers_to(const char *own, const char *name) {
    const size_t length = strlen(name);
    return strncmp(own, name, length) == 0 && (!own[length] || own[length] == '#');
}

static FxStatus choose(FxArena *arena, FxSchema *schema, const char *name, FxError *error) {
    FxText known = fx_text(arena);
    bool is_met = false;
    for (uint32_t i = 0; i < schema->classes.count; i++) {
        FxClassSchema *each = &schema->classes.items[i];
        if (answers_to(each->label, name) || answers_to(each->described->name, name))
            each->is_wanted = is_met = true;
        fx_text_print(&known, "%s%s", i ? ", " : "", each->label);
    }
    return is_met ? FX_OK
                  : FX_FAIL(error, FX_BAD_USAGE, "--only: there is no class '%s' among: %s", name,
                            known.data);
}

FxStatus fx_schema_make(FxArena *arena, const FxRecording *recording,
                        const FxSchemaRequest *request, FxSchema *schema, FxError *error) {
    static const char prefix[] = "particles.";
    *schema = (FxSchema){.recording = recording};
    bool is_met[FX_ROLE_COUNT] = {0};
    for (const FxClass *described;
         (described = fx_recording_class(recording, schema->classes.count));) {
        const bool has_prefix = strncmp(described->name, prefix, strlen(prefix)) == 0;
        FxClassSchema made = {described, described->name + (has_prefix ? strlen(prefix) : 0),
                              .is_wanted = !request->only.count};
        for (FxRole role = 0; role < FX_ROLE_COUNT; role++) {
            const uint32_t mapped = component_for(described, request->names[role], role);
            is_met[role] |= mapped != FX_NONE;
            made.components[role] =
                mapped != FX_NONE ? mapped : component_for(described, fx_role_names[role], role);
        }
        made.meaning = meaning_of(made.components);
        FX_PUSH(arena, schema->classes, made);
    }
    for (FxRole role = 0; role < FX_ROLE_COUNT; role++)
        if (request->names[role] && !is_met[role])
            return FX_FAIL(error, FX_BAD_USAGE,
                           "--map: no class has a component '%s' of a type that can be a %s",
                           request->names[role], fx_role_names[role]);
    for (uint32_t i = 0; i < request->only.count; i++)
        FX_TRY(choose(arena, schema, request->only.items[i], error));
    return FX_OK;
}

bool fx_schema_is(const FxSchema *schema, const FxRecordedObject *object, FxMeaning meaning) {
    const FxClassSchema *own = &schema->classes.items[object->class_number];
    return own->is_wanted && own->meaning == meaning;
}

uint32_t fx_schema_numbers(const FxSchema *schema, const FxRecordedObject *object, FxRole role,
                           double *numbers, uint32_t room) {
    const FxClassSchema *own = &schema->classes.items[object->class_number];
    const uint32_t component = own->components[role];
    if (component == FX_NONE)
        return 0;
    const FxRecordedValue value = fx_recording_value(schema->recording, object->number, component);
    const FxPartType type = own->described->components[component].type;
    const size_t size = fx_part_size(type);
    uint32_t count = 0;
    for (; count < room && count * size < value.size; count++) {
        const double number = fx_part_number(type, (const char *)value.data + count * size);
        numbers[count] = isfinite(number) ? number : 0;
    }
    return count;
}

const char *fx_schema_name(const FxSchema *schema, const FxRecordedObject *object,
                           FxSpareName *spare) {
    const FxClassSchema *own = &schema->classes.items[object->class_number];
    const FxRecordedValue name =
        fx_recording_value(schema->recording, object->number, own->components[FX_ROLE_NAME]);
    if (name.size)
        return name.data;
    double id = object->number;
    fx_schema_numbers(schema, object, FX_ROLE_ID, &id, 1);
    snprintf(spare->text, sizeof spare->text, "%s.%.15g", own->label, id);
    return spare->text;
}

static bool are_zeros(const double *numbers, size_t count) {
    while (count && numbers[count - 1] == 0)
        count--;
    return !count;
}

void fx_schema_set_origin(FxSchema *schema, const FxRecordedObject *object) {
    memset(schema->origin_residue, 0, sizeof schema->origin_residue);
    fx_schema_numbers(schema, object, FX_ROLE_POSITION, schema->origin, 3);
    fx_schema_numbers(schema, object, FX_ROLE_RESIDUE, schema->origin_residue, 3);
}

/* The large parts cancel first, so things that are near each other keep their precision. */
static void from_origin(const FxSchema *schema, double position[3], const double residue[3]) {
    for (int i = 0; i < 3; i++)
        position[i] = (position[i] - schema->origin[i]) + (residue[i] - schema->origin_residue[i]);
}

FxPose fx_schema_pose(const FxSchema *schema, const FxRecordedObject *object) {
    FxPose pose = fx_plain_pose;
    double residue[3] = {0};
    fx_schema_numbers(schema, object, FX_ROLE_POSITION, pose.position, 3);
    fx_schema_numbers(schema, object, FX_ROLE_RESIDUE, residue, 3);
    from_origin(schema, pose.position, residue);
    fx_schema_numbers(schema, object, FX_ROLE_ROTATION, pose.rotation, 4);
    fx_schema_numbers(schema, object, FX_ROLE_SCALE, pose.scale, 3);
    fx_schema_numbers(schema, object, FX_ROLE_SHEAR, pose.shear, 3);
    if (are_zeros(pose.rotation, 4)) /* as it is until it is set */
        pose.rotation[3] = 1;
    return pose;
}

static void find_parent(const FxSchema *schema, uint32_t number, FxParentSpace *parent) {
    FxRecordedObject object = {.number = number - 1};
    const bool is_found = number && fx_recording_next_object(schema->recording, &object) &&
                          object.number == number && fx_is_there(&object);
    FxPose pose = is_found ? fx_schema_pose(schema, &object) : fx_plain_pose;
    if (!is_found)
        from_origin(schema, pose.position, fx_plain_pose.position);
    const FxSpace plain = fx_space_of(&fx_plain_pose);
    *parent = (FxParentSpace){number, true, true, fx_space_of(&pose)};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            parent->is_plain &= parent->space.axes[i][k] == plain.axes[i][k];
    parent->is_plain &= are_zeros(pose.position, 3);
}

bool fx_schema_place(const FxSchema *schema, const FxRecordedObject *object, FxRole role,
                     FxParentSpace *parent, double vector[3]) {
    double number = 0;
    memset(vector, 0, 3 * sizeof *vector);
    fx_schema_numbers(schema, object, role, vector, 3);
    fx_schema_numbers(schema, object, FX_ROLE_PARENT, &number, 1);
    number = number < 1 || number > FX_MAX_OBJECTS ? 0 : number;
    if (!parent->is_known || parent->number != (uint32_t)number)
        find_parent(schema, (uint32_t)number, parent);
    if (parent->is_plain)
        return false;
    (role == FX_ROLE_POSITION ? fx_space_transform_point
                              : fx_space_transform_direction)(&parent->space, vector);
    return true;
}
