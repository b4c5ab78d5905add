import { EOF } from "../chevrotain.js";
import { keyword } from "../keywords.js";
import type { Cell, CellTest, DefinitionOf, HitPolicy, Row } from "../syntax/definition.js";
import type { Comparison, Expression } from "../syntax/expression.js";
import * as token from "../tokens.js";
import { type Bare, PRECEDENCE } from "./expression-rules.js";
import { StatementRules } from "./statement-rules.js";
import type { ParserRule } from "./token-rules.js";

type Table = Pick<DefinitionOf<"decision">, "policy" | "rows" | "otherwise">;

export class DecisionRules extends StatementRules {
  protected readonly table: ParserRule<Table> = this.RULE("table", () => {
    const policy = this.spanned(() => ({ text: this.SUBRULE(this.hitPolicy) }));
    this.CONSUME(token.LeftBrace);
    const rows = this.items(this.row);
    const otherwise = this.OPTION(() =>
      this.spanned(() => ({ result: this.after(keyword.otherwise) })),
    );
    this.skipComma();
    const expected = otherwise ? "`}`, since `otherwise` comes last" : "`when`, `otherwise` or `}`";
    this.CONSUME(token.RightBrace, { ERR_MSG: expected });
    return { policy, rows, otherwise };
  });

  private readonly hitPolicy: ParserRule<HitPolicy> = this.RULE("hitPolicy", () =>
    this.OR<HitPolicy>({
      ERR_MSG: "a hit policy: `unique`, `any`, `first`, `priority` or `collect`",
      DEF: [
        { ALT: () => this.word("singleHit") },
        {
          ALT: () => {
            this.CONSUME(keyword.collect);
            return this.OPTION(() => `collect ${this.word("aggregate")}` as const) ?? "collect";
          },
        },
      ],
    }),
  );

  private readonly row: ParserRule<Row> = this.RULE("row", () =>
    this.spanned(() => {
      const cells: Cell[] = [];
      this.CONSUME(keyword.when);
      this.AT_LEAST_ONE_SEP({
        SEP: token.Bar,
        ERR_MSG: "a cell",
        DEF: () => cells.push(this.SUBRULE(this.cell)),
      });
      this.CONSUME(keyword.then, { ERR_MSG: "`|` or `then`" });
      return { cells, result: this.SUBRULE(this.expression) };
    }),
  );

  private readonly cell: ParserRule<Cell> = this.RULE("cell", () =>
    this.spanned(() => {
      const tests: CellTest[] = [];
      let not = false;
      this.OR({
        ERR_MSG: "a cell",
        DEF: [
          { ALT: () => void this.CONSUME(token.Star) },
          {
            ALT: () => {
              not = this.OPTION(() => this.CONSUME(keyword.not)) !== undefined;
              this.AT_LEAST_ONE_SEP({
                SEP: token.Comma,
                ERR_MSG: "a value, a comparison or a range",
                DEF: () => tests.push(this.SUBRULE(this.cellTest)),
              });
            },
          },
        ],
      });
      return { not, tests };
    }),
  );

  private readonly cellTest: ParserRule<CellTest> = this.RULE("cellTest", () =>
    this.spanned(() =>
      this.OR<Bare<CellTest>>({
        ERR_MSG: "a value, a comparison or a range",
        DEF: [
          {
            GATE: () => this.atRange(),
            ALT: () => {
              const opening = this.CONSUME(token.RangeOpen).image;
              const from = { value: this.cellValue(1), included: opening === "[" };
              this.CONSUME(token.DotDot);
              const value = this.cellValue(2);
              const included = this.CONSUME(token.RangeClose).image === "]";
              return { kind: "range", from, to: { value, included } };
            },
          },
          {
            ALT: () => ({
              kind: "value",
              operator: this.OPTION(() => this.CONSUME(token.Comparator).image as Comparison),
              value: this.cellValue(3),
            }),
          },
        ],
      }),
    ),
  );

  private cellValue(index: number): Expression {
    return this.subrule(index, this.expression, { ARGS: [PRECEDENCE["??"]] });
  }

  /** A bracket opens a range, rather than a list or a group, if `..` stands directly inside it. */
  private atRange(): boolean {
    let depth = 0;
    for (let ahead = 1; !this.at(EOF, ahead); ahead += 1) {
      if (this.at(token.RangeOpen, ahead)) depth += 1;
      else if (this.at(token.RangeClose, ahead)) depth -= 1;
      if (depth <= 0) return false;
      if (this.at(token.DotDot, ahead)) return true;
    }
    return false;
  }
}
