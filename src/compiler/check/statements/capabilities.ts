import type { Name, Span } from "../../../../grammar/syntax/span.js";
import type { Role, Skill } from "../../../ir/definition.js";
import type { CatalogueEntry } from "../catalogue.js";
import type { Checker } from "../scope.js";
import { describeTableRead } from "../table-reads.js";
import { inherit, type Unit } from "../unit.js";

/** The roles and the skills, which are lowered before any body that uses them. */
export interface Staff {
  readonly roles: ReadonlyMap<string, Role>;
  readonly skills: ReadonlyMap<string, Skill>;
}

/** Something that a flow does, which the role of each workflow that calls it must allow. */
export interface Demand {
  readonly to: "read" | "write" | "send" | "run";
  readonly name: string;
  readonly span: Span;
}

/**
 * Reports what a workflow or a router does beyond its role. Silent if the role was not found.
 * A flow has no owner. It may do anything, and what it does is noted for its calls.
 */
export class Capabilities {
  readonly demands = new Map<string, Demand>();
  private readonly role: Role | undefined;
  private readonly declared: Span | undefined;
  /** The call that is being checked. */
  private calling: Name | undefined;

  constructor(
    private readonly owner: Name | undefined,
    private readonly caseType: CatalogueEntry<"case"> | undefined,
    private readonly staff: Staff,
    private readonly checker: Checker,
  ) {
    this.declared = owner && checker.catalogue.find(owner, "role")?.node.name.span;
    this.role = owner && staff.roles.get(owner.text);
  }

  /** What the role does not allow is reported at the call, since other callers may be allowed it. */
  call(flow: Name, demands: readonly Demand[]): void {
    this.calling = flow;
    for (const { to, name, span } of demands) this[to]({ text: name, span }, span);
    this.calling = undefined;
  }

  ownWorkflow({ span }: Name): void {
    if (this.role?.owner !== undefined) return;
    const fault = "owns a workflow, so it needs an accountable person";
    this.refuse("role-needs-owner", span, fault, 'owner "name"');
  }

  mayRead(fact: string): boolean {
    return this.isKey(fact) || this.grants("reads", fact) || this.mayWrite(fact);
  }

  mayWrite(fact: string): boolean {
    return this.grants("writes", fact);
  }

  maySend(channel: string): boolean {
    return this.grants("channels", channel);
  }

  mayRun(skill: string): boolean {
    return this.toolsLacking(skill).length === 0;
  }

  read({ text }: Name, use: Span): void {
    this.note("read", text, use);
    if (this.mayRead(text)) return;
    this.refuse("role-cannot-read", use, `may not read \`${text}\``, `reads ${text}`);
  }

  write({ text }: Name, use: Span): void {
    this.note("write", text, use);
    if (this.mayWrite(text)) return;
    const writer = [...this.staff.roles.values()].find((role) => allows(role.writes, text));
    const otherwise = writer ? `, or hand off to a workflow of ${writer.name}` : "";
    this.refuse("role-cannot-write", use, `may not write \`${text}\``, `writes ${text}`, otherwise);
  }

  send({ text, span }: Name): void {
    this.note("send", text, span);
    if (this.maySend(text)) return;
    this.refuse("role-cannot-send", span, `may not send to ${text}`, `channels ${text}`);
  }

  run({ text, span }: Name): void {
    this.note("run", text, span);
    for (const tool of this.toolsLacking(text)) {
      const fault = `may not use \`${tool}\`, a tool of ${text}`;
      this.refuse("role-cannot-use", span, fault, `tools ${tool}`);
    }
  }

  /** Once the whole of a body has been checked, as this unit. */
  lookUp(unit: Unit): void {
    inherit(unit);
    for (const [table, reading] of unit.tables) {
      if (!this.role || reading.isByCalendar || allows(this.role.tables, table)) continue;
      const fault = `may not read ${describeTableRead(table, reading)}`;
      this.refuse("role-cannot-look-up", reading.span, fault, `tables ${table}`);
    }
  }

  private note(to: Demand["to"], name: string, span: Span): void {
    const key = `${to} ${name}`;
    if (!this.owner && !this.demands.has(key)) this.demands.set(key, { to, name, span });
  }

  private grants(clause: "reads" | "writes" | "channels" | "tools", name: string): boolean {
    return !this.owner || allows(this.role?.[clause], name);
  }

  private isKey(fact: string): boolean {
    return this.caseType?.node.key.some(({ text }) => text === fact) === true;
  }

  private toolsLacking(skill: string): string[] {
    const tools = this.staff.skills.get(skill)?.tools ?? [];
    return tools.filter((tool) => !this.grants("tools", tool));
  }

  private refuse(code: string, span: Span, fault: string, clause: string, otherwise = ""): void {
    if (!this.role || !this.declared) return;
    const { report } = this.checker;
    const { name } = this.role;
    const hint = `add \`${clause}\` to role ${name} (${report.cite(this.declared)})${otherwise}`;
    const { calling } = this;
    const through = calling ? `, as ${calling.text} does (${report.cite(span)})` : "";
    report.error(code, calling?.span ?? span, `${name} ${fault}${through}`, hint);
    report.fix({ kind: "grant", definition: this.declared, clause });
  }
}

function allows(granted: "*" | readonly string[] | undefined, name: string): boolean {
  return granted === "*" || granted?.includes(name) === true;
}
