import type { Graph, GraphEdge, GraphNode } from "../ir/graph.js";

const ARROWS: Record<GraphEdge["kind"], string> = { next: "-->", aside: "-.->", again: "==>" };
const ENDS = new Set(["start", "complete", "finish", "fail", "return"]);
const FORKS = new Set(["if", "until", "parallel", "each", "join"]);

/**
 * Even within quotes, Mermaid acts on HTML, Markdown, `$$`, `%%`, `fa:` and `direction TB`. So all
 * is escaped but for what is known to be harmless. An underscore is so within a word.
 */
const ACTIVE =
  /[^\p{L}\p{M}\p{N} _.,()[\]=+\-/?!'…]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|(?<=direction) |(?<=\])\(/gu;

export function toMermaid({ nodes, edges }: Graph): string {
  const lines = [...nodes.map(nodeLine), ...edges.map(edgeLine)];
  return ["flowchart TD", ...lines.map((line) => `  ${line}`)].join("\n");
}

function nodeLine({ id, kind, label, detail }: GraphNode): string {
  const title = label === kind ? kind : `${kind} ${label}`.trim();
  const text = `"${(detail ? [title, detail] : [title]).map(escape).join("<br>")}"`;
  if (kind === "call") return `${id}[[${text}]]`;
  if (ENDS.has(kind)) return `${id}([${text}])`;
  return FORKS.has(kind) ? `${id}{{${text}}}` : `${id}[${text}]`;
}

function edgeLine({ from, to, kind, label }: GraphEdge): string {
  return `${from} ${ARROWS[kind]}${label ? `|"${escape(label)}"|` : ""} ${to}`;
}

function escape(text: string): string {
  return text.replace(ACTIVE, (character) => `#${character.codePointAt(0)};`);
}
