/*
 * Heuristics: text that reads as an attack, and addresses that act when opened.
 */
#ifndef SUSPECT_H
#define SUSPECT_H

bool suspect_sql(const char *text);
bool suspect_script(const char *text);
bool suspect_address(const char *path);

#endif
