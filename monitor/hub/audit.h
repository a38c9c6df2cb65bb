/* Writing the audit log. */
#ifndef AUDIT_H
#define AUDIT_H

int audit_init(int dir, const char *path);
void audit_syslog(const char *path);
void audit_name(char name[NAME_MAX + 1], time_t when);
int audit_last_hash(const char *name, char *hash);

/* Returns NULL, or why the record is not in the log. */
const char *audit_append(
    const char *session, const char *principal, const char *members, bool sync);

/* A record of the hub's own: of a crash, or of what an operator did. */
struct note {
	const char *tool, *session, *principal, *by;
	const char *error, *url, *target, *rule;
};

/* The format gives its parameters, as for text_json(). */
const char *audit_note(const struct note *n, const char *fmt, ...);

#endif
