/* Scrolling, and waiting for the page. */

/**
 * @param {Element} el
 * @param {boolean} sideways
 */
function canScroll(el, sideways) {
	const style = getComputedStyle(el);
	return (sideways ? el.scrollWidth > el.clientWidth : el.scrollHeight > el.clientHeight) &&
		(el === document.scrollingElement || (!is(el, "html") && /auto|scroll/.test(sideways ? style.overflowX : style.overflowY)));
}

/**
 * Many applications scroll a pane, and never the document.
 * @param {Element | null} from
 * @param {boolean} sideways
 */
function scrollerOf(from, sideways) {
	const page = document.scrollingElement ?? document.documentElement;
	const test = (/** @type {Element} */ el) => canScroll(el, sideways);
	if (from !== null)
		return nearest(from, test) ?? page;
	return test(page) ? page : allElements().filter(test)
		.sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)[0] ?? page;
}

/** @param {{ref?: string, direction?: string, amount: number}} options */
function scrollPage({ ref, direction, amount }) {
	const el = ref ? scopeOf(ref) : null, sideways = direction === "left" || direction === "right";
	const pane = scrollerOf(el, sideways), before = [pane.scrollLeft, pane.scrollTop];
	const far = direction === "top" || direction === "bottom" ? pane.scrollHeight : amount;
	const by = /^(up|left|top)$/.test(direction ?? "") ? -far : far;
	if (el !== null && !direction)
		Element.prototype.scrollIntoView.call(el, { block: "center", behavior: "instant" });
	else
		pane.scrollBy({ [sideways ? "left" : "top"]: by, behavior: "instant" });
	return {
		x: Math.round(pane.scrollLeft),
		y: Math.round(pane.scrollTop),
		maxY: pane.scrollHeight - pane.clientHeight,
		moved: before[0] !== pane.scrollLeft || before[1] !== pane.scrollTop,
	};
}

const CHANGES = { subtree: true, childList: true, characterData: true };

/* Whether the document is as it was when a field was last aimed at. */
let unchanged = false;
const firstChange = new MutationObserver(() => {
	unchanged = false;
	firstChange.disconnect();
});

function watchChanges() {
	unchanged = true;
	firstChange.observe(document, CHANGES);
}

/* Resolves after the first frame that brings no change, or gives up. */
async function quiet() {
	/* A value that the page did not react to needs no frame. */
	if (unchanged) {
		await new Promise((resolve) => matchMedia("(scripting: none)").matches ? resolve(null) : setTimeout(resolve));
		firstChange.disconnect();
		if (unchanged) {
			unchanged = false;
			return {};
		}
	}
	const until = performance.now() + 300;
	let changed = true;
	const observer = new MutationObserver(() => {
		changed = true;
	});
	observer.observe(document, CHANGES);
	while (changed && performance.now() < until) {
		changed = false;
		await nextFrame();
	}
	observer.disconnect();
	return {};
}

function pageText() {
	const hosts = allElements().filter((el) => shadowOf(el) !== null && isRendered(el));
	const top = document.body ?? document.documentElement;
	return top === null ? "" : [top, ...hosts].map(visibleText).join("\n");
}

/** @param {{text: string}} options */
function hasText({ text }) {
	return { found: tidy(pageText()).toLowerCase().includes(tidy(text).toLowerCase()) };
}
