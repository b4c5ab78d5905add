import { parser, trackVariables } from "lezer-feel";
import { quote } from "../../../values/text.js";
import { Untranslatable } from "../remark.js";

/** A node of lezer-feel's tree, without comments. A sign or a keyword is a node of its own. */
export interface Feel {
  readonly kind: string;
  readonly text: string;
  readonly children: readonly Feel[];
}

type Top = "Expression" | "UnaryTests";
type SyntaxNode = ReturnType<typeof parser.parse>["topNode"];

export type FeelParser = (top: Top, text: string) => Feel;

/** A name in FEEL may hold signs and keywords, so the parser must know the model's names. */
export function createFeelParser(
  names: readonly string[],
  fieldNames: readonly string[],
  maxDepth: number,
): FeelParser {
  const contextOf = (keys: readonly string[], value: unknown) =>
    Object.fromEntries(keys.map((key) => [key, value]));
  const fields = contextOf(fieldNames, contextOf(fieldNames, contextOf(fieldNames, 0)));
  const contextTracker = trackVariables(contextOf(names, fields));
  const configure = (top: Top) => parser.configure({ top, contextTracker, dialect: "camunda" });
  const parsers = { Expression: configure("Expression"), UnaryTests: configure("UnaryTests") };
  const parsed = new Map<string, Feel>();

  function toFeel(node: SyntaxNode, source: string, depth: number): Feel {
    if (node.type.isError) throw new Untranslatable(`${quote(source)} is not FEEL`);
    if (depth > maxDepth) throw new Untranslatable("the expression is nested too deeply");
    const children: Feel[] = [];
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (!child.name.endsWith("Comment")) children.push(toFeel(child, source, depth + 1));
    }
    return { kind: node.name, text: source.slice(node.from, node.to), children };
  }

  return (top, text) => {
    const key = `${top} ${text}`;
    if (!parsed.has(key)) parsed.set(key, toFeel(parsers[top].parse(text).topNode, text, 0));
    const root = parsed.get(key)!;
    return top === "Expression" ? root.children[0]! : root;
  };
}

export function unsupported({ text }: Feel, why = "cannot be imported"): Untranslatable {
  return new Untranslatable(`\`${text.replace(/\s+/g, " ").slice(0, 80)}\` ${why}`);
}

export function descendant(node: Feel, test: (node: Feel) => boolean): boolean {
  return test(node) || node.children.some((child) => descendant(child, test));
}
