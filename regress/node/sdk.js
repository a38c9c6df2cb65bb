/*
 * The demo's job through an official MCP client: sdk.js PACKAGE BRIDLE PORT.
 * Prints what it saw as JSON.
 */
import process from "node:process";

const [name, command, port] = process.argv.slice(2);
const modern = name === "client", base = `@modelcontextprotocol/${name}`;
const { Client } = await import(modern ? base : `${base}/client/index.js`);
const { StdioClientTransport } = await import(`${base}/${modern ? "stdio" : "client/stdio.js"}`);
const client = new Client({ name: "regress", version: "1" },
	modern ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {});
const shop = `http://localhost:${port}`, replies = [];

await client.connect(new StdioClientTransport({
	command, args: ["mcp", "--allow", `localhost:${port}`], env: process.env,
}));
const { tools } = await client.listTools();
for (const [tool, args] of [
	["navigate", { url: shop }],
	["click", { target: "Add to Cart" }],
	["navigate", { url: `${shop}/account` }],
	["fill", { target: "Nickname", value: "Dobbin" }],
	["screenshot", {}],
	["click", { target: "Delete Account" }],
	["click", { target: "Delete Account", force: true }],
	["navigate", { url: `http://127.0.0.1:${port}/` }],
])
	replies.push(await client.callTool({ name: tool, arguments: args }));
process.stdout.write(JSON.stringify({ tools, replies }));
await client.close();
