import type { Name } from "../../../../grammar/syntax/span.js";
import type { Flow } from "../../../ir/definition.js";
import type { Block, FlowArgument } from "../../../ir/node.js";
import { blocksOf, stepsOf } from "../../../ir/tree.js";
import { limitName } from "../../../values/limits.js";
import type { Checker } from "../scope.js";
import type { Demand } from "./capabilities.js";
import { inlineFlow } from "./inline-flow.js";

/** A step's name is stored in an index, whose entries are small. */
const LONGEST_NAME = 500;

/** What a flow leaves for each of its calls to check. */
export interface FlowNeeds {
  /** A step that could wait for ever, unless its call or a step around that has an `after`. */
  untimed?: string;
  /** By parameter: an `each` that takes its list from it, and can wait without following it. */
  readonly frozen: Map<string, string>;
}

export interface CheckedFlow {
  readonly definition: Flow;
  /** The names that its parameters have in its body. */
  readonly parameterNames: readonly string[];
  readonly demands: readonly Demand[];
  readonly needs: FlowNeeds;
  readonly canWait: boolean;
}

/** The flows that have been checked, and the copies that their calls have made of them. */
export class Flows {
  private readonly byName = new Map<string, CheckedFlow & { depth: number; longest: number }>();
  private copiedBytes = 0;
  /** Once a limit is passed no more copies are made, since each might be twice the last. */
  private isPastLimit = false;

  constructor(private readonly checker: Checker) {}

  add(flow: CheckedFlow): void {
    const { name, body } = flow.definition;
    const longest = stepsOf(body).reduce((most, step) => Math.max(most, step.name.length), 0);
    this.byName.set(name, { ...flow, depth: depthOf(body), longest });
  }

  /** Undefined for a name with an error, and for the call that closes a cycle. */
  get(name: string): CheckedFlow | undefined {
    return this.byName.get(name);
  }

  /** The body of one call. It is empty after an error. */
  expand(call: Name, flow: string, given: readonly FlowArgument[]): Block {
    const { limits } = this.checker;
    const { definition, depth, longest } = this.byName.get(flow)!;
    if (this.isPastLimit) return [];
    if (depth > limits.sourceDepth) {
      const message = `${flow} and the flows that it calls are nested deeper than ${limits.sourceDepth} levels`;
      return this.refuse("too-deep", call, message, `raise ${limitName("sourceDepth")}`);
    }
    if (call.text.length + longest >= LONGEST_NAME) {
      const message = `a step of this call would have a name of more than ${LONGEST_NAME} characters`;
      const hint = "a step's name begins with those of the calls around it: shorten them";
      return this.refuse("too-deep", call, message, hint);
    }
    const body = inlineFlow(definition.body, call.text, given);
    this.copiedBytes += JSON.stringify(body).length;
    if (this.copiedBytes <= limits.flowBytes) return body;
    const message = `each call holds a copy of its flow, and those of this folder pass ${limits.flowBytes} bytes`;
    const hint = `call a flow once, in an \`each\` or a \`repeat\`, or raise ${limitName("flowBytes")}`;
    return this.refuse("program-too-large", call, message, hint);
  }

  private refuse(code: string, { span }: Name, message: string, hint: string): Block {
    this.isPastLimit = true;
    this.checker.report.error(code, span, message, hint);
    return [];
  }
}

function depthOf(block: Block): number {
  const inner = block.flatMap(blocksOf);
  return 1 + inner.reduce((deepest, it) => Math.max(deepest, depthOf(it.block)), 0);
}
