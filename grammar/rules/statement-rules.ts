import type { IOrAlt } from "chevrotain";
import { anyOf, KEYWORDS, keyword } from "../keywords.js";
import type { Expression } from "../syntax/expression.js";
import type { Name } from "../syntax/span.js";
import type { Block, Branch, Clause, Join, Statement, StepAction } from "../syntax/statement.js";
import * as token from "../tokens.js";
import { CalendarRules } from "./calendar-rules.js";
import { clauseWords } from "./clause-rules.js";
import type { Bare } from "./expression-rules.js";
import type { ParserRule } from "./token-rules.js";

type BareStep = StepAction & { name: Name; clauses: Clause[] };

const IN_BRANCH = clauseWords(["when"]);

export class StatementRules extends CalendarRules {
  /** In a workflow the word after `complete` is an outcome, even if it is also a keyword. */
  protected inWorkflow = false;
  /** In a flow with no result a keyword after `return` begins what follows, such as a timer. */
  protected returnsNothing = false;

  protected readonly block: ParserRule<Block> = this.RULE("block", () =>
    this.spanned(() => {
      this.CONSUME(token.LeftBrace);
      const statements = this.nested(() => this.items(this.statement));
      this.CONSUME(token.RightBrace, { ERR_MSG: "a statement or `}`" });
      return { statements };
    }),
  );

  protected readonly statement: ParserRule<Statement> = this.RULE("statement", () =>
    this.OR<Statement>([
      { ALT: () => this.nested(() => this.documented(() => this.OR2(this.steps))) },
      { ALT: () => this.spanned(() => this.OR3(this.actions)) },
    ]),
  );

  private readonly steps: IOrAlt<BareStep>[] = [
    { ALT: () => this.SUBRULE(this.callStep) },
    { ALT: () => this.SUBRULE(this.reviewStep) },
    { ALT: () => this.SUBRULE(this.sleepStep) },
    { ALT: () => this.SUBRULE(this.waitStep) },
    { ALT: () => this.SUBRULE(this.parallelStep) },
    { ALT: () => this.SUBRULE(this.eachStep) },
    { ALT: () => this.SUBRULE(this.repeatStep) },
  ];

  private readonly actions: IOrAlt<Bare<Exclude<Statement, { doc: unknown }>>>[] = [
    { ALT: () => this.SUBRULE(this.ifStatement) },
    { ALT: () => ({ kind: this.word("callAction"), call: this.SUBRULE(this.call) }) },
    { ALT: () => ({ kind: this.word("valueAction"), value: this.SUBRULE(this.expression) }) },
    {
      ALT: () => {
        this.CONSUME(keyword.let);
        return { kind: "let", name: this.SUBRULE(this.name), value: this.after(token.Equals, 1) };
      },
    },
    {
      ALT: () => ({
        kind: "set",
        target: this.after(keyword.set, 2),
        operator: this.CONSUME(token.Assignment).image as "=" | "+=",
        value: this.SUBRULE3(this.expression),
      }),
    },
    {
      ALT: () => {
        this.CONSUME(keyword.for);
        const item = this.SUBRULE2(this.name);
        const list = this.after(keyword.in, 4);
        return { kind: "for", item, list, body: this.SUBRULE(this.block) };
      },
    },
    {
      ALT: () => {
        this.CONSUME(keyword.complete);
        const call = this.OPTION({
          GATE: () => this.inWorkflow || !KEYWORDS.has(this.LA(1).image),
          DEF: () => this.SUBRULE2(this.call),
        });
        return { kind: "complete", call };
      },
    },
    {
      ALT: () => {
        this.CONSUME(keyword.return);
        const value = this.OPTION2({
          GATE: () =>
            !this.returnsNothing || this.at(anyOf.boolean) || !KEYWORDS.has(this.LA(1).image),
          DEF: () => this.SUBRULE5(this.expression),
        });
        return { kind: "return", value };
      },
    },
    {
      ALT: () => {
        this.CONSUME(keyword.compensate);
        return { kind: "compensate" };
      },
    },
  ];

  private readonly ifStatement: ParserRule<Statement & { kind: "if" }> = this.RULE(
    "ifStatement",
    () =>
      this.spanned(() => ({
        kind: "if",
        condition: this.after(keyword.if),
        whenTrue: this.SUBRULE(this.block),
        whenFalse: this.OPTION(() => {
          this.CONSUME(keyword.else);
          return this.OR<Block>({
            ERR_MSG: "`{` or `if`",
            DEF: [
              { ALT: () => this.SUBRULE2(this.block) },
              {
                ALT: () =>
                  this.spanned(() => ({
                    statements: [this.nested(() => this.SUBRULE(this.ifStatement))],
                  })),
              },
            ],
          });
        }),
      })),
  );

  /** `name =` */
  protected readonly assigned: ParserRule<Name> = this.RULE("assigned", () => {
    const name = this.SUBRULE(this.name);
    this.CONSUME(token.Equals);
    return name;
  });

  private readonly callStep: ParserRule<BareStep> = this.RULE("callStep", (): BareStep => ({
    kind: this.word("callStep"),
    name: this.SUBRULE(this.assigned),
    call: this.SUBRULE(this.call),
    clauses: this.optionalClauses(),
  }));

  private readonly reviewStep: ParserRule<BareStep> = this.RULE("reviewStep", (): BareStep => {
    this.CONSUME(keyword.review);
    const name = this.SUBRULE(this.assigned);
    const value = this.SUBRULE(this.expression);
    return { kind: "review", name, value, clauses: this.optionalClauses() };
  });

