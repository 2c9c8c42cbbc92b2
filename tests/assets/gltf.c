/* A glTF with one of everything, and all that gltfpack makes of it, against its formula. */
#include "tests/assets/model_files.h"

#include <math.h>

enum {
    SIDE = 4,
    POINTS = SIDE * SIDE,
    CORNERS = 6 * (SIDE - 1) * (SIDE - 1),
    MOST_CORNERS = 8 * CORNERS
};

typedef struct {
    float positions[POINTS][3], normals[POINTS][3], colors[POINTS][3], weights[POINTS][4];
    uint8_t joints[POINTS][4];
    float binds[2][16];
    float lifts[2][3]; /* of a morph target, at `lifted` */
    uint16_t lifted[2], corners[CORNERS], strip[6], fan[6];
    float times[2], turns[2][4];
} Buffer;

/* The first accessors are those of a bumpy patch. The joints are not where they were bound, have
 * one name, and are moved by an animation. */
static const char layout[] =
    "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0,3,4,5,7,8]}],'nodes':["
    "{'name':'pair','translation':[0,0,2],'children':[1,2]},"
    "{'name':'a','mesh':0},"
    "{'name':'b','mesh':0,'translation':[4,0,0],'rotation':[0,0,0.70710678,0.70710678],"
    "'scale':[0.5,0.5,0.5]},"
    "{'name':'c','mesh':0,'translation':[0,4,0],'scale':[2,2,2]},"
    "{'mesh':1,'skin':0},"
    "{'name':'bone','translation':[-4,0,0],'children':[6]},"
    "{'name':'bone','translation':[0,2,1]},"
    "{'mesh':2,'translation':[0,-4,0]},"
    "{'mesh':3,'translation':[4,-4,0]}],"
    "'skins':[{'joints':[5,6],'inverseBindMatrices':5}],"
    "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.6,0.6,0.6,1]}}],"
    "'animations':[{'samplers':[{'input':10,'output':11}],"
    "'channels':[{'sampler':0,'target':{'node':6,'path':'rotation'}}]}],'meshes':["
    "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2},'indices':7,'material':0}]}"
    ","
    "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2,'WEIGHTS_0':3,'JOINTS_0':4},"
    "'indices':7}]},"
    "{'weights':[0.5],'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2},"
    "'indices':7,'targets':[{'POSITION':6}]}]},"
    "{'primitives':[{'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2},'indices':8,'mode':5},"
    "{'attributes':{'POSITION':0,'NORMAL':1,'COLOR_0':2},'indices':9,'mode':6}]}],"
    "'accessors':["
    "{'bufferView':0,'componentType':5126,'count':16,'type':'VEC3','min':[0,0,0],'max':[3,3,1]},"
    "{'bufferView':1,'componentType':5126,'count':16,'type':'VEC3'},"
    "{'bufferView':2,'componentType':5126,'count':16,'type':'VEC3'},"
    "{'bufferView':3,'componentType':5126,'count':16,'type':'VEC4'},"
    "{'bufferView':4,'componentType':5121,'count':16,'type':'VEC4'},"
    "{'bufferView':5,'componentType':5126,'count':2,'type':'MAT4'},"
    "{'componentType':5126,'count':16,'type':'VEC3','min':[0,0,0],'max':[0,0,2],'sparse':{"
    "'count':2,'values':{'bufferView':6},'indices':{'bufferView':7,'componentType':5123}}},"
    "{'bufferView':8,'componentType':5123,'count':54,'type':'SCALAR'},"
    "{'bufferView':9,'componentType':5123,'count':6,'type':'SCALAR'},"
    "{'bufferView':10,'componentType':5123,'count':6,'type':'SCALAR'},"
    "{'bufferView':11,'componentType':5126,'count':2,'type':'SCALAR','min':[0],'max':[1]},"
    "{'bufferView':12,'componentType':5126,'count':2,'type':'VEC4'}],";

static Buffer make_buffer(void) {
    Buffer data = {.lifts = {{0, 0, 2}, {0, 0, 1}},
                   .lifted = {5, 10},
                   .strip = {4, 0, 5, 1, 6, 2},
                   .fan = {9, 10, 14, 13, 12, 8},
                   .times = {0, 1},
                   .turns = {{0, 0, 0, 1}, {0.6F, 0, 0, 0.8F}}};
    uint16_t *corner = data.corners;
    for (int i = 0; i < POINTS; i++) {
        const int x = i % SIDE;
        const int y = i / SIDE;
        const Vec normal = vec_unit((Vec){0.3 * (x - 1), 0.2 * (y - 2), 1});
        const double parts[3][3] = {
            {x, y, (i * 7 % 5) / 4.0}, {normal.x, normal.y, normal.z}, {x / 3.0, y / 3.0, i % 2}};
        for (int k = 0; k < 3; k++) {
            data.positions[i][k] = (float)parts[0][k];
            data.normals[i][k] = (float)parts[1][k];
            data.colors[i][k] = (float)parts[2][k];
        }
        data.weights[i][1] = (float)y / 3;
        data.weights[i][0] = 1 - data.weights[i][1];
        data.joints[i][1] = 1;
        for (int k = 0; x < SIDE - 1 && y < SIDE - 1 && k < 6; k++)
            *corner++ = (uint16_t)(i + (const int[]){0, 1, SIDE + 1, 0, SIDE + 1, SIDE}[k]);
    }
    for (int k = 0; k < 16; k += 5)
        data.binds[0][k] = data.binds[1][k] = 1;
    data.binds[1][13] = -1;
    return data;
}

