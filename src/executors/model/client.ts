import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import {
  APICallError,
  generateText,
  jsonSchema,
  Output,
  wrapLanguageModel,
  type LanguageModelMiddleware,
  type ModelMessage,
  type ToolSet,
} from "ai";
import { type Dispatcher, fetch, getGlobalDispatcher } from "undici";
import { quoteLongNumbers } from "../../values/exact-json.js";
import type { Fields } from "../../values/value.js";
import type { ModelProfile } from "../config.js";
import { AttemptError, failureOf } from "../failure.js";
import { readSecret, withoutSecret } from "../secrets.js";

const DEFAULT_BASE_URL = "https://api.openai.com/v1";

/** By itself `fetch` gives up after 300 s. Only the skill's `timeout` is to end a request. */
const NO_TIMEOUTS = {
  dispatch: (options, handler) =>
    getGlobalDispatcher().dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler),
} as Dispatcher;

type MaxTokensField = NonNullable<ModelProfile["maxTokensField"]>;

export interface Endpoint {
  readonly name: string;
  readonly profile: ModelProfile;
  readonly apiKey: string | undefined;
}

export interface ModelRequest {
  readonly system: string;
  readonly messages: readonly ModelMessage[];
  /** Absent if the skill has no result. */
  readonly schema: Fields | undefined;
  readonly tools: readonly { readonly name: string; readonly schema: Fields }[];
  readonly maxTokens: number | undefined;
  readonly signal: AbortSignal;
}

export interface ToolRequest {
  readonly toolCallId: string;
  readonly toolName: string;
  /** The arguments' own text, if that is not JSON. */
  readonly input: unknown;
}

export interface ModelReply {
  readonly text: string;
  readonly refused: boolean;
  readonly truncated: boolean;
  readonly toolCalls: readonly ToolRequest[];
  /** The reply, to be sent back if the conversation goes on. */
  readonly said: readonly ModelMessage[];
  readonly servedBy: string;
  /** Absent if the server does not say. */
  readonly tokens: { readonly input: number; readonly output: number } | undefined;
}

export async function endpointOf(
  tenant: string,
  name: string,
  profile: ModelProfile,
): Promise<Endpoint> {
  try {
    const { apiKeySecret } = profile;
    const apiKey = apiKeySecret === undefined ? undefined : await readSecret(tenant, apiKeySecret);
    return { name, profile, apiKey };
  } catch (error) {
    throw new AttemptError(
      "NO_SECRET",
      `model ${name} has no key: ${failureOf(error).error}`,
      false,
    );
  }
}

/**
 * One chat completion. A failure is left to the skill's `attempts` and `backoff`.
 *
 * Ollama ignores `max_completion_tokens`, and OpenAI's reasoning models refuse `max_tokens`. Only a
 * refusal can be noticed, so a server that is not known is given `max_tokens` first.
 */
export async function complete(endpoint: Endpoint, request: ModelRequest): Promise<ModelReply> {
  const { baseUrl = DEFAULT_BASE_URL, maxTokensField } = endpoint.profile;
  if (maxTokensField) return ask(endpoint, request, maxTokensField);
  if (baseUrl.startsWith(DEFAULT_BASE_URL)) return ask(endpoint, request, "max_completion_tokens");
  return ask(endpoint, request, "max_tokens").catch((error: AttemptError) => {
    if (!/HTTP 400: .*max_completion_tokens/s.test(error.message)) throw error;
    return ask(endpoint, request, "max_completion_tokens");
  });
}

async function ask(
  endpoint: Endpoint,
  request: ModelRequest,
  maxTokensField: MaxTokensField,
): Promise<ModelReply> {
  const { profile } = endpoint;
  try {
    const reply = await generateText({
      model: wrapLanguageModel({
        model: modelOf(endpoint, maxTokensField),
        middleware: exactToolInputs,
      }),
      system: request.system,
      messages: [...request.messages],
      tools: toolsOf(request, profile),
      output: outputOf(request, profile),
      maxOutputTokens: request.maxTokens,
      temperature: profile.temperature,
      providerOptions: { openaiCompatible: { strictJsonSchema: profile.strict ?? true } },
      maxRetries: 0,
      abortSignal: request.signal,
    });
    const { inputTokens, outputTokens = 0 } = reply.usage;
    return {
      text: withoutSecret(reply.text, endpoint.apiKey),
      refused: reply.finishReason === "content-filter" || hasRefusal(reply.response.body),
      truncated: reply.finishReason === "length",
      toolCalls: reply.toolCalls,
      said: reply.response.messages.filter(({ role }) => role === "assistant"),
      servedBy: reply.response.modelId,
      tokens: inputTokens ? { input: inputTokens, output: outputTokens } : undefined,
    };
  } catch (error) {
    throw errorOf(endpoint, error);
  }
}

