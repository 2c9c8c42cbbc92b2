AC_INIT([fxc], [0.2.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([format/ops.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([LD], [ld])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
PKG_PROG_PKG_CONFIG

AC_DEFUN([FX_NEED_PROGRAM], [
    AC_CHECK_PROGS([$1], [$2])
    AS_IF([test -z "$$1"], [AC_MSG_ERROR([$2 is missing (Debian: $3)])])
])
FX_NEED_PROGRAM([FLEX], [flex], [flex])
FX_NEED_PROGRAM([BISON], [bison], [bison])
FX_NEED_PROGRAM([GLSLANG], [glslangValidator], [glslang-tools])
FX_NEED_PROGRAM([LOWDOWN], [lowdown], [lowdown])
FX_NEED_PROGRAM([ZSTD], [zstd], [zstd])

PKG_CHECK_MODULES([BASE], [libcjson libxxhash libzstd])
PKG_CHECK_MODULES([SPIRV_TOOLS], [SPIRV-Tools])
PKG_CHECK_MODULES([FFMPEG], [libavcodec libavfilter libavformat libavutil libswresample libswscale])
PKG_CHECK_MODULES([WEBP], [libwebpdemux])
PKG_CHECK_MODULES([PNG], [libpng zlib])
PKG_CHECK_MODULES([STILLS], [vips >= 8.13 lcms2 libtiff-4 librsvg-2.0 >= 2.52 OpenEXR >= 3.1])
STILLS_CFLAGS=$(echo "$STILLS_CFLAGS" | sed 's/-I\//-isystem \//g')
PKG_CHECK_MODULES([OPENEXR], [OpenEXR])
PKG_CHECK_MODULES([ASSIMP], [assimp >= 5])
assimp_major=$($PKG_CONFIG --modversion assimp | cut -d. -f1)
AC_DEFINE_UNQUOTED([FX_ASSIMP_LIBRARY], ["libassimp.so.$assimp_major"], [Loaded for the first model.])
AC_CHECK_LIB([meshoptimizer], [meshopt_simplify], [:],
    [AC_MSG_ERROR([meshoptimizer is missing (Debian: libmeshoptimizer-dev)])])
AC_CHECK_LIB([csv], [csv_parse], [:], [AC_MSG_ERROR([libcsv is missing (Debian: libcsv-dev)])])
PKG_CHECK_MODULES([TEXT], [fontconfig freetype2 >= 24.2 fribidi >= 1 harfbuzz >= 3 librsvg-2.0 >= 2.46 pango])
TEXT_CFLAGS=$(echo "$TEXT_CFLAGS" | sed 's/-I\//-isystem \//g; s/ -pthread//')
PKG_CHECK_MODULES([SDL], [sdl2])
PKG_CHECK_MODULES([SECCOMP], [libseccomp >= 2.5])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs cmocka (Debian: libcmocka-dev)])])
AC_CHECK_HEADER([vulkan/vulkan.h], [], [AC_MSG_ERROR([vulkan.h is missing (Debian: libvulkan-dev)])])
AC_CHECK_HEADER([spirv/unified1/spirv.h], [], [AC_MSG_ERROR([spirv.h is missing (Debian: spirv-headers)])])

AC_ARG_VAR([DEFAULT_FONT], [the file Roboto-Regular.ttf, which is built into fxc and libfx])
: "${DEFAULT_FONT:=/usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf}"
AS_IF([test ! -r "$DEFAULT_FONT"],
    [AC_MSG_ERROR([$DEFAULT_FONT is missing (Debian: fonts-roboto-unhinted); or set DEFAULT_FONT])])

AC_ARG_VAR([FXC_FOR_BUILD], [in a cross build, the path of an fxc of this version that runs here])
AS_IF([test -z "$FXC_FOR_BUILD" && test "$cross_compiling" = yes],
    [AC_MSG_ERROR([a cross build needs FXC_FOR_BUILD, to compile libfx's built-in pack])])
AC_SUBST([BUILD_FXC], [${FXC_FOR_BUILD:-'./fxc$(EXEEXT)'}])
# Where the linker can, libfx's tables of pointers take 12 KB less.
saved_ldflags=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,--fatal-warnings,-z,pack-relative-relocs"
AC_LINK_IFELSE([AC_LANG_PROGRAM], [AC_SUBST([PACKED_RELOCATIONS], ['-Wl,-z,pack-relative-relocs'])])
LDFLAGS=$saved_ldflags
# For build-aux/size.am. gcc knows -Oz from version 12. Left to itself it would, on x86, replace
# memcpy with one instruction, which is slower than the C library on many processors.
AC_SUBST([OPTIMIZE_SIZE], [-Os])
saved_cflags=$CFLAGS
for flag in -Oz -mstringop-strategy=libcall; do
    CFLAGS="$saved_cflags -Werror $flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([extern int nothing;])], [OPTIMIZE_SIZE="$OPTIMIZE_SIZE $flag"])
done
CFLAGS=$saved_cflags

AC_CHECK_DECL([__x86_64__], [AC_SUBST([WIDE_CFLAGS], [-march=x86-64-v3])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
