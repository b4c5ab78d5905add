import { useQuery } from "@tanstack/react-query";
import { MOVE_TIMER, REWIND, SKIP_STEP, type DetailedTask } from "../api/generated";
import { request } from "../api/request";
import type { Json } from "../api/shapes";
import { blank } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { withStoredFiles } from "../forms/uploads";
import { Action } from "../parts/action";
import { caseOf, partName } from "../parts/case-link";
import { Loaded } from "../parts/loaded";
import { Failure, Notice } from "../parts/notice";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { repairWords as words } from "./repair-words";

const INSTANT = { type: "string", format: "date-time" };

interface Props {
  readonly task: DetailedTask;
  readonly about: string;
}

export function StepRepairs({ task }: { task: DetailedTask }) {
  const { step, held, endedAt, cancelling, hasTimer, rewindable, workflowInstance } = task;
  if (!useSession().has("operate")) return null;
  const about = partName(caseOf(task), workflowInstance.workflow, step);
  return (
    <>
      {hasTimer && <MoveTimer task={task} about={about} />}
      {(held || !endedAt) && !cancelling && <SkipStep task={task} about={about} />}
      {rewindable && <Rewind task={task} about={about} />}
    </>
  );
}

function MoveTimer({ task: { id }, about }: Props) {
  return (
    <Action<unknown, Json>
      name={`move timer ${id}`}
      label={words.moveTimer}
      about={about}
      effect={words.moveTimerEffect}
      obstacle={(to) => (to ? undefined : words.chooseTime)}
      run={(reason, to) => request(MOVE_TIMER, { id, to: to as string, reason })}
    >
      {({ typed = null, ...field }) => (
        <SchemaFields {...field} label={words.newTime} schema={INSTANT} value={typed} />
      )}
    </Action>
  );
}

function SkipStep({ task: { id, kind, input, resultSchema }, about }: Props) {
  // Waybill makes the result of a send, of a sleep and of a `wait … until` itself.
  const isTimed = kind === "SLEEP" || (kind === "WAIT" && resultSchema?.format === "date-time");
  const schema = kind === "SEND" || isTimed ? null : resultSchema;
  const first = schema && (kind === "REVIEW" ? input : blank(schema));
  async function skip(reason: string, typed: Json = first) {
    return request(SKIP_STEP, { id, reason, result: await withStoredFiles(typed) });
  }
  return (
    <Action<unknown, Json>
      name={`skip ${id}`}
      label={words.skip}
      about={about}
      effect={schema ? words.skipWithResultEffect : words.skipEffect}
      run={skip}
    >
      {({ typed = first, ...field }) =>
        schema ? (
          <SchemaFields {...field} label={words.result} schema={schema} value={typed} />
        ) : (
          <Failure error={field.error} />
        )
      }
    </Action>
  );
}

function Rewind({ task: { id, step, branch, workflowInstance }, about }: Props) {
  const target = { id: workflowInstance.id, toStep: step + branch.map(asKey).join("") };
  return (
    <Action
      name={`rewind ${id}`}
      label={words.rewind}
      about={about}
      effect={words.rewindEffect}
      look="small danger"
      run={(reason) => request(REWIND, { ...target, reason, dryRun: false })}
    >
      {({ error }) => (error ? <Failure error={error} /> : <RewindPlan {...target} />)}
    </Action>
  );
}

function asKey(key: string): string {
  return `[${JSON.stringify(key)}]`;
}

function RewindPlan(target: { id: string; toStep: string }) {
  const variables = { ...target, reason: "preview", dryRun: true };
  const query = useQuery({
    queryKey: [REWIND, variables],
    queryFn: () => request(REWIND, variables),
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {({ rewindWorkflow: plan }) => (
        <>
          {(["cancels", "undoes", "repeats", "offersAgain"] as const).map((part) => (
            <p key={part}>
              <strong>{words[part]}:</strong>{" "}
              {plan[part]
                .map(({ name, count }) => plain(name) + (count > 1 ? ` × ${count}` : ""))
                .join(", ") || words.nothing}
            </p>
          ))}
          {plan.warnings.map((warning) => (
            <Notice key={warning} tone="warn">
              {warning}
            </Notice>
          ))}
        </>
      )}
    </Loaded>
  );
}
