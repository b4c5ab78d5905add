import type { IToken, TokenType } from "chevrotain";
import { EOF } from "../chevrotain.js";
import { keyword } from "../keywords.js";
import type * as syntax from "../syntax/definition.js";
import type { Field, TypeReference } from "../syntax/expression.js";
import type { Name } from "../syntax/span.js";
import type { Clause, Statement } from "../syntax/statement.js";
import * as token from "../tokens.js";
import { clauseWords } from "./clause-rules.js";
import { ProcessRules } from "./process-rules.js";
import type { ParserRule, ParserInput } from "./token-rules.js";

type Named = syntax.DefinitionBody & { name: Name };

const NO_CLAUSES = clauseWords([]);
const IN_TABLE = clauseWords(["range", "sample"]);

/** The last layer, and so the whole grammar. */
export class DefinitionRules extends ProcessRules {
  /** Validation proves the grammar unambiguous. It is slow, so only a test asks for it. */
  constructor({ validate }: { validate: boolean }) {
    super(validate);
    this.performSelfAnalysis();
  }

  /** Adds each whole declaration to `declarations`, up to the first error. */
  read(source: ParserInput, tokens: IToken[], declarations: syntax.Declaration[]): void {
    this.begin(source, tokens);
    this.inWorkflow = false;
    this.returnsNothing = false;
    this.file(declarations);
  }

  private readonly file: ParserRule<void, [syntax.Declaration[]]> = this.RULE(
    "file",
    (declarations) => {
      this.MANY(() => {
        const declaration = this.OR<syntax.Declaration>([
          { ALT: () => this.SUBRULE(this.scenario) },
          { ALT: () => this.SUBRULE(this.definition) },
        ]);
        this.ACTION(() => declarations.push(declaration));
      });
      this.CONSUME(EOF, { ERR_MSG: "a definition" });
    },
  );

  private readonly definition: ParserRule<syntax.Definition> = this.RULE("definition", () =>
    this.documented(() =>
      this.OR<Named>(
        [
          this.enumDefinition,
          this.typeDefinition,
          this.caseDefinition,
          this.messageDefinition,
          this.constDefinition,
          this.functionDefinition,
          this.decisionDefinition,
          this.tableDefinition,
          this.calendarDefinition,
          this.roleDefinition,
          this.toolDefinition,
          this.channelDefinition,
          this.skillDefinition,
          this.workflowDefinition,
          this.flowDefinition,
          this.processDefinition,
          this.routerDefinition,
          this.scheduleDefinition,
        ].map((rule) => ({ ALT: () => this.SUBRULE(rule) })),
      ),
    ),
  );

  private readonly member: ParserRule<syntax.Member> = this.RULE("member", () =>
    this.documented(() => ({ name: this.SUBRULE(this.name) })),
  );

  private readonly members = this.braced("members", this.member, "a member");

  private readonly enumDefinition: ParserRule<Named> = this.RULE("enumDefinition", (): Named => ({
    kind: "enum",
    name: this.nameAfter(keyword.enum),
    members: this.SUBRULE(this.members),
  }));

  private readonly caseIndex: ParserRule<syntax.Index> = this.RULE("caseIndex", () =>
    this.documented(() => ({
      name: this.nameAfter(keyword.index),
      value: this.after(token.Equals),
    })),
  );

  private readonly shape: ParserRule<syntax.Shape> = this.RULE("shape", () => {
    const fields: Field[] = [];
    const clauses: Clause[] = [];
    const indexes: syntax.Index[] = [];
    this.CONSUME(token.LeftBrace);
    this.MANY(() => {
      this.OR([
        {
          GATE: () => !this.at(token.Colon, 2),
          ALT: () => clauses.push(this.SUBRULE(this.ensureClause)),
        },
        {
          GATE: () => !this.at(token.Colon, 2),
          ALT: () => indexes.push(this.SUBRULE(this.caseIndex)),
        },
        { ALT: () => fields.push(this.SUBRULE(this.field)) },
      ]);
      this.skipComma();
    });
    this.CONSUME(token.RightBrace, { ERR_MSG: "a field or `}`" });
    return { fields, clauses, indexes };
  });

  private readonly typeDefinition: ParserRule<Named> = this.RULE("typeDefinition", (): Named => ({
    kind: "type",
    name: this.nameAfter(keyword.type),
    ...this.SUBRULE(this.shape),
  }));

  private readonly caseDefinition: ParserRule<Named> = this.RULE("caseDefinition", (): Named => {
    const name = this.nameAfter(keyword.case);
    this.CONSUME(keyword.key);
    const key = this.SUBRULE(this.names, { ARGS: [NO_CLAUSES] });
    return { kind: "case", name, key, ...this.SUBRULE(this.shape) };
  });

