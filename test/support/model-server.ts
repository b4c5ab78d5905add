import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listenOnLoopback } from "./loopback.js";
import type { Unchecked } from "./unchecked.js";

/**
 * A local endpoint that keeps to OpenAI's chat completions: it refuses a wrong key, a schema that is
 * not strict and a tool call left unanswered, and otherwise gives its scripted replies in turn. The
 * last reply is repeated. Like vLLM, it calls no tool under a `response_format`. Like llama.cpp, it
 * cannot read `\d`. Like Gemini, it signs a turn's first tool call and wants that sent back.
 */
export async function startModelServer(replies, { apiKey }: { apiKey?: string } = {}) {
  const requests = [];
  async function respond(request, response) {
    const body: Unchecked = await json(request);
    const mayCall = (it) => !body.response_format || !it.body?.choices?.[0]?.message.tool_calls;
    const due = replies.slice(Math.min(requests.length, replies.length - 1));
    const reply = refusalOf(request, body, apiKey) ?? due.find(mayCall) ?? answer({});
    const seen = { body, headers: request.headers, at: Date.now(), closed: false };
    requests.push(seen);
    response.on("close", () => (seen.closed = true));
    if (reply === HANG) return;
    if (reply === RESET) return request.socket.destroy();
    if (reply.afterMs) await sleep(reply.afterMs);
    response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  }
  const server = createServer((request, response) => void respond(request, response));
  const port = await listenOnLoopback(server);
  return {
    baseUrl: `http://127.0.0.1:${port}/v1`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}

export const HANG = Symbol("never answers");
export const RESET = Symbol("drops the connection");

const SIGNATURE = "c2lnbmVk";
const USAGE = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };

export function completion(message, { finish = "stop", usage = USAGE } = {}) {
  const choice = {
    index: 0,
    finish_reason: finish,
    message: { role: "assistant", content: null, refusal: null, ...message },
  };
  const body = { id: "chatcmpl-1", model: "local-2030-01", choices: [choice], usage };
  return { status: 200, body };
}

export function answer(value, options = {}) {
  return completion({ content: JSON.stringify(value) }, options);
}

/** Each call is a name and its arguments, as a value or as raw text. */
export function toolCalls(...calls) {
  const tool_calls = calls.map(([name, input], index) => ({
    id: `call_${index}`,
    type: "function",
    function: { name, arguments: typeof input === "string" ? input : JSON.stringify(input) },
    ...(index === 0 && { extra_content: { google: { thought_signature: SIGNATURE } } }),
  }));
  return completion({ tool_calls }, { finish: "tool_calls" });
}

export function httpError(status, message, { type = "error", code = null, headers = {} } = {}) {
  return { status, headers, body: { error: { message, type, code, param: null } } };
}

function refusalOf(request, body, apiKey) {
  if (request.method !== "POST" || request.url !== "/v1/chat/completions") {
    return httpError(404, "No such endpoint");
  }
  if (apiKey && request.headers.authorization !== `Bearer ${apiKey}`) {
    const message = `Incorrect API key provided: ${request.headers.authorization}`;
    return httpError(401, message, { code: "invalid_api_key" });
  }
  const format = body.response_format?.json_schema;
  const shapes = [
    ...(format ? [format] : []),
    ...(body.tools ?? []).map((tool) => ({ ...tool.function, schema: tool.function.parameters })),
  ];
  const fault = shapes.map(shapeFault).find(Boolean) ?? unansweredCall(body.messages);
  return fault ? httpError(400, fault, { type: "invalid_request_error" }) : undefined;
}

function shapeFault({ name, strict, schema }) {
  if (!/^[\w-]{1,64}$/.test(name)) return `Invalid name ${name}`;
  if (/"pattern":"[^"]*(\\d|\(\?)/.test(JSON.stringify(schema))) return "Failed to parse grammar";
  if (!strict) return undefined;
  if (schema.type !== "object" || schema.anyOf) return "The root must be an object";
  return strictFault(schema);
}

function strictFault(schema) {
  if ("default" in schema) return "'default' is not permitted";
  if ([schema.type].flat().includes("object")) {
    if (schema.additionalProperties !== false) return "additionalProperties must be false";
    const missing = Object.keys(schema.properties).find((key) => !schema.required.includes(key));
    if (missing) return `${missing} must be required`;
  }
  const inner = [schema.properties, schema.$defs, schema.anyOf, schema.items && [schema.items]];
  return inner
    .flatMap((schemas) => Object.values(schemas ?? {}))
    .map(strictFault)
    .find(Boolean);
}

function unansweredCall(messages) {
  for (const [index, message] of messages.entries()) {
    const first = message.tool_calls?.[0];
    if (first && first.extra_content?.google.thought_signature !== SIGNATURE) {
      return "Function call is missing a thought_signature";
    }
    for (const [offset, call] of (message.tool_calls ?? []).entries()) {
      const next = messages[index + 1 + offset];
      if (next?.role !== "tool" || next.tool_call_id !== call.id) return `${call.id} has no answer`;
    }
  }
  return undefined;
}