function modelOf({ profile, apiKey }: Endpoint, maxTokensField: MaxTokensField) {
  return createOpenAICompatible({
    // The library keeps Gemini's thought signature under this name, and sends back only `google`'s.
    name: "google",
    fetch: ((url: string, init: object) =>
      fetch(url, { ...init, dispatcher: NO_TIMEOUTS })) as typeof globalThis.fetch,
    baseURL: profile.baseUrl ?? DEFAULT_BASE_URL,
    apiKey,
    supportsStructuredOutputs: true,
    transformRequestBody: (body) => {
      const { max_tokens: maxTokens, ...rest } = body as Record<string, unknown>;
      return { ...rest, ...profile.extraBody, [maxTokensField]: maxTokens };
    },
  }).chatModel(profile.model);
}

/** The library would round a long number as it parses a tool's arguments. */
const exactToolInputs: LanguageModelMiddleware = {
  specificationVersion: "v3",
  async wrapGenerate({ doGenerate }) {
    const reply = await doGenerate();
    const content = reply.content.map((part) =>
      part.type === "tool-call" ? { ...part, input: quoteLongNumbers(part.input) } : part,
    );
    return { ...reply, content };
  },
};

/** The tools cannot execute: each call goes through the broker. */
function toolsOf({ tools }: ModelRequest, { strict = true }: ModelProfile): ToolSet {
  const entries = tools.map(({ name, schema }) => [
    name,
    { inputSchema: jsonSchema(schema), strict },
  ]);
  // The library looks up whatever name the model gives.
  return Object.assign(Object.create(null), Object.fromEntries(entries)) as ToolSet;
}

/**
 * Asks for JSON but leaves it as text, since the library would throw away an answer's usage. With
 * tools it asks for no format: vLLM, llama.cpp and Ollama would force an answer, and call no tool.
 */
function outputOf(
  { schema, tools }: ModelRequest,
  { responseFormat = "json_schema" }: ModelProfile,
) {
  if (!schema || tools.length > 0 || responseFormat === "text") return Output.text();
  const shape = responseFormat === "json_schema" ? { name: "result", schema } : {};
  return { ...Output.text(), responseFormat: Promise.resolve({ type: "json" as const, ...shape }) };
}

/** The library notices a refusal only when the finish reason is `stop`. */
function hasRefusal(body: unknown): boolean {
  const { choices } = body as { choices: { message: { refusal?: unknown } }[] };
  const refusal = choices[0]?.message.refusal;
  return typeof refusal === "string" && refusal !== "";
}

function errorOf({ name, apiKey }: Endpoint, error: unknown): AttemptError {
  // Struck out before anything is cut short, which could leave half of the key.
  const why = withoutSecret(error instanceof Error ? error.message : String(error), apiKey);
  if (!APICallError.isInstance(error) || (error.statusCode ?? 0) < 300) {
    return new AttemptError("MODEL_UNAVAILABLE", `model ${name} gave no answer: ${why}`, true);
  }
  const message = `model ${name} answered HTTP ${error.statusCode}: ${why}`;
  const detail = (error.data as { error?: { type?: unknown; code?: unknown } } | undefined)?.error;
  if (detail?.type === "insufficient_quota" || detail?.code === "insufficient_quota") {
    return new AttemptError("MODEL_QUOTA", message, false);
  }
  if (!error.isRetryable) return new AttemptError("MODEL_REJECTED", message, false);
  return new AttemptError("MODEL_UNAVAILABLE", message, true, retryAfterMs(error.responseHeaders));
}

function retryAfterMs(headers: Record<string, string> = {}): number | undefined {
  const after = headers["retry-after"] ?? "";
  const readings = [
    Number(headers["retry-after-ms"]),
    Number(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  return readings.find((milliseconds) => milliseconds > 0);
}
