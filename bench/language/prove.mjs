// Tables of 2,000 rows and 6 columns: the proof alone, and the whole of `waybill check`.
import assert from "node:assert/strict";
import { compile } from "../../dist/src/compiler/compile.js";
import { proveDecision } from "../../dist/src/compiler/decisions/prove-decision.js";
import { link } from "../../dist/src/rules/link.js";
import { ROWS, TABLES, tableSource } from "./tables.mjs";
import { timeCheckOfTexts } from "./time-check.mjs";

for (const { name, policy, rows } of TABLES) {
  const text = tableSource(rows, policy);
  const linked = link(compile([{ path: "rate.way", text }]).program);
  const decision = linked.get("decision", "Rate");

  const start = performance.now();
  const findings = proveDecision(decision, linked);
  const proofMs = Math.round(performance.now() - start);
  assert.deepEqual(findings, []);
  const withoutLastRow = { ...decision, rows: decision.rows.slice(0, -1) };
  assert.equal(proveDecision(withoutLastRow, linked)[0]?.code, "decision-gap");

  const checkMs = timeCheckOfTexts([text]);
  console.log(JSON.stringify({ table: name, policy, rows: ROWS, proofMs, checkMs }));
}
