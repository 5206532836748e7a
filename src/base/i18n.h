/* gettext. Messages are UTF-8 inside the program; the front end converts what it prints. */
#pragma once

#include <libintl.h>

#define _(message) gettext(message)
#define N_(message) message
