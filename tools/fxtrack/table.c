/* Particles as rows, in CSV and PLY. The columns are all that the wanted classes have. */
#include "tools/common/sequence.h"
#include "tools/common/tool.h"
#include "tools/fxtrack/jobs.h"
#include "tools/fxtrack/parts.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    FLUSH_SIZE = 1 << 20,
    MAX_COLUMNS = 1024,
};

/* How far off a space can be while floats, and doubles, keep about a thousandth of a unit in it. */
static const double reach_of_floats = 0x1p13;
static const double reach_of_doubles = 0x1p42;

typedef struct {
    const char *name;
    FxPartType type; /* in PLY */
    bool is_placed;
} Column;

/* Where a class has a column. */
typedef struct {
    bool is_there;
    uint8_t component, part;
} Cell;

typedef struct {
    FxTrackJob *job;
    bool is_ply, has_many_classes;
    bool is_wide; /* this frame has a space that is too far off for floats */
    FxSequence sequence;
    char name[PATH_MAX];
    FX_LIST(Column) columns;
    Cell **cells; /* by class and column */
    FxText out;
} Table;

static const char *column_name(FxArena *arena, const FxClassSchema *own, uint32_t component,
                               uint32_t part) {
    const FxComponent *described = &own->described->components[component];
    const char axis = "xyzw"[part];
    if (component == own->components[FX_ROLE_POSITION])
        return fx_format(arena, "%c", axis);
    if (component == own->components[FX_ROLE_VELOCITY])
        return fx_format(arena, "v%c", axis);
    return described->width == 1 ? described->name
                                 : fx_format(arena, "%s.%c", described->name, axis);
}

static FxStatus add_cell(Table *table, const FxClassSchema *own, Cell cell, Cell *cells,
                         FxError *error) {
    FxPartType type = own->described->components[cell.component].type;
    type = fx_part_size(type) == sizeof(double) ? FX_PART_F64 : type; /* PLY has no such ints */
    const bool is_placed = !table->job->is_local &&
                           (table->job->origin || own->components[FX_ROLE_PARENT] != FX_NONE) &&
                           (cell.component == own->components[FX_ROLE_POSITION] ||
                            cell.component == own->components[FX_ROLE_VELOCITY]);
    type = is_placed && type < FX_PART_F32 ? FX_PART_F64 : type;
    const char *name = column_name(table->job->arena, own, cell.component, cell.part);
    uint32_t at = 0;
    while (at < table->columns.count &&
           (cells[at].is_there || strcmp(table->columns.items[at].name, name) != 0))
        at++;
    if (at == MAX_COLUMNS)
        return FX_FAIL(error, FX_BAD_USAGE,
                       "the particles have over %d columns; choose with --only", MAX_COLUMNS);
    if (at == table->columns.count)
        FX_PUSH(table->job->arena, table->columns, (Column){name, type, false});
    if (table->columns.items[at].type != type)
        table->columns.items[at].type = FX_PART_F64;
    table->columns.items[at].is_placed |= is_placed;
    cells[at] = cell;
    return FX_OK;
}

static FxStatus find_columns(Table *table, FxError *error) {
    const FxSchema *schema = &table->job->schema;
    table->cells = FX_NEW(table->job->arena, Cell *, schema->classes.count);
    for (uint32_t i = 0; i < schema->classes.count; i++) {
        const FxClassSchema *own = &schema->classes.items[i];
        if (!own->is_wanted || own->meaning != FX_IS_PARTICLE)
            continue;
        table->has_many_classes = table->columns.count;
        table->cells[i] = FX_NEW(table->job->arena, Cell, MAX_COLUMNS);
        for (uint8_t k = 0; k < own->described->component_count; k++) {
            const FxComponent *component = &own->described->components[k];
            const bool is_left_out = component->is_array || component->type == FX_PART_STRING ||
                                     k == own->components[FX_ROLE_PARENT];
            for (uint8_t part = 0; !is_left_out && part < component->width; part++)
                FX_TRY(add_cell(table, own, (Cell){true, k, part}, table->cells[i], error));
        }
    }
    return fx_job_needs(table->job, 1U << FX_IS_PARTICLE, "particles", error);
}

static FxPartType type_of(const Table *table, uint32_t column) {
    const Column *own = &table->columns.items[column];
    return table->is_wide && own->is_placed ? FX_PART_F64 : own->type;
}

