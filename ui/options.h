/* The command line. */
#pragma once

#include "live/capture.h"
#include "model/rules.h"
#include "symbols/symbols.h"
#include "ui/script.h"

struct options {
	GPtrArray *files; /* of const char * */
	bool demo;
	struct capture_options capture;
	struct script script;
	bool batch;
	bool json;
	enum rules_id rules;
	struct symbols_options symbols;
};

/* Exits after --help and --version, and on bad usage. */
void options_parse(struct options *options, int argc, char **argv);
void options_clear(struct options *options);
