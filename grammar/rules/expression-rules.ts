import type { IOrAlt, IToken, TokenType } from "chevrotain";
import { keyword } from "../keywords.js";
import { durationMilliseconds, unescape, withoutSeparators } from "../literals.js";
import type {
  Argument,
  BinaryOperator,
  Call,
  Expression,
  Field,
  TypeReference,
} from "../syntax/expression.js";
import * as token from "../tokens.js";
import { type ParserRule, TokenRules } from "./token-rules.js";

export const PRECEDENCE = {
  or: 1,
  and: 2,
  not: 3,
  "==": 4,
  "!=": 4,
  "<": 4,
  "<=": 4,
  ">": 4,
  ">=": 4,
  in: 4,
  "??": 5,
  "+": 6,
  "-": 6,
  "*": 7,
  "/": 7,
  "%": 7,
  negate: 8,
} satisfies Record<BinaryOperator | "not" | "negate", number>;

export type Bare<Node> = Node extends unknown ? Omit<Node, "span"> : never;

export class ExpressionRules extends TokenRules {
  /** Precedence climbing: takes only the operators that bind at least as tightly as `loosest`. */
  protected readonly expression: ParserRule<Expression, [loosest?: number]> = this.RULE(
    "expression",
    (loosest = 0) =>
      this.nested(() => {
        const first = this.LA(1);
        let left = this.SUBRULE(this.operand);
        this.MANY({
          // Before a colon, `in`, `and` and `or` name the next field.
          GATE: () =>
            PRECEDENCE[this.LA(1).image as BinaryOperator] >= loosest && !this.at(token.Colon, 2),
          DEF: () => {
            const operator = this.CONSUME(token.Operator).image as BinaryOperator;
            this.deepen();
            const right = this.SUBRULE(this.expression, { ARGS: [PRECEDENCE[operator] + 1] });
            left = { kind: "binary", operator, left, right, span: this.spanFrom(first) };
          },
        });
        return left;
      }),
  );

  private readonly operand: ParserRule<Expression> = this.RULE("operand", (): Expression => {
    const first = this.LA(1);
    let of: Expression = this.spanned(() =>
      this.OR({ DEF: this.primaries, ERR_MSG: "an expression", IGNORE_AMBIGUITIES: true }),
    );
    this.MANY(() => {
      this.deepen();
      const access = this.SUBRULE(this.access, { ARGS: [of] });
      of = { ...access, span: this.spanFrom(first) };
    });
    return of;
  });

  private readonly access: ParserRule<Bare<Expression>, [Expression]> = this.RULE("access", (of) =>
    this.OR<Bare<Expression>>([
      {
        ALT: () => {
          const optional = this.CONSUME(token.Accessor).image === "?.";
          return { kind: "field", of, optional, name: this.SUBRULE(this.name) };
        },
      },
      { ALT: () => ({ kind: "index", of, index: this.SUBRULE(this.subscript) }) },
    ]),
  );

  protected readonly subscript: ParserRule<Expression> = this.RULE("subscript", (): Expression => {
    this.CONSUME(token.LeftBracket);
    const index = this.SUBRULE(this.expression);
    this.CONSUME(token.RightBracket);
    return index;
  });

  private readonly primaries: IOrAlt<Bare<Expression>>[] = [
    { ALT: () => this.SUBRULE(this.number) },
    { ALT: () => this.nested(() => this.SUBRULE(this.text)) },
    { ALT: () => this.SUBRULE(this.list) },
    { ALT: () => this.nested(() => this.SUBRULE(this.record)) },
    { ALT: () => this.SUBRULE(this.group) },
    { ALT: () => this.SUBRULE(this.conditional) },
    { ALT: () => ({ kind: "boolean", value: this.word("boolean") === "true" }) },
    {
      ALT: () => {
        this.CONSUME(keyword.null);
        return { kind: "null" };
      },
    },
    {
      ALT: () => {
        this.CONSUME(keyword.not);
        return { kind: "not", of: this.SUBRULE1(this.expression, { ARGS: [PRECEDENCE.not] }) };
      },
    },
    {
      ALT: () => {
        this.CONSUME(token.Minus);
        const of = this.SUBRULE2(this.expression, { ARGS: [PRECEDENCE.negate] });
        return { kind: "negate", of };
      },
    },
    { GATE: () => !this.atLet(), ALT: () => this.SUBRULE(this.named) },
  ];

