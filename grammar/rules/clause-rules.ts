import type { IOrAlt } from "chevrotain";
import { anyOf, keyword } from "../keywords.js";
import { WORD_GROUPS } from "../words.js";
import type { Name } from "../syntax/span.js";
import type { Amount, Block, Clause, FailurePolicy, Moment } from "../syntax/statement.js";
import * as token from "../tokens.js";
import { type Bare, ExpressionRules } from "./expression-rules.js";
import type { ClauseWords, ParserRule } from "./token-rules.js";

export function clauseWords(
  withMore: readonly string[],
  alone: readonly string[] = [],
): ClauseWords {
  return (word) => {
    if (alone.includes(word)) return "alone";
    return withMore.includes(word) ? "with more" : undefined;
  };
}

const { access, grant, skillFlag, skillName, skillValue, stepValue } = WORD_GROUPS;
export const ROLE_WORDS = [...access, ...grant, "owner", "scope", "context", "budget"];
const ROLE_CLAUSE_WORDS = clauseWords(ROLE_WORDS);
const IN_ROLE: ClauseWords = (word) => (word === "alerts" ? "with `to`" : ROLE_CLAUSE_WORDS(word));
const SKILL_WORDS = clauseWords(
  [...skillValue, ...skillName, "tools", "evidence", "ensure"],
  skillFlag,
);
const IN_SKILL: ClauseWords = (word) => (word === "rate" ? "with a rate" : SKILL_WORDS(word));
const IN_STEP = clauseWords(
  [...stepValue, "by", "ensure", "undo", "attach", "after", "remind", "due", "on"],
  ["await"],
);

type Alternatives = IOrAlt<Bare<Clause>>[];

export abstract class ClauseRules extends ExpressionRules {
  protected abstract readonly block: ParserRule<Block>;

  protected readonly ensureClause: ParserRule<Clause> = this.RULE("ensureClause", () =>
    this.spanned(() => ({
      kind: "ensure",
      condition: this.after(keyword.ensure),
      about: this.OPTION(() => this.after(keyword.for, 2)),
      message: this.after(keyword.else, 1),
    })),
  );

  protected readonly moment: ParserRule<Moment> = this.RULE("moment", () => ({
    at: this.SUBRULE(this.expression),
    calendar: this.OPTION(() => {
      this.CONSUME(keyword.of);
      return this.SUBRULE(this.name);
    }),
  }));

  /** In `remind every { … }`, `remind every + 1h` and `remind every of OFFICE`, it is a value. */
  private isEveryAName(): boolean {
    const isFollowed = [token.LeftBrace, token.Operator, token.Accessor].some((it) =>
      this.at(it, 2),
    );
    return (
      isFollowed ||
      (this.at(keyword.of, 2) && this.at(token.Identifier, 3) && this.at(token.LeftBrace, 4))
    );
  }

  /** What may end a `parallel` or an `each`, as well as stand on any other step. */
  protected readonly handler: ParserRule<Clause> = this.RULE("handler", () =>
    this.clause([
      {
        ALT: () => {
          this.CONSUME(keyword.after);
          return { kind: "after", ...this.SUBRULE(this.moment), body: this.SUBRULE(this.block) };
        },
      },
      {
        ALT: () => {
          this.CONSUME(keyword.remind);
          const every = this.OPTION({
            GATE: () => !this.isEveryAName(),
            DEF: () => this.CONSUME(keyword.every),
          });
          const moment = this.SUBRULE1(this.moment);
          return {
            kind: every ? "remind every" : "remind",
            ...moment,
            body: this.SUBRULE1(this.block),
          };
        },
      },
      {
        ALT: () => {
          this.CONSUME(keyword.due);
          return { kind: "due", ...this.SUBRULE2(this.moment) };
        },
      },
      {
        ALT: () => {
          this.CONSUME(keyword.on);
          return this.SUBRULE(this.reaction);
        },
      },
    ]),
  );

  private readonly reaction: ParserRule<Bare<Clause>> = this.RULE("reaction", (): Bare<Clause> =>
    this.OR<Bare<Clause>>({
      ERR_MSG: "`failure` or `reject`",
      DEF: [
        {
          ALT: () => {
            this.CONSUME(keyword.reject);
            return { kind: "on reject", body: this.SUBRULE(this.block) };
          },
        },
        {
          ALT: () => {
            this.CONSUME(keyword.failure);
            const response = this.OR2<FailurePolicy | Block>({
              ERR_MSG: "`hold`, `review`, `compensate`, `fail` or a block",
              DEF: [{ ALT: () => this.word("policy") }, { ALT: () => this.SUBRULE2(this.block) }],
            });
            return { kind: "on failure", response };
          },
        },
      ],
    }),
  );

  private readonly filter: ParserRule<Clause> = this.RULE("filter", () =>
    this.spanned(() => ({ kind: this.word("filter"), value: this.SUBRULE(this.expression) })),
  );

  private readonly attachment: ParserRule<Bare<Clause>> = this.RULE(
    "attachment",
    (): Bare<Clause> => {
      this.CONSUME(keyword.attach);
      const message = this.SUBRULE(this.name);
      const clauses: Clause[] = [];
      this.MANY({
        GATE: () => !this.at(token.Comma) || this.at(anyOf.filter, 2),
        DEF: () => {
          this.OPTION2(() => this.CONSUME(token.Comma));
          clauses.push(this.SUBRULE(this.filter));
        },
      });
      return { kind: "attach", message, clauses };
    },
  );

