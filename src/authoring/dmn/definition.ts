import type { Remark } from "./remark.js";
import type { FeelType } from "./shape.js";
import {
  type DecisionParameter,
  type TableText,
  writeParameters,
  writeTable,
} from "./tables/table-text.js";
import type { Term } from "./term.js";
import type { TypeWriter } from "./type-writer.js";
import type { Variable } from "./variable.js";

/** What a decision or a knowledge model has become. */
export interface TranslatedDefinition {
  readonly name: string;
  readonly description: string;
  /** What a call passes, in order. */
  readonly variables: readonly Variable[];
  /** Inputs that the model requires for it and never reads. A call may give them or not. */
  readonly unread: readonly Variable[];
  /** Of both. */
  readonly parameters: readonly DecisionParameter[];
  readonly result: FeelType;
  /** Undefined if it is its one table, and needs no function around that. */
  readonly body: Term | undefined;
  readonly tables: ReadonlyMap<string, TableText>;
  readonly warnings: readonly Remark[];
}

/** Whether a body does nothing but pass the parameters to a table, each of them once. */
export function isOnlyTable(
  body: Term,
  tables: TranslatedDefinition["tables"],
  parameters: readonly DecisionParameter[],
): boolean {
  const [only, other] = tables;
  if (!only || other) return false;
  const [name, { columns }] = only;
  const names = parameters.map((parameter) => parameter.name).join(", ");
  const isPassedOn = columns.map((column) => column.name).join(", ") === names;
  const isWidened = columns.some(
    ({ argument }, index) => argument.shape.kind !== parameters[index]?.argument.shape.kind,
  );
  return isPassedOn && !isWidened && body.text === `${name}(${names})`;
}

export function writeDefinition(definition: TranslatedDefinition, types: TypeWriter): string {
  const { name, description, parameters, result, body, tables, warnings } = definition;
  const heading = [
    ...warnings.map(({ place, message }) => `// Warning, ${place}: ${message}`),
    ...(description ? [`/// ${description}`] : []),
  ].map((line) => line.replace(/\s+/g, " "));
  if (!body) {
    const table = [...tables.values()][0]!;
    const columns = [...table.columns, ...parameters.slice(table.columns.length)];
    return [...heading, writeTable(name, { ...table, columns }, types)].join("\n");
  }
  const head = `function ${name}(${writeParameters(parameters, types)}) -> ${types.write(result)} =`;
  const gap = head.length + body.text.length < 100 ? " " : "\n";
  const helpers = [...tables].map(([helper, table]) => writeTable(helper, table, types));
  return [[...heading, head + gap + body.text].join("\n"), ...helpers].join("\n\n");
}