  private readonly messageDefinition: ParserRule<Named> = this.RULE(
    "messageDefinition",
    (): Named => {
      const name = this.nameAfter(keyword.message);
      this.CONSUME(keyword.for);
      const every = this.OPTION3({
        GATE: () => this.isEveryCase(),
        DEF: () => this.spanFrom(this.CONSUME(keyword.every)),
      });
      const caseType = this.SUBRULE2(this.name);
      this.skipComma();
      const by = this.OPTION4(() => this.heading(keyword.by, 1));
      const keep = this.OPTION(() => this.after(keyword.keep));
      this.skipComma();
      const broadcast = this.OPTION2(() => this.CONSUME(keyword.broadcast)) !== undefined;
      const shape = this.SUBRULE(this.shape);
      return { kind: "message", name, caseType, every, by, keep, broadcast, ...shape };
    },
  );

  /** A case type may itself be called `every`. */
  private isEveryCase(): boolean {
    const clauseFollows = [keyword.by, keyword.keep, keyword.broadcast].some((it) =>
      this.at(it, 2),
    );
    const byFollows = this.at(keyword.by, 3) && this.at(token.Identifier, 4);
    return this.at(token.Identifier, 2) && (!clauseFollows || byFollows);
  }

  private readonly tableRange: ParserRule<syntax.TableRange> = this.RULE("tableRange", () =>
    this.spanned(() => {
      const opening = this.CONSUME(token.RangeOpen).image;
      const from = { field: this.SUBRULE(this.name), included: opening === "[" };
      this.CONSUME(token.DotDot);
      const field = this.SUBRULE2(this.name);
      return { from, to: { field, included: this.CONSUME(token.RangeClose).image === "]" } };
    }),
  );

  private readonly tableDefinition: ParserRule<Named> = this.RULE("tableDefinition", (): Named => {
    const name = this.nameAfter(keyword.table);
    const key = this.OPTION(() => {
      this.CONSUME(keyword.key);
      return this.SUBRULE(this.names, { ARGS: [IN_TABLE] });
    });
    this.skipComma();
    const ranges: syntax.TableRange[] = [];
    this.MANY(() => {
      this.CONSUME(keyword.range);
      ranges.push(this.SUBRULE(this.tableRange));
      this.skipComma();
    });
    const sample = this.OPTION2(() => {
      this.CONSUME(keyword.sample);
      return this.SUBRULE(this.text);
    });
    return { kind: "table", name, key: key ?? [], ranges, sample, ...this.SUBRULE(this.shape) };
  });

  private readonly parameterList: ParserRule<Field[]> = this.RULE("parameterList", () => {
    this.CONSUME(token.LeftParen);
    const parameters = this.items(this.field);
    this.CONSUME(token.RightParen, { ERR_MSG: "a parameter or `)`" });
    return parameters;
  });

  private parameters(): Field[] {
    return this.OPTION8(() => this.SUBRULE(this.parameterList)) ?? [];
  }

  private result(): TypeReference {
    this.CONSUME(token.Arrow);
    return this.SUBRULE(this.typeReference);
  }

  /** One part of a definition's first line, such as `for BOOKING`. */
  private heading(introduction: TokenType, index: number): Name {
    const name = this.nameAfter(introduction, index);
    this.skipComma();
    return name;
  }

  private failurePolicy(): syntax.Policy | undefined {
    return this.OPTION(() => {
      this.CONSUME(keyword.on);
      this.CONSUME(keyword.failure);
      return this.spanned(() => ({ text: this.word("policy") }));
    });
  }

  private readonly constDefinition: ParserRule<Named> = this.RULE("constDefinition", (): Named => {
    const name = this.nameAfter(keyword.const);
    this.CONSUME(token.Colon);
    const result = this.SUBRULE(this.typeReference);
    return { kind: "const", name, result, body: this.after(token.Equals, 1) };
  });

  private readonly functionDefinition: ParserRule<Named> = this.RULE(
    "functionDefinition",
    (): Named => ({
      kind: "function",
      name: this.nameAfter(keyword.function),
      parameters: this.parameters(),
      result: this.result(),
      body: this.after(token.Equals),
    }),
  );

  private readonly decisionDefinition: ParserRule<Named> = this.RULE(
    "decisionDefinition",
    (): Named => ({
      kind: "decision",
      name: this.nameAfter(keyword.decision),
      parameters: this.parameters(),
      result: this.result(),
      ...this.SUBRULE(this.table),
    }),
  );

