import type { Name, Span } from "../../../../grammar/syntax/span.js";
import type { Role, Skill } from "../../../ir/definition.js";
import type { Entry } from "../catalogue.js";
import type { Checker } from "../scope.js";
import { describeTableRead } from "../table-reads.js";
import { inherit, type Unit } from "../unit.js";

/** The roles and the skills, which are lowered before any body that uses them. */
export interface Staff {
  readonly roles: ReadonlyMap<string, Role>;
  readonly skills: ReadonlyMap<string, Skill>;
}

/** Reports what a workflow or a router does beyond its role. Silent if the role was not found. */
export class Capabilities {
  private readonly role: Role | undefined;
  private readonly declared: Span | undefined;

  constructor(
    owner: Name,
    private readonly caseType: Entry<"case"> | undefined,
    private readonly staff: Staff,
    private readonly checker: Checker,
  ) {
    this.declared = checker.catalogue.find(owner, "role")?.node.name.span;
    this.role = staff.roles.get(owner.text);
  }

  ownWorkflow({ span }: Name): void {
    if (this.role?.owner !== undefined) return;
    const fault = "owns a workflow, so it needs an accountable person";
    this.refuse("role-needs-owner", span, fault, 'owner "name"');
  }

  mayRead(fact: string): boolean {
    return this.isKey(fact) || allows(this.role?.reads, fact) || this.mayWrite(fact);
  }

  mayWrite(fact: string): boolean {
    return allows(this.role?.writes, fact);
  }

  maySend(channel: string): boolean {
    return allows(this.role?.channels, channel);
  }

  mayRun(skill: string): boolean {
    return this.toolsLacking(skill).length === 0;
  }

  read({ text }: Name, use: Span): void {
    if (this.mayRead(text)) return;
    this.refuse("role-cannot-read", use, `may not read \`${text}\``, `reads ${text}`);
  }

  write({ text }: Name, use: Span): void {
    if (this.mayWrite(text)) return;
    const writer = [...this.staff.roles.values()].find((role) => allows(role.writes, text));
    const otherwise = writer ? `, or hand off to a workflow of ${writer.name}` : "";
    this.refuse("role-cannot-write", use, `may not write \`${text}\``, `writes ${text}`, otherwise);
  }

  send({ text, span }: Name): void {
    if (this.maySend(text)) return;
    this.refuse("role-cannot-send", span, `may not send to ${text}`, `channels ${text}`);
  }

  run({ text, span }: Name): void {
    for (const tool of this.toolsLacking(text)) {
      const fault = `may not use \`${tool}\`, a tool of ${text}`;
      this.refuse("role-cannot-use", span, fault, `tools ${tool}`);
    }
  }

  /** Once the whole of a body has been checked, as this unit. */
  lookUp(unit: Unit): void {
    inherit(unit);
    for (const [table, reading] of unit.tables) {
      if (!this.role || allows(this.role.tables, table)) continue;
      const fault = `may not read ${describeTableRead(table, reading)}`;
      this.refuse("role-cannot-look-up", reading.span, fault, `tables ${table}`);
    }
  }

  private isKey(fact: string): boolean {
    return this.caseType?.node.key.some(({ text }) => text === fact) === true;
  }

  private toolsLacking(skill: string): string[] {
    const tools = this.staff.skills.get(skill)?.tools ?? [];
    return tools.filter((tool) => !allows(this.role?.tools, tool));
  }

  private refuse(code: string, span: Span, fault: string, clause: string, otherwise = ""): void {
    if (!this.role || !this.declared) return;
    const { report } = this.checker;
    const { name } = this.role;
    const hint = `add \`${clause}\` to role ${name} (${report.cite(this.declared)})${otherwise}`;
    report.error(code, span, `${name} ${fault}`, hint);
    report.fix({ kind: "grant", definition: this.declared, clause });
  }
}

function allows(granted: "*" | readonly string[] | undefined, name: string): boolean {
  return granted === "*" || granted?.includes(name) === true;
}
