/* The commands that only the browser has. The action table says what each is for. */
#pragma once

#include "ui/browser/actions.h"

/* In verbs_rows.c: on the rows of the view at hand. */
bool verb_scroll(const struct request *request);
bool verb_across(const struct request *request);
bool verb_open(const struct request *request);
bool verb_search(const struct request *request);
bool verb_search_back(const struct request *request);
bool verb_narrow(const struct request *request);
bool verb_sort(const struct request *request);
bool verb_fold(const struct request *request);

/* In verbs_time.c: on the cursor. */
bool verb_seek(const struct request *request);
bool verb_zoom(const struct request *request);
bool verb_play(const struct request *request);
bool verb_follow(const struct request *request);
bool verb_mark(const struct request *request);
bool verb_jump(const struct request *request);

/* In verbs_screen.c: on what is shown. */
bool verb_help(const struct request *request);
bool verb_chart(const struct request *request);
bool verb_output(const struct request *request);
bool verb_choose_rules(const struct request *request);
bool verb_pane(const struct request *request);
bool verb_maximize(const struct request *request);
bool verb_back(const struct request *request);
bool verb_close(const struct request *request);
bool verb_cancel(const struct request *request);
bool verb_interrupt(const struct request *request);
bool verb_quit(const struct request *request);
bool verb_quit_anyway(const struct request *request);
bool verb_redraw(const struct request *request);
bool verb_suspend(const struct request *request);

/* In save.c. */
bool verb_save(const struct request *request);
bool verb_save_over(const struct request *request);

/* The number of the arguments among @words, which ends in NULL; else -1, and an error. */
int request_choose(const struct request *request, const char *const *words);
