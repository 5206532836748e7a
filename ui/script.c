#include "config.h"

#include <errno.h>
#include <stdio.h>

#include "base/error.h"
#include "base/i18n.h"
#include "query/command.h"
#include "ui/script.h"

enum {
	SCRIPT_MAX_MIB = 64,
};

void script_init(struct script *script)
{
	script->lines = g_ptr_array_new_with_free_func(g_free);
	script->places = g_ptr_array_new_with_free_func(g_free);
}

void script_clear(struct script *script)
{
	g_ptr_array_unref(script->lines);
	g_ptr_array_unref(script->places);
}

static void add_lines(struct script *script, const char *text, const char *file)
{
	for (unsigned number = 1; *text; number++) {
		const size_t length = strcspn(text, "\r\n");
		g_autofree char *line = g_strndup(text, length);

		text += length;
		text += *text == '\r';
		text += *text == '\n';
		if (command_is_blank(line))
			continue;
		g_ptr_array_add(script->lines, g_steal_pointer(&line));
		g_ptr_array_add(script->places,
				file ? g_strdup_printf("%s:%u: ", file, number) : g_strdup(""));
	}
}

void script_add_text(struct script *script, const char *text)
{
	add_lines(script, text, NULL);
}

static bool read_all(const char *path, GString *bytes, GError **error)
{
	FILE *stream = strcmp(path, "-") != 0 ? fopen(path, "re") : stdin;
	char block[BUFSIZ];

	for (size_t size; stream && bytes->len <= SCRIPT_MAX_MIB << 20 &&
			  (size = fread(block, 1, sizeof block, stream));)
		g_string_append_len(bytes, block, (gssize)size);

	const int problem = !stream || ferror(stream) ? errno : 0;

	if (stream && stream != stdin)
		(void)fclose(stream);
	if (problem)
		return fail(error, ERROR_INPUT, "%s: %s", path, g_strerror(problem));
	return bytes->len <= SCRIPT_MAX_MIB << 20 ||
	       fail(error, ERROR_INPUT, _("%s: more than %d MiB of commands, which is the limit"),
		    path, SCRIPT_MAX_MIB);
}

bool script_add_file(struct script *script, const char *path, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);

	if (!read_all(path, bytes, error))
		return false;

	const bool is_utf16 = g_str_has_prefix(bytes->str, "\xff\xfe") ||
			      g_str_has_prefix(bytes->str, "\xfe\xff");
	gsize length = bytes->len;
	g_autofree char *converted = is_utf16 ? g_convert(bytes->str, (gssize)length, "UTF-8",
							  "UTF-16", NULL, &length, NULL)
					      : NULL;
	const char *text = is_utf16 ? converted : bytes->str;

	if (!text || strlen(text) != length)
		return fail(error, ERROR_INPUT,
			    _("%s: this is no file of commands: it is not text in UTF-8 or UTF-16"),
			    path);
	add_lines(script, text, path);
	return true;
}
