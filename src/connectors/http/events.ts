import { sha256 } from "../../kernel/state/digest.js";
import { canonicalJson } from "../../values/canonical-json.js";
import { isDataObject } from "../../values/check-size.js";
import { publicationFor, valueAt } from "../publications.js";
import type { WebhookRequest } from "../receiver.js";
import { single } from "../signatures.js";
import { jsonOf } from "../webhook-body.js";
import type { Settings } from "./settings.js";

const MOST_EVENTS = 5000;

export interface BodyEvent {
  readonly id: string;
  readonly event: unknown;
  /** Its own text, if it is one of a list. */
  readonly content?: string;
}

/** The events of a body in their order, each with an id that a repeat of it also gets. */
export function eventsOf(request: WebhookRequest, settings: Settings): BodyEvent[] {
  const body = jsonOf(request);
  const list = listIn(body, request, settings);
  if (list && list.length > MOST_EVENTS) {
    throw new Error(`it has ${list.length} events, and one body may have ${MOST_EVENTS}`);
  }
  const callId = settings.webhookAuth === "standard" && single(request.headers, "webhook-id");
  if (!list && callId && !settings.idPaths && !settings.typePath) {
    return [{ id: callId, event: body }];
  }
  const seen = new Map<string, number>();
  const idByContent = (event: unknown) => {
    const digest = digestOf(event);
    const count = (seen.get(digest) ?? 0) + 1;
    seen.set(digest, count);
    return `${digest}/${count}`;
  };
  return (list ?? [body]).map((event, index) => ({
    id: ownId(event, settings) ?? (callId ? `${callId}/${index + 1}` : idByContent(event)),
    event,
    ...(list && { content: JSON.stringify(event) }),
  }));
}

export function typeOf(event: unknown, { typePath }: Settings): string | undefined {
  const type = valueAt(event, typePath ?? "type");
  if (typeof type === "string") return type;
  return typePath && (typeof type === "number" || typeof type === "boolean")
    ? String(type)
    : undefined;
}

function listIn(body: unknown, request: WebhookRequest, settings: Settings): unknown[] | undefined {
  if (Array.isArray(body)) return body;
  const list = valueAt(body, settings.eventsPath ?? "events");
  if (!Array.isArray(list)) return undefined;
  return settings.eventsPath || !isEventItself(body, request, settings) ? list : undefined;
}

/** An event may have a field of its own that is called `events`. */
function isEventItself(body: unknown, request: WebhookRequest, settings: Settings): boolean {
  if (!isDataObject(body) || typeOf(body, settings) !== undefined) return true;
  const bound = publicationFor(settings.publish, "*");
  if (!bound) return "sender" in body;
  const paths = bound.fields
    ? Object.values(bound.fields)
    : request.fieldsOf(bound.message).map(({ name }) => name);
  return paths.some((path) => valueAt(body, path) !== undefined);
}

/** In DCSA's standard, a correction has the `eventID` of the event that it replaces. */
function ownId(event: unknown, { idPaths }: Settings): string | undefined {
  const parts = (idPaths ?? ["eventID"]).map((path) => valueAt(event, path) ?? "");
  const [first] = parts;
  if (first === "") return undefined;
  const digest = digestOf(idPaths ? parts : event);
  return typeof first === "string" && /^[!-~]{1,64}$/.test(first) ? `${first}/${digest}` : digest;
}

function digestOf(value: unknown): string {
  return sha256(canonicalJson(value)).slice(0, 32);
}
