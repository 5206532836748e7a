AC_PREREQ([2.71])
AC_INIT([mapview], [0.1])
AC_CONFIG_SRCDIR([ui/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB
AM_GNU_GETTEXT([external])
AM_GNU_GETTEXT_REQUIRE_VERSION([0.21])

PKG_PROG_PKG_CONFIG
AS_IF([test -z "$PKG_CONFIG"],
	[AC_MSG_ERROR([pkg-config is missing (Debian: pkg-config, Fedora: pkgconf-pkg-config)])])

dnl NEED_LIBRARY(GROUP, MODULE, DEBIAN-PACKAGE, FEDORA-PACKAGE)
dnl Everything that is missing is named at once. ./bootstrap installs from these lines too.
AC_DEFUN([NOTE_MISSING], [missing="$missing
    $1 (Debian: $2, Fedora: $3)"])
AC_DEFUN([NEED_LIBRARY], [
	PKG_CHECK_EXISTS([$2], [$1_modules="$[]$1_modules $2"], [NOTE_MISSING([$2], [$3], [$4])])])

missing= header_modules= core_modules= ui_modules=
NEED_LIBRARY([core], [glib-2.0 >= 2.68], [libglib2.0-dev], [glib2-devel])
NEED_LIBRARY([core], [json-c], [libjson-c-dev], [json-c-devel])
NEED_LIBRARY([core], [libarchive], [libarchive-dev], [libarchive-devel])
NEED_LIBRARY([core], [libdw >= 0.188], [libdw-dev], [elfutils-devel])
NEED_LIBRARY([core], [libelf], [libelf-dev], [elfutils-libelf-devel])
NEED_LIBRARY([core], [liblzma], [liblzma-dev], [xz-devel])
NEED_LIBRARY([core], [libtraceevent], [libtraceevent-dev], [libtraceevent-devel])
NEED_LIBRARY([core], [libzstd], [libzstd-dev], [libzstd-devel])
NEED_LIBRARY([ui], [ncursesw], [libncurses-dev], [ncurses-devel])
NEED_LIBRARY([ui], [readline], [libreadline-dev], [readline-devel])
dnl Only its header: the library is loaded when --debuginfod is given.
NEED_LIBRARY([header], [libdebuginfod], [libdebuginfod-dev], [elfutils-debuginfod-client-devel])

dnl libiberty, for demangling, has no pkg-config file. Debian keeps its headers in a folder.
AC_CHECK_LIB([iberty], [cplus_demangle], [],
	[NOTE_MISSING([libiberty], [libiberty-dev], [binutils-devel])])
AC_CHECK_HEADERS([libiberty/demangle.h])

AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing or too old:$missing])])
PKG_CHECK_MODULES([CORE], [$core_modules])
PKG_CHECK_MODULES([UI], [$ui_modules])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test $have_cmocka = yes])

AM_CONDITIONAL([CROSS_COMPILING], [test $cross_compiling = yes])

AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CONFIG_FILES([Makefile po/Makefile.in])
AC_OUTPUT
