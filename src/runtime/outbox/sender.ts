import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { sent, unknown } from "../../connectors/answers.js";
import type { Link, Outgoing } from "../../connectors/connector.js";
import { Links } from "../../connectors/links.js";
import { type LoadedBinding, loadBinding } from "../../connectors/registry.js";
import type { Config } from "../../executors/config.js";
import type { DeliveryCommand } from "../../kernel/commands.js";
import type { CaseRow, Time } from "../../kernel/rows.js";
import { commandId } from "../../kernel/steps/send.js";
import { readBinding } from "../../store/outbox/bindings.js";
import type { QueuedDelivery } from "../../store/outbox/deliveries.js";
import { NewerFormat } from "../../store/formats.js";
import { Refusal } from "../../values/refusal.js";
import { caseRefOf } from "../case-ref.js";
import { isUnavailable } from "../unavailable.js";
import type { Services } from "../work/services.js";
import { type CallOutcome, callConnector } from "./call-connector.js";

const COMMIT_AGAIN_MS = 250;
const SANDBOX = { connector: "sandbox", settings: {} };

export interface SenderOptions {
  /** The hosts that connectors may reach, beside public addresses. */
  readonly egressAllow?: readonly string[] | undefined;
  /** Whether a channel with no binding goes to the sandbox, or waits for one. */
  readonly sandbox?: boolean | undefined;
}

/** The binding that a command goes by. It has no version if the sandbox stands in for it. */
export interface ChannelRoute extends LoadedBinding {
  readonly version: number | undefined;
}

/** What turns and inquiries need of this process: bindings, connectors and the cases' queue. */
export class Sender {
  private readonly links: Links;
  private readonly calls = new Set<AbortController>();
  /** By configuration, since a new one may bring other connectors. */
  private readonly routes = new WeakMap<Config, LRUCache<string, Promise<ChannelRoute>>>();
  private closed = false;

  constructor(
    readonly services: Services,
    private readonly options: SenderOptions,
  ) {
    this.links = new Links(services.database.writePool, options.egressAllow ?? []);
  }

  now(): Time {
    return this.services.clock.now();
  }

  /** A command that was written with no binding goes by the first one made. */
  async routeOf({
    tenant,
    channel,
    bindingVersion,
  }: QueuedDelivery): Promise<ChannelRoute | Refusal> {
    const { config } = this.services;
    const routes = this.routes.get(config) ?? new LRUCache({ max: 1000 });
    this.routes.set(config, routes);
    const version = bindingVersion ?? 1;
    const name = `${tenant} ${channel} ${version}`;
    const loading = routes.get(name) ?? this.loadRoute(tenant, channel, version);
    routes.set(name, loading);
    try {
      const route = await loading;
      if (route.version === undefined) routes.delete(name);
      return route;
    } catch (error) {
      routes.delete(name);
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  /**
   * Outlasts an outage, so that a receipt is not lost to one. Each of these commands is harmless if
   * it is repeated. Undefined if the delivery has moved on.
   */
  async commit(
    { tenant, address }: QueuedDelivery,
    command: DeliveryCommand,
  ): Promise<CaseRow | undefined> {
    const caseRef = caseRefOf(tenant, address);
    for (;;) {
      try {
        return (await this.services.queue.submit(caseRef, command)).case;
      } catch (error) {
        if (error instanceof NewerFormat) {
          // The turn ends, so that a newer worker can take it. That finds an UNKNOWN by itself.
          const isKnown = command.kind === "endDelivery" && command.end.state !== "UNKNOWN";
          if (isKnown) await this.services.newerFormats.passOn(caseRef, error, command);
          throw error;
        }
        if (error instanceof Refusal && error.code === "CONFLICT") return undefined;
        if (!isUnavailable(error) || this.closed) throw error;
        await sleep(COMMIT_AGAIN_MS);
      }
    }
  }

  outgoing(
    delivery: QueuedDelivery,
    route: ChannelRoute,
    { ledger }: CaseRow,
    attempt: number,
  ): Outgoing {
    const { id, channel, payload, detail } = delivery;
    const { to = route.to, decimals = [], evidence, idempotencyKey, resent = false } = detail;
    const fixed = { channel, to, payload, decimals, evidence, idempotencyKey };
    return { id: commandId(ledger, id), ...fixed, attempt, resent };
  }

  send(tenant: string, route: ChannelRoute, command: Outgoing): Promise<CallOutcome> {
    return this.call(tenant, route, (link) => route.connector.send(command, link));
  }

  async lookUp(
    tenant: string,
    route: ChannelRoute,
    command: Outgoing,
  ): Promise<string | undefined> {
    const { result } = await this.call(tenant, route, async (link) => {
      const receipt = await route.connector.lookUp?.(command, link);
      return receipt ? sent(receipt) : unknown("it was not found");
    });
    if (result.state === "SENT") return result.receipt;
    const about = { tenant, channel: command.channel, reason: result.error };
    this.services.host.log.info(about, "A provider could not confirm a delivery");
    return undefined;
  }

  /** Cuts short whatever is under way. */
  close(): Promise<void> {
    this.closed = true;
    for (const call of this.calls) call.abort();
    return this.links.close();
  }

  private async loadRoute(tenant: string, channel: string, version: number): Promise<ChannelRoute> {
    const { database, config } = this.services;
    const binding = await readBinding(database.writePool, tenant, channel, version);
    if (!binding && !this.options.sandbox) {
      throw new Refusal("NOT_FOUND", "the channel has no binding");
    }
    return {
      ...(await loadBinding(config, tenant, binding ?? SANDBOX)),
      version: binding?.version,
    };
  }

  private async call(tenant: string, route: ChannelRoute, call: (link: Link) => Promise<unknown>) {
    const controller = new AbortController();
    const open = this.links.open(tenant, route.settings, controller.signal);
    this.calls.add(controller);
    const outcome = await callConnector(open, controller, route.timeoutSeconds, call);
    this.calls.delete(controller);
    return outcome;
  }
}
