/* Models as other programs save them, and births on their surface. */
#include "tests/assets/model_files.h"

#include <math.h>

static const FxVertex *corner(const FxMesh *mesh, size_t index) {
    return &mesh->all.vertices[mesh->all.indices[index]];
}

/* Twice its area long. */
static Vec face_normal(const FxMesh *mesh, size_t triangle) {
    const Vec first = vec_of(corner(mesh, 3 * triangle)->position);
    return vec_cross(vec_sub(vec_of(corner(mesh, 3 * triangle + 1)->position), first),
                     vec_sub(vec_of(corner(mesh, 3 * triangle + 2)->position), first));
}

/* Negative if the triangles are clockwise. */
static double volume(const FxMesh *mesh, size_t first, size_t count) {
    double sum = 0;
    for (size_t i = first; i < first + count; i++)
        sum += vec_dot(face_normal(mesh, i), vec_of(corner(mesh, 3 * i)->position)) / 6;
    return sum;
}

/* Its bounds are centred and of this size, and each of its normals is its face's. */
static void check_boxes(const FxMesh *mesh, uint32_t boxes, Vec size) {
    assert_int_equal(mesh->all.index_count, 36 * boxes);
    Vec high = {0};
    Vec low = {0};
    for (size_t i = 0; i < mesh->all.index_count; i++) {
        const Vec at = vec_of(corner(mesh, i)->position);
        high = (Vec){fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z)};
        low = (Vec){fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z)};
        assert_vec_near(vec_of(corner(mesh, i)->normal), vec_unit(face_normal(mesh, i / 3)), 1e-4);
    }
    assert_vec_near(high, vec_scale(size, 0.5), 1e-5);
    assert_vec_near(low, vec_scale(size, -0.5), 1e-5);
}

static void every_format_gives_the_same_box(void **state) {
    (void)state;
    const char *names[] = {"bare.obj",    "box.stl", "box.obj",     "box.fbx",
                           "box.gltf",    "box.glb", "windows.obj", "wide.obj",
                           "renamed.obj", "two.obj", "escaped.gltf"};
    for (size_t i = 0; i < FX_COUNT_OF(names); i++) {
        const FxMesh mesh = model_in(names[i]);
        check_boxes(&mesh, 1, (Vec){1, 0.5, 0.25});
        assert_near(volume(&mesh, 0, 12), 0.125, 1e-6);
        assert_int_equal(mesh.all.vertex_count, 24);
        for (size_t k = 0; k < mesh.all.vertex_count; k++) {
            const bool is_end = fabsf(mesh.all.vertices[k].normal[0]) > 0.5F;
            const Vec painted = is_end ? (Vec){1, 0, 0} : (Vec){0, 0, 0.5};
            assert_vec_near(vec_of(mesh.all.vertices[k].color), (i < 2 ? (Vec){1, 1, 1} : painted),
                            0);
        }
    }
}

static void nodes_place_and_mirror_their_meshes(void **state) {
    (void)state;
    const FxMesh mesh = model_in("pair.gltf");
    check_boxes(&mesh, 2, (Vec){1, 0.4, 0.1});
    assert_near(volume(&mesh, 0, 24), 2 * 0.008, 1e-6);
}

static void an_fbx_may_be_binary_or_have_z_up(void **state) {
    (void)state;
    const FxMesh binary = model_in("binary.fbx");
    check_boxes(&binary, 1, (Vec){1, 1, 1});
    const FxMesh turned = model_in("z_up.fbx");
    check_boxes(&turned, 1, (Vec){1, 0.25, 0.5});
    assert_near(volume(&turned, 0, 12), 0.125, 1e-6);
}

static void vertex_colours_and_normals_are_kept(void **state) {
    (void)state;
    const FxMesh mesh = model_in("painted.obj");
    for (size_t i = 0; i < 3; i++) {
        assert_vec_near(vec_of(corner(&mesh, i)->color), ((Vec){i == 0, i == 1, i == 2}), 0);
        assert_vec_near(vec_of(corner(&mesh, i)->normal), ((Vec){0, 0.6, 0.8}), 1e-6);
    }
}

