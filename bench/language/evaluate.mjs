// The same tables and inputs on Waybill and on ZEN, whose results must agree. Waybill's time
// includes checking each input. ZEN is asynchronous and may use every core, so it is timed both one
// input at a time and with many in flight, and the better counts.
import assert from "node:assert/strict";
import { compile } from "../../dist/src/compiler/compile.js";
import { link } from "../../dist/src/rules/link.js";
import { installPeer } from "../peers.mjs";
import { cellText, COLUMNS, seeded, SPAN, TABLES, tableSource } from "./tables.mjs";

installPeer("@gorules/zen-engine");
const { ZenEngine } = await import("@gorules/zen-engine");

const INPUTS = 500;
const LEAST_MS = 1000;

function zenDecision(engine, rows) {
  const content = {
    hitPolicy: "first",
    inputs: COLUMNS.map((name) => ({ id: name, name, field: name })),
    outputs: [{ id: "rate", name: "rate", field: "rate" }],
    rules: rows.map((row, index) => ({
      _id: String(index),
      ...Object.fromEntries(row.map((cell, column) => [COLUMNS[column], cellText(cell, "")])),
      rate: String(index + 1),
    })),
  };
  return engine.createDecision({
    nodes: [
      { id: "in", name: "in", type: "inputNode" },
      { id: "table", name: "table", type: "decisionTableNode", content },
      { id: "out", name: "out", type: "outputNode" },
    ],
    edges: [
      { id: "asked", sourceId: "in", targetId: "table" },
      { id: "answered", sourceId: "table", targetId: "out" },
    ],
  });
}

/** Evaluations a second, over as many passes through the inputs as fill the time. */
async function rateOf(pass) {
  const start = performance.now();
  let passes = 0;
  for (; performance.now() - start < LEAST_MS; passes++) await pass();
  return Math.round((passes * INPUTS * 1000) / (performance.now() - start));
}

const engine = new ZenEngine();
const random = seeded(7);
const within = ([from, to]) => {
  const low = Math.max(from, 0);
  return low + random(Math.min(to, SPAN) - low + 1);
};

for (const { name, policy, rows } of TABLES) {
  // Drawn from the rows, so that small ones are hit as often as large ones.
  const inputs = Array.from({ length: INPUTS }, () =>
    Object.fromEntries(rows[random(rows.length)].map((cell, at) => [COLUMNS[at], within(cell)])),
  );
  const linked = link(compile([{ path: "rate.way", text: tableSource(rows, policy) }]).program);
  const decision = zenDecision(engine, rows);
  const onWaybill = () => inputs.map((input) => linked.call("Rate", input, 0).result);
  const onZen = async (input) => (await decision.evaluate(input)).result.rate;
  assert.deepEqual(onWaybill(), await Promise.all(inputs.map(onZen)));

  const waybillPerSecond = await rateOf(onWaybill);
  const zenPerSecond = Math.max(
    await rateOf(() => Promise.all(inputs.map(onZen))),
    await rateOf(async () => {
      for (const input of inputs) await onZen(input);
    }),
  );
  const ratio = Math.round(waybillPerSecond / zenPerSecond);
  console.log(JSON.stringify({ table: name, waybillPerSecond, zenPerSecond, ratio }));
}
engine.dispose();
