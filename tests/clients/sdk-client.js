// usage: node sdk-client.js ADDRESS COMMAND [ARGUMENT...]
//
// Saves the form at ADDRESS through the TypeScript SDK's client, and prints what it saw.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";

const [url, command, ...args] = process.argv.slice(2);
const client = new Client({ name: "sdk-client", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));

const { tools } = await client.listTools();
const validators = new Map(tools.map((tool) => [tool.name, new AjvJsonSchemaValidator().getValidator(tool.inputSchema)]));

function call(name, given) {
  const { valid, errorMessage } = validators.get(name)(given);
  if (!valid) throw new Error(`${name}: ${errorMessage}`);
  return client.callTool({ name, arguments: given });
}

const view = (await call("navigate", { url })).content[0].text;
const mark = (name) => Number(new RegExp(`\\[(\\d+)\\] \\w+ "${name}"`).exec(view)[1]);
await call("fill_form", { fields: [{ mark: mark("City"), text: "Zwolle" }] });
const observed = await call("observe", {});
await call("click", { mark: mark("Save") });
const refused = await call("click", { mark: 999 });
await call("close_tab", {});
await client.close();
console.log(JSON.stringify({ tools: tools.length, blocks: observed.content.map((block) => block.mimeType ?? block.type), refused: refused.isError }));
