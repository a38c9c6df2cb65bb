/* Key names, and the events that a US keyboard sends for them. */
#ifndef KEY_H
#define KEY_H

#include "guards/verdict.h"

/* The DevTools protocol's bits. */
enum { KEY_ALT = 1, KEY_CONTROL = 2, KEY_META = 4, KEY_SHIFT = 8 };

struct key {
	char key[16];  /* KeyboardEvent.key */
	char code[16]; /* KeyboardEvent.code */
	char text[5];  /* what it types, if anything */
	int number;    /* the Windows virtual key code */
	int modifiers;
};

int key_parse(struct key *k, const char *name, struct verdict *v);
int key_modifier(const char *name, size_t len);
void key_of_modifier(struct key *k, int modifier);
void key_of_char(struct key *k, const char *c, size_t len);

#endif
