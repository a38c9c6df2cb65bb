/* Bearer tokens: a file each, with only a hash.  The hub reads them afresh. */
#include "common/includes.h"

#include <dirent.h>
#include <sodium.h>

#include "client/bridlectl.h"
#include "common/paths.h"
#include "common/text.h"
#include "policy/policy.h"

static bool
token_is_name(const char *name)
{
	return text_only(name, TEXT_ALNUM "_-", 64) && *name != '-';
}

/*
 * Only a service has tokens, so root means its directory even while it is down.
 */
static int
token_dir(const char *name)
{
	char *data = geteuid() == 0 ? paths_data(true) : data_directory();
	char *path = xasprintf("%s/" PATH_TOKENS, data);
	int dir;

	if (name != NULL && !token_is_name(name))
		fatal(EXIT_USAGE,
		    "a token's name is 1 to 64 letters, digits, dashes and "
		    "underscores");
	if ((dir = paths_open_dir(path, 0700)) == -1)
		fatal(errno == EACCES ? EXIT_REFUSED : EXIT_FAILED, "%s: %m",
		    path);
	free(path);
	free(data);
	return dir;
}

/* Returns -1 if a running service cannot record it. */
static int
token_record(const struct instance *in, const char *action, const char *name)
{
	const char *answer;

	if (in->chan == NULL ||
	    ask(in, -1, "token", action, name, &answer) == EXIT_DONE)
		return 0;
	log_warn("this cannot be recorded: %s", answer);
	return -1;
}

static char *
token_new(const char *name, char hex[65])
{
	uint8_t bytes[32];
	char *token;

	if (sodium_init() == -1)
		fatal(EXIT_FAILED, "libsodium does not start");
	randombytes_buf(bytes, sizeof(bytes));
	token = xasprintf(TOKEN_PREFIX "%s.%s", name,
	    sodium_bin2hex(hex, 65, bytes, sizeof(bytes)));
	crypto_hash_sha256(bytes, (uint8_t *)token, strlen(token));
	sodium_bin2hex(hex, 65, bytes, sizeof(bytes));
	return token;
}

int
token_add(char **argv)
{
	int dir = token_dir(argv[0]), fd;
	const struct instance *in = ask_find();
	char hash[65], *token = token_new(argv[0], hash);
	struct stat st;

	if ((fd = openat(dir, argv[0], O_WRONLY | O_CREAT | O_EXCL, 0600)) ==
	    -1)
		fatal(errno == EEXIST ? EXIT_USAGE : EXIT_FAILED,
		    "token %s: %m%s", argv[0],
		    errno == EEXIST ? "; revoke it first" : "");
	if (fstat(dir, &st) == -1 || fchown(fd, st.st_uid, (gid_t)-1) == -1 ||
	    dprintf(fd, TOKEN_LINE, hash) < 0 || fsync(fd) == -1 ||
	    token_record(in, "add", argv[0]) == -1) {
		unlinkat(dir, argv[0], 0);
		fatal(EXIT_FAILED, "token %s cannot be stored", argv[0]);
	}
	printf(as_json ? "{\"token\":\"%s\"}\n" : "%s\n", token);
	free(token);
	return fflush(stdout) == 0 ? EXIT_DONE : EXIT_FAILED;
}

int
token_list(char **argv)
{
	int dir = token_dir(NULL), i, n;
	struct dirent **all;
	char made[32];
	struct stat st;

	if ((n = scandirat(dir, ".", &all, NULL, alphasort)) == -1)
		fatal(EXIT_FAILED, "cannot list the tokens: %m");
	for (i = 0; i < n; free(all[i++])) {
		if (!token_is_name(all[i]->d_name) ||
		    fstatat(dir, all[i]->d_name, &st, 0) == -1)
			continue;
		strftime(made, sizeof(made), "%FT%TZ", gmtime(&st.st_mtime));
		printf(as_json ? "{\"name\":\"%s\",\"created\":\"%s\"}\n" :
				 "%-24s  %s\n",
		    all[i]->d_name, made);
	}
	free(all);
	return EXIT_DONE;
}

/* The token's sessions end with it. */
int
token_revoke(char **argv)
{
	int dir = token_dir(argv[0]);
	const struct instance *in = ask_find();
	char *principal = xasprintf(PRINCIPAL_TOKEN "%s", argv[0]);
	const char *answer;

	if (unlinkat(dir, argv[0], 0) == -1)
		fatal(errno == ENOENT ? EXIT_REFUSED : EXIT_FAILED,
		    "token %s: %m", argv[0]);
	if (in->chan != NULL)
		ask(in, -1, "kill", principal, "", &answer);
	free(principal);
	return token_record(in, "revoke", argv[0]) == 0 ? EXIT_DONE :
							  EXIT_FAILED;
}
