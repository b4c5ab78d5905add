import type { OpenLink } from "../../connectors/links.js";
import { messageOf } from "../../connectors/not-sent.js";
import type { Incoming, Receiver, WebhookRequest } from "../../connectors/receiver.js";
import { loadBinding } from "../../connectors/registry.js";
import { sha256 } from "../../kernel/state/digest.js";
import { EVENTS_THREAD } from "../../kernel/messages/address.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import { addEntries } from "../../store/inbox/entries.js";
import { type Binding, readBinding } from "../../store/outbox/bindings.js";
import { checkSize } from "../../values/check-size.js";
import { declaredPart } from "../../values/declared-part.js";
import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText, isStorable, quote } from "../../values/text.js";
import type { Webhook } from "../engine.js";
import type { IncomingItem } from "./item.js";
import type { InboxServices } from "./services.js";

interface Verified extends OpenLink {
  readonly receiver: Receiver;
}

/** Verifies a webhook and stores what it holds. Gives the text to acknowledge it with. */
export async function receive(
  services: InboxServices,
  tenant: string,
  channel: string,
  webhook: Webhook,
): Promise<string> {
  const { engine, database, limits } = services;
  const pool = database.writePool;
  const binding = isStorable(tenant + channel) && (await readBinding(pool, tenant, channel));
  if (!binding) throw notAccepted();
  const release = await engine.releases.current(tenant);
  const request: WebhookRequest = {
    ...webhook,
    now: engine.now(),
    fieldsOf: (message) => fieldsOf(release, message),
  };
  const verified = await verify(services, tenant, binding, request);
  if (request.method === "GET")
    return (await verified.receiver.greet?.(request, verified.link)) ?? "";

  const items = await read(verified, request, (incoming) => usable(incoming, release, limits));
  const entries = items.map((item) => {
    const thread = item.kind === "post" ? cleanText(item.thread) : EVENTS_THREAD;
    return { key: sha256(JSON.stringify([item.kind, thread, item.id])), thread, item };
  });
  await addEntries(pool, { tenant, channel, bindingVersion: binding.version }, entries);
  return "";
}

/** The sender is told the same whatever the cause, which only the log has. */
function notAccepted(): Refusal {
  return new Refusal("UNAUTHENTICATED", "this webhook is not accepted");
}

async function verify(
  { engine, links, log }: InboxServices,
  tenant: string,
  binding: Binding,
  request: WebhookRequest,
): Promise<Verified> {
  let open: OpenLink | undefined;
  try {
    const bound = await loadBinding(engine.config, tenant, binding);
    const { receiver } = bound.connector;
    if (!receiver) throw new Error(`${binding.connector} receives nothing`);
    const signal = AbortSignal.timeout(Math.ceil(bound.timeoutSeconds * 1000));
    open = (await links()).open(tenant, bound.settings, signal);
    await receiver.verify(request, open.link);
    return { ...open, receiver };
  } catch (error) {
    const why = cleanText(open?.redact(messageOf(error)) ?? messageOf(error), 300);
    log.warn({ tenant, channel: binding.channel, why }, "A webhook was refused");
    throw notAccepted();
  }
}

/** What the provider has signed is never refused: it would only be sent again, and then lost. */
async function read(
  { receiver, link, redact }: Verified,
  request: WebhookRequest,
  prepare: (incoming: Incoming) => Incoming,
): Promise<IncomingItem[]> {
  const body = request.body.toString();
  const unreadable = (error: unknown, content = body): IncomingItem => {
    const why = `It could not be read: ${redact(messageOf(error))}`;
    return { kind: "record", id: sha256(content), content, why, alert: true };
  };
  try {
    return [await receiver.read(request, link)].flat().map((incoming) => {
      try {
        return itemOf(prepare(incoming), body);
      } catch (error) {
        return unreadable(
          error,
          incoming.kind === "post" ? JSON.stringify(incoming) : incoming.content,
        );
      }
    });
  } catch (error) {
    return [unreadable(error)];
  }
}

/** Throws if it is of no use. Of a message, gives only what the release declares. */
function usable(incoming: Incoming, release: LinkedRelease | undefined, limits: Limits): Incoming {
  if (incoming.kind === "event" && incoming.fault !== undefined) throw new Error(incoming.fault);
  checkLimits(incoming, limits);
  if (incoming.kind !== "message" || !release?.linked.find("message", incoming.message))
    return incoming;
  const type = { kind: "struct", fields: fieldsOf(release, incoming.message) } as const;
  return {
    ...incoming,
    payload: declaredPart(incoming.payload, type, release.linked.declarations),
  };
}

function checkLimits(incoming: Incoming, limits: Limits): void {
  if (incoming.kind === "message") checkSize(incoming.payload, limits);
  if (incoming.kind !== "post") return;
  if (incoming.photos.length + (incoming.files?.length ?? 0) <= limits.postPhotos) return;
  throw new Error(`a post may have ${limits.postPhotos} photos (${limitName("postPhotos")})`);
}

function itemOf(incoming: Incoming, body: string): IncomingItem {
  switch (incoming.kind) {
    case "post":
      return { ...incoming, text: cleanText(incoming.text, Infinity) };
    case "message":
      return { ...incoming, content: incoming.content ?? body };
    case "event": {
      const { type, content = body, id = sha256(content) } = incoming;
      const why = `${quote(type)} is not a post, and is not bound to a message`;
      return { kind: "record", id, content, why, alert: false };
    }
  }
}

function fieldsOf(release: LinkedRelease | undefined, name: string) {
  const message = release?.linked.find("message", name);
  if (!message) throw new Error(`the binding names the message ${name}, which is not deployed`);
  return message.fields;
}