/* Assimp's own colour for what has none is this grey. A PLY's bytes are sRGB. */
static void a_grey_is_kept(void **state) {
    (void)state;
    const FxMesh grey = model_in("grey.obj");
    for (size_t i = 0; i < grey.all.vertex_count; i++) {
        const FxVertex *vertex = &grey.all.vertices[i];
        assert_near(vertex->color[0], fabsf(vertex->normal[0]) > 0.5F ? 0.6 : 1, 1e-6);
    }
    for (int is_binary = 0; is_binary < 2; is_binary++) {
        const FxMesh scan = model_in(is_binary ? "feed.ply" : "scan.ply");
        assert_vec_near(vec_of(corner(&scan, 0)->color), ((Vec){1, 0.21586, 0}), 1e-5);
        assert_vec_near(face_normal(&scan, 0), ((Vec){0, 0, 1}), 1e-6);
    }
}

static void check_ball(const FxMesh *mesh, double tolerance) {
    assert_near(volume(mesh, 0, mesh->levels.items[0].triangles), M_PI / 6, tolerance);
    for (size_t i = 0; i < (size_t)3 * mesh->levels.items[0].triangles; i++)
        assert_vec_near(vec_of(corner(mesh, i)->normal),
                        vec_scale(vec_of(corner(mesh, i)->position), 2), 0.03);
    size_t first = 0;
    for (uint32_t level = 0; level < mesh->levels.count; level++) {
        const uint32_t count = mesh->levels.items[level].triangles;
        assert_between(volume(mesh, first, count), 0.4 * M_PI / 6, M_PI / 6);
        assert_between(count, 1, mesh->levels.items[0].triangles >> 2 * level);
        first += count;
    }
    assert_int_equal(3 * first, mesh->all.index_count);
    assert_between(mesh->levels.items[mesh->levels.count - 1].triangles, 4, 64);
}

static void round_models_are_smooth_and_large_ones_whole(void **state) {
    (void)state;
    const FxMesh smooth = model_in("smooth.obj");
    assert_int_equal(smooth.levels.items[0].triangles, 2 * 15 * 32);
    check_ball(&smooth, 0.01);
    const FxMesh fine = model_in("fine.obj");
    assert_int_equal(fine.levels.items[0].triangles, 2 * 119 * 200);
    check_ball(&fine, 1e-3);
}

/* The box's faces across X, Y and Z have areas in the ratio 1 : 2 : 4. Over a face that is filled
 * evenly, the mean square of a coordinate is a twelfth of its side's square. */
static void a_model_gives_birth_evenly_over_its_surface(void **state) {
    (void)state;
    Stage *stage = stage_open(
        "swarm = simulate(from: [emitter(count: 7000, model: model(\"box.glb\"), size: 8),\n"
        "    emitter(count: 500, model: model(\"smooth.obj\"), size: 2)])\n"
        "homes = swarm.shown.home\n"
        "main = scene(shots: shot(1s, mesh(model(\"box.glb\"), size: 100, lit: false)))\n");
    const Table swarm = stage_read(stage, "swarm", 0);
    const Table homes = stage_read(stage, "homes", 0.1);
    Vec counts = {0};
    double squares = 0;
    for (uint32_t i = 0; i < 7000; i++) {
        const Vec at = cell_vec(swarm, i, "");
        const Vec on = {fabs(at.x) > 4 - 1e-5, fabs(at.y) > 2 - 1e-5, fabs(at.z) > 1 - 1e-5};
        counts = vec_add(counts, on);
        squares += on.z * at.x * at.x;
        assert_near(fmax(fabs(at.x) / 4, fmax(fabs(at.y) / 2, fabs(at.z))), 1, 1e-5);
        assert_vec_near(cell_vec(homes, i, ""), at, 0);
    }
    assert_vec_near(counts, ((Vec){1000, 2000, 4000}), 12);
    assert_near(squares / counts.z, 64.0 / 12, 0.25);
    for (uint32_t i = 7000; i < swarm.rows; i++)
        assert_between(vec_length(cell_vec(swarm, i, "")), 0.99, 1.00001);
    const Frame frame = stage_render(stage, 64, 36, 0);
    assert_near(frame_light(frame, 32, 18, 2), 0.5, 0.01);
    assert_near(frame_light(frame, 32, 18, 0), 0, 0);
    stage_close(stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_box),
        cmocka_unit_test(nodes_place_and_mirror_their_meshes),
        cmocka_unit_test(an_fbx_may_be_binary_or_have_z_up),
        cmocka_unit_test(vertex_colours_and_normals_are_kept),
        cmocka_unit_test(a_grey_is_kept),
        cmocka_unit_test(round_models_are_smooth_and_large_ones_whole),
        cmocka_unit_test(a_model_gives_birth_evenly_over_its_surface),
    };
    return RUN_WITH_FILES("models", tests);
}
