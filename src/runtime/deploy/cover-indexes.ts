import type { DefinitionSource, SourceFile } from "../../compiler/compilation.js";
import type { Diagnostic } from "../../compiler/diagnostic.js";
import { Reporter } from "../../compiler/reporter.js";
import { findDefinition } from "../../ir/catalog.js";
import type { CaseType, Index, Program } from "../../ir/definition.js";
import { sameIr } from "../../ir/hash.js";
import { definitionsBehind, factsIn } from "../../ir/references.js";
import type { Release } from "../../ir/release.js";
import { factsType } from "../../kernel/transition/definition-types.js";
import { evaluateIndex, INDEX_VALUE_BYTES } from "../../kernel/transition/index-values.js";
import { link } from "../../rules/link.js";
import { readStoredRows } from "../../store/deploy/dependents.js";
import { deleteEntries, insertEntries, wakeValuesWithCases } from "../../store/indexes/rebuild.js";
import type { Fields } from "../../values/value.js";
import type { Proposal } from "./objections.js";

/** An index that cannot be worked out for a live case would hide that case from its messages. */
export async function diagnoseIndexes(
  proposal: Proposal,
  sources: readonly DefinitionSource[],
  files: readonly SourceFile[],
): Promise<Diagnostic[]> {
  const report = new Reporter(files);
  for (const { caseType, index } of changedIndexes(proposal.next, proposal.current)) {
    for await (const cases of evaluateOnLiveCases(proposal, caseType, index)) {
      if (!cases.some(({ problem }) => problem !== undefined)) continue;
      // The problem may quote a fact, and a deployer may not see cases.
      const { span } = sources.find(({ kind, name }) => kind === "case" && name === caseType.name)!;
      const message = `the index \`${index.name}\` cannot be worked out for some live ${caseType.name} cases`;
      const hint = `make it give null where it fails, or where a value is longer than ${INDEX_VALUE_BYTES} bytes`;
      report.error("incompatible-case", span, message, hint);
      break;
    }
  }
  return report.diagnostics();
}

/** Makes the entries of live cases those of the next release, in the deploy's own transaction. */
export async function coverIndexes(proposal: Proposal): Promise<void> {
  const { client, tenant, current, next } = proposal;
  for (const { caseType, index } of changedIndexes(current, next)) {
    await deleteEntries(client, { tenant, type: caseType.name, name: index.name });
  }
  for (const { caseType, index } of changedIndexes(next, current)) {
    const name = { tenant, type: caseType.name, name: index.name };
    for await (const cases of evaluateOnLiveCases(proposal, caseType, index)) {
      const entries = cases.flatMap(({ caseId, values }) =>
        [...values].map((value) => ({ caseId, value })),
      );
      await insertEntries(client, name, entries);
    }
    await wakeValuesWithCases(client, name);
  }
}

async function* evaluateOnLiveCases(
  { client, tenant, limits, next }: Proposal,
  caseType: CaseType,
  index: Index,
) {
  const release = { ...next, linked: link(next.program, limits) };
  for await (const cases of readStoredRows(client, tenant, "live cases", caseType.name)) {
    yield cases.map(({ id: caseId, value }) => {
      const facts = release.linked.conform(factsType(caseType), value) as Fields;
      return { caseId, ...evaluateIndex(release, facts, index) };
    });
  }
}

/** The indexes of one release that the other lacks, or that may give other values there. */
function changedIndexes({ program }: Release, { program: other }: Release) {
  return program.definitions.flatMap((caseType) => {
    if (caseType.kind !== "case") return [];
    const meaningIn = (it: Program, { name }: Index) => meaningOf(it, caseType.name, name);
    return (caseType.indexes ?? [])
      .filter((index) => !sameIr(meaningIn(program, index), meaningIn(other, index)))
      .map((index) => ({ caseType, index }));
  });
}

/** All that an index's values depend on, apart from the stored facts. */
function meaningOf(program: Program, type: string, name: string): object {
  const caseType = findDefinition(program, "case", type);
  const index = caseType?.indexes?.find((it) => it.name === name);
  if (!caseType || !index) return {};
  const facts = caseType.fields.filter((field) => factsIn(index.value).includes(field.name));
  return [index, facts, definitionsBehind(program, index, facts)];
}
