import { requireEverNamed } from "../ir/names.js";
import { addressCase, isBuiltInCase } from "../kernel/messages/address.js";
import { EVENT_KINDS } from "../kernel/events.js";
import type { LinkedRelease } from "../kernel/outcome.js";
import { factsAs } from "../kernel/transition/conformed-facts.js";
import { findTable, readTable } from "../runtime/tables/find-table.js";
import { loadTable } from "../runtime/tables/load-table.js";
import { readCase } from "../store/read-case.js";
import { Refusal } from "../values/refusal.js";
import { didYouMean } from "../values/suggest.js";
import { normalText } from "../values/text.js";
import type { App, Case, Event, EventOptions, StartOptions } from "./app.js";
import { hasErrors, renderDiagnostics } from "./diagnostics.js";
import { deployLocal, listenLocal, LOCAL, startLocal } from "./local.js";
import { localPublisher } from "./local-publisher.js";
import type { Platform } from "./platform.js";
import { SetupError } from "./setup-error.js";
import { readSources } from "./sources.js";
import { Teardown } from "./teardown.js";
import { viewOfDispatch, viewOfEvent } from "./views.js";

export function startApp(options: StartOptions): Promise<App> {
  const { dir = ".", port } = options;
  return Teardown.around(async (teardown) => {
    const files = await readSources(dir);
    const platform = await startLocal(options, teardown);
    const diagnostics =
      files.length > 0 ? (await deployLocal(platform, dir, files)).diagnostics : [];
    if (hasErrors(diagnostics)) {
      const message = renderDiagnostics(diagnostics, { dir, files, colour: false });
      throw Object.assign(new SetupError(message), { diagnostics });
    }
    const release = await platform.engine.releases.current(LOCAL.tenant);
    const publish = localPublisher(platform);
    return {
      databaseUrl: platform.databaseUrl,
      ...(port !== undefined && (await listenLocal(platform, port, teardown))),
      async publish(input) {
        const published = await publish(input);
        return { dispatch: viewOfDispatch(published), duplicate: published.duplicate };
      },
      events: (wanted = {}) => subscribe(platform, release, wanted),
      case: (type, key) => findCase(platform, type, [key].flat()),
      async loadTable({ rows, ...load }) {
        const source = { from: "list", rows } as const;
        return (await loadTable(platform, { ...load, ...LOCAL, source })).counts;
      },
      table: (name, version) => copyTable(platform, name, version),
      stop: () => teardown.run(),
    };
  });
}

async function findCase(platform: Platform, type: string, key: string[]): Promise<Case | null> {
  const release = await platform.engine.releases.current(LOCAL.tenant);
  if (!release) return null;
  const address = addressCase(release, type, key);
  const found = await readCase(platform.database, LOCAL.tenant, address);
  return found ? { facts: factsAs(release, found), version: found.version } : null;
}

/** The rows themselves are those that cases read, so the caller must not have them. */
async function copyTable(platform: Platform, name: string, number: number | undefined) {
  const table = findTable(await platform.engine.releases.refresh(LOCAL.tenant), name);
  const version = await readTable(platform, LOCAL.tenant, table.definition.name, number);
  return { version: version.number, rows: structuredClone([...table.rowsOf(version)]) };
}

/** No generator: that would subscribe only at its first `next`, and miss what came before. */
function subscribe(
  { feed }: Platform,
  release: LinkedRelease | undefined,
  { after, ...wanted }: EventOptions,
): AsyncIterableIterator<Event> {
  const unknown = wanted.kinds?.find((kind) => !EVENT_KINDS.includes(kind));
  if (unknown !== undefined) {
    const message = `kinds: there is no event ${unknown}${didYouMean(unknown, EVENT_KINDS)}`;
    throw new Refusal("BAD_USER_INPUT", message, ["kinds"]);
  }
  const [caseType, process, role] = [wanted.caseType, wanted.process, wanted.role].map(
    (name) => name && normalText(name),
  );
  if (release) {
    if (caseType && !isBuiltInCase(caseType))
      requireEverNamed(release, ["case"], caseType, ["caseType"]);
    if (process) requireEverNamed(release, ["process", "router"], process, ["process"]);
    if (role) requireEverNamed(release, ["role"], role, ["role"]);
  }
  const filter = { ...wanted, caseType, process, role, caseKey: canonicalKey(release, wanted) };
  const stream = feed.subscribe({ tenant: LOCAL.tenant, filter, after });
  return {
    [Symbol.asyncIterator]() {
      return this;
    },
    async next() {
      const result = await stream.next();
      return result.done ? result : { done: false, value: viewOfEvent(result.value) };
    },
    async return() {
      await stream.return?.();
      return { done: true, value: undefined };
    },
  };
}

function canonicalKey(release: LinkedRelease | undefined, { caseType, caseKey }: EventOptions) {
  if (caseKey === undefined) return undefined;
  const key = [caseKey].flat().map((part) => normalText(part));
  if (caseType === undefined || !release?.linked.find("case", caseType)) return key;
  return addressCase(release, caseType, key).key;
}
