import { EOF } from "../chevrotain.js";
import { keyword } from "../keywords.js";
import type { Expression } from "../syntax/expression.js";
import type { Scenario, ScenarioAction, ScenarioLine, Subject } from "../syntax/scenario.js";
import * as token from "../tokens.js";
import { DecisionRules } from "./decision-rules.js";
import type { ParserRule } from "./token-rules.js";

export class ScenarioRules extends DecisionRules {
  protected readonly scenario: ParserRule<Scenario> = this.RULE("scenario", (): Scenario =>
    this.documented(() => {
      this.CONSUME(keyword.scenario);
      return { kind: "scenario", title: this.SUBRULE(this.text), lines: this.SUBRULE(this.lines) };
    }),
  );

  private readonly line: ParserRule<ScenarioLine> = this.RULE("line", () =>
    this.spanned(() =>
      this.OR<ScenarioAction>({
        ERR_MSG: "a line of a scenario",
        DEF: [
          { ALT: () => this.SUBRULE(this.stubLine) },
          { ALT: () => this.SUBRULE(this.publishLine) },
          { ALT: () => this.SUBRULE(this.decisionLine) },
          { ALT: () => this.SUBRULE(this.expectLine) },
          { ALT: () => this.SUBRULE(this.loadLine) },
          { ALT: () => ({ kind: this.word("callLine"), call: this.SUBRULE(this.call) }) },
          { ALT: () => this.SUBRULE(this.stopLine) },
          { ALT: () => this.SUBRULE(this.advanceLine) },
          {
            ALT: () => {
              this.CONSUME(keyword.deliver);
              const step = this.SUBRULE(this.subject);
              this.CONSUME(keyword.as);
              return { kind: "deliver", step, state: this.SUBRULE(this.name) };
            },
          },
          {
            ALT: () => {
              this.CONSUME(keyword.refused);
              const code = this.SUBRULE2(this.name);
              return { kind: "refused", code, line: this.nested(() => this.SUBRULE(this.line)) };
            },
          },
        ],
      }),
    ),
  );

  private readonly lines = this.braced("lines", this.line, "a line of a scenario");

  private readonly stubLine: ParserRule<ScenarioAction> = this.RULE(
    "stubLine",
    (): ScenarioAction => {
      this.CONSUME(keyword.stub);
      const skill = this.SUBRULE(this.name);
      const waits = this.OPTION5(() => this.CONSUME(keyword.wait)) !== undefined;
      const takes = this.OPTION(() => this.after(keyword.takes));
      const result = this.OPTION2(() => this.after(token.Equals, 1));
      const fails = this.OPTION3({
        GATE: () => result === undefined,
        DEF: () => ({
          why: this.after(keyword.fails, 2),
          times: this.OPTION4({
            GATE: () => this.atCount(),
            DEF: () => {
              const times = this.SUBRULE(this.count);
              this.CONSUME(keyword.times);
              return times;
            },
          }),
        }),
      });
      return { kind: "stub", skill, waits, takes, result, fails };
    },
  );

  private readonly advanceLine: ParserRule<ScenarioAction> = this.RULE(
    "advanceLine",
    (): ScenarioAction => {
      this.CONSUME(keyword.advance);
      const isTo =
        this.OPTION({
          // A pack may have a function of that name.
          GATE: () => !this.at(token.LeftParen, 2),
          DEF: () => this.CONSUME(keyword.to),
        }) !== undefined;
      const value = this.SUBRULE(this.expression);
      return isTo ? { kind: "advance to", to: value } : { kind: "advance", by: value };
    },
  );

  private readonly stopLine: ParserRule<ScenarioAction> = this.RULE(
    "stopLine",
    (): ScenarioAction => {
      const kind = this.OR<"fail" | "cancel">([
        { ALT: () => this.CONSUME(keyword.fail).image as "fail" },
        { ALT: () => this.CONSUME(keyword.cancel).image as "cancel" },
      ]);
      const [step, why] = [this.SUBRULE(this.subject), this.SUBRULE(this.text)];
      const code = this.OPTION({ GATE: () => kind === "fail", DEF: () => this.after(keyword.as) });
      return { kind, step, why, code };
    },
  );

