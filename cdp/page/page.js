/*
 * All that the driver can have done in a page.  The monitor does not judge
 * these, so none may do more than look, scroll, and cover for a picture.
 */

/** @type {Map<string, (options: any, self: any) => any>} */
const PAGE_OPS = new Map(Object.entries({
	snapshot, extract, aim, lift, locate, review, quiet, hasText, cover, uncover,
	/** @type {(options: object, el: Element) => void} */
	coverFrame: (_, el) => coverElement(el),
	find: findTarget,
	focus: aimAtFocus,
	scroll: scrollPage,
	read: readArticle,
	check: checkAccessibility,
	where: () => ({ url: location.href, title: tidy(document.title, 300) }),
	/** @type {(options: object, el: Element) => object} */
	ref: (_, el) => ({ ref: refOf(el) }),
	/** @type {(options: object, root: ShadowRoot) => void} */
	closedRoot: (_, root) => learnRoots(root),
	/** @type {(options: object, el: Element) => void} */
	listener: (_, el) => {
		/* A listener on a container is usually there for what is inside. */
		if (el instanceof Element && !is(el, "html, body") &&
		    within(el, "a, button, input, select, textarea").length === 0 && visibleText(el).length < 200)
			listening.add(el);
	},
}));

/** @type {Map<string, (options: any) => Node | null>} */
const HANDLE_OPS = new Map(Object.entries({
	document: () => document,
	aimed: () => aimed,
	/** @type {(options: {ref: string}) => Node | null} */
	element: ({ ref }) => elementOf(ref),
}));

/**
 * @param {string} op
 * @param {string} json Its options, and "next": the number of the next ref.
 * @param {unknown} self
 */
async function page(op, json, self) {
	const options = JSON.parse(json);
	if (HANDLE_OPS.has(op))
		return HANDLE_OPS.get(op)?.(options);
	nextRef = Math.max(nextRef, options.next);
	try {
		return { ...await PAGE_OPS.get(op)?.(options, self), next: nextRef };
	} catch (error) {
		if (error instanceof Failure)
			return { ...error.more, error: error.code, message: error.message, next: nextRef };
		return { error: "page_error", message: `The page could not be read: ${error}`, next: nextRef };
	}
}

Reflect.set(globalThis, Symbol.for("bridle.page"), page);
