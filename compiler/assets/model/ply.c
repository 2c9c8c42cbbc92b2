/* Stanford PLY. Assimp makes room for all that a header promises, and fills with nonsense what the
 * file does not hold. */
#include "compiler/assets/model/source.h"
#include "compiler/assets/ply_header.h"

#include <string.h>

FxStatus fx_ply_prepare(FxModelSource *source) {
    source->form = FX_MODEL_PLY;
    const char *text = source->content.data;
    const FxPlyHeader header = fx_ply_header_read(source->scratch, source->content);
    const char *const body = header.body.data;
    if (!body)
        return FX_FAIL(source->error, FX_BAD_INPUT, "it is damaged: its header is cut short");
    double faces = 0;
    for (uint32_t i = 0; i < header.elements.count; i++) {
        const FxPlyElement *element = &header.elements.items[i];
        if (strcmp(element->name, "face") == 0 || strcmp(element->name, "tristrips") == 0)
            faces += (double)element->rows;
    }
    FX_TRY(fx_model_check_triangles(source, faces));
    FxBytes rest = header.body;
    for (uint32_t i = 0; i < header.elements.count; i++)
        if (!fx_ply_skip(&header, &header.elements.items[i], &rest))
            return FX_FAIL(source->error, FX_BAD_INPUT,
                           "it is damaged: it is cut short of its %.0f faces", faces);
    const size_t head = (size_t)(body - text);
    /* Assimp takes a first byte of 10 for the second half of the header's last line end. */
    if (!header.is_text && body[0] == '\n' && body[-2] != '\r') {
        char *mended = FX_NEW(source->scratch, char, source->content.size + 1);
        memcpy(mended, text, head - 1);
        mended[head - 1] = '\r';
        memcpy(mended + head, body - 1, header.body.size + 1);
        source->content = (FxBytes){mended, source->content.size + 1};
    }
    return FX_OK;
}
