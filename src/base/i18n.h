/* gettext. Messages are UTF-8 inside the program; the front end converts what it prints. */
#pragma once

#include <glib.h>
#include <libintl.h>

/* gettext() for a @message in static storage, remembered: tables ask again for every row. */
const char *i18n_translate(const char *message) __attribute__((format_arg(1)));

#define _(message) i18n_translate(message)
#define N_(message) message

/* For a word that has another sense elsewhere. */
#define C_(context, message) g_dpgettext2(NULL, context, message)
