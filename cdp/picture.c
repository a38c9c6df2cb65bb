/* Screenshots, kept within what models accept. */
#include "common/includes.h"

#include "cdp/driver.h"

#define SIDE_MAX   7800
#define BASE64_MAX (4 * MIB)

struct clip {
	int x, y, width, height;
	bool beyond; /* it reaches past the viewport */
};

static int
picture_take(const struct clip *c, const char *format)
{
	static const char start[] = "\"result\":{\"data\":\"";
	struct session *s = driver.tab->session;
	const char *reply, *data;

	if (c == NULL)
		reply = link_raw(s, CMD_SCREENSHOT, "s", format);
	else
		reply = link_raw(s, CMD_SCREENSHOT_CLIP, "sdddddd", format,
		    c->beyond, c->x, c->y, c->width, c->height,
		    1000 / emulate_scale());
	if (reply == NULL || (data = strstr(reply, start)) == NULL)
		return fail("screenshot_failed",
		    "The browser could not draw the page.");
	data += strlen(start);
	if (strcspn(data, "\"") <= BASE64_MAX) {
		buf_add(driver.image, data, strcspn(data, "\""));
		return 0;
	}
	if (STREQ(format, "png"))
		return picture_take(c, "jpeg");
	if (c == NULL || c->height < 2)
		return fail("screenshot_failed",
		    "The picture is too large. Use a smaller viewport.");
	jsonx_set(driver.members, "note",
	    "The picture is cut short, since the whole is too large.");
	return picture_take(
	    &(struct clip){ c->x, c->y, c->width, c->height / 2, c->beyond },
	    format);
}

static int
clip_of_target(struct clip *c, const char *target)
{
	json_t *box, *layout;
	struct aim a;
	double x, y;

	if (aim_ready(&a, target, NULL, NULL) == -1 ||
	    (box = frame_call(
		 a.frame, "locate", json_pack("{ss}", "ref", a.ref))) == NULL)
		return -1;
	x = jsonx_real(box, "x");
	y = jsonx_real(box, "y");
	if (frame_lift(a.frame, &x, &y, false) == -1 ||
	    (layout = jsonx_get(link_call(driver.tab->session, CMD_LAYOUT, ""),
		 "cssLayoutViewport")) == NULL)
		return -1;
	*c = (struct clip){ (int)x + jsonx_int(layout, "pageX"),
		(int)y + jsonx_int(layout, "pageY"), jsonx_int(box, "width"),
		jsonx_int(box, "height") };
	c->beyond = x < 0 || y < 0 ||
	    x + c->width > jsonx_int(layout, "clientWidth") + 1 ||
	    y + c->height > jsonx_int(layout, "clientHeight") + 1;
	return 0;
}

/* Of a page that is too tall, the part from where it is scrolled to. */
static int
clip_of_page(struct clip *c)
{
	json_t *layout = link_call(driver.tab->session, CMD_LAYOUT, "");
	int height = jsonx_int(layout, "cssContentSize.height");

	*c = (struct clip){ 0, 0, jsonx_int(layout, "cssContentSize.width"),
		height, true };
	if (height > SIDE_MAX) {
		c->y = MINIMUM(jsonx_int(layout, "cssLayoutViewport.pageY"),
		    height - SIDE_MAX);
		json_object_set_new(driver.members, "note",
		    json_sprintf("The page is %d px tall, and this is %d to "
				 "%d. Scroll, and take another for more.",
			height, c->y, c->y + SIDE_MAX));
	}
	return layout == NULL ? -1 : 0;
}

int
tool_screenshot(void)
{
	const char *format =
	    STREQ(call_text(&driver.call, ARG_TYPE), "jpeg") ? "jpeg" : "png";
	struct clip c;

	if (driver_target() == NULL &&
	    !call_flag(&driver.call, ARG_FULL_PAGE, false))
		return picture_take(NULL, format);
	if ((driver_target() != NULL ? clip_of_target(&c, driver_target()) :
				       clip_of_page(&c)) == -1)
		return -1;
	c.width = MAXIMUM(1, MINIMUM(c.width, SIDE_MAX));
	c.height = MAXIMUM(1, MINIMUM(c.height, SIDE_MAX));
	return picture_take(&c, format);
}