  /** A value may be called `let`, but `let x =` is a statement, which no expression can hold. */
  private atLet(): boolean {
    return this.at(keyword.let) && this.at(token.Identifier, 2) && this.at(token.Equals, 3);
  }

  private readonly named: ParserRule<Bare<Expression>> = this.RULE(
    "named",
    (): Bare<Expression> => {
      const name = this.SUBRULE(this.name);
      const args = this.OPTION(() => this.nested(() => this.SUBRULE(this.argumentList)));
      const body = this.OPTION2({
        GATE: () => args === undefined,
        DEF: () => {
          this.CONSUME(token.FatArrow);
          return this.SUBRULE(this.expression);
        },
      });
      if (args) return { kind: "call", name, args };
      return body ? { kind: "lambda", parameter: name, body } : { kind: "name", name };
    },
  );

  /** A number, or the name of a constant, before a word that says what it counts. */
  protected readonly count: ParserRule<Expression> = this.RULE("count", (): Expression =>
    this.OR([
      { ALT: () => this.SUBRULE(this.number) },
      { ALT: () => this.spanned(() => ({ kind: "name", name: this.SUBRULE(this.name) }) as const) },
    ]),
  );

  /** A keyword begins the next clause, and is not taken for a constant. */
  protected atCount(ahead = 1): boolean {
    const types = [token.Integer, token.Decimal, token.Duration, token.Identifier];
    return types.includes(this.LA(ahead).tokenType);
  }

  protected readonly number: ParserRule<Expression> = this.RULE("number", (): Expression =>
    this.spanned(() =>
      this.OR<Bare<Expression>>([
        { ALT: () => ({ kind: "integer", digits: digitsOf(this.CONSUME(token.Integer)) }) },
        { ALT: () => ({ kind: "decimal", digits: digitsOf(this.CONSUME(token.Decimal)) }) },
        {
          ALT: () => {
            const milliseconds = durationMilliseconds(this.CONSUME(token.Duration).image) ?? 0;
            return { kind: "duration", milliseconds };
          },
        },
      ]),
    ),
  );

  protected readonly text: ParserRule<Expression> = this.RULE("text", (): Expression => {
    const first = this.CONSUME(token.TextOpen);
    const parts: (string | Expression)[] = [];
    let letters = "";
    this.MANY(() =>
      this.OR([
        { ALT: () => void (letters += lettersOf(this.CONSUME(token.TextPart))) },
        {
          ALT: () => {
            this.CONSUME(token.Interpolation);
            parts.push(letters.normalize(), this.SUBRULE(this.expression));
            letters = "";
            this.CONSUME(token.RightBrace);
          },
        },
      ]),
    );
    this.CONSUME(token.TextClose);
    parts.push(letters.normalize());
    return { kind: "text", parts: parts.filter((part) => part !== ""), span: this.spanFrom(first) };
  });

  private readonly list: ParserRule<Bare<Expression>> = this.RULE("list", (): Bare<Expression> => {
    const items: Expression[] = [];
    this.CONSUME(token.LeftBracket);
    this.MANY({
      GATE: () => items.length === 0 || this.at(token.Comma, 0),
      DEF: () => {
        items.push(this.SUBRULE(this.expression));
        this.skipComma();
      },
    });
    this.CONSUME(token.RightBracket, { ERR_MSG: "`,` or `]`" });
    return { kind: "list", items };
  });

