import type { Expression } from "../../../ir/expression.js";
import type { Block, DoNode, FanNode, FlowArgument, FlowCall, Node } from "../../../ir/node.js";
import { factsIn } from "../../../ir/references.js";
import { nameInCall } from "../../../ir/step-names.js";
import { withFollows } from "./follow.js";

/** The parts of the IR that hold the name of a step or of a value. */
type Naming = Node | Expression | DoNode["action"] | FanNode["over"];

/** An argument, under the name that its parameter has in this call. */
export function argumentOf(call: string, { name, type, value }: FlowArgument): FlowArgument {
  const follows = factsIn(value);
  const argument = { name: nameInCall(call, name), type, value };
  return follows.length > 0 ? { ...argument, follows } : argument;
}

/**
 * A flow's body as one call runs it. Every name begins with the call's, and whatever reads a
 * parameter follows the facts that its argument reads.
 */
export function inlineFlow(body: Block, call: string, given: readonly FlowArgument[]): Block {
  const followedBy = new Map(given.map(({ name, follows }) => [name, follows]));
  const inCall = (name: string) => nameInCall(call, name);

  function copy<Part>(part: Part): Part {
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map(copy) as Part;
    // A constant is users' data, which may look like IR.
    if ("op" in part && part.op === "literal") return part;
    if ("flow" in part) return copyCall(part as unknown as FlowCall) as Part;
    const entries = Object.entries(part).map(([key, it]) => [
      key,
      key === "default" ? it : copy(it),
    ]);
    return renamed(Object.fromEntries(entries) as Naming) as Part;
  }

  /** Its arguments come first, since its body follows what they do. */
  function copyCall(inner: FlowCall): FlowCall {
    const copied = inner.arguments.map((it) => argumentOf(call, { ...it, value: copy(it.value) }));
    for (const { name, follows } of copied) followedBy.set(name, follows);
    return { ...inner, arguments: copied, body: copy(inner.body) };
  }

  function renamed(part: Naming): Naming {
    if ("op" in part) return renamedExpression(part);
    if (!("node" in part)) {
      if (part.kind === "items") return { ...part, item: inCall(part.item) };
      return part.kind === "review" ? { ...part, otherThan: part.otherThan.map(inCall) } : part;
    }
    if (!("name" in part)) return part;
    const node = { ...part, name: inCall(part.name) };
    return node.node === "do" || node.node === "fan" ? withFollows(node) : node;
  }

  function renamedExpression(it: Expression): Expression {
    if (it.op === "name" && it.name !== "it") {
      const name = inCall(it.name);
      const follows = followedBy.get(name);
      return follows ? { op: "name", name, follows } : { op: "name", name };
    }
    if (it.op === "builtin" && it.lambda) {
      return { ...it, lambda: { ...it.lambda, parameter: inCall(it.lambda.parameter) } };
    }
    if (it.op === "query" && it.ask.for === "token") {
      return { ...it, ask: { ...it.ask, step: inCall(it.ask.step) } };
    }
    return it;
  }

  return copy(body);
}
