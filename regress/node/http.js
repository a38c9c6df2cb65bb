/*
 * An official MCP client over HTTP: http.js PACKAGE ENDPOINT TOKEN PAGE.
 * It agrees to whatever it is asked, and prints what it saw as JSON.
 */
import process from "node:process";
import { URL } from "node:url";

/* The newer client uses this, which Debian 12's Node.js 18 lacks. */
if (![].toReversed)
	Object.defineProperty(Array.prototype, "toReversed",
		{ value() { return [...this].reverse(); } });

const [name, endpoint, token, page] = process.argv.slice(2);
const modern = name === "client", base = `@modelcontextprotocol/${name}`;
const { Client } = await import(modern ? base : `${base}/client/index.js`);
const { StreamableHTTPClientTransport } =
	await import(modern ? base : `${base}/client/streamableHttp.js`);
const client = new Client({ name: "regress", version: "1" }, {
	capabilities: { elicitation: {} },
	...modern && { versionNegotiation: { mode: { pin: "2026-07-28" } } },
});
const seen = { replies: [], questions: [], progress: 0 };

client.setRequestHandler(
	modern ? "elicitation/create" : (await import(`${base}/types.js`)).ElicitRequestSchema,
	({ params }) => (seen.questions.push(params.message), { action: "accept", content: {} }));
await client.connect(new StreamableHTTPClientTransport(new URL(endpoint),
	{ requestInit: { headers: { Authorization: `Bearer ${token}` } } }));
seen.tools = (await client.listTools()).tools.map(tool => tool.name);
for (const [tool, args] of [
	["navigate", { url: page }],
	["screenshot", {}],
	["wait", { time: 1200 }],
	["click", { target: "Delete" }],
	["click", { target: "Delete", force: true }],
])
	seen.replies.push(await client.callTool({ name: tool, arguments: args },
		...modern ? [] : [undefined], { onprogress: () => seen.progress++ }));
process.stdout.write(JSON.stringify(seen));
await client.close();
