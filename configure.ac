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

PKG_CHECK_MODULES([CORE],
	[glib-2.0 >= 2.68 libelf libdw >= 0.188 libzstd libarchive libtraceevent json-c])
PKG_CHECK_MODULES([UI], [ncursesw readline])
PKG_CHECK_MODULES([CMOCKA], [cmocka])

AC_REQUIRE_AUX_FILE([tap-driver.sh])
AC_CONFIG_FILES([Makefile po/Makefile.in])
AC_OUTPUT