static void save_source(const Buffer *data) {
    const size_t starts[] = {offsetof(Buffer, positions), offsetof(Buffer, normals),
                             offsetof(Buffer, colors),    offsetof(Buffer, weights),
                             offsetof(Buffer, joints),    offsetof(Buffer, binds),
                             offsetof(Buffer, lifts),     offsetof(Buffer, lifted),
                             offsetof(Buffer, corners),   offsetof(Buffer, strip),
                             offsetof(Buffer, fan),       offsetof(Buffer, times),
                             offsetof(Buffer, turns),     sizeof(Buffer)};
    FxText text = fx_text(files_arena());
    fx_text_print(&text, "%s'buffers':[{'uri':'source.bin','byteLength':%zu}],'bufferViews':[",
                  layout, sizeof *data);
    for (size_t i = 0; i + 1 < FX_COUNT_OF(starts); i++)
        fx_text_print(&text, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu}", i ? "," : "",
                      starts[i], starts[i + 1] - starts[i]);
    fx_text_print(&text, "]}");
    for (char *at = text.data; *at; at++)
        *at = *at == '\'' ? '"' : *at;
    save_model_file("source.gltf", (FxBytes){text.data, text.size});
    save_model_file("source.bin", (FxBytes){data, sizeof *data});
}

typedef struct {
    Vec position, normal, color;
} Corner;

typedef struct {
    Corner corners[MOST_CORNERS];
    size_t count;
} Shape;

/* Point `i` of the patch, as the node of that number shows it. */
static Corner placed(const Buffer *data, int node, int i) {
    const Vec p = vec_of(data->positions[i]);
    const Vec n = vec_of(data->normals[i]);
    const Vec color = vec_scale(vec_of(data->colors[i]), node <= 3 ? 0.6 : 1);
    const double bone = data->weights[i][1];
    switch (node) {
    case 1:
        return (Corner){{p.x, p.y, p.z + 2}, n, color};
    case 2:
        return (Corner){{4 - p.y / 2, p.x / 2, 2 + p.z / 2}, {-n.y, n.x, n.z}, color};
    case 3:
        return (Corner){{2 * p.x, 4 + 2 * p.y, 2 * p.z}, n, color};
    case 4:
        return (Corner){{p.x - 4, p.y + bone, p.z + bone}, n, color};
    case 7:
        return (Corner){{p.x, p.y - 4, p.z + (i == 5) + 0.5 * (i == 10)}, n, color};
    default:
        return (Corner){{p.x + 4, p.y - 4, p.z}, n, color};
    }
}

/* It spans (-4, -4, 0) to (6, 10, 3). */
static void expect(Shape *shape, const Buffer *data, int node, const uint16_t *points,
                   size_t count) {
    for (size_t i = 0; i < count; i++) {
        Corner corner = placed(data, node, points[i]);
        corner.position = vec_scale(vec_sub(corner.position, (Vec){1, 3, 1.5}), 1 / 14.0);
        shape->corners[shape->count++] = corner;
    }
}

static bool is_like(const FxVertex *got, Corner wanted, Vec tolerance) {
    return vec_length(vec_sub(vec_of(got->position), wanted.position)) <= tolerance.x &&
           vec_length(vec_sub(vec_of(got->normal), wanted.normal)) <= tolerance.y &&
           vec_length(vec_sub(vec_of(got->color), wanted.color)) <= tolerance.z;
}

/* The triangles may come in any order, and start at any corner. */
static void check_shape(const char *name, const Shape *shape, Vec tolerance) {
    const FxMesh mesh = model_in(name);
    assert_int_equal(3 * mesh.levels.items[0].triangles, shape->count);
    for (size_t i = 0; i < shape->count; i += 3) {
        bool is_found = false;
        for (size_t first = 0; !is_found && first < shape->count; first++) {
            is_found = true;
            for (size_t k = 0; k < 3; k++) {
                const uint32_t index = mesh.all.indices[first - first % 3 + (first + k) % 3];
                is_found &= is_like(&mesh.all.vertices[index], shape->corners[i + k], tolerance);
            }
        }
        if (!is_found)
            fail_msg("%s lacks triangle %zu", name, i / 3);
    }
}

