/* The kernels of a scene. Compile this file into a program, and give `fx_kernels` to fx_pack_link.
 * -DFX_KERNELS=name gives the table another name, and -march decides how many lanes are used. */
#ifndef FX_KERNELS
#define FX_KERNELS fx_kernels
#endif

/* The program's flags are not known, and a multiply and an add must never fuse. */
#if defined __clang__
#pragma clang fp contract(off)
#pragma clang diagnostic ignored "-Weverything"
#elif defined __GNUC__
#pragma GCC optimize("fp-contract=off")
#pragma GCC diagnostic ignored "-Wunused-variable"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif
