/* The faces of a mesh that may be the nearest to some point of a cube. */
#ifndef FX_COMPILER_ASSETS_MODEL_CANDIDATES_H
#define FX_COMPILER_ASSETS_MODEL_CANDIDATES_H

#include "compiler/assets/model/bvh.h"

typedef struct {
    FxVector center;
    double half; /* of its side */
} FxCube;

/* Corner 0 to 7, whose bits choose the upper X, Y and Z. */
static inline FxVector fx_cube_corner(FxCube cube, uint32_t corner) {
    const FxVector way = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
    return fx_vector_add(cube.center, way, cube.half);
}

typedef struct {
    FxBvh bvh;
    const uint32_t *next_edge, *next_corner; /* the mesh's rings */
    FxArena *arena;
    FxWords stack; /* of lists, each of places among the hierarchy's faces */
} FxCandidates;

/* A list on that stack. */
typedef struct {
    uint32_t first, count;
} FxCandidateList;

FxCandidates fx_candidates_new(FxArena *arena, const FxLatticeMesh *mesh);

/* Pushes a rough list for a cube, given an exposed face that is near its centre. If it would be
 * longer than `most`, it is empty. But one that `is_needed` is made if its faces are so large
 * that their boxes would crowd a smaller cube too. */
FxCandidateList fx_gather_candidates(FxCandidates *candidates, FxCube cube, uint32_t near,
                                     uint32_t most, bool is_needed);
/* Pushes a short list, from a rough one or from that of a cube about this one. It also has each
 * face of a closed skin that passes through the cube. */
FxCandidateList fx_sift_candidates(FxCandidates *candidates, FxCube cube, uint32_t near,
                                   FxCandidateList from);

/* It may be true of a face that only passes close by. */
bool fx_face_meets_cube(const FxFramedFace *face, FxCube cube);

#endif