  private readonly stepClause: ParserRule<Clause> = this.RULE("stepClause", () =>
    this.clause([
      { ALT: () => ({ kind: this.word("stepValue"), value: this.SUBRULE(this.expression) }) },
      { ALT: () => this.SUBRULE(this.handler) },
      { ALT: () => this.SUBRULE(this.ensureClause) },
      { ALT: () => this.SUBRULE(this.attachment) },
      {
        ALT: () => {
          this.CONSUME(keyword.await);
          return { kind: "await" };
        },
      },
      {
        ALT: () => {
          this.CONSUME(keyword.undo);
          return { kind: "undo", call: this.SUBRULE(this.call) };
        },
      },
      {
        ALT: () => {
          this.CONSUME(keyword.by);
          this.CONSUME(keyword.other);
          this.CONSUME(keyword.than);
          return { kind: "by other than", names: this.SUBRULE(this.names, { ARGS: [IN_STEP] }) };
        },
      },
    ]),
  );

  private readonly skillClause: ParserRule<Clause> = this.RULE("skillClause", () =>
    this.clause([
      { ALT: () => ({ kind: this.word("skillValue"), value: this.SUBRULE(this.expression) }) },
      { ALT: () => ({ kind: this.word("skillName"), name: this.SUBRULE(this.name) }) },
      { ALT: () => ({ kind: this.word("skillFlag") }) },
      { ALT: () => this.SUBRULE(this.ensureClause) },
      {
        ALT: () => {
          this.CONSUME(keyword.tools);
          return { kind: "tools", names: this.SUBRULE(this.names, { ARGS: [IN_SKILL] }) };
        },
      },
      {
        ALT: () => {
          this.CONSUME(keyword.evidence);
          this.CONSUME(keyword.required);
          return { kind: "evidence required" };
        },
      },
      {
        ALT: () => ({
          kind: "rate",
          count: this.after(keyword.rate, 1),
          period: this.after(keyword.per, 2),
          shared: this.OPTION(() => {
            this.CONSUME(keyword.shared);
            return this.SUBRULE2(this.name);
          }),
        }),
      },
    ]),
  );

  private readonly roleClause: ParserRule<Clause> = this.RULE("roleClause", () =>
    this.clause([
      { ALT: () => ({ kind: "owner", value: this.after(keyword.owner) }) },
      {
        ALT: () => ({
          kind: this.word("access"),
          names: this.OR2<Name[] | "*">({
            ERR_MSG: "a fact's name or `*`",
            DEF: [
              { ALT: () => this.CONSUME(token.Star).image as "*" },
              { ALT: () => this.SUBRULE(this.names, { ARGS: [IN_ROLE] }) },
            ],
          }),
        }),
      },
      {
        ALT: () => ({
          kind: this.word("grant"),
          names: this.SUBRULE2(this.names, { ARGS: [IN_ROLE] }),
        }),
      },
      {
        ALT: () => {
          this.CONSUME(keyword.scope);
          const caseType = this.SUBRULE(this.name);
          this.CONSUME(token.Dot);
          return { kind: "scope", caseType, fact: this.SUBRULE2(this.name) };
        },
      },
      {
        ALT: () => {
          const value = this.after(keyword.context, 1);
          this.OR3({
            ERR_MSG: "`messages`",
            DEF: [
              { ALT: () => this.CONSUME(keyword.messages) },
              { ALT: () => this.CONSUME(keyword.message) },
            ],
          });
          return { kind: "context", value };
        },
      },
      { ALT: () => this.SUBRULE(this.budget) },
      {
        ALT: () => {
          this.CONSUME(keyword.alerts);
          this.CONSUME(keyword.to);
          return { kind: "alerts to", names: this.SUBRULE3(this.names, { ARGS: [IN_ROLE] }) };
        },
      },
    ]),
  );

  private readonly budget: ParserRule<Bare<Clause>> = this.RULE("budget", (): Bare<Clause> => {
    const amounts: Amount[] = [];
    this.CONSUME(keyword.budget);
    this.AT_LEAST_ONE({
      ERR_MSG: "a number of calls or tokens",
      GATE: () => this.atCount(),
      DEF: () => {
        amounts.push(
          this.spanned(() => ({ value: this.SUBRULE(this.count), unit: this.word("unit") })),
        );
        if (this.atCount(2)) this.skipComma();
      },
    });
    return { kind: "budget", amounts };
  });

  private readonly channelClause: ParserRule<Clause> = this.RULE("channelClause", () =>
    this.spanned(() => ({ kind: this.word("channelValue"), value: this.SUBRULE(this.expression) })),
  );

  protected readonly stepClauses = this.braced("stepClauses", this.stepClause, "a clause");
  protected readonly skillClauses = this.braced("skillClauses", this.skillClause, "a clause");
  protected readonly roleClauses = this.braced("roleClauses", this.roleClause, "a clause");
  protected readonly channelClauses = this.braced("channelClauses", this.channelClause, "a clause");

  private clause(alternatives: Alternatives): Clause {
    return this.spanned(() => this.OR(alternatives));
  }

  /** Defines a rule for items between braces. */
  protected braced<Item>(
    name: string,
    item: ParserRule<Item>,
    expected: string,
  ): ParserRule<Item[]> {
    return this.RULE(name, () => {
      this.CONSUME(token.LeftBrace);
      const items = this.items(item);
      this.CONSUME(token.RightBrace, { ERR_MSG: `${expected} or \`}\`` });
      return items;
    });
  }

  /** Any number of them. `index` tells apart several uses in one rule. */
  protected items<Item>(item: ParserRule<Item>, index = 0): Item[] {
    const items: Item[] = [];
    this.many(index, () => {
      items.push(this.subrule(index, item));
      this.skipComma();
    });
    return items;
  }
}
