import { anyOf, keyword } from "../keywords.js";
import type { CalendarClause, CalendarRange } from "../syntax/calendar.js";
import type { DefinitionOf } from "../syntax/definition.js";
import type { Expression } from "../syntax/expression.js";
import * as token from "../tokens.js";
import { ClauseRules } from "./clause-rules.js";
import type { ParserRule } from "./token-rules.js";

type Calendar = Omit<DefinitionOf<"calendar">, "span" | "doc">;

const LOOKS_LIKE_DATE = /^\d+[-/.]\d+[-/.]/;

export abstract class CalendarRules extends ClauseRules {
  protected readonly calendarDefinition: ParserRule<Calendar> = this.RULE(
    "calendarDefinition",
    (): Calendar => {
      this.CONSUME(keyword.calendar);
      return {
        kind: "calendar",
        name: this.SUBRULE(this.name),
        zone: this.nameOrText('a time zone, such as "Asia/Bangkok"'),
        clauses: this.SUBRULE(this.calendarClauses),
      };
    },
  );

  private readonly calendarClause: ParserRule<CalendarClause> = this.RULE("calendarClause", () =>
    this.spanned(() => {
      const kind = this.word("calendarClause");
      const days = [this.SUBRULE(this.calendarRange)];
      const hours: CalendarRange[] = [];
      this.MANY({
        GATE: () => {
          const next = this.at(token.Comma) ? 2 : 1;
          return !this.at(anyOf.calendarClause, next) && !this.at(token.RightBrace, next);
        },
        DEF: () => {
          this.OPTION(() => this.CONSUME(token.Comma));
          // Commas are optional, so only what a text says tells the first hours from a further date.
          const isTime = this.at(token.TextOpen) && !LOOKS_LIKE_DATE.test(this.LA(2).image);
          const isHours = kind === "open" && (isTime || hours.length > 0);
          (isHours ? hours : days).push(this.SUBRULE2(this.calendarRange));
        },
      });
      return { kind, days, hours };
    }),
  );

  private readonly calendarClauses = this.braced(
    "calendarClauses",
    this.calendarClause,
    "`open`, `closed`",
  );

  private readonly calendarRange: ParserRule<CalendarRange> = this.RULE("calendarRange", () =>
    this.spanned(() => {
      const expected = "a weekday, or a date or a time in quotes";
      const from = this.nameOrText(expected);
      const to = this.OPTION(() => {
        this.CONSUME(token.DotDot);
        return this.nameOrText(expected, 1);
      });
      return { from, to };
    }),
  );

  /** `index` tells apart several uses in one rule. */
  protected nameOrText(expected: string, index = 0): Expression {
    const name = () => ({ kind: "name", name: this.subrule(index + 1, this.name) }) as const;
    return this.or(index, {
      ERR_MSG: expected,
      DEF: [{ ALT: () => this.subrule(index, this.text) }, { ALT: () => this.spanned(name) }],
    }) as Expression;
  }
}
