/* What the browser pretends to be.  Settings add up, and hold for all tabs. */
#include "common/includes.h"

#include "cdp/driver.h"

#define SIDE_MIN 100
#define SIDE_MAX 3840

static const struct device {
	const char *name;
	int width, height, scale;
	bool mobile;
} devices[] = {
	{ "desktop", 1280, 720, 1, false },
	{ "mobile", 390, 844, 2, true },
	{ "tablet", 820, 1180, 2, true },
};

static struct settings {
	bool used;
	struct device device;
	char scheme[16], motion[16], locale[36], timezone[64];
} current = { .device = { "desktop", 1280, 720, 1, false } };

int
emulate_scale(void)
{
	return current.device.scale;
}

void
emulate_session(struct session *s)
{
	const struct device *d = &current.device;

	if (!current.used)
		return;
	if (s == s->tab->session)
		link_send(s, CMD_METRICS, "dddd", d->width, d->height, d->scale,
		    d->mobile);
	link_send(s, CMD_TOUCH, "d", d->mobile);
	link_send(s, CMD_MEDIA, "ss", current.scheme, current.motion);
	link_send(s, CMD_TIMEZONE, "s", current.timezone);
	if (*current.locale != '\0') {
		link_send(s, CMD_LOCALE, "s", current.locale);
		link_send(s, CMD_AGENT, "ss", "", current.locale);
	}
}

static void
emulate_copy(char *to, size_t size, enum arg arg)
{
	if (driver.call.arg[arg] != NULL)
		strlcpy(to, driver.call.arg[arg], size);
}

static int
emulate_read(struct settings *s)
{
	const struct call *c = &driver.call;
	struct device *d = &s->device;
	size_t i;

	for (i = 0; i < nitems(devices); i++)
		if (STREQ(devices[i].name, call_text(c, ARG_DEVICE)))
			*d = devices[i];
	d->width = call_number(c, ARG_WIDTH, d->width);
	d->height = call_number(c, ARG_HEIGHT, d->height);
	emulate_copy(s->scheme, sizeof(s->scheme), ARG_COLOR_SCHEME);
	emulate_copy(s->motion, sizeof(s->motion), ARG_REDUCED_MOTION);
	emulate_copy(s->locale, sizeof(s->locale), ARG_LOCALE);
	emulate_copy(s->timezone, sizeof(s->timezone), ARG_TIMEZONE);
	if (MINIMUM(d->width, d->height) < SIDE_MIN ||
	    MAXIMUM(d->width, d->height) > SIDE_MAX)
		return fail("invalid_arguments",
		    "A viewport's sides are from %d to %d px.", SIDE_MIN,
		    SIDE_MAX);
	if (c->arg[ARG_LOCALE] != NULL &&
	    (!text_only(
		 c->arg[ARG_LOCALE], TEXT_ALNUM "-", sizeof(s->locale) - 1) ||
		strcspn(s->locale, "-") < 2 || strcspn(s->locale, "-") > 3))
		return fail("invalid_arguments",
		    "A locale is a language tag, such as de or pt-BR.");
	if (c->arg[ARG_TIMEZONE] != NULL &&
	    link_call(driver.tab->session, CMD_TIMEZONE, "s", s->timezone) ==
		NULL) {
		fail_clear();
		return fail("invalid_arguments",
		    "\"%s\" is no time zone. Give one such as Europe/Berlin.",
		    s->timezone);
	}
	return 0;
}

int
tool_emulate(void)
{
	struct settings wanted = current;
	const struct device *d = &current.device;
	struct session *s;

	if (emulate_read(&wanted) == -1)
		return -1;
	current = wanted;
	current.used = true;
	TAILQ_FOREACH(s, &driver.sessions, entry)
		emulate_session(s);
	settle(driver.tab);
	json_object_set_new(driver.members, "emulation",
	    json_pack("{ss si si ss* ss* ss* ss*}", "device", d->name, "width",
		d->width, "height", d->height, "colorScheme",
		*current.scheme ? current.scheme : NULL, "reducedMotion",
		*current.motion ? current.motion : NULL, "locale",
		*current.locale ? current.locale : NULL, "timezone",
		*current.timezone ? current.timezone : NULL));
	return 0;
}
