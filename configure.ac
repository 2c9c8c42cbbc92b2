AC_INIT([fxc], [0.1.0])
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

PKG_CHECK_MODULES([BASE], [libcjson libxxhash libzstd])
PKG_CHECK_MODULES([SPIRV_TOOLS], [SPIRV-Tools])
PKG_CHECK_MODULES([FFMPEG], [libavcodec libavfilter libavformat libavutil libswresample libswscale])
PKG_CHECK_MODULES([PNG], [libpng zlib])
PKG_CHECK_MODULES([ASSIMP], [assimp >= 5])
assimp_major=$($PKG_CONFIG --modversion assimp | cut -d. -f1)
AC_DEFINE_UNQUOTED([FX_ASSIMP_LIBRARY], ["libassimp.so.$assimp_major"], [Loaded for the first model.])
AC_CHECK_LIB([meshoptimizer], [meshopt_simplify], [:],
    [AC_MSG_ERROR([meshoptimizer is missing (Debian: libmeshoptimizer-dev)])])
PKG_CHECK_MODULES([SDL], [sdl2])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs cmocka (Debian: libcmocka-dev)])])
AC_CHECK_HEADER([vulkan/vulkan.h], [], [AC_MSG_ERROR([vulkan.h is missing (Debian: libvulkan-dev)])])
AC_CHECK_HEADER([spirv/unified1/spirv.h], [], [AC_MSG_ERROR([spirv.h is missing (Debian: spirv-headers)])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
