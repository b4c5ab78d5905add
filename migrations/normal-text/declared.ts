import type { Definition, Rule } from "./ir.js";
import { type Json, record, struct, type Type, Types } from "./spelling.js";

/** What a release says of the types of its values. */
export class Declared extends Types {
  readonly #signatures = new Map<string, Definition>();
  /** By `WORKFLOW.name`. Blocks side by side may give one name different types. */
  readonly #names = new Map<string, Type[]>();

  /** A later definition replaces an earlier one, but a record keeps the fields that it has lost. */
  add({ body: _body, rows: _rows, ...definition }: Definition): void {
    const { kind, name, fields } = definition;
    const rules = definition.rules?.map((rule) => ({ name: rule.name, trigger: rule.trigger }));
    this.#signatures.set(`${kind} ${name}`, { ...definition, rules });
    if (!fields) return;
    const lost = this.records
      .get(name)
      ?.filter((old) => fields.every((it) => it.name !== old.name));
    this.records.set(name, [...fields, ...(lost ?? [])]);
  }

  find(kind: string, name: string | null | undefined): Definition | undefined {
    return this.#signatures.get(`${kind} ${name}`);
  }

  inputOf(kind: string, name: string | null | undefined): Type {
    return struct(this.find(kind, name)?.parameters);
  }

  outputOf(workflow: string | undefined, outcome: string | null | undefined): Type {
    const outcomes = this.find("workflow", workflow)?.outcomes;
    return struct(outcomes?.find(({ name }) => name === outcome)?.fields);
  }

  /** The type of the name after a rule's `as`. */
  occasionOf({ message, workflow, outcome }: Rule["trigger"] = {}): Type {
    return message === undefined ? this.outputOf(workflow, outcome) : record(message);
  }

  bind(workflow: string, name: string, type: Type): void {
    this.#names.set(`${workflow}.${name}`, [...this.typesOf(workflow, name), type]);
  }

  typesOf(workflow: string | null, name: string): readonly Type[] {
    return this.#names.get(`${workflow}.${name}`) ?? [];
  }

  respellNamed(workflow: string | null, values: Record<string, Json> | undefined) {
    const respell = (name: string, value: Json) =>
      this.typesOf(workflow, name).reduce(
        (so, type) => this.respell(so, type),
        this.respell(value),
      );
    const entries = Object.entries(values ?? {}).map(([name, it]) => [name, respell(name, it)]);
    return values && (Object.fromEntries(entries) as Record<string, Json>);
  }
}
