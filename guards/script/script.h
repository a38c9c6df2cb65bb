/*
 * An agent's script, from its text to the tree that the interpreter in
 * cdp/page/script runs.  Nothing rests on these checks: they refuse early what
 * the interpreter would refuse when it got there.
 */
#ifndef SCRIPT_H
#define SCRIPT_H

#include "common/buf.h"
#include "guards/verdict.h"

#define SCRIPT_MAX      (16 * KIB)
#define SCRIPT_NESTING  100
#define SCRIPT_MS       5000
#define SCRIPT_TREE_MAX MIB

/* guards/script/allow.txt, embedded by the build. */
extern const char script_list[];

/* Appends the tree as JSON: each node is [kind, line, column, text, kids...] */
int script_translate(struct buf *json, const char *text, struct verdict *v);

#endif
