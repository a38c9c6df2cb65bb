/* The roles, and every message that passes between them. */
#ifndef PROTO_H
#define PROTO_H

/* What robots.txt calls us, and the end of every User-Agent. */
#define PRODUCT_TOKEN "Bridle"
#define PRODUCT       PRODUCT_TOKEN "/" PACKAGE_VERSION

enum role {
	ROLE_POLICY,
	ROLE_HUB,
	ROLE_MONITOR,
	ROLE_FRONT,
	ROLE_DRIVER,
	ROLE_PARSE,
	ROLE_DNS,
	ROLE_HTTP,
	ROLE_CONSOLE,
	ROLE_BROWSER,
	ROLE_COUNT
};

enum mode {
	MODE_SERVICE,
	MODE_PERSONAL, /* one user's, behind the verbs; leaves when idle */
	MODE_PRIVATE   /* one connection's, behind "bridle mcp" */
};

/* The descriptors that each role is started with. */
enum { FD_PARENT = 3 };
enum { FD_FRONT_AGENT = 4 };
enum { FD_SERVER_LISTENER = 4 };
enum { FD_POLICY_LOG = 4 };
enum { FD_MONITOR_DAEMON = 4 };
enum {
	FD_HUB_POLICY = 4,
	FD_HUB_CONTROL,
	FD_HUB_AUDIT,
	FD_HUB_KEYS,
	FD_HUB_TOKENS,
	FD_HUB_SHELVES /* and on: a directory for each shelf that has one */
};
enum { FD_BROWSER_SELF = 4 };

/* Caps on a message's body. */
#define MSG_SMALL (64 * KIB)
#define MSG_PARSE (4 * MIB)
#define MSG_RULES (16 * MIB)
#define MSG_LARGE (160 * MIB) /* the largest upload, in base64 */

enum msg_type {
	M_NOTHING,

	/*
	 * bridled, with the hub or a monitor.  Each has two numbers and a text;
	 * those that are not named here are 0 and "".
	 */
	M_START, /* mode, pid, audit directory */
	M_SPAWN, /* role; from the hub also MiB, principal; its descriptor 4 */
	M_SPAWNED, /* pid, or 0; the child's channel */
	M_FRONT,   /* "user:groups"; a connection.  In answer, nothing */
	M_RELOAD,
	M_PERMISSIONS, /* in answer, errno; tool-permissions.json, open */

	/* the loader or an operator, to the hub; the hub, to a monitor */
	M_POLICY_FILE, /* which; the open file */
	M_POLICY,      /* session, whole policy or "", extra lines */
	M_ORDER,       /* verb, the operator's name, two arguments */
	M_ANSWER,      /* exit status, text */

	/* the same, to the hub; the hub, with the http child or the console */
	M_SERVER, /* see policy/listen.c; passed on as the settings alone */
	M_TOKEN,  /* token, whether to connect; in answer, the idle time or 0 if
		     it is unknown; a connection */

	/* the hub, with a front */
	M_ATTACH,   /* session name, "" for one of the front's own */
	M_ATTACHED, /* error code or "", message; the monitor's channel */

	/* the hub, with a monitor */
	M_SESSION,  /* user, groups, mode */
	M_CALLER,   /* a front's channel */
	M_RECORD,   /* sync, members of the record */
	M_RECORDED, /* error or "" */
	M_ADMIT,    /* RequestRate; in answer, whether this call is within it */
	M_DRAIN,    /* quit once the running call is answered */
	M_QUIT,
	M_ENDED,    /* why, or "" if it was asked to */
	M_PICTURE,  /* a name, or "" for a view that is not kept; JPEG in base64
		     */
	M_PICTURED, /* error or "", path within the data directory, SHA-256 */
	M_PACE,     /* host, ms to leave after this turn, the longest wait */
	M_PACED,    /* ms until the turn; if past the longest, none was taken */
	M_PENDING, /* id or "" to withdraw, ms to live, tool, URL, target, rule,
		      reason */
	M_DECIDED, /* id, whether approved, by whom */

	/* the hub, with a front or a monitor */
	M_STORE,  /* operation, shelf, name, data */
	M_STORED, /* error code or "", the data, names or a message */

	/* a front, with a monitor */
	M_READY,
	M_CALL, /* see call.h; passed on to the driver */
	M_CANCEL,
	M_REPLY, /* outcome, zone, code, message, remedy, members, M_RESULT's
		    rest */

	/* a monitor, with the driver */
	M_COMMAND, /* id, command, DevTools session, arguments */
	M_CDP,     /* a message from Chromium */
	M_ACT,     /* see command.h */
	M_ACTED,   /* outcome, answer; a file */
	M_RESULT,  /* tab, error code or "", message, members, origin, text,
		      image */

	/* a monitor, with the parse child */
	M_URL,        /* text */
	M_SCRIPT,     /* text */
	M_TOOL_ZONES, /* text; the answer is M_PARSED: fault or "", warning or
			  "", "" */
	M_ROBOTS,     /* URL; in answer, a word, Crawl-delay in ms, the deciding
			 line */
	M_ROBOTS_FILE, /* URL, Chromium's result of IO.read; answered as
			  M_ROBOTS */
	M_PARSED,      /* rule or "", the URL or tree or why not, remedy */

	/* a monitor, with the dns child */
	M_RESOLVE,  /* id, how many name servers there are, name */
	M_RESOLVED, /* id, error or "", addresses as words */
	M_SOCKET,   /* server, stream; in answer, a connected socket */

	/* a monitor, with the browser's launcher */
	M_LAUNCH,  /* Chromium's path or ""; the certificates to trust */
	M_LAUNCHED /* which; its descriptor */
};

/* How the hub's answer starts when it has taken a new policy. */
#define POLICY_RELOADED "the policy is reloaded"

enum policy_file { FILE_TRUST_CA, FILE_UPLOAD_DIR, FILE_COUNT };
enum store_op { STORE_GET, STORE_PUT, STORE_LIST, STORE_DELETE };

/* A front may use the first two. */
enum shelf {
	SHELF_PERSONAS,
	SHELF_CAMPAIGNS,
	SHELF_SESSIONS,

	SHELF_COUNT
};

enum launched {
	LAUNCHED_LOG,
	LAUNCHED_SOCKS,
	LAUNCHED_DOWNLOADS,
	LAUNCHED_CDP
};
enum outcome { OUTCOME_DONE, OUTCOME_REFUSED, OUTCOME_FAILED };

#endif