  private readonly loadLine: ParserRule<ScenarioAction> = this.RULE(
    "loadLine",
    (): ScenarioAction => {
      this.CONSUME(keyword.load);
      return { kind: "load", table: this.SUBRULE(this.name), rows: this.SUBRULE(this.expression) };
    },
  );

  private readonly publishLine: ParserRule<ScenarioAction> = this.RULE(
    "publishLine",
    (): ScenarioAction => {
      this.CONSUME(keyword.publish);
      const call = this.SUBRULE(this.call);
      let id: Expression | undefined;
      let thread: Expression | undefined;
      let step: Subject | undefined;
      this.MANY(() =>
        this.OR({
          ERR_MSG: "each of `id`, `thread` and `for` at most once",
          DEF: [
            { GATE: () => !id, ALT: () => void (id = this.after(keyword.id)) },
            { GATE: () => !thread, ALT: () => void (thread = this.after(keyword.thread, 1)) },
            {
              GATE: () => !step,
              ALT: () => {
                this.CONSUME(keyword.for);
                step = this.SUBRULE(this.subject);
              },
            },
          ],
        }),
      );
      return { kind: "publish", call, id, thread, for: step };
    },
  );

  private readonly decisionLine: ParserRule<ScenarioAction> = this.RULE(
    "decisionLine",
    (): ScenarioAction => {
      const decision = this.OR<
        Omit<ScenarioAction & { kind: "approve" | "retry" | "reject" | "correct" | "finish" }, "by">
      >([
        {
          ALT: () => ({
            kind: this.word("plainDecision"),
            step: this.SUBRULE(this.subject),
            value: undefined,
          }),
        },
        {
          ALT: () => {
            this.CONSUME(keyword.reject);
            const step = this.SUBRULE1(this.subject);
            return { kind: "reject", step, value: this.SUBRULE(this.text) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(keyword.correct);
            const step = this.SUBRULE2(this.subject);
            return { kind: "correct", step, value: this.after(keyword.with, 2) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(keyword.finish);
            const step = this.SUBRULE3(this.subject);
            return { kind: "finish", step, value: this.OPTION(() => this.after(keyword.with, 3)) };
          },
        },
      ]);
      return { ...decision, by: this.OPTION2(() => this.after(keyword.by)) };
    },
  );

  private readonly expectLine: ParserRule<ScenarioAction> = this.RULE(
    "expectLine",
    (): ScenarioAction => {
      this.CONSUME(keyword.expect);
      return this.OR<ScenarioAction>({
        ERR_MSG: "an expression",
        DEF: [
          {
            GATE: () => this.atSubjectOfIs(),
            ALT: () => {
              const subject = this.SUBRULE(this.subject);
              this.CONSUME(keyword.is);
              return { kind: "expect state", subject, state: this.SUBRULE(this.name) };
            },
          },
          { ALT: () => ({ kind: "expect", condition: this.SUBRULE(this.expression) }) },
        ],
      });
    },
  );

  private readonly subject: ParserRule<Subject> = this.RULE("subject", () =>
    this.spanned(() => {
      const names = [this.SUBRULE(this.name)];
      this.MANY2(() => {
        this.CONSUME(token.Dot);
        names.push(this.SUBRULE2(this.name));
      });
      const keys: Expression[] = [];
      this.MANY(() => keys.push(this.SUBRULE(this.subscript)));
      return { qualifiers: names.slice(0, -1), name: names.at(-1)!, keys };
    }),
  );

  private atSubjectOfIs(): boolean {
    let ahead = 2;
    while (this.at(token.Dot, ahead)) ahead += 2;
    for (let depth = 0; depth > 0 || this.at(token.LeftBracket, ahead); ahead += 1) {
      if (this.at(EOF, ahead)) return false;
      if (this.at(token.LeftBracket, ahead)) depth += 1;
      else if (this.at(token.RightBracket, ahead)) depth -= 1;
    }
    return this.at(keyword.is, ahead);
  }
}