  private readonly sleepStep: ParserRule<BareStep> = this.RULE("sleepStep", (): BareStep => {
    this.CONSUME(keyword.sleep);
    const name = this.SUBRULE(this.assigned);
    return { kind: "sleep", name, ...this.SUBRULE(this.moment), clauses: this.optionalClauses() };
  });

  private readonly waitStep: ParserRule<BareStep> = this.RULE("waitStep", (): BareStep => {
    this.CONSUME(keyword.wait);
    const name = this.SUBRULE(this.name);
    const action = this.OR<StepAction>({
      ERR_MSG: "`=` or `until`",
      DEF: [
        { ALT: () => ({ kind: "wait until", condition: this.after(keyword.until) }) },
        { ALT: () => this.SUBRULE(this.awaited) },
      ],
    });
    return { ...action, name, clauses: this.optionalClauses() };
  });

  /** `= Message`. A condition in its place is taken too, so that the compiler can point to `until`. */
  private readonly awaited: ParserRule<StepAction> = this.RULE("awaited", (): StepAction => {
    const equals = this.spanFrom(this.CONSUME(token.Equals));
    const goesOn = (ahead: number) =>
      [token.Accessor, token.Operator, token.LeftParen].some((type) => this.at(type, ahead));
    const isCondition = () => goesOn(2) || (this.at(keyword.not) && goesOn(3));
    const condition = this.OPTION({ GATE: isCondition, DEF: () => this.SUBRULE(this.expression) });
    if (condition && !this.RECORDING_PHASE) return { kind: "wait until", condition, equals };
    return { kind: "wait", message: this.SUBRULE(this.name) };
  });

  private optionalClauses(): Clause[] {
    return this.OPTION(() => this.nested(() => this.SUBRULE(this.stepClauses))) ?? [];
  }

  private readonly join: ParserRule<Join> = this.RULE("join", () =>
    this.spanned(() => {
      this.CONSUME(keyword.join);
      const policy = this.OR<Join["policy"]>({
        ERR_MSG: "`all`, `any` or `quorum`",
        DEF: [{ ALT: () => this.word("joinPolicy") }, { ALT: () => this.after(keyword.quorum) }],
      });
      this.skipComma();
      const keepFirst = this.OPTION(() => this.CONSUME(keyword.keep));
      this.skipComma();
      const limit = this.OPTION2(() => this.after(keyword.limit, 1));
      this.skipComma();
      const keepLast = this.OPTION3(() => this.CONSUME2(keyword.keep));
      return { policy, keep: (keepFirst ?? keepLast) !== undefined, limit };
    }),
  );

  private readonly parallelStep: ParserRule<BareStep> = this.RULE("parallelStep", (): BareStep => {
    this.CONSUME(keyword.parallel);
    const name = this.SUBRULE(this.name);
    const join = this.SUBRULE(this.join);
    this.CONSUME(token.LeftBrace);
    const branches = this.nested(() => this.items(this.branch));
    return { kind: "parallel", name, join, branches, clauses: this.lastClauses("`branch`") };
  });

  private readonly branch: ParserRule<Branch> = this.RULE("branch", () =>
    this.documented(() => {
      this.CONSUME(keyword.branch);
      const name = this.SUBRULE(this.name);
      const needs = this.OPTION(() => {
        this.CONSUME(keyword.needs);
        return this.SUBRULE(this.names, { ARGS: [IN_BRANCH] });
      });
      return { name, needs: needs ?? [], when: this.guard(), body: this.SUBRULE(this.block) };
    }),
  );

  private readonly eachStep: ParserRule<BareStep> = this.RULE("eachStep", (): BareStep => {
    this.CONSUME(keyword.each);
    const name = this.SUBRULE(this.assigned);
    const item = this.SUBRULE(this.name);
    const list = this.after(keyword.in);
    this.skipComma();
    const key = this.OPTION(() => this.after(keyword.key, 1));
    this.skipComma();
    const follow = this.OPTION2(() => this.spanFrom(this.CONSUME(keyword.follow)));
    this.skipComma();
    const join = this.SUBRULE(this.join);
    const body = this.spanned(() => {
      this.CONSUME(token.LeftBrace);
      return { statements: this.nested(() => this.items(this.statement)) };
    });
    const clauses = this.lastClauses("a statement");
    return { kind: "each", name, item, list, key, follow, join, body, clauses };
  });

  /** The timers and `on failure` of a `parallel` or an `each`, and its closing brace. */
  private lastClauses(before: string): Clause[] {
    const clauses = this.nested(() => this.items(this.handler, 1));
    const expected = clauses.length === 0 ? before : "`after`, `remind`, `due`, `on failure`";
    this.CONSUME(token.RightBrace, { ERR_MSG: `${expected} or \`}\`` });
    return clauses;
  }

  private readonly repeatStep: ParserRule<BareStep> = this.RULE("repeatStep", (): BareStep => {
    this.CONSUME(keyword.repeat);
    const name = this.SUBRULE(this.name);
    this.CONSUME(keyword.up);
    const rounds = this.after(keyword.to);
    const body = this.SUBRULE(this.block);
    const until = this.after(keyword.until, 1);
    const otherwise = this.OPTION(() => {
      this.CONSUME(keyword.else);
      return this.SUBRULE2(this.block);
    });
    return { kind: "repeat", name, rounds, body, until, otherwise, clauses: [] };
  });

  /** `[when condition]` */
  protected guard(): Expression | undefined {
    this.skipComma();
    return this.OPTION9(() => this.after(keyword.when, 9));
  }
}
