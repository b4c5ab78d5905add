import { recordCase } from "../../src/authoring/replay/record-case.js";
import { replayCase } from "../../src/authoring/replay/replay-case.js";
import { historyOf } from "../../src/authoring/replay/summary.js";
import { Archive } from "../../src/cli/replay/archive.js";
import { isBuiltInCase } from "../../src/kernel/messages/address.js";
import { graphql } from "./cli.js";
import { asJson } from "./random/invariants.js";

/** Records each case of a simulation, and replays it under the definitions that it ran on. */
export function replayAll({ cases, releases, clock, tables }) {
  const definitions = {
    tried: releases.current,
    recorded: releases.get,
    table: (name) => tables.get(name),
  };
  return [...cases.values()]
    .filter(({ exists, address }) => exists && !isBuiltInCase(address.type))
    .map((subject) => {
      const recording = asJson(recordCase(asJson(historyOf(subject)), releases, clock.now));
      return { recording, definitions, verdict: replayCase(recording, definitions) };
    });
}

/** The verdict on each case of a server under its release in force, by key. */
export async function replayServer(server) {
  const ask = (query, variables) => graphql(server, query, JSON.parse(variables));
  const archive = await Archive.open(ask, {});
  const tried = await archive.release(archive.index.release);
  const verdicts = {};
  for await (const it of archive.cases()) {
    const verdict =
      "why" in it ? it : await archive.withDefinitions(it, { tried }, (all) => replayCase(it, all));
    verdicts[it.key.join(" ")] = "is" in verdict && verdict.is === "same" ? "same" : verdict;
  }
  return verdicts;
}
