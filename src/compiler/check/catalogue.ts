import type { ParsedFile } from "../../../grammar/parse.js";
import type * as syntax from "../../../grammar/syntax/definition.js";
import type * as expression from "../../../grammar/syntax/expression.js";
import type { Name } from "../../../grammar/syntax/span.js";
import type { Field, Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import type { Reporter } from "../reporter.js";
import { declaredChoices, plainChoices } from "./choices.js";
import { Growth } from "./growth.js";
import { listOf, optionalOf, SCALARS, UNKNOWN } from "./types.js";
import { uniqueByName } from "./unique.js";
import { createUnit, type Unit } from "./unit.js";
import { article, series } from "./wording.js";

type Kind = syntax.Definition["kind"];

/** All that others need to know of a definition, which is known before any body is checked. */
export interface CatalogueEntry<Of extends Kind = Kind> {
  readonly name: string;
  readonly node: syntax.DefinitionOf<Of>;
  /** Its fields or its parameters. */
  readonly slots: Slots;
  readonly result: Type | undefined;
  readonly members: ReadonlyMap<string, syntax.Member>;
  readonly outcomes: ReadonlyMap<string, { readonly name: Name; readonly slots: Slots }>;
  readonly unit: Unit;
}

export type Slots = ReadonlyMap<string, Slot>;

/** A field or a parameter. */
export interface Slot {
  readonly node: expression.Field;
  /** As it goes into the IR. Its `default` is filled in when constants are settled. */
  readonly field: { -readonly [Key in keyof Field]: Field[Key] };
  /** If it has a default: what stands for it where it is left out, settled at the same time. */
  readonly fallback?: { readonly unit: Unit; readonly ir: { op: "literal"; value: Value } };
}

export const RECORD_KINDS = ["type", "message", "case", "table"] as const;

export function fieldsOf(slots: Slots): Field[] {
  return Array.from(slots.values(), (slot) => slot.field);
}

export function isKind<Of extends Kind>(
  entry: CatalogueEntry,
  kinds: readonly Of[],
): entry is CatalogueEntry<Of> {
  return kinds.some((kind) => kind === entry.node.kind);
}

/** The definitions of a folder, by name. */
export class Catalogue {
  readonly entries: readonly CatalogueEntry[];
  /** The members of enums that no file declares, such as those of a scenario's `dispatch`. */
  readonly builtInEnums = new Map<string, readonly string[]>();
  /** The kinds of the definitions that have a syntax error. */
  readonly brokenKinds = new Set<string>();
  readonly growth: Growth;
  private readonly brokenNames = new Set<string>();
  private readonly nodes: ReadonlyMap<string, syntax.Definition>;
  private readonly byName = new Map<string, CatalogueEntry>();
  private readonly roles = new Map<string, CatalogueEntry>();
  private readonly enumsByMember = new Map<string, CatalogueEntry[]>();

  constructor(
    files: readonly ParsedFile[],
    private readonly report: Reporter,
  ) {
    this.growth = new Growth(report);
    for (const { keyword, names } of files.flatMap((file) => file.broken)) {
      this.brokenKinds.add(keyword);
      for (const name of names) this.brokenNames.add(name);
    }
    const all = files.flatMap((file) => file.declarations).filter((one) => one.kind !== "scenario");
    const roles = all.filter(({ kind }) => kind === "role");
    const others = all.filter(({ kind }) => kind !== "role");
    this.nodes = uniqueByName(others, "a definition", report);
    for (const [name, node] of this.nodes) this.byName.set(name, this.declare(node));
    for (const [name, node] of uniqueByName(roles, "a role", report)) {
      this.roles.set(name, this.declare(node));
    }
    this.entries = [...this.byName.values(), ...this.roles.values()];
    for (const entry of this.all("enum")) {
      for (const member of entry.members.keys()) {
        const enums = this.enumsByMember.get(member) ?? [];
        enums.push(entry);
        this.enumsByMember.set(member, enums);
      }
    }
  }

  all<Of extends Kind>(...kinds: Of[]): CatalogueEntry<Of>[] {
    return this.entries.filter((entry) => isKind(entry, kinds));
  }

  /** Any definition but a role, with no error if there is none. */
  get(name: string): CatalogueEntry | undefined {
    return this.byName.get(name);
  }

  /** Reports why, if there is none of these kinds. */
  find<Of extends Kind>(name: Name, ...kinds: Of[]): CatalogueEntry<Of> | undefined {
    const entry = (kinds[0] === "role" ? this.roles : this.byName).get(name.text);
    if (entry && isKind(entry, kinds)) {
      this.report.refer(name.span, entry.node.name.span);
      return entry;
    }
    this.offer(name, ...kinds);
    const candidates = () => this.all(...kinds).map((candidate) => candidate.name);
    this.reportMissing(name, series(kinds, "or"), candidates);
    return undefined;
  }

  /** If the probe stands at this name, tells it of the definitions of these kinds. */
  offer(name: Name, ...kinds: Kind[]): void {
    this.report.probeAt(name)?.offer(declaredChoices(this.all(...kinds).map(({ node }) => node)));
  }

  /** It may be the name of a definition that has a syntax error. */
  isBroken(name: string): boolean {
    return this.brokenNames.has(name);
  }

  enumsWith(member: string): readonly CatalogueEntry[] {
    return this.enumsByMember.get(member) ?? [];
  }

  allMembers(): Iterable<string> {
    return this.enumsByMember.keys();
  }

  membersOf(enumName: string): Iterable<string> {
    return this.builtInEnums.get(enumName) ?? this.get(enumName)?.members.keys() ?? [];
  }

  hasMember(enumName: string, member: string): boolean {
    const builtIn = this.builtInEnums.get(enumName);
    return builtIn?.includes(member) ?? this.get(enumName)?.members.has(member) ?? false;
  }

  reportMissing({ text, span }: Name, wanted: string, candidates: () => Iterable<string>): void {
    if (this.isBroken(text)) return;
    const other = this.nodes.get(text) ?? this.roles.get(text)?.node;
    const hint = this.report.didYouMean(text, candidates);
    if (other && wanted !== "role") {
      const message = `\`${text}\` is ${article(other.kind)}, not ${article(wanted)}`;
      this.report.error("wrong-kind", span, message, hint);
    } else {
      this.report.error("unknown-name", span, `there is no ${wanted} called \`${text}\``, hint);
    }
  }

  private declare(node: syntax.Definition): CatalogueEntry {
    const { text: name, span } = node.name;
    if (node.kind !== "role" && SCALARS.has(name)) {
      this.report.error(
        "reserved-name",
        span,
        `\`${name}\` is a built-in type`,
        "choose another name",
      );
    }
    const outcomes = uniqueByName(
      "outcomes" in node ? node.outcomes : [],
      "an outcome",
      this.report,
    );
    return {
      name,
      node,
      slots:
        "fields" in node
          ? this.slotsOf(name, node.fields, "a field")
          : this.slotsOf(name, "parameters" in node ? node.parameters : [], "a parameter"),
      result: "result" in node && node.result ? this.resolve(node.result) : undefined,
      members: uniqueByName("members" in node ? node.members : [], "a member", this.report),
      outcomes: new Map(
        Array.from(outcomes, ([text, outcome]) => [
          text,
          { name: outcome.name, slots: this.slotsOf(text, outcome.fields, "a field") },
        ]),
      ),
      unit: createUnit(name),
    };
  }

  private slotsOf(owner: string, fields: readonly expression.Field[], noun: string): Slots {
    const slots = new Map<string, Slot>();
    for (const [name, node] of uniqueByName(fields, noun, this.report)) {
      const fallback = node.default && {
        unit: createUnit(`${owner}.${name}`),
        ir: { op: "literal" as const, value: null },
      };
      const field = { name, type: this.resolve(node.type) };
      this.report.fieldNames.set(field, node.name.span);
      slots.set(name, { node, field, fallback });
    }
    return slots;
  }

  private resolve(reference: expression.TypeReference): Type {
    if (reference.kind === "list") return listOf(this.resolve(reference.item));
    if (reference.kind === "optional") return optionalOf(this.resolve(reference.inner));
    const { text: name, span } = reference.name;
    const scalar = SCALARS.get(name);
    if (scalar) return scalar;
    const node = this.nodes.get(name);
    if (node && isType(node)) {
      this.report.refer(span, node.name.span);
      return { kind: node.kind === "enum" ? "enum" : "record", name };
    }
    this.report
      .probeAt(reference.name)
      ?.offer([
        ...plainChoices(SCALARS.keys(), "type"),
        ...declaredChoices([...this.nodes.values()].filter(isType)),
      ]);
    const familiar = FAMILIAR_TYPES.get(name.toLowerCase());
    if (familiar && !node && !this.isBroken(name)) {
      const message = `there is no type called \`${name}\``;
      this.report.error("unknown-name", span, message, this.report.meant(familiar));
    } else {
      this.reportMissing(reference.name, "type", () => [
        ...SCALARS.keys(),
        ...[...this.nodes].filter(([, other]) => isType(other)).map(([other]) => other),
      ]);
    }
    return UNKNOWN;
  }
}

/** What other languages call the built-in types. */
const FAMILIAR_TYPES = new Map(
  Object.entries({
    string: "Text",
    boolean: "Bool",
    integer: "Int",
    number: "Decimal",
    float: "Decimal",
    datetime: "Instant",
    timestamp: "Instant",
  }),
);

function isType({ kind }: syntax.Definition): boolean {
  return kind === "enum" || RECORD_KINDS.some((record) => record === kind);
}
