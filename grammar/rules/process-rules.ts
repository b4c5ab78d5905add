import type { TokenType } from "chevrotain";
import { keyword } from "../keywords.js";
import type * as syntax from "../syntax/definition.js";
import type { Name } from "../syntax/span.js";
import * as token from "../tokens.js";
import { ScenarioRules } from "./scenario-rules.js";
import type { ParserRule } from "./token-rules.js";

/** The rules of processes and routers. */
export class ProcessRules extends ScenarioRules {
  private readonly processRule: ParserRule<syntax.Rule> = this.RULE("processRule", () =>
    this.documented(() => {
      const head = this.OR<Pick<syntax.Rule, "name" | "trigger">>([
        {
          ALT: () => {
            this.CONSUME(keyword.begin);
            return { name: undefined, trigger: this.SUBRULE(this.onTrigger) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(keyword.rule);
            const name = this.SUBRULE(this.name);
            return { name, trigger: this.SUBRULE(this.trigger) };
          },
        },
      ]);
      return { ...head, when: this.guard(), body: this.SUBRULE(this.block) };
    }),
  );

  private readonly trigger: ParserRule<syntax.Trigger> = this.RULE("trigger", (): syntax.Trigger =>
    this.OR<syntax.Trigger>({
      ERR_MSG: "`on`, `when` or `at`",
      DEF: [
        { ALT: () => this.SUBRULE(this.onTrigger) },
        { ALT: () => ({ kind: "at", at: this.after(keyword.at) }) },
        { GATE: () => this.at(keyword.when), ALT: () => ({ kind: "when" }) },
      ],
    }),
  );

  private readonly onTrigger: ParserRule<syntax.Trigger> = this.RULE(
    "onTrigger",
    (): syntax.Trigger => ({
      kind: "on",
      subject: this.nameAfter(keyword.on),
      outcome: this.OPTION(() => this.nameAfter(token.Dot, 1)),
      as: this.OPTION2(() => this.nameAfter(keyword.as, 2)),
    }),
  );

  private readonly route: ParserRule<syntax.Route> = this.RULE("route", () =>
    this.documented(() => ({
      name: this.nameAfter(keyword.rule),
      when: this.guard(),
      ask: this.OPTION(() => {
        this.CONSUME(keyword.ask);
        return { name: this.SUBRULE(this.assigned), call: this.SUBRULE(this.call) };
      }),
      body: this.SUBRULE(this.block),
    })),
  );

  protected readonly processRules = this.braced(
    "processRules",
    this.processRule,
    "`begin`, `rule`",
  );
  protected readonly routes = this.braced("routes", this.route, "`rule`");

  /** A token and the name after it. `index` tells apart several uses in one rule. */
  protected nameAfter(introduction: TokenType, index = 0): Name {
    this.consume(index, introduction);
    return this.subrule(index, this.name);
  }
}
