/* What a caption means, by the word lists in policy/lexicon. */
#ifndef LEXICON_H
#define LEXICON_H

const char *lexicon_risk(const char *text);

/* The kinds are "mild", "login", "assent", "icon" and "path". */
bool lexicon_is(const char *kind, const char *text);

#endif
