/* The console.  What agents and pages wrote reaches the document only as text. */
"use strict";

/**
 * @typedef {{id: string, tool: string, url: string, target: string, reason: string,
 *     expiresIn: number}} Pending
 * @typedef {{id: string, name: string, principal: string, pictures: number,
 *     pending?: Pending}} Session
 * @typedef {{hash: string, timestamp: string, tool: string, zone: string, result: string,
 *     principal: ?string, target: ?string, url: ?string, error: ?string, verifiedBy: ?string,
 *     screenshots: ?{before: ?string, after: ?string}}} Entry
 */

const NO_PASS = 4401, RETRY_MS = 2000;

/* When a button has just moved, a click was meant for what was there before. */
const SETTLE_MS = 700;

/** @type {Record<string, string>} */
const DONE = { approve: "Approved.", deny: "Denied.", kill: "Ended." };

/** @type {WebSocket} */
let socket;

/** @param {string} id */
function part(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} order @param {string} id */
function send(order, id) {
	if (socket.readyState === WebSocket.OPEN)
		socket.send(JSON.stringify({ order, id }));
}

/**
 * Spells out the characters that hide or reorder text.  An unchanged text is left
 * alone, so that it stays selected and is not read out again.
 * @param {Element} node @param {string} text
 */
function say(node, text) {
	const visible = text.replace(/(?!\n)[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
		c => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));

	if (node.textContent !== visible)
		node.textContent = visible;
}

/** @param {HTMLElement} item @param {Record<string, string>} texts */
function fill(item, texts) {
	for (const node of item.querySelectorAll("[data-text]"))
		say(node, texts[node.getAttribute("data-text") ?? ""]);
}

/** @param {HTMLImageElement} image @param {string} key @param {number} edition */
function wantPicture(image, key, edition = 1) {
	if (edition > 0 && image.dataset.edition !== String(edition)) {
		Object.assign(image.dataset, { key, edition });
		send("picture", key);
	}
}

/** @param {string} key @param {string} jpeg */
function showPicture(key, jpeg) {
	for (const image of document.images) {
		if (image.dataset.key === key && jpeg !== "") {
			image.src = `data:image/jpeg;base64,${jpeg}`;
			image.hidden = false;
		}
	}
}

/**
 * Makes a list hold one item for each value.  Those that stay are not moved, and
 * so keep the focus.  Returns whether any came or went.
 * @template T
 * @param {string} list @param {string} template @param {Map<string, T>} values
 * @param {(item: HTMLElement, value: T) => void} update @param {"append" | "prepend"} add
 */
function reconcile(list, template, values, update, add = "append") {
	const items = new Map([...part(list).children].map(item => [item.getAttribute("data-id"), item]));
	let changed = false;

	for (const [id, value] of values) {
		let item = /** @type {HTMLElement} */ (items.get(id));
		if (!items.delete(id)) {
			const { content } = /** @type {HTMLTemplateElement} */ (part(template));
			item = document.importNode(/** @type {HTMLElement} */ (content.firstElementChild), true);
			item.dataset.id = id;
			part(list)[add](item);
			changed = true;
		}
		update(item, value);
	}
	for (const item of items.values()) {
		if (item.contains(document.activeElement))
			part("waiting-title").focus({ preventScroll: true });
		item.remove();
	}
	return changed || items.size > 0;
}

/** Holds each Approve button that is new or has moved. */
function holdApprovals() {
	for (const button of part("approvals").getElementsByTagName("button")) {
		if (button.dataset.order !== "approve" || button.dataset.top === String(button.offsetTop))
			continue;
		clearTimeout(Number(button.dataset.timer));
		button.ariaDisabled = "true";
		Object.assign(button.dataset, { top: button.offsetTop,
			timer: setTimeout(() => button.ariaDisabled = "false", SETTLE_MS) });
	}
}