/* The tolerances are of position, normal and colour: two steps of what each is quantized to. */
static void every_packing_gives_the_same_shape(void **state) {
    (void)state;
    const Buffer data = make_buffer();
    save_source(&data);
    Shape *shape = FX_NEW(files_arena(), Shape, 1);
    for (size_t i = 0; i < 5; i++)
        expect(shape, &data, (const int[]){1, 2, 3, 4, 7}[i], data.corners, CORNERS);
    const uint16_t strip_and_fan[] = {4, 0,  5,  5, 0,  1,  5, 1,  6,  6, 1,  2,
                                      9, 10, 14, 9, 14, 13, 9, 13, 12, 9, 12, 8};
    expect(shape, &data, 8, strip_and_fan, FX_COUNT_OF(strip_and_fan));
    check_shape("source.gltf", shape, (Vec){1e-6, 1e-6, 1e-6});

    const Vec usual = {2.0 / (1 << 12), 2.0 / 127, 2.0 / 255};
    const struct {
        const char *options;
        Vec tolerance;
    } packings[] = {{"", usual},
                    {"-c", usual},
                    {"-cc", usual},
                    {"-cf", usual},
                    {"-noq", {1e-6, 1e-6, 1e-6}},
                    {"-noq -cc", usual},
                    {"-kn -km -ke", usual},
                    {"-mm", usual},
                    {"-mi", usual},
                    {"-mi -cc", usual},
                    {"-vpn", usual},
                    {"-vpn -mi -c", usual},
                    {"-vp 16 -vn 16 -vc 16 -cc", {usual.x, 2e-4, 2e-4}},
                    {"-vp 8 -vn 6 -vc 5", {2.0 / 255, 2.0 / 31, 2.0 / 31}}};
    for (size_t i = 0; i < 2 * FX_COUNT_OF(packings); i++) {
        const char *name = fx_format(files_arena(), "packed%zu.%s", i / 2, i % 2 ? "glb" : "gltf");
        run_model_tool(fx_format(files_arena(), "gltfpack -i source.gltf -o %s %s", name,
                                 packings[i / 2].options));
        check_shape(name, shape, packings[i / 2].tolerance);
    }
    run_model_tool(
        "grep -q EXT_mesh_gpu_instancing packed8.gltf && grep -q OCTAHEDRAL packed2.gltf");

    run_model_tool(
        "jq --arg data \"$(base64 -w 0 source.bin)\" "
        "'.buffers[0].uri = \"data:application/octet-stream;base64,\" + $data | "
        ".nodes[7].weights = [0.5] | .meshes[2].weights = [1]' source.gltf >embedded.gltf");
    check_shape("embedded.gltf", shape, (Vec){1e-6, 1e-6, 1e-6});
    /* A skin need have no matrices, and its mesh's own node does not move it. */
    run_model_tool("jq 'del(.skins[0].inverseBindMatrices) | .nodes[6].translation = [0, 1, 1] | "
                   ".nodes[4].translation = [9, 9, 9]' source.gltf >unbound.gltf");
    check_shape("unbound.gltf", shape, (Vec){1e-6, 1e-6, 1e-6});
}

static Vec first_moment(const FxMesh *mesh) {
    Vec sum = {0};
    double area = 0;
    for (size_t i = 0; i < (size_t)3 * mesh->levels.items[0].triangles; i += 3) {
        Vec at[3];
        for (size_t k = 0; k < 3; k++)
            at[k] = vec_of(mesh->all.vertices[mesh->all.indices[i + k]].position);
        const double own = vec_length(vec_cross(vec_sub(at[1], at[0]), vec_sub(at[2], at[0])));
        sum = vec_add(sum, vec_scale(vec_add(vec_add(at[0], at[1]), at[2]), own / 3));
        area += own;
    }
    return vec_scale(sum, 1 / area);
}

static void draco_gives_the_shape_that_it_packed(void **state) {
    (void)state;
    const FxMesh plain =
        model_in("/usr/share/assimp/models/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb");
    const FxMesh packed = model_in("/usr/share/assimp/models/glTF2/draco/2CylinderEngine.gltf");
    assert_near(packed.levels.items[0].triangles, plain.levels.items[0].triangles,
                0.01 * plain.levels.items[0].triangles);
    assert_vec_near(first_moment(&packed), first_moment(&plain), 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_packing_gives_the_same_shape),
        cmocka_unit_test(draco_gives_the_shape_that_it_packed),
    };
    return RUN_WITH_FILES("packing", tests);
}