/* In its own units, by the longest of its axes. */
static bool is_beyond(const FxSpace *space, double reach) {
    double unit = 0;
    for (int i = 0; i < 3; i++)
        unit = fmax(unit, sqrt(fx_dot(space->axes[i], space->axes[i])));
    return unit > 0 && sqrt(fx_dot(space->origin, space->origin)) > reach * unit;
}

static bool has_far_space(const FxTrackJob *job) {
    for (FxRecordedObject object = {0}; fx_recording_next_object(job->walk.recording, &object);) {
        if (!fx_is_there(&object) ||
            job->schema.classes.items[object.class_number].meaning != FX_IS_NODE)
            continue;
        const FxPose pose = fx_schema_pose(&job->schema, &object);
        const FxSpace space = fx_space_of(&pose);
        if (is_beyond(&space, reach_of_floats))
            return true;
    }
    return false;
}

/* The last four signs are the full-width forms, which some spreadsheets take too. */
static bool starts_formula(const char *text) {
    static const char *const signs[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \t\r\n\"");
    for (size_t i = 0; i < FX_COUNT_OF(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return true;
    return false;
}

/* An apostrophe keeps a cell as text. A spreadsheet that splits at semicolons or tabs does not heed
 * these quotes, so for it a cell can also start inside a name. */
static void put_csv_text(FxText *out, const char *text) {
    const bool is_quoted = strpbrk(text, ",\"\r\n");
    fx_text_append(out, "\"", is_quoted);
    for (const char *at = text; *at; at++) {
        fx_text_append(out, "'", (at == text || strchr(";\t\r\n", at[-1])) && starts_formula(at));
        fx_text_append(out, "\"", *at == '"');
        fx_text_append(out, at, 1);
    }
    fx_text_append(out, "\"", is_quoted);
}

static void put_csv_header(Table *table) {
    fx_text_print(&table->out, "%s%s", table->sequence.is_numbered ? "" : "frame,",
                  table->has_many_classes ? "simulation," : "");
    for (uint32_t i = 0; i < table->columns.count; i++) {
        put_csv_text(&table->out, table->columns.items[i].name);
        fx_text_append(&table->out, i + 1 < table->columns.count ? "," : "\n", 1);
    }
}

static void put_ply_line(FxText *out, const char *start, const char *word) {
    fx_text_print(out, "%s ", start);
    for (; *word; word++)
        fx_text_append(out, isgraph((unsigned char)*word) ? word : "_", 1);
    fx_text_append(out, "\n", 1);
}

static void put_ply_header(Table *table) {
    static const char *const properties[] = {"property uchar",
                                             "property char",
                                             "property ushort",
                                             "property short",
                                             "property uint",
                                             "property int",
                                             [FX_PART_F32] = "property float",
                                             "property double"};
    FxTrackJob *job = table->job;
    uint32_t count = 0;
    for (FxRecordedObject object = {0}; fx_recording_next_object(job->walk.recording, &object);)
        count += fx_is_there(&object) && fx_job_takes_particle(job, &object);
    fx_text_print(&table->out,
                  "ply\nformat binary_little_endian 1.0\n"
                  "comment frame %u, with Y up\n",
                  job->walk.frame);
    for (uint32_t i = 0; table->has_many_classes && i < job->schema.classes.count; i++) {
        char start[48];
        snprintf(start, sizeof start, "comment simulation %u is", i);
        if (table->cells[i])
            put_ply_line(&table->out, start, job->schema.classes.items[i].label);
    }
    fx_text_print(&table->out, "element vertex %u\n%s", count,
                  table->has_many_classes ? "property uint simulation\n" : "");
    for (uint32_t i = 0; i < table->columns.count; i++)
        put_ply_line(&table->out, properties[type_of(table, i)], table->columns.items[i].name);
    fx_text_print(&table->out, "end_header\n");
}

/* A cell that the class lacks is null. */
static void put_cell(Table *table, uint32_t column, FxPartType type, const void *part) {
    const FxPartType wanted = type_of(table, column);
    if (!table->is_ply) {
        const FxValueText text = part ? fx_part_text(type, part) : (FxValueText){""};
        fx_text_append(&table->out, text.text, strlen(text.text));
        fx_text_append(&table->out, column + 1 < table->columns.count ? "," : "\n", 1);
    } else if (part && type == wanted) {
        fx_text_append(&table->out, part, fx_part_size(type));
    } else {
        const double number = part ? fx_part_number(type, part) : 0;
        fx_text_append(&table->out, &number, fx_part_size(wanted));
    }
}

static void put_row(Table *table, const FxRecordedObject *object, FxParentSpace *parent) {
    const FxTrackJob *job = table->job;
    const FxClassSchema *own = &job->schema.classes.items[object->class_number];
    if (!table->is_ply && !table->sequence.is_numbered)
        fx_text_print(&table->out, "%u,", job->walk.frame);
    if (table->has_many_classes && table->is_ply) {
        fx_text_append(&table->out, &object->class_number, sizeof object->class_number);
    } else if (table->has_many_classes) {
        put_csv_text(&table->out, own->label);
        fx_text_append(&table->out, ",", 1);
    }
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const Cell cell = table->cells[object->class_number][i];
        const FxPartType type = own->described->components[cell.component].type;
        const char *value =
            fx_recording_value(job->walk.recording, object->number, cell.component).data;
        const FxRole role = cell.component == own->components[FX_ROLE_POSITION] ? FX_ROLE_POSITION
                                                                                : FX_ROLE_VELOCITY;
        double placed[3];
        if (!cell.is_there)
            put_cell(table, i, type, NULL);
        else if (job->is_local || cell.component != own->components[role] ||
                 !fx_schema_place(&job->schema, object, role, parent, placed))
            put_cell(table, i, type, value + cell.part * fx_part_size(type));
        else if (type == FX_PART_F32 && !table->is_wide)
            put_cell(table, i, type, &(float){(float)placed[cell.part]});
        else
            put_cell(table, i, FX_PART_F64, &placed[cell.part]);
    }
}

static FxStatus begin_file(Table *table, FxError *error) {
    FxTrackJob *job = table->job;
    if (table->sequence.is_numbered)
        FX_TRY(fx_sequence_name(&table->sequence, job->walk.frame, table->name, error));
    const char *name = table->sequence.is_numbered ? table->name : job->output;
    table->out.size = 0;
    (table->is_ply ? put_ply_header : put_csv_header)(table);
    return fx_tool_begin(&job->file, name, error);
}

static FxStatus put_frame(void *context, FxError *error) {
    Table *table = context;
    FxTrackJob *job = table->job;
    table->is_wide = has_far_space(job);
    if (table->sequence.is_numbered || !job->walk.count)
        FX_TRY(begin_file(table, error));
    else if (table->is_ply)
        return FX_FAIL(
            error, FX_BAD_USAGE,
            "a PLY file holds one frame: put #### in its name for the frame's number, or "
            "choose one with --frames");
    FxParentSpace parent = {0};
    for (FxRecordedObject object = {0}; fx_recording_next_object(job->walk.recording, &object);) {
        if (fx_is_there(&object) && fx_job_takes_particle(job, &object))
            put_row(table, &object, &parent);
        if (table->is_wide && !job->origin && is_beyond(&parent.space, reach_of_doubles))
            return FX_FAIL(error, FX_BAD_USAGE,
                           "in frame %u particles are too far from the origin for a double to "
                           "place them; use --local, or --origin with a name near them",
                           job->walk.frame);
        if (table->out.size < FLUSH_SIZE)
            continue;
        FX_TRY(fx_file_append(&job->file, (FxBytes){table->out.data, table->out.size}, error));
        table->out.size = 0;
    }
    return table->sequence.is_numbered ? fx_job_commit(job, &table->out, error) : FX_OK;
}

static FxStatus export_table(FxTrackJob *job, bool is_ply, FxError *error) {
    Table *table = FX_NEW(job->arena, Table, 1);
    *table = (Table){job, is_ply, .sequence = fx_sequence(job->output), .out = fx_text(job->arena)};
    FX_TRY(find_columns(table, error));
    FX_TRY(fx_job_walk(job, put_frame, table, error));
    return table->sequence.is_numbered ? FX_OK : fx_job_commit(job, &table->out, error);
}

FxStatus fx_export_csv(FxTrackJob *job, FxError *error) {
    return export_table(job, false, error);
}

FxStatus fx_export_ply(FxTrackJob *job, FxError *error) {
    return export_table(job, true, error);
}
