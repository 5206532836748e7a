#include "config.h"

#include <stdint.h>

#include "base/i18n.h"

enum {
	SLOTS = 251,
};

const char *i18n_translate(const char *message)
{
	static _Thread_local struct {
		const char *message;
		const char *translation;
	} recent[SLOTS];
	const unsigned slot = (uintptr_t)message % SLOTS;

	if (recent[slot].message != message) {
		recent[slot].message = message;
		recent[slot].translation = gettext(message);
	}
	return recent[slot].translation;
}