/** @param {HTMLElement} item @param {Pending & {principal: string}} p */
function updateApproval(item, p) {
	const { tool, url, target, reason, principal, expiresIn } = p;

	fill(item, { tool, url, target, reason, principal,
		origin: /^[^/]*\/\/[^/?#]*/.exec(url)?.[0] ?? (url || "No page"),
		expires: `${Math.floor(expiresIn / 60)} min ${expiresIn % 60} s` });
	wantPicture(item.getElementsByTagName("img")[0], p.id);
}

/** @param {HTMLElement} item @param {Session} s */
function updateSession(item, s) {
	fill(item, { principal: s.principal, name: `${s.name} ${s.id}` });
	item.getElementsByTagName("button")[0].ariaLabel = `Kill ${s.principal} ${s.name || s.id}`;
	wantPicture(item.getElementsByTagName("img")[0], s.id, s.pictures);
}

/** @param {HTMLElement} item @param {Entry} r */
function updateRecord(item, r) {
	if (item.dataset.zone !== undefined)
		return;
	item.dataset.zone = r.zone;
	fill(item, { time: new Date(r.timestamp).toLocaleTimeString(), zone: r.zone,
		what: `${r.tool}: ${r.result}`, all: JSON.stringify(r, null, 2),
		about: [r.principal, r.target ?? r.url ?? r.error, r.verifiedBy && `by ${r.verifiedBy}`]
			.filter(Boolean).join(" · ") });
	item.firstElementChild?.addEventListener("toggle", () =>
		[r.screenshots?.before, r.screenshots?.after].forEach((path, i) =>
			path && wantPicture(item.getElementsByTagName("img")[i], path)));
}

/** @param {string} operator @param {Session[]} sessions */
function showStatus(operator, sessions) {
	const pending = new Map(sessions.flatMap(({ pending: p, principal }) =>
		p ? [[p.id, { ...p, principal }]] : []));

	part("main").hidden = false;
	say(part("state"), `Live, as ${operator}`);
	document.title = `${pending.size > 0 ? `(${pending.size}) ` : ""}Bridle console`;
	if (reconcile("approvals", "approval", pending, updateApproval)) {
		holdApprovals();
		if (pending.size > 0)
			say(part("notice"), `${pending.size} waiting.`);
		else if (part("notice").textContent?.endsWith("waiting."))
			say(part("notice"), "");
	}
	reconcile("sessions", "session", new Map(sessions.map(s => [s.id, s])), updateSession);
}

/** @param {MessageEvent<string>} event */
function receive(event) {
	const m = JSON.parse(event.data);

	if (m.status)
		showStatus(m.operator, m.status.sessions);
	else if (m.records)
		reconcile("timeline", "record", new Map(m.records.map((/** @type {Entry} */ r) =>
			[r.hash, r])), updateRecord, "prepend");
	else if (m.picture)
		showPicture(m.picture, m.jpeg);
	else
		say(part("notice"), m.error ? `Not done: ${m.error}.` : DONE[m.order]);
}

/** What was shown would be stale without a connection. @param {CloseEvent} event */
function disconnected(event) {
	part("main").hidden = true;
	for (const list of ["approvals", "sessions", "timeline"])
		part(list).replaceChildren();
	if (event.code === NO_PASS) {
		say(part("state"), "This link is not valid, or has expired. Run bridlectl console for a new one.");
	} else {
		say(part("state"), "Not connected. Trying again…");
		setTimeout(connect, RETRY_MS);
	}
}

function connect() {
	socket = new WebSocket(new URL("live", location.href).href.replace("http", "ws"), "live");
	socket.onopen = () => socket.send(JSON.stringify({ pass: sessionStorage.getItem("pass") }));
	socket.onmessage = receive;
	socket.onclose = disconnected;
}

document.addEventListener("click", ({ target }) => {
	const button = /** @type {Element} */ (target).closest("button");
	const large = /** @type {HTMLDialogElement} */ (part("large"));

	if (large.open) {
		large.close();
	} else if (button?.className === "view") {
		large.getElementsByTagName("img")[0].src = button.getElementsByTagName("img")[0].src;
		large.showModal();
	} else if (button?.dataset.order && button.ariaDisabled !== "true") {
		send(button.dataset.order, button.closest("li")?.dataset.id ?? "");
	}
});
addEventListener("hashchange", () => location.reload());

/* The pass leaves the address bar, and lives as long as this tab. */
if (location.hash !== "") {
	sessionStorage.setItem("pass", decodeURIComponent(location.hash.slice(1)));
	history.replaceState(null, "", location.pathname);
}
connect();