  private readonly roleDefinition: ParserRule<Named> = this.RULE("roleDefinition", (): Named => ({
    kind: "role",
    name: this.nameAfter(keyword.role),
    clauses: this.OPTION(() => this.SUBRULE(this.roleClauses)) ?? [],
  }));

  private readonly toolDefinition: ParserRule<Named> = this.RULE("toolDefinition", (): Named => ({
    kind: "tool",
    name: this.nameAfter(keyword.tool),
    parameters: this.parameters(),
    result: this.OPTION(() => this.result()),
  }));

  private readonly channelDefinition: ParserRule<Named> = this.RULE(
    "channelDefinition",
    (): Named => ({
      kind: "channel",
      name: this.nameAfter(keyword.channel),
      parameters: this.parameters(),
      clauses: this.OPTION(() => this.SUBRULE(this.channelClauses)) ?? [],
    }),
  );

  private readonly skillDefinition: ParserRule<Named> = this.RULE("skillDefinition", (): Named => ({
    kind: "skill",
    name: this.nameAfter(keyword.skill),
    parameters: this.parameters(),
    result: this.OPTION(() => this.result()),
    clauses: this.SUBRULE(this.skillClauses),
  }));

  private readonly outcome: ParserRule<syntax.Outcome> = this.RULE("outcome", () =>
    this.documented(() => ({ name: this.nameAfter(keyword.outcome), fields: this.parameters() })),
  );

  private readonly workflowDefinition: ParserRule<Named> = this.RULE(
    "workflowDefinition",
    (): Named => {
      const name = this.nameAfter(keyword.workflow);
      const parameters = this.parameters();
      const caseType = this.heading(keyword.for, 1);
      const owner = this.heading(keyword.owner, 2);
      const onFailure = this.failurePolicy();
      const outcomes: syntax.Outcome[] = [];
      const statements: Statement[] = [];
      const first = this.CONSUME(token.LeftBrace);
      this.inWorkflow = true;
      this.MANY(() => {
        this.OR([
          { ALT: () => outcomes.push(this.SUBRULE(this.outcome)) },
          { ALT: () => statements.push(this.SUBRULE(this.statement)) },
        ]);
        this.skipComma();
      });
      this.inWorkflow = false;
      this.CONSUME(token.RightBrace, { ERR_MSG: "a statement or `}`" });
      const body = { statements, span: this.spanFrom(first) };
      return { kind: "workflow", name, parameters, caseType, owner, onFailure, outcomes, body };
    },
  );

  private readonly flowDefinition: ParserRule<Named> = this.RULE("flowDefinition", (): Named => {
    const name = this.nameAfter(keyword.flow);
    const parameters = this.parameters();
    const caseType = this.OPTION(() => this.heading(keyword.for, 1));
    const result = this.OPTION2(() => this.result());
    this.returnsNothing = result === undefined;
    const body = this.SUBRULE(this.block);
    this.returnsNothing = false;
    return { kind: "flow", name, parameters, caseType, result, body };
  });

  private readonly processDefinition: ParserRule<Named> = this.RULE(
    "processDefinition",
    (): Named => ({
      kind: "process",
      name: this.nameAfter(keyword.process),
      caseType: this.heading(keyword.for, 1),
      onFailure: this.failurePolicy(),
      rules: this.SUBRULE(this.processRules),
    }),
  );

  private readonly routerDefinition: ParserRule<Named> = this.RULE(
    "routerDefinition",
    (): Named => ({
      kind: "router",
      name: this.nameAfter(keyword.router),
      channel: this.heading(keyword.for, 1),
      post: this.heading(keyword.as, 2),
      owner: this.heading(keyword.owner, 3),
      rules: this.SUBRULE(this.routes),
    }),
  );

  private readonly scheduleDefinition: ParserRule<Named> = this.RULE(
    "scheduleDefinition",
    (): Named => {
      const name = this.nameAfter(keyword.schedule);
      const cron = this.nameOrText('a cron text in quotes, such as "0 2 * * *"', 3);
      this.skipComma();
      this.CONSUME(keyword.in, { ERR_MSG: '`in` and a time zone, such as `in "Asia/Bangkok"`' });
      const zone = this.nameOrText('a time zone, such as "Asia/Bangkok"', 1);
      this.skipComma();
      const catchUp = this.OPTION(() => [this.CONSUME(keyword.catch), this.CONSUME(keyword.up)]);
      this.skipComma();
      const as = this.OPTION2(() => this.heading(keyword.as, 3));
      const body = this.SUBRULE(this.block);
      return { kind: "schedule", name, cron, zone, catchUp: catchUp !== undefined, as, body };
    },
  );
}
