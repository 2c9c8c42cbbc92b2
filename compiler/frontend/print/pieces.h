/* A file's tokens as the formatter sees them: what stands between each and the last, what role it
 * has, and how much room it takes. */
#ifndef FX_COMPILER_FRONTEND_PRINT_PIECES_H
#define FX_COMPILER_FRONTEND_PRINT_PIECES_H

#include "compiler/frontend/syntax/tokens.h"

/* How readily a line ends after a piece, most readily first. C's operators follow, loosest first.
 */
typedef enum {
    FX_JOINT_LEAD,   /* =, +=, => and the colon of a label */
    FX_JOINT_CLAUSE, /* in, and the `if` of a list */
    FX_JOINT_RANGE,
    FX_JOINT_OTHERWISE, /* the colon of a choice */
    FX_JOINT_THEN,
    FX_JOINT_OPERATOR,
    FX_JOINT_NONE = 32
} FxJoint;

typedef struct {
    size_t actual;  /* columns */
    size_t nominal; /* the same, had each value the usual length of its kind and place */
    size_t values;
    size_t breaks; /* comments and blocks, which no single line can hold */
} FxRoom;

typedef struct {
    int kind;            /* of the token; 0 for the end of the file */
    uint32_t gap;        /* where the blanks and comments before it start */
    uint32_t start, end; /* equal for a last comma, which only a broken list shows */
    uint32_t partner;    /* of a bracket */
    uint32_t joint;
    bool is_spaced; /* from the piece before it */
    bool has_comment;
    bool starts_statement;
    bool is_postfix; /* a dot or an opening bracket that follows a value */
    FxRoom before;   /* what all the pieces before it take, with their spaces */
} FxPiece;

typedef FX_LIST(FxPiece) FxPieces;

/* For a source that parses. The last piece is the end of the file. */
FxPieces fx_pieces(FxNames *names, const FxSource *source);

#endif
