/* Writing the audit log. */
#ifndef AUDIT_H
#define AUDIT_H

int audit_init(int dir, const char *path);

/* Returns NULL, or why the record is not in the log. */
const char *audit_append(
    const char *session, const char *principal, const char *members, bool sync);

#endif
