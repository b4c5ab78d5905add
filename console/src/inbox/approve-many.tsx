import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { CANDIDATES, DECIDE_REVIEWS, type Candidate } from "../api/generated";
import { request } from "../api/request";
import { refreshAll } from "../api/use-live";
import { CaseLink, caseName, caseOf } from "../parts/case-link";
import { Panel } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { Failure, Notice } from "../parts/notice";
import { Value } from "../parts/value";
import { useSession } from "../shell/session";
import { askOf } from "./open-task";
import { useFilter } from "./waiting";
import { words } from "./words";

export function ApproveMany({ query }: { query: URLSearchParams }) {
  const filter = useFilter(query);
  const { mayAnswer } = useSession();
  const asked = useQuery({
    queryKey: [CANDIDATES, filter],
    queryFn: () => request(CANDIDATES, filter),
    gcTime: 0,
  });
  // A review that stands in for a failed task has nothing to approve.
  const isOffered = (task: Candidate) =>
    mayAnswer(task) && (task.review?.candidate !== null || task.parentTaskId === null);
  return (
    <Panel title={words.approveMany}>
      <Loaded query={asked}>
        {({ tasks }) => <Choice offered={tasks.nodes.filter(isOffered)} />}
      </Loaded>
    </Panel>
  );
}

function Choice({ offered }: { offered: readonly Candidate[] }) {
  // Each is approved at the version that is shown, so the list stays as it was first read.
  const [tasks] = useState(offered);
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const [errors, setErrors] = useState<Readonly<Record<string, string | null>>>({});
  const open = tasks.filter(({ id }) => !(id in errors));
  const chosen = open.filter(({ id }) => ticked.includes(id));
  const approval = useMutation({
    async mutationFn() {
      const inputs = chosen.map(({ id, review }) => ({
        id,
        expectedVersion: review!.version,
        decision: "APPROVE" as const,
      }));
      const { decideReviews } = await request(DECIDE_REVIEWS, { inputs });
      const results = inputs.map(({ id }, index) => [id, decideReviews[index]!.error] as const);
      setErrors({ ...errors, ...Object.fromEntries(results) });
    },
    onSettled: refreshAll,
  });
  const toggle = (id: string) =>
    setTicked(ticked.includes(id) ? ticked.filter((it) => it !== id) : [...ticked, id]);
  return (
    <>
      <Rows items={tasks} empty={words.noneToApprove}>
        {(task) => (
          <div className="stack">
            <div className="line">
              <input
                type="checkbox"
                aria-label={`${caseName(caseOf(task))} ${askOf(task)}`}
                checked={ticked.includes(task.id)}
                disabled={task.id in errors}
                onChange={() => toggle(task.id)}
              />
              <CaseLink to={task} /> {askOf(task)}
            </div>
            <Value of={task.review!.candidate} />
            {task.id in errors && (
              <Notice tone={errors[task.id] ? "bad" : "good"}>
                {errors[task.id] ?? words.approved}
              </Notice>
            )}
          </div>
        )}
      </Rows>
      <div className="padded stack">
        <Failure error={approval.error} />
        <div className="line">
          <button onClick={() => setTicked(open.map(({ id }) => id))}>{words.tickAll}</button>
          <button
            className="primary"
            disabled={chosen.length === 0 || approval.isPending}
            onClick={() => approval.mutate()}
          >
            {words.approveTicked(chosen.length)}
          </button>
        </div>
      </div>
    </>
  );
}
