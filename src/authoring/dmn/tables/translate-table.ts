import { quote } from "../../../values/text.js";
import { descriptionOf } from "../model.js";
import { lowerCamel } from "../names.js";
import { Untranslatable, within } from "../remark.js";
import { INT, optionalIf, recordOf, type FeelType } from "../shape.js";
import type { Site } from "../site.js";
import { atom, binary, call, conditional, converted, NULL, recordTerm } from "../term.js";
import type { Term } from "../term.js";
import { childrenOf, type Element } from "../xml.js";
import { Columns } from "./columns.js";
import { type DmnRule, translateInput } from "./inputs.js";
import { type Output, translateOutputs } from "./outputs.js";
import { exampleOf, proveTable } from "./prove-table.js";
import type { RowText, TableText } from "./table-text.js";

const POLICIES: ReadonlyMap<string, string> = new Map([
  ["UNIQUE", "unique"],
  ["ANY", "any"],
  ["FIRST", "first"],
  ["PRIORITY", "priority"],
  ["RULE ORDER", "collect"],
  ["OUTPUT ORDER", "collect priority"],
  ["COLLECT", "collect"],
  ["COLLECT SUM", "collect sum"],
  ["COLLECT MIN", "collect min"],
  ["COLLECT MAX", "collect max"],
  ["COLLECT COUNT", "collect count"],
]);

/** Declares a `decision` for the table, and gives the expression for the table's value. */
export function translateTable(element: Element, site: Site): Term {
  const policy = policyOf(element);
  const rules = rulesOf(element, site);
  const columns = new Columns();
  const hasComputedCells = childrenOf(element, "input")
    .map((clause, position) => translateInput(clause, position, rules, columns, site))
    .includes(true);
  const outputs = translateOutputs(element, rules, { ...site, scope: columns.inside(site.scope) });
  if (columns.all.length === 0) columns.add("always", atom("true", { kind: "Bool" }));

  const rowsOf = (result: FeelType) =>
    rules.map(({ element: rule, cells }, index) => ({
      number: index + 1,
      cells,
      result: writeResult(outputs, ({ entries }) => entries[index]!, result),
      comment: descriptionOf(rule),
    }));
  const plain = resultShape(outputs, site);
  const draft = { columns: columns.all, policy, result: plain, rows: rowsOf(plain) };
  let table = policy.endsWith("priority") ? ranked(draft, outputs, rules) : draft;

  const gap = proveTable({ ...table, policy: "priority" }, site.limits).find(
    ({ code }) => code === "decision-gap",
  );
  const hasDefault = outputs.some(({ fallback }) => fallback);
  if (gap && hasDefault) {
    const widened = outputs.map((it) =>
      it.fallback ? it : { ...it, shape: optionalIf(true, it.shape) },
    );
    const result = resultShape(widened, site);
    table = {
      ...table,
      result,
      otherwise: writeResult(outputs, (it) => it.fallback ?? NULL, result),
    };
  }
  const unmatched = gap && !hasDefault ? exampleOf(gap) : undefined;
  if (policy.startsWith("collect")) return collecting(table, unmatched, site);

  const findings = () => proveTable(table, site.limits).filter((it) => it.code !== "decision-gap");
  if (table.policy === "first") {
    for (let dead = deadRows(); dead.length > 0; dead = deadRows()) {
      // A row that a higher priority hides is nothing to warn of.
      for (const { number } of policy === "first" ? dead : []) {
        site.warn(
          rules[number - 1]!.location,
          "it can never be the first match, so it is left out",
        );
      }
      table = { ...table, rows: table.rows.filter((row) => !dead.includes(row)) };
    }
  }
  function deadRows(): RowText[] {
    return findings().flatMap(({ rows }) => rows.slice(-1).map((row) => table.rows[row - 1]!));
  }

  const clash = findings().find(({ code }) => /overlap|conflict/.test(code));
  if (clash) {
    const [first, second] = clash.rows as [number, number];
    const isCertain = outputs.every(({ entries }) =>
      clash.rows.every((row) => entries[row - 1]!.constant !== undefined),
    );
    if (hasComputedCells || (policy === "any" && !isCertain)) return checkedAtEachCall(table, site);
    const fault = policy === "any" ? "with different outputs, which ANY" : "which UNIQUE";
    throw new Untranslatable(
      `rules ${first} and ${second} both match ${exampleOf(clash)}, ${fault} forbids: ` +
        "narrow one, or change the hit policy to FIRST",
      rules[second - 1]!.location,
    );
  }
  if (unmatched === undefined) return site.addTable(table);
  return site.addTable({ ...table, result: optionalIf(true, table.result), otherwise: "null" });
}

