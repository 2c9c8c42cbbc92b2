/* HEVC with alpha has it as a second layer, coded apart from the first. Few builds of FFmpeg decode
 * that, so either layer is made into a plain stream of its own. */
#ifndef FX_COMPILER_ASSETS_VIDEO_HEVC_LAYERS_H
#define FX_COMPILER_ASSETS_VIDEO_HEVC_LAYERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start one with `wanted`. The rest tell what has been seen. */
typedef struct {
    uint32_t wanted;
    uint32_t length_size; /* before each NAL unit, or 0 for start codes */
    bool has_alpha, is_premultiplied;
} FxHevcLayers;

/* These rewrite the codec's setup and then each packet, and the second gives its new size. */
void fx_hevc_filter_setup(FxHevcLayers *layers, uint8_t *bytes, size_t size);
size_t fx_hevc_filter_packet(FxHevcLayers *layers, uint8_t *bytes, size_t size);

#endif
