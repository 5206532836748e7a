/* Threads that leave signals to the main one. */
#pragma once

#include <glib.h>

/* A closed pipe gives the thread EPIPE, and Ctrl-C goes elsewhere. */
GThread *start_deaf_thread(const char *name, GThreadFunc run, void *data);