function policyOf({ attributes: { hitPolicy = "UNIQUE", aggregation } }: Element): string {
  const name = hitPolicy.replace("_", " ");
  const written = name === "COLLECT" && aggregation ? `${name} ${aggregation}` : name;
  const policy = POLICIES.get(written);
  if (!policy) throw new Untranslatable(`${quote(written)} is not a hit policy`);
  return policy;
}

function rulesOf(table: Element, site: Site): DmnRule[] {
  const widths = ["input", "output"].map((tag) => [tag, childrenOf(table, tag).length] as const);
  return childrenOf(table, "rule").map((element, index) => {
    const location = within(site.location, element, `rule ${index + 1}`);
    for (const [tag, width] of widths) {
      const { length } = childrenOf(element, `${tag}Entry`);
      if (length === width) continue;
      throw new Untranslatable(
        `it has ${length} ${tag} entries, and the table has ${width}`,
        location,
      );
    }
    return { element, location, cells: new Map() };
  });
}

function resultShape(outputs: readonly Output[], site: Site): FeelType {
  if (outputs.length === 1) return outputs[0]!.shape;
  const fields = outputs.map(({ name, shape }) => [name, shape] as const);
  return recordOf(site.name, fields);
}

function writeResult(outputs: readonly Output[], pick: (output: Output) => Term, shape: FeelType) {
  const parts = outputs.map((it) => [lowerCamel(it.name), converted(pick(it), it.shape)] as const);
  return (parts.length === 1 ? parts[0]![1] : recordTerm(new Map(parts), shape)).text;
}

/** Waybill ranks by enums alone. With any other ranked values, the rows are sorted instead. */
function ranked(
  table: TableText,
  outputs: readonly Output[],
  rules: readonly DmnRule[],
): TableText {
  const ranking = outputs.filter((output) => output.ranking);
  if (ranking.length === 0) {
    throw new Untranslatable("no output lists its values, so the rules have no order of priority");
  }
  const isNative = outputs.every(({ shape, ranking: values }) =>
    shape.kind === "enum" ? shape.members.join() === values?.join() : !values,
  );
  if (isNative) return table;

  const ranks = rules.map(({ location }, index) =>
    ranking.map(({ entries, ranking: values }) => {
      const { constant, text } = entries[index]!;
      const rank = values!.indexOf(constant);
      if (rank >= 0 || constant === null) return rank >= 0 ? rank : values!.length;
      throw new Untranslatable(
        `${text} is not among the output's values, so it has no priority`,
        location,
      );
    }),
  );
  const rows = table.rows.toSorted((left, right) => {
    const others = ranks[right.number - 1]!;
    return ranks[left.number - 1]!.map((rank, at) => rank - others[at]!).find(Boolean) ?? 0;
  });
  return { ...table, rows, policy: table.policy === "priority" ? "first" : "collect" };
}

/** `unmatched` is an input that no rule matches, if there is one and no default. */
function collecting(table: TableText, unmatched: string | undefined, site: Site): Term {
  const { policy, result, otherwise } = table;
  if (policy === "collect" || policy === "collect priority") {
    if (unmatched !== undefined && !site.model.isCamunda) {
      const where = `where no rule matches, as for ${unmatched}`;
      site.warn(site.location, `${where}, the result is an empty list, and in DMN it may be null`);
    }
    return site.addTable(table);
  }
  if (result.kind === "record") throw new Untranslatable("an aggregation needs a single output");
  if (policy === "collect count") {
    if (otherwise !== undefined)
      throw new Untranslatable("a count with a default has no equal in Waybill");
    return site.addTable(table);
  }
  if (result.optional)
    throw new Untranslatable("an output may be null, which cannot be aggregated");
  if (policy !== "collect sum" || unmatched === undefined) return site.addTable(table);
  // The sum of no rules is null in DMN, and 0 in Waybill.
  const hits = site.addTable({ ...table, policy: "collect" });
  const needs = [binary(call("count", [hits], INT), ">", atom("0", INT))];
  return { ...call("sum", [hits], result), needs };
}

/** For a UNIQUE or an ANY whose rules the compiler cannot prove to keep apart or to agree. */
function checkedAtEachCall(table: TableText, site: Site): Term {
  site.warn(
    site.location,
    "its rules cannot be proved to keep to the hit policy; for an input that breaks it, the result is null",
  );
  const hits = site.addTable({ ...table, policy: "collect" });
  const counted = table.policy === "any" ? call("distinct", [hits], hits.shape) : hits;
  const isSingle = binary(call("count", [counted], INT), "==", atom("1", INT));
  const shape = optionalIf(true, table.result);
  return conditional(isSingle, atom(`${hits.text}[0]`, shape), NULL, shape);
}
