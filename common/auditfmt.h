/*
 * The bytes of an audit file, for the hub that writes and bridlectl that reads:
 *
 *	[
 *	{"version":1,...,"prev":"<hex>","hash":"<hex>"},
 *	{"version":1,...,"prev":"<hex>","hash":"<hex>"}
 *	]
 *
 * A record's hash is the SHA-256 of its line up to the comma before "hash".
 */
#ifndef AUDITFMT_H
#define AUDITFMT_H

#define AUDIT_VERSION 1
#define AUDIT_PREFIX  "tool-invocations-"
#define AUDIT_GLOB \
	AUDIT_PREFIX "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].json"
#define AUDIT_PICTURES "screenshots"
#define AUDIT_HEAD     "[\n"
#define AUDIT_START    "{\"version\":"
#define AUDIT_PREV     ",\"prev\":\""
#define AUDIT_HASH     ",\"hash\":\""
#define AUDIT_TAIL     "\n]\n"
#define AUDIT_HEX      64
#define AUDIT_GENESIS \
	"0000000000000000000000000000000000000000000000000000000000000000"
#define AUDIT_LINE_MAX MIB

/* From the comma before "hash" to the record's closing brace. */
#define AUDIT_SEAL_LEN (sizeof(AUDIT_HASH) - 1 + AUDIT_HEX + 2)

#endif
