#include "config.h"

#include "base/i18n.h"
#include "base/text.h"
#include "query/describe.h"
#include "ui/browser/words.h"

/* Frees @text. */
static struct words to_words(GString *text)
{
	struct words words;
	const char *end;

	g_strlcpy(words.text, text->str, sizeof(words.text));
	g_string_free(text, TRUE);
	g_utf8_validate(words.text, -1, &end);
	words.text[end - words.text] = '\0';
	return words;
}

struct words size_text(uint64_t bytes)
{
	GString *text = g_string_new(NULL);

	describe_size(text, bytes);
	return to_words(text);
}

struct words task_text(const struct model *model, const struct phase *phase)
{
	GString *text = g_string_new(NULL);

	describe_task(text, model, phase->task, phase->since);
	return to_words(text);
}

struct words short_name_text(const struct model *model, map_id map)
{
	GString *text = g_string_new(NULL);

	text_append_escaped(text, text_basename(describe_map_name(model, map)));
	return to_words(text);
}

const char *birth_text(enum task_birth birth)
{
	static const char *const texts[] = {
		[BIRTH_UNSEEN] = N_("first seen"),
		[BIRTH_SYNTHESIZED] = N_("synthesized fork"),
		[BIRTH_FORK] = N_("fork"),
		[BIRTH_THREAD] = N_("thread"),
	};

	return _(texts[birth]);
}
