/* What the device's own shaders and the code that runs them must agree on. It is both C and GLSL.
 *
 * The shaders keep within Vulkan's least limits (128 invocations, 16 KiB of shared memory, four
 * storage buffers), use no subgroups, and never wait for another workgroup. */
#ifndef FX_SHADERS_SIZES_H
#define FX_SHADERS_SIZES_H

#define FX_SHADER_GROUP 128 /* invocations */

#define FX_SCAN_RUN 16 /* words an invocation */
#define FX_SCAN_TILE (FX_SHADER_GROUP * FX_SCAN_RUN)

#define FX_SORT_DIGIT_BITS 8
#define FX_SORT_DIGITS (1 << FX_SORT_DIGIT_BITS) /* two an invocation */
#define FX_RUN_GROUP 16                          /* invocations, in the sort by runs */

#endif
