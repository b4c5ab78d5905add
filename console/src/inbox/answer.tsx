import { useMutation } from "@tanstack/react-query";
import { Check } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { FINISH_TASK, type OpenTask } from "../api/generated";
import { isConflict, request } from "../api/request";
import { isSame, type Json } from "../api/shapes";
import { refreshAll } from "../api/use-live";
import { useFormDraft } from "../forms/drafts";
import { FileField } from "../forms/files";
import { Form } from "../forms/form";
import { blank } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { withStoredFiles } from "../forms/uploads";
import { Action } from "../parts/action";
import { CaseLink, caseOf, partName } from "../parts/case-link";
import { Panel } from "../parts/layout";
import { Failure, Notice } from "../parts/notice";
import { tell } from "../parts/toast";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { plain } from "../words/format";
import { Changed, Closed } from "./conflict";
import { decide, viewOf, type TaskView } from "./open-task";
import { useKeys } from "./use-keys";
import { words } from "./words";

interface UnsentAnswer {
  readonly seen: TaskView;
  /** Undefined while the form is as it was proposed. */
  readonly typed?: Json;
  readonly files?: readonly string[];
}

/** The next item opens under the pointer. The second half of a double click must not decide it. */
const UNSEEN_MS = 1000;
let isFollowingAnswer = false;

function useIsUnseen(): boolean {
  const [isUnseen, setUnseen] = useState(isFollowingAnswer);
  useEffect(() => {
    isFollowingAnswer = false;
    const timer = setTimeout(() => setUnseen(false), UNSEEN_MS);
    return () => clearTimeout(timer);
  }, []);
  return isUnseen;
}

export function Answer({ task, onDone }: { task: OpenTask; onDone: () => void }) {
  const { id, review, resultSchema: schema, workflowInstance } = task;
  const { me, isIn, mayAnswer } = useSession();
  const isMember = isIn(workflowInstance.role);
  const box = useRef<HTMLDivElement>(null);
  const isUnseen = useIsUnseen();
  const [draft, setDraft] = useFormDraft<UnsentAnswer>(`answer ${id}`);
  // A decision is about the task as the person saw it, until they say that they have looked again.
  const [seen, setSeen] = useState(draft?.seen ?? viewOf(task));
  const { candidate } = seen;
  // A review that stands in for a failed task has no candidate: it asks for the result.
  const isProposed = review !== null && (candidate !== null || task.parentTaskId === null);
  const { typed: value = isProposed || !schema ? candidate : blank(schema), files = [] } =
    draft ?? {};
  const isApproval = isProposed && isSame(value, candidate);
  const edit = (changes: Partial<UnsentAnswer>) => setDraft({ ...draft, seen, ...changes });
  const doneNote = (
    <>
      {common.done}: <CaseLink to={task} />
    </>
  );

  async function leave(): Promise<void> {
    await refreshAll();
    setDraft(undefined);
    isFollowingAnswer = true;
    onDone();
  }

  const submission = useMutation({
    async mutationFn() {
      if (review && isApproval) return decide(review.id, seen, { decision: "APPROVE" });
      const [result, evidence] = await Promise.all([
        withStoredFiles(value),
        withStoredFiles(files),
      ]);
      if (review) return decide(review.id, seen, { decision: "CORRECT", correction: result });
      return request(FINISH_TASK, { id, result, evidence });
    },
    onSuccess: () => leave().then(() => tell(doneNote)),
    onError: () => void refreshAll(),
  });
  const rejection = useMutation({
    mutationFn: (reason: string) => decide(review!.id, seen, { decision: "REJECT", reason }),
    onSuccess: leave,
  });
  useKeys({
    e: () => box.current?.querySelector<HTMLElement>("input, select, textarea, .primary")?.focus(),
  });

  const isOwnDoing = [submission, rejection].some((it) => it.isPending || it.isSuccess);
  const isClosed = task.endedAt !== null && !isOwnDoing;
  const hasChanged = task.endedAt === null && viewOf(task).version !== seen.version;
  const error = isConflict(submission.error) && (isClosed || hasChanged) ? null : submission.error;
  const isBarred = isClosed || hasChanged || !mayAnswer(task) || isUnseen;

  function acknowledge(): void {
    setSeen(viewOf(task));
    if (draft) edit({ seen: viewOf(task) });
    submission.reset();
    rejection.reset();
  }

  const changes = hasChanged && <Changed seen={seen} task={task} onSeen={acknowledge} />;
  const closure = isClosed && <Closed task={task} hasDraft={draft !== undefined} />;
  return (
    <Panel className="answer" title={isProposed ? words.check : words.fillIn}>
      <div ref={box} className="padded">
        <Form className="stack" busy={isOwnDoing} onSubmit={submission.mutate}>
          {closure}
          {changes}
          {!isMember && (
            <Notice tone="quiet">{words.notYours(plain(workflowInstance.role))}</Notice>
          )}
          {task.needsSomeoneElse && <Notice tone="quiet">{words.someoneElse}</Notice>}
          {task.assignee && task.assignee !== me.subject && !task.endedAt && (
            <Notice tone="quiet">{words.taken(task.assignee)}</Notice>
          )}
          {task.sentBackBy && (
            <Notice tone="quiet" title={words.sentBack}>
              <p>
                <q>{task.sentBackBy.reason}</q>{" "}
                {task.sentBackBy.actor && common.by(task.sentBackBy.actor)}
              </p>
            </Notice>
          )}
          {task.description && <p>{task.description}</p>}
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
          {!review && (
            <FileField label={words.attach} files={files} onChange={(files) => edit({ files })} />
          )}
          <div className="line verdicts">
            <button className="primary" disabled={isBarred}>
              <Check />
              {isApproval ? words.approve : isProposed ? words.correct : words.finish}
            </button>
            {review && (
              <Action
                name={`reject ${id}`}
                label={words.reject}
                about={partName(caseOf(task), workflowInstance.workflow)}
                effect={words.rejectEffect}
                look="danger"
                disabled={isBarred}
                run={(reason) => rejection.mutateAsync(reason)}
                done={() => doneNote}
              >
                {() => changes || closure || <Failure error={rejection.error} />}
              </Action>
            )}
          </div>
          {isProposed && !isApproval && (
            <button type="button" className="small undo" onClick={() => setDraft(undefined)}>
              {words.undoEdits}
            </button>
          )}
        </Form>
      </div>
    </Panel>
  );
}
