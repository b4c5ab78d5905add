import type { Definition, Program } from "./definition.js";
import { hasSteps } from "./catalog.js";
import { drawBody, type GraphDetail } from "./graph/body.js";
import { drawNeighbours } from "./graph/neighbours.js";
import { drawProcess, drawSchedule } from "./graph/process.js";
import { Sketch, type Graph } from "./graph/sketch.js";

export type { Graph, GraphEdge, GraphNode } from "./graph/sketch.js";

/**
 * A definition as plain nodes and edges: the task graph of a workflow, a flow or a router; the
 * messages, rules and workflows of a process; the actions of a schedule; and for any other, what it
 * uses and what uses it.
 */
export function graphOf(program: Program, definition: Definition, detail: GraphDetail = {}): Graph {
  const sketch = new Sketch();
  if (hasSteps(definition)) {
    drawBody(sketch, definition, detail);
  } else if (definition.kind === "process") {
    drawProcess(sketch, program, definition);
  } else if (definition.kind === "schedule") {
    drawSchedule(sketch, program, definition);
  } else {
    drawNeighbours(sketch, program, definition);
  }
  return { nodes: sketch.nodes, edges: sketch.edges };
}