  private readonly record: ParserRule<Bare<Expression>> = this.RULE(
    "record",
    (): Bare<Expression> => {
      const fields: Argument[] = [];
      this.CONSUME(token.LeftBrace);
      const spread = this.OPTION(() => {
        const written = this.spanned(() => ({ base: this.after(token.Ellipsis, 1) }));
        this.skipComma();
        return written;
      });
      this.MANY(() => {
        fields.push(
          this.spanned(() => ({
            name: this.SUBRULE(this.label),
            value: this.SUBRULE(this.expression),
          })),
        );
        this.skipComma();
      });
      this.CONSUME(token.RightBrace, { ERR_MSG: "a field or `}`" });
      return { kind: "record", ...(spread && { spread }), fields };
    },
  );

  private readonly group: ParserRule<Bare<Expression>> = this.RULE(
    "group",
    (): Bare<Expression> => {
      this.CONSUME(token.LeftParen);
      const inner = this.SUBRULE(this.expression);
      this.CONSUME(token.RightParen);
      return { kind: "group", inner };
    },
  );

  private readonly conditional: ParserRule<Bare<Expression>> = this.RULE(
    "conditional",
    (): Bare<Expression> => {
      this.CONSUME(keyword.if);
      const condition = this.SUBRULE(this.expression);
      this.CONSUME(keyword.then);
      const whenTrue = this.SUBRULE2(this.expression);
      this.CONSUME(keyword.else);
      return { kind: "if", condition, whenTrue, whenFalse: this.SUBRULE3(this.expression) };
    },
  );

  private readonly label = this.RULE("label", () => {
    const name = this.SUBRULE(this.name);
    this.CONSUME(token.Colon);
    return name;
  });

  private readonly argumentList: ParserRule<Argument[]> = this.RULE("argumentList", () => {
    const args: Argument[] = [];
    const isNamed = () => this.at(token.Colon, 2);
    this.CONSUME(token.LeftParen);
    this.MANY({
      GATE: () => args.length === 0 || this.at(token.Comma, 0) || isNamed(),
      DEF: () => {
        args.push(
          this.spanned(() => ({
            name: this.OPTION({ GATE: isNamed, DEF: () => this.SUBRULE(this.label) }),
            value: this.SUBRULE(this.expression),
          })),
        );
        this.skipComma();
      },
    });
    this.CONSUME(token.RightParen, { ERR_MSG: "`,` or `)`" });
    return args;
  });

  /** Empty parentheses may be left out. */
  protected readonly call: ParserRule<Call> = this.RULE("call", () =>
    this.spanned(() => ({
      name: this.SUBRULE(this.name),
      args: this.OPTION(() => this.SUBRULE(this.argumentList)) ?? [],
    })),
  );

  protected readonly typeReference: ParserRule<TypeReference> = this.RULE(
    "typeReference",
    (): TypeReference => {
      const first = this.LA(1);
      const inner = this.spanned(() =>
        this.OR<Bare<TypeReference>>({
          ERR_MSG: "a type",
          DEF: [
            { ALT: () => ({ kind: "named", name: this.SUBRULE(this.name) }) },
            {
              ALT: () => {
                this.CONSUME(token.LeftBracket);
                const item = this.nested(() => this.SUBRULE(this.typeReference));
                this.CONSUME(token.RightBracket);
                return { kind: "list", item };
              },
            },
          ],
        }),
      );
      const optional = this.OPTION(() => this.CONSUME(token.Question));
      return optional ? { kind: "optional", inner, span: this.spanFrom(first) } : inner;
    },
  );

  protected readonly field: ParserRule<Field> = this.RULE("field", () =>
    this.documented(() => ({
      name: this.SUBRULE(this.label),
      type: this.SUBRULE(this.typeReference),
      default: this.OPTION(() => this.after(token.Equals)),
    })),
  );

  /** A token and the expression after it. `index` tells apart several uses in one rule. */
  protected after(introduction: TokenType, index = 0): Expression {
    this.consume(index, introduction);
    return this.subrule(index, this.expression);
  }
}

function digitsOf(numeral: IToken): string {
  return withoutSeparators(numeral.image);
}

function lettersOf(part: IToken): string {
  return part.tokenType === token.Escape
    ? unescape(part.image)
    : part.image.replace(/\r\n?/g, "\n");
}
