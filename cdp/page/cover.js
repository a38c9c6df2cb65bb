/*
 * Covering what is sensitive for as long as a picture takes.  Animations do that
 * without a change to the document, and at once, whatever its transitions.
 */

/* Opaque, and then one grey: nothing of what is under it can be recovered. */
const COVER = { boxShadow: "inset 0 0 0 9999px gray", filter: "contrast(0)" };
const OUTLINE = { outline: "4px solid red", outlineOffset: "2px" };

/** @type {(() => void)[]} */
let undoings = [];

/**
 * @param {Element} el
 * @param {Keyframe} style
 */
function hold(el, style) {
	const animation = Element.prototype.animate.call(el, [style, style], { duration: Infinity });
	undoings.push(() => animation.cancel());
}

/** @param {Element} el */
function coverElement(el) {
	hold(el, COVER);
	const now = getComputedStyle(el), before = attr(el, "style");
	if (now.filter === COVER.filter && now.boxShadow.includes("9999px") && now.display !== "inline")
		return;
	/* The page's !important outranks an animation, but not this. */
	if (el instanceof HTMLElement || el instanceof SVGElement) {
		el.style.setProperty("transition", "none", "important");
		el.style.setProperty("opacity", "0", "important");
		undoings.push(() => {
			el.style.cssText = before ?? "";
			if (before === null)
				el.removeAttribute("style");
		});
	}
}

function uncover() {
	for (const undo of undoings.reverse())
		undo();
	undoings = [];
}

/** @param {{outline: boolean}} options Whether to mark what was last aimed at. */
function cover({ outline }) {
	const all = allElements(), values = sensitiveValues(all), long = values.filter((value) => value.length >= 4);
	/** @param {string} text */
	const repeats = (text) => long.some((value) => text.includes(value));
	if (outline && aimed !== null)
		hold(controlOf(aimed), OUTLINE);
	for (const el of values.length > 0 ? all : []) {
		const field = is(el, "input, textarea, [contenteditable]") ? kindOf(el) : "";
		if (field === "sensitive" ? fieldValue(el) !== "" : field === "text" ? repeats(fieldValue(el)) :
		    [...childNodesOf(el)].some((node) => node instanceof Text && repeats(node.data)))
			coverElement(el);
	}
	return { covered: undoings.length > 0 };
}
