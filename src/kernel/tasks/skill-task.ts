import type { Skill } from "../../ir/definition.js";
import type { SkillCall, TaskAction } from "../../ir/node.js";
import type { Fields } from "../../values/value.js";
import type { TaskKind, TaskRow } from "../rows.js";
import type { CaseScope } from "../transition/scope.js";
import { timerFor } from "../transition/timers.js";
import { inputType } from "../transition/definition-types.js";
import { createTask, idempotencyKeyAt, type TaskSite } from "./task-row.js";

const KINDS: Readonly<Record<Skill["executor"], TaskKind>> = {
  code: "CODE",
  ai: "AI",
  hybrid: "HYBRID",
  human: "HUMAN",
  external: "EXTERNAL",
};

export function openSkillTask(
  site: TaskSite,
  scope: CaseScope,
  call: SkillCall & Partial<TaskAction>,
): TaskRow {
  const { linked } = site.run.release;
  const skill = linked.get("skill", call.skill);
  const input = scope.evaluate<Fields>(call.input);
  const evidence = linked.evidenceIn(inputType(skill), input);
  const given = call.idempotency && scope.evaluate<string>(call.idempotency);
  const isHuman = skill.executor === "human";
  const timeoutMs = call.timeoutMs ?? skill.timeoutMs;
  return createTask(site, {
    kind: KINDS[skill.executor],
    state: isHuman ? "WAITING_INPUT" : "PLANNED",
    skill: skill.name,
    input,
    detail: {
      idempotencyKey: idempotencyKeyAt(site, given),
      evidence: evidence.length > 0 ? evidence : undefined,
      retry: call.retry && Object.keys(call.retry).length > 0 ? call.retry : undefined,
      timeoutMs: call.timeoutMs,
      timers: timerFor(
        "humanTimeout",
        isHuman && timeoutMs !== undefined ? scope.now + timeoutMs : null,
      ),
    },
  });
}
