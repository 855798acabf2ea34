// Usage: node call_tools.mjs URL TOKEN. Calls every tool, and prints the results as JSON.
// The client throws if a result does not match its tool's output schema.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [url, token] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));

const { tools } = await client.listTools();
const results = Object.fromEntries(tools.map((tool) => [tool.name, null]));

async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(`${name}: ${result.content[0].text}`);
  results[name] = result.structuredContent;
  return result.structuredContent;
}

const task = await call("capture", { text: "call the vet today at 15:30" });
await call("capture", { text: "water the ferns every day at 23:59" });
await call("today");
await call("list_tasks");
const moved = await call("update_task", { task_id: task.result.id, clear: ["due_time"] });
await call("undo", { entry_id: moved.undo });
await call("upcoming");
await call("search", { query: "vet" });
await call("finish_task", { task_id: task.result.id });
const { warnings } = await call("series_due");
await call("answer_warning", { key: warnings.at(-1).key, answer: "generate" });
const note = await call("remember", { text: "The boiler code is 1234" });
await call("supersede_note", { memory_id: note.result.id, text: "The boiler code is 4417" });
await call("recall", { query: "boiler" });
await call("recall_block", { query: "boiler" });
const [mail] = (await call("mail_that_matters")).items;
await call("correct_mail", { mail_id: mail.id, group: "Trips" });
await call("handle_mail", { mail_id: mail.id, make_task: true });
const { offers } = await call("today");
await call("answer_offer", { offer_id: offers[0].id, take: false });

await client.close();
console.log(JSON.stringify(results));
