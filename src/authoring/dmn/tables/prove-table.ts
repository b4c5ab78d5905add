import { LRUCache } from "lru-cache";
import { compile } from "../../../compiler/compile.js";
import { type DecisionFinding, proveDecision } from "../../../compiler/decisions/prove-decision.js";
import { link } from "../../../rules/link.js";
import type { Limits } from "../../../values/limits.js";
import { Namespace } from "../names.js";
import { Untranslatable } from "../remark.js";
import { INT } from "../shape.js";
import { TypeWriter } from "../type-writer.js";
import { type TableText, writeTable } from "./table-text.js";

const NAME = "Table";

/** A model is translated several times over, and most tables come out the same each time. */
const proofs = new LRUCache<string, DecisionFinding[]>({
  maxSize: 16 * 1024 * 1024,
  sizeCalculation: (_, text) => text.length,
});

/**
 * What the compiler would find in the table's cells, with no `otherwise`. Each result stands as a
 * number, which is the same for rows that are written the same.
 */
export function proveTable(table: TableText, limits: Limits): DecisionFinding[] {
  const numbers = new Map(table.rows.map(({ result }, index) => [result, String(index)]));
  const rows = table.rows.map((row) => ({ ...row, result: numbers.get(row.result)!, comment: "" }));
  const types = new TypeWriter(new Namespace([NAME]));
  const cells = writeTable(
    NAME,
    { columns: table.columns, policy: "collect", result: INT, rows },
    types,
  );
  const text = [...types.declarations, cells].join("\n");
  const policy = table.policy as "unique" | "any" | "first" | "priority";
  const key = `${policy} ${text}`;
  let findings = proofs.get(key);
  if (!findings) {
    const { program, diagnostics } = compile([{ path: "table.way", text }], limits);
    if (!program)
      throw new Untranslatable(diagnostics.find((it) => it.severity === "ERROR")!.message);
    const linked = link(program, limits);
    findings = proveDecision({ ...linked.get("decision", NAME), policy }, linked);
    proofs.set(key, findings);
  }
  return findings;
}

/** The arguments that show a finding, such as `(age: 17)`. */
export function exampleOf({ message }: DecisionFinding): string {
  return /match(?:es)? (\(.*\))/.exec(message)?.[1] ?? "";
}
