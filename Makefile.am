# One non-recursive build. Each folder's build.am adds its part.

AM_CPPFLAGS = -I$(srcdir) -I$(builddir) -D_GNU_SOURCE \
	$(BASE_CFLAGS) $(SPIRV_TOOLS_CFLAGS) $(FFMPEG_CFLAGS) $(WEBP_CFLAGS) $(ASSIMP_CFLAGS) $(TEXT_CFLAGS) $(SDL_CFLAGS) \
	$(STILLS_CFLAGS) $(SECCOMP_CFLAGS) $(CMOCKA_CFLAGS)
# Host arithmetic is part of a pack's result, so a multiply and an add must never fuse.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -Wall -Wextra -Wconversion -Wshadow \
	-Wstrict-prototypes -Wmissing-prototypes $(WERROR)
ARFLAGS = cr

# The compiler and the runtime share base/ and format/, and neither needs the other. libfx.a here is
# the runtime with its insides showing, for the tests; api/build.am makes the public libraries of it.
noinst_LIBRARIES = libfxbase.a libfxformat.a libfx.a libfxcompiler.a
libfxbase_a_SOURCES =
libfxformat_a_SOURCES =
libfx_a_SOURCES =
libfxcompiler_a_SOURCES =
nodist_libfx_a_SOURCES =
nodist_libfxcompiler_a_SOURCES =
LIBRARY_CFLAGS = $(AM_CFLAGS) -fPIC -fno-semantic-interposition -ffunction-sections -fdata-sections
libfxbase_a_CFLAGS = $(LIBRARY_CFLAGS)
libfxformat_a_CFLAGS = $(LIBRARY_CFLAGS)
libfx_a_CFLAGS = $(LIBRARY_CFLAGS)
SYSTEM_LIBS = $(BASE_LIBS) -ldl -lm
# A program linked with these can reach nothing behind the API.
RUNTIME_LIBS = lib/libfx.a libfxbase.a $(SYSTEM_LIBS)
COMPILER_LIBS = libfxcompiler.a $(SPIRV_TOOLS_LIBS) -lcsv -lmeshoptimizer -lstdc++ \
	libfxformat.a libfxbase.a $(SYSTEM_LIBS)
EMBED = $(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/embed.sh

bin_PROGRAMS =
check_PROGRAMS =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = NEWS README.md .ci/run .clang-format .clang-tidy .gitignore LICENSE build-aux/embed.sh \
	bench debian docs scripts
dist_man_MANS = man/fxc.1 man/fxplay.1

# For scripts/test.
.PHONY: print-compile-flags print-tests
print-tests:
	@printf '%s\n' $(TESTS)
print-compile-flags:
	@echo -std=c11 $(filter -DPACKAGE_VERSION=% -DFX_%,$(DEFS)) -I$(abs_builddir) -I$(abs_builddir)/include -I$(abs_srcdir) $(AM_CPPFLAGS)

include base/build.am
include format/build.am
include compiler/build.am
include compiler/assets/build.am
include compiler/ir/build.am
include compiler/frontend/build.am
include compiler/backend_c/build.am
include compiler/backend_spirv/build.am
include runtime/build.am
include runtime/cpu/build.am
include runtime/confined/build.am
include runtime/record/build.am
include runtime/flat/build.am
include runtime/picture/build.am
include runtime/reuse/build.am
include runtime/seeking/build.am
include runtime/tree/build.am
include runtime/verify/build.am
include runtime/vulkan/build.am
include api/build.am
include build-aux/size.am
include stdlib/build.am
include man/build.am
include tools/build.am
include tools/fxc/build.am
include tools/fxfarm/build.am
include tools/fxtrack/build.am
include editors/build.am
include tests/build.am
include examples/build.am
