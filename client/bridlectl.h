/* bridlectl: what the operator runs. */
#ifndef BRIDLECTL_H
#define BRIDLECTL_H

#include "client/term.h"
#include "common/log.h"

extern bool as_json;

/* bridlectl.c */
char *data_directory(void);

/* trail.c: each takes the words after its own, and returns an exit status. */
int trail_show(char **argv);
int trail_tail(char **argv);
int trail_verify(char **argv);

#endif
