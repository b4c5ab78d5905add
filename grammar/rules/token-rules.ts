import type { IParserErrorMessageProvider, IToken, ParserMethod, TokenType } from "chevrotain";
import { EmbeddedActionsParser, tokenMatcher } from "../chevrotain.js";
import { anyOf, keyword, KEYWORDS } from "../keywords.js";
import { YIELDING_WORDS, type WordGroup, type WordOf } from "../words.js";
import type { Documented, Name, Span, Spanned } from "../syntax/span.js";
import { endOf } from "../tokenize.js";
import {
  CATEGORIES,
  Comma,
  Identifier,
  Integer,
  LeftBrace,
  LEXER_MODES,
  RightBrace,
} from "../tokens.js";

export type ParserRule<Result, Arguments extends unknown[] = []> = ParserMethod<Arguments, Result>;

export interface ParserInput {
  readonly path: string;
  readonly docs: ReadonlyMap<number, string>;
  readonly maxDepth: number;
}

/** Stops a parse before it, or a later walk of its tree, can exhaust the stack. */
export class TooDeep extends Error {
  constructor(readonly token: IToken) {
    super("the source is nested too deeply");
  }
}

/** The words that begin the clauses around a list of names, and whether each stands alone. */
export type ClauseWords = (
  word: string,
) => "alone" | "with more" | "with a rate" | "with `to`" | undefined;

const VOCABULARY = [
  ...new Set(Object.values(LEXER_MODES.modes).flat()),
  ...CATEGORIES,
  ...Object.values(anyOf),
  ...KEYWORDS.values(),
];

/** An error's message is only what was expected: `describeSyntaxError` words the rest. */
const EXPECTATIONS: IParserErrorMessageProvider = {
  buildMismatchTokenMessage: ({ expected }) => expected.LABEL ?? expected.name,
  buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildEarlyExitMessage: ({ customUserDescription }) => customUserDescription ?? "",
  buildNotAllInputParsedMessage: () => "a definition",
};

/** A run of clause words longer than this is read as clauses. */
const LONGEST_RUN = 8;

/**
 * The first layer of the grammar: names, spans and nesting. Each later layer extends the one before.
 * The grammar is LL(1), with a gate wherever a keyword could also be a name.
 */
export class TokenRules extends EmbeddedActionsParser {
  private source: ParserInput = { path: "", docs: new Map(), maxDepth: Infinity };
  private depth = 0;
  /** The depth of the deepest node in what is being measured. */
  private deepest = 0;

  constructor(validate: boolean) {
    super(VOCABULARY, {
      maxLookahead: 1,
      skipValidations: !validate,
      errorMessageProvider: EXPECTATIONS,
    });
  }

  protected begin(source: ParserInput, tokens: IToken[]): void {
    this.source = source;
    this.depth = 0;
    this.deepest = 0;
    this.input = tokens;
  }

  protected readonly name: ParserRule<Name> = this.RULE("name", () =>
    this.nameOf(this.CONSUME(Identifier)),
  );

  /** Commas are optional, so the list ends where the next clause begins. */
  protected readonly names: ParserRule<Name[], [ClauseWords]> = this.RULE("names", (words) => {
    const names = [this.SUBRULE(this.name)];
    this.MANY({
      GATE: () => {
        const next = this.at(Comma) ? 2 : 1;
        return this.at(Identifier, next) && !this.beginsClause(words, next);
      },
      DEF: () => {
        this.OPTION(() => this.CONSUME(Comma));
        names.push(this.SUBRULE2(this.name));
      },
    });
    return names;
  });

  /** In `reads a, owner writes b` a fact is called `owner`; in `reads a, owner "x"` none is. */
  private beginsClause(words: ClauseWords, ahead: number): boolean {
    const use = this.at(Identifier, ahead) ? words(this.LA(ahead).image) : undefined;
    if (use === undefined) return false;
    if (use === "with a rate")
      return (
        this.at(Integer, ahead + 1) ||
        (this.at(keyword.per, ahead + 2) && !this.at(RightBrace, ahead + 3))
      );
    if (use === "with `to`") {
      const hasName = this.at(keyword.to, ahead + 1) && this.at(Identifier, ahead + 2);
      return hasName && !this.beginsClause(words, ahead + 2);
    }
    if (use === "alone" || ahead > LONGEST_RUN) return true;
    const endsList = [Comma, LeftBrace, RightBrace].some((type) => this.at(type, ahead + 1));
    const [word, next] = [this.LA(ahead).image, this.LA(ahead + 1).image];
    if (YIELDING_WORDS.has(next) && !YIELDING_WORDS.has(word)) return true;
    return !endsList && !this.beginsClause(words, ahead + 1);
  }

  protected at(type: TokenType, ahead = 1): boolean {
    return tokenMatcher(this.LA(ahead), type);
  }

  protected word<Group extends WordGroup>(group: Group): WordOf<Group> {
    return this.CONSUME(anyOf[group]).image as WordOf<Group>;
  }

  /** A comma may follow any field or clause, and means nothing. */
  protected skipComma(): void {
    if (this.at(Comma)) this.SKIP_TOKEN();
  }

  protected nameOf(token: IToken): Name {
    const span = { path: this.source.path, start: token.startOffset, end: endOf(token) };
    return { text: token.image.normalize(), span };
  }

  /** From the given token to the last one taken. */
  protected spanFrom(first: IToken): Span {
    return { path: this.source.path, start: first.startOffset, end: endOf(this.LA(0)) };
  }

  protected spanned<const Node extends object>(parse: () => Node): Node & Spanned {
    const first = this.LA(1);
    return { ...parse(), span: this.spanFrom(first) };
  }

  protected documented<const Node extends object>(parse: () => Node): Node & Documented {
    const first = this.LA(1);
    const doc = this.source.docs.get(first.startOffset);
    return { ...parse(), span: this.spanFrom(first), doc };
  }

  /** Parses a node one level further down. */
  protected nested<Node>(parse: () => Node): Node {
    const outer = this.deepest;
    this.deepest = this.depth;
    this.depth += 1;
    this.deepen();
    const node = parse();
    this.depth -= 1;
    this.deepest = Math.max(outer, this.deepest);
    return node;
  }

  /** Counts a node that is put on top of all that the innermost `nested` has parsed so far. */
  protected deepen(): void {
    this.deepest += 1;
    if (this.deepest > this.source.maxDepth) throw new TooDeep(this.LA(0));
  }
}
