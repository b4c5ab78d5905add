import type { IToken } from "chevrotain";
import { PRECEDENCE } from "../../../grammar/rules/expression-rules.js";
import type { Expression } from "../../../grammar/syntax/expression.js";
import type { Spanned } from "../../../grammar/syntax/span.js";
import type { Block } from "../../../grammar/syntax/statement.js";
import { endOf } from "../../../grammar/tokenize.js";

/** A node of the syntax tree with its own tokens put back, so that none can be forgotten. */
export interface Piece {
  readonly start: number;
  readonly end: number;
  /** The node's kind, if it has one. */
  readonly kind?: string | undefined;
  /** The property under which its parent holds it, such as `args`. A token has none. */
  readonly role?: string;
  /** Of a token. */
  readonly token?: string;
  /** In written order, without commas. A token and a text in quotes have none. */
  readonly parts: readonly Piece[];
}

interface Child {
  readonly role: string;
  readonly node: Spanned & { readonly kind?: string };
}

export function piecesOf(declarations: readonly Spanned[], tokens: readonly IToken[]): Piece[] {
  let next = 0;

  function takeTokens(before: number, parts: Piece[]): void {
    for (let token; (token = tokens[next]) && token.startOffset < before; next += 1) {
      if (token.image === ",") continue;
      parts.push({ start: token.startOffset, end: endOf(token), token: token.image, parts: [] });
    }
  }

  function pieceOf({ role, node }: Child): Piece {
    const { kind, span } = node;
    const parts: Piece[] = [];
    for (const child of kind === "text" ? [] : childrenOf(node)) {
      takeTokens(child.node.span.start, parts);
      parts.push(pieceOf(child));
    }
    takeTokens(span.end, parts);
    const end = parts.at(-1)?.end ?? span.end;
    return { start: span.start, end, kind, role, parts: kind === "text" ? [] : parts };
  }

  return declarations.map((node) => pieceOf({ role: "declarations", node }));
}

function childrenOf(node: object): Child[] {
  return nodesIn(node).sort((left, right) => left.node.span.start - right.node.span.start);
}

function nodesIn(parent: object): Child[] {
  return Object.entries(parent).flatMap(([role, held]) =>
    [held as unknown].flat().flatMap((value): Child[] => {
      if (role === "span" || typeof value !== "object" || value === null) return [];
      if ("statements" in value) return nodesIn(elseIf(value as Block) ?? value);
      if (!("span" in value) || continuesChain(parent, role)) return nodesIn(value);
      return [{ role, node: value as Spanned }];
    }),
  );
}

function elseIf({ span, statements: [first] }: Block): object | undefined {
  return first?.span.start === span.start ? first : undefined;
}

/** `a + b - c` and `if … else if …` are each laid out as one. */
function continuesChain(parent: object, role: string): boolean {
  const node = parent as Expression;
  if (node.kind === "if") return role === "whenFalse" && node.whenFalse.kind === "if";
  if (node.kind !== "binary" || role !== "left" || node.left.kind !== "binary") return false;
  return PRECEDENCE[node.left.operator] === PRECEDENCE[node.operator];
}
