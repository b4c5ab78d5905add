import type * as syntax from "../../../../grammar/syntax/statement.js";
import type { Block, FailurePolicy, Moment, TimerClause } from "../../../ir/node.js";
import { type Clauses, headOf } from "../clauses.js";
import type { Arm } from "../knowledge.js";
import type { Binding } from "../names.js";
import type { CheckScope } from "../scope.js";
import { optionalOf, TEXT } from "../types.js";
import { checkBlock } from "./block.js";
import type { WorkflowSite } from "./site.js";
import { checkMoment } from "./operands.js";

interface Time {
  readonly clause: syntax.ClauseOf<"after" | "remind" | "remind every" | "due">;
  readonly at: Moment;
}

export interface Handlers {
  readonly timers: TimerClause[];
  readonly onFailure: FailurePolicy | Block | undefined;
  readonly onReject: Block | undefined;
  /** The ways on from the step, other than its success. */
  readonly arms: Arm[];
}

/** When the timers fall due. That is first worked out as the step opens, while their blocks run later. */
export function checkTimes(clauses: Clauses, scope: CheckScope): Time[] {
  return clauses.all("after", "remind", "remind every", "due").map((clause) => {
    const at = checkMoment(clause, scope, clause.kind === "remind" || clause.kind === "due");
    const isZero = clause.at.kind === "duration" && clause.at.milliseconds === 0;
    if (clause.kind === "remind every" && (at.kind === "Instant" || isZero)) {
      const message = "`remind every` takes a duration above zero";
      scope.report.error("invalid-clause", clause.at.span, message);
    }
    return { clause, at };
  });
}

/** `inner` are the steps inside this one, which may or may not have finished when it is cut short. */
export function checkHandlers(
  step: syntax.Step,
  clauses: Clauses,
  times: readonly Time[],
  inner: readonly Binding[],
  site: WorkflowSite,
): Handlers {
  const { catalogue, known, names, report } = site.scope;
  const arms: Arm[] = [];
  const instead = (block: syntax.Block): Block => {
    const [body, arm] = known.explore(undefined, () => {
      if (catalogue.growth.allows("in sight", inner.length, step.name.span)) known.declare(inner);
      return checkBlock(block, site);
    });
    arms.push(arm);
    return body;
  };
  const beside = (block: syntax.Block): Block => {
    const timed = site.timed || clauses.has("after");
    return known.explore(undefined, () =>
      checkBlock(block, { ...site, timed, yields: undefined }),
    )[0];
  };

  const checkFailure = (clause: syntax.ClauseOf<"on failure">) => {
    const goesOn = step.kind === "send" && !clauses.has("await");
    if (goesOn) {
      const message = "without `await` a send goes on at once, so its `on failure` never applies";
      const hint = "add `await`; as it is, a failed delivery raises an alert";
      report.warn("needs-await", headOf(clause), message, hint);
    }
    const { response, span } = clause;
    if (typeof response === "string") return response;
    return names.within(() => {
      const { text } = step.name;
      names.bindAs({ text: "error", span }, TEXT, `${text}.error`);
      names.bindAs({ text: "errorCode", span }, optionalOf(TEXT), `${text}.errorCode`);
      return goesOn ? beside(response) : instead(response);
    });
  };

  return site.steps.inClausesOf(step, () => {
    const timers = times.map(({ clause, at }): TimerClause => {
      if (clause.kind === "due") return { kind: "due", at, body: [] };
      const { kind, body } = clause;
      if (kind === "after") return { kind, at, body: instead(body) };
      return { kind: kind === "remind" ? kind : "every", at, body: beside(body) };
    });
    const [failure, reject] = [clauses.one("on failure"), clauses.one("on reject")];
    const onFailure = failure && checkFailure(failure);
    return { timers, onFailure, onReject: reject && instead(reject.body), arms };
  });
}
