/*
 * What this scope lends to the interpreter in script/.  That one is installed beside it only when
 * a script is run, and has to agree with it on refs and on which fields are sensitive.
 */

const lent = {
	kindOf, isCaptcha, refOf, quote, where,
	nextRef: () => nextRef,
	/** @type {Element | null} */
	target: null,
	/** @type {string | undefined} The globals of the page's own world, if the driver knows them. */
	names: undefined,
};

PAGE_OPS.set("prepareScript", ({ ref, names }) => {
	lent.target = ref ? scopeOf(ref) : null;
	lent.names = names;
});
Reflect.set(globalThis, Symbol.for("bridle.lent"), lent);
