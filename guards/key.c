#include "common/includes.h"

#include "common/text.h"
#include "guards/key.h"

static const struct named {
	const char *key, *alias;
	int number, modifier;
} named[] = {
	{ "Alt", "Option", 18, KEY_ALT },
	{ "Control", "Ctrl", 17, KEY_CONTROL },
	{ "Control", "ControlOrMeta", 17, KEY_CONTROL },
	{ "Meta", "Cmd", 91, KEY_META },
	{ "Shift", "", 16, KEY_SHIFT },
	{ "Backspace", "", 8 },
	{ "Tab", "", 9 },
	{ "Enter", "Return", 13 },
	{ "Enter", "NumpadEnter", 13 },
	{ "Pause", "", 19 },
	{ "CapsLock", "", 20 },
	{ "Escape", "Esc", 27 },
	{ "PageUp", "", 33 },
	{ "PageDown", "", 34 },
	{ "End", "", 35 },
	{ "Home", "", 36 },
	{ "ArrowLeft", "Left", 37 },
	{ "ArrowUp", "Up", 38 },
	{ "ArrowRight", "Right", 39 },
	{ "ArrowDown", "Down", 40 },
	{ "Insert", "", 45 },
	{ "Delete", "Del", 46 },
	{ "ContextMenu", "", 93 },
};

static const struct sign {
	const char *code, *chars; /* without and with Shift */
	int number;
} signs[] = {
	{ "Space", "  ", 32 },
	{ "Digit0", "0)", 48 },
	{ "Digit1", "1!", 49 },
	{ "Digit2", "2@", 50 },
	{ "Digit3", "3#", 51 },
	{ "Digit4", "4$", 52 },
	{ "Digit5", "5%", 53 },
	{ "Digit6", "6^", 54 },
	{ "Digit7", "7&", 55 },
	{ "Digit8", "8*", 56 },
	{ "Digit9", "9(", 57 },
	{ "Semicolon", ";:", 186 },
	{ "Equal", "=+", 187 },
	{ "Comma", ",<", 188 },
	{ "Minus", "-_", 189 },
	{ "Period", ".>", 190 },
	{ "Slash", "/?", 191 },
	{ "Backquote", "`~", 192 },
	{ "BracketLeft", "[{", 219 },
	{ "Backslash", "\\|", 220 },
	{ "BracketRight", "]}", 221 },
	{ "Quote", "'\"", 222 },
};

static const struct named *
key_named(const char *name, size_t len)
{
	const struct named *n;

	for (n = named; len > 0 && n < named + nitems(named); n++)
		if ((strlen(n->key) == len &&
			strncasecmp(n->key, name, len) == 0) ||
		    (strlen(n->alias) == len &&
			strncasecmp(n->alias, name, len) == 0))
			return n;
	return NULL;
}

static void
key_of_named(struct key *k, const struct named *n)
{
	*k = (struct key){ .number = n->number };
	strlcpy(k->key, n->key, sizeof(k->key));
	snprintf(k->code, sizeof(k->code), "%s%s", n->key,
	    n->modifier ? "Left" : "");
	if (STREQ(n->key, "Enter"))
		k->text[0] = '\r';
}

/* The bit of a modifier's name, or 0. */
int
key_modifier(const char *name, size_t len)
{
	const struct named *n = key_named(name, len);

	return n == NULL ? 0 : n->modifier;
}

void
key_of_modifier(struct key *k, int modifier)
{
	const struct named *n = named;

	while (n->modifier != modifier)
		n++;
	key_of_named(k, n);
}

/* The key for one character, of at most four bytes. */
void
key_of_char(struct key *k, const char *c, size_t len)
{
	const struct sign *s;

	*k = (struct key){ 0 };
	memcpy(k->key, c, len);
	memcpy(k->text, c, len);
	if (isalpha((unsigned char)*c)) {
		k->number = toupper((unsigned char)*c);
		k->modifiers = k->number == *c ? KEY_SHIFT : 0;
		snprintf(k->code, sizeof(k->code), "Key%c", k->number);
	}
	for (s = signs; s < signs + nitems(signs); s++) {
		if (strchr(s->chars, *c) != NULL) {
			k->number = s->number;
			k->modifiers = s->chars[0] != *c ? KEY_SHIFT : 0;
			strlcpy(k->code, s->code, sizeof(k->code));
		}
	}
}

/* The character that a name stands for, or 0. */
static char
key_char(const char *name, bool shift)
{
	const struct sign *s;

	if (strncasecmp(name, "Key", 3) == 0 && strlen(name) == 4 &&
	    isalpha((unsigned char)name[3]))
		return (char)(shift ? toupper : tolower)(
		    (unsigned char)name[3]);
	for (s = signs; s < signs + nitems(signs); s++)
		if (strcasecmp(name, s->code) == 0 ||
		    (name[0] == s->chars[0] && name[1] == '\0'))
			return s->chars[shift];
	if (strlen(name) != 1)
		return 0;
	return (char)(shift ? toupper((unsigned char)*name) : *name);
}

static int
key_single(struct key *k, const char *name, bool shift)
{
	const struct named *n = key_named(name, strlen(name));
	char c = key_char(name, shift);
	int f;

	if (n != NULL) {
		key_of_named(k, n);
	} else if (c != 0) {
		key_of_char(k, &c, 1);
	} else if ((*name == 'F' || *name == 'f') &&
	    isdigit((unsigned char)name[1]) &&
	    (f = (int)strtonum(name + 1, 1, 24, NULL)) != 0) {
		*k = (struct key){ .number = 111 + f };
		snprintf(k->key, sizeof(k->key), "F%d", f);
		strlcpy(k->code, k->key, sizeof(k->code));
	} else {
		return -1;
	}
	return 0;
}

/* The input guard for keys: "Enter", "a", "Control+Shift+Tab". */
int
key_parse(struct key *k, const char *name, struct verdict *v)
{
	int bit, modifiers = 0;
	size_t len;

	if (!text_only(name, TEXT_ALNUM "+-_", 64)) {
		verdict_set(v, ZONE_BLACK, "input:key",
		    "A key name is 1 to 64 letters, digits, and the signs + - "
		    "_.");
		return verdict_remedy(
		    v, "Name the key, as in Enter, Space, Slash or Control+a.");
	}
	while (name[len = strcspn(name, "+")] == '+' &&
	    (bit = key_modifier(name, len)) != 0) {
		modifiers |= bit;
		name += len + 1;
	}
	if (key_single(k, name, modifiers & KEY_SHIFT) == -1) {
		verdict_set(v, ZONE_BLACK, "input:key",
		    "No key is called \"%s\".", name);
		return verdict_remedy(v,
		    "Name one key, as in Enter, ArrowDown, F5 or Control+a.");
	}
	/* "Control+A" is written for the shortcut, not for a capital. */
	if ((modifiers & ~KEY_SHIFT) != 0) {
		if (k->modifiers != 0 && isupper((unsigned char)k->key[0]) &&
		    !(modifiers & KEY_SHIFT))
			key_of_char(k,
			    &(char){ (char)tolower((unsigned char)k->key[0]) },
			    1);
		k->text[0] = '\0';
	}
	k->modifiers |= modifiers;
	return 0;
}
