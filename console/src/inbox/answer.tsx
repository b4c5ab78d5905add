import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useRef, useState } from "react";
import { FINISH_TASK, type OpenTask } from "../api/generated";
import { Refusal, request, storeEvidence } from "../api/request";
import { isSame, type Json } from "../api/shapes";
import { refreshAll } from "../api/use-live";
import { Form } from "../forms/form";
import { blank } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { Action } from "../parts/action";
import { CaseLink } from "../parts/case-link";
import { Panel } from "../parts/layout";
import { Failure, Notice } from "../parts/notice";
import { tell } from "../parts/toast";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { plain } from "../words/format";
import { Changed, Closed } from "./conflict";
import { decide } from "./open-task";
import { useKeys } from "./use-keys";
import { words } from "./words";

/** By task, so that looking at something else and coming back loses nothing. */
const drafts = new Map<string, { typed: Json }>();

export function Answer({ task, onDone }: { task: OpenTask; onDone: () => void }) {
  const { id, resultSchema: schema, workflowInstance } = task;
  const mayDecide = useSession().isIn(workflowInstance.role);
  const box = useRef<HTMLDivElement>(null);
  // A decision is about the task as the person saw it, until they say that they have looked again.
  const [seen, setSeen] = useState(task);
  const [draft, setDraft] = useState(drafts.get(id));
  const [files, setFiles] = useState<readonly File[]>([]);
  const candidate = seen.review?.candidate ?? null;
  // A review that stands in for a failed task has no candidate: it asks for the result.
  const isProposed = seen.review !== null && (candidate !== null || seen.parentTaskId === null);
  const value = draft ? draft.typed : isProposed || !schema ? candidate : blank(schema);
  const isApproval = isProposed && isSame(value, candidate);

  function edit(next: { typed: Json } | undefined): void {
    if (next) drafts.set(id, next);
    else drafts.delete(id);
    setDraft(next);
  }

  async function leave(): Promise<void> {
    drafts.delete(id);
    await refreshAll();
    onDone();
    tell(
      <>
        {common.done}: <CaseLink to={task} />
      </>,
    );
  }

  const submission = useMutation({
    async mutationFn() {
      if (isApproval) return decide(seen.review!, { decision: "APPROVE" });
      if (seen.review) return decide(seen.review, { decision: "CORRECT", correction: value });
      const evidence = await Promise.all(files.map(storeEvidence));
      return request(FINISH_TASK, { id, result: value, evidence });
    },
    onSuccess: leave,
    onError: refreshAll,
  });
  useKeys({
    e: () => box.current?.querySelector<HTMLElement>("input, select, textarea, .primary")?.focus(),
  });

  const isOwnDoing = submission.isPending || submission.isSuccess;
  const isClosed = task.endedAt !== null && !isOwnDoing;
  const hasChanged = task.endedAt === null && task.review?.version !== seen.review?.version;
  const isConflict = submission.error instanceof Refusal && submission.error.code === "CONFLICT";
  const error = isConflict && (isClosed || hasChanged) ? null : submission.error;
  const isBarred = isClosed || hasChanged || !mayDecide;

  function acknowledge(): void {
    setSeen(task);
    submission.reset();
  }

  return (
    <Panel className="answer" title={isProposed ? words.check : words.fillIn}>
      <div ref={box} className="padded">
        <Form className="stack" busy={isOwnDoing || isBarred} onSubmit={submission.mutate}>
          {isClosed && <Closed task={task} hasDraft={draft !== undefined} />}
          {hasChanged && <Changed seen={seen} task={task} onSeen={acknowledge} />}
          {!mayDecide && (
            <Notice tone="quiet">{words.notYours(plain(workflowInstance.role))}</Notice>
          )}
          {!isProposed && task.error && <Notice tone="warn">{task.error}</Notice>}
          {schema ? (
            <SchemaFields
              label={words.answer}
              schema={schema}
              value={value}
              error={error}
              onChange={(typed) => edit({ typed })}
            />
          ) : (
            <Failure error={error} />
          )}
          {!seen.review && (
            <label className="field">
              {words.attach}
              <input
                type="file"
                multiple
                onChange={({ target }) => setFiles([...(target.files ?? [])])}
              />
            </label>
          )}
          <div className="line verdicts">
            <button className="primary" disabled={isBarred}>
              <Check />
              {isApproval ? words.approve : isProposed ? words.correct : words.finish}
            </button>
            {seen.review && (
              <Action
                label={words.reject}
                effect={words.rejectEffect}
                look="danger"
                disabled={isBarred}
                run={(reason) => decide(seen.review!, { decision: "REJECT", reason }).then(leave)}
              />
            )}
          </div>
          {isProposed && !isApproval && (
            <button type="button" className="small undo" onClick={() => edit(undefined)}>
              {words.undoEdits}
            </button>
          )}
        </Form>
      </div>
    </Panel>
  );
}
