// Waybill beside DBOS and the floor. Engines take turns, so that a noisy minute hits them all.
// Options: [--workload NAME]... [--engine NAME]... [--repeat N] [--seconds N]
import { parseArgs } from "node:util";
import { against } from "../installation/targets.js";
import { installPeer } from "../peers.mjs";
import { median, printTable } from "../report.mjs";
import { measureApart } from "./measure-apart.mjs";
import { workloads } from "./workloads.mjs";

const IN_PROCESS = ["waybill", "dbos", "floor"];
const CHOICES = { workload: Object.keys(workloads), engine: [...IN_PROCESS, "graphql"] };

const { values } = parseArgs({
  options: {
    workload: { type: "string", multiple: true, default: CHOICES.workload },
    engine: { type: "string", multiple: true, default: IN_PROCESS },
    repeat: { type: "string", default: "3" },
    seconds: { type: "string", default: "" },
  },
});
for (const [option, choices] of Object.entries(CHOICES)) {
  if (values[option].every((name) => choices.includes(name))) continue;
  console.error(`--${option} takes one of ${choices.join(", ")}`);
  process.exit(2);
}

function compare(workload) {
  const runs = Array.from({ length: Number(values.repeat) }).flatMap(() =>
    values.engine.map((engine) => measureApart(engine, workload, values.seconds)),
  );
  const allOf = (engine, figure) =>
    runs.filter((run) => run.engine === engine).map((run) => run[figure]);
  const medianOf = (engine, figure) => median(allOf(engine, figure));
  const peerSpeed = medianOf("dbos", "stepsPerSecond");
  return values.engine.map((engine) => ({
    workload,
    engine,
    "steps/s": medianOf(engine, "stepsPerSecond"),
    slowest: Math.min(...allOf(engine, "stepsPerSecond")),
    fastest: Math.max(...allOf(engine, "stepsPerSecond")),
    seconds: medianOf(engine, "seconds"),
    "× dbos": peerSpeed ? medianOf(engine, "stepsPerSecond") / peerSpeed : "",
    "p50 ms": medianOf(engine, "p50Ms"),
    "p99 ms": medianOf(engine, "p99Ms"),
    "bytes/step": medianOf(engine, "bytesPerStep"),
    "RSS MB": medianOf(engine, "rssMb"),
  }));
}

function targetsOf(rows) {
  const [waybill, dbos] = ["waybill", "dbos"].map((name) => rows.find((it) => it.engine === name));
  if (!waybill || !dbos) return [];
  const { workload } = waybill;
  if (workload === "latency") {
    const quicker = dbos["p50 ms"] / waybill["p50 ms"];
    return [against("latency: times as quick as DBOS at p50", quicker, { atLeast: 1.8 })];
  }
  return [against(`${workload}: times DBOS`, waybill["× dbos"], { atLeast: 6 })];
}

if (values.engine.includes("dbos")) installPeer("@dbos-inc/dbos-sdk");
const comparisons = values.workload.map(compare);
printTable(comparisons.flat());
const targets = comparisons.flatMap(targetsOf);
if (targets.length > 0) {
  console.log();
  printTable(targets);
}
