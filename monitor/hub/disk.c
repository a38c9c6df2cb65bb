#include "common/includes.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sodium.h>

#include "monitor/hub/disk.h"

#define DRAFT ".draft"

/* Opens a directory, making it if need be. */
int
disk_dir(int dir, const char *name)
{
	if (mkdirat(dir, name, 0700) == -1 && errno != EEXIST)
		return -1;
	return disk_open(dir, name);
}

int
disk_open(int dir, const char *name)
{
	return openat(dir, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
}

/* All or nothing.  The caller holds a lock, since the draft has one name. */
int
disk_write(int dir, const char *name, const void *data, size_t len)
{
	int fd, rv = -1;

	unlinkat(dir, DRAFT, 0);
	if ((fd = openat(dir, DRAFT, O_WRONLY | O_CREAT | O_EXCL, 0600)) == -1)
		return -1;
	errno = ENOSPC;
	if (write(fd, data, len) == (ssize_t)len && fsync(fd) == 0)
		rv = renameat(dir, DRAFT, dir, name);
	close(fd);
	return rv;
}

/* The names that match, in order, as wire strings.  Adds up their sizes. */
struct buf *
disk_list(int dir, const char *glob, int64_t *bytes)
{
	struct buf *names = buf_new(SIZE_MAX);
	struct dirent **all = NULL;
	int i, n = scandirat(dir, ".", &all, NULL, alphasort);
	struct stat st;

	for (i = 0; i < n; free(all[i++])) {
		if (fnmatch(glob, all[i]->d_name, FNM_PERIOD) != 0)
			continue;
		buf_put_str(names, all[i]->d_name);
		if (bytes != NULL && fstatat(dir, all[i]->d_name, &st, 0) == 0)
			*bytes += st.st_size;
	}
	free(all);
	return names;
}

void
disk_hash(char hex[65], const void *data, size_t len)
{
	uint8_t hash[crypto_hash_sha256_BYTES];

	crypto_hash_sha256(hash, data, len);
	sodium_bin2hex(hex, 65, hash, sizeof(hash));
}
