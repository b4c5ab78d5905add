import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ASSIGN_TASK, type OpenTask } from "../api/generated";
import { request } from "../api/request";
import { refreshAll } from "../api/use-live";
import { Form } from "../forms/form";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { words } from "./words";

/** Taking a task, giving it back and handing it over, as far as the viewer may. */
export function Assignment({ task }: { task: OpenTask }) {
  const { id, assignee, endedAt, needsSomeoneElse, workflowInstance } = task;
  const { me, isIn, mayReassign } = useSession();
  const [to, setTo] = useState<string>();
  const assign = useMutation({
    mutationFn: (assignee: string | null) => request(ASSIGN_TASK, { id, assignee }),
    onSuccess: () => setTo(undefined),
    onSettled: refreshAll,
  });
  const isMine = assignee === me.subject;
  const isMember = isIn(workflowInstance.role);
  const mayChange = mayReassign(workflowInstance.role) || (isMember && (isMine || !assignee));
  if (endedAt || !mayChange) return <Failure error={assign.error} />;
  // The second half of a double click would meet the button that has taken this one's place.
  const button = (label: string, assignee: string | null) => (
    <button
      className="small"
      disabled={assign.isPending}
      onClick={({ detail }) => detail < 2 && assign.mutate(assignee)}
    >
      {label}
    </button>
  );
  return (
    <>
      <div className="line">
        {!isMine && isMember && !needsSomeoneElse && button(words.take, me.subject)}
        {assignee && button(words.giveBack, null)}
        <button
          className="small"
          aria-expanded={to !== undefined}
          onClick={() => setTo(to === undefined ? "" : undefined)}
        >
          {words.handOver}
        </button>
      </div>
      {to !== undefined && (
        <Form className="stack" busy={assign.isPending} onSubmit={() => assign.mutate(to.trim())}>
          <label className="field">
            {words.handTo}
            <input autoFocus value={to} onChange={({ target }) => setTo(target.value)} />
          </label>
          <button disabled={!to.trim()}>{words.assign}</button>
        </Form>
      )}
      <Failure error={assign.error} />
    </>
  );
}
