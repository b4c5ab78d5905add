import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, type ReactNode } from "react";
import { refreshAll } from "../api/use-live";
import { useFormDraft } from "../forms/drafts";
import { Form } from "../forms/form";
import { common } from "../words/common";
import { Failure, Notice } from "./notice";
import { tell } from "./toast";

export interface QuestionProps<Result, Typed> {
  /** Tells it from every other action, and so names its draft: `cancel ID`. */
  readonly name: string;
  readonly label: string;
  /** What it acts on, such as the booking. */
  readonly about?: string;
  /** What will happen. */
  readonly effect: string;
  readonly look?: "primary" | "danger" | "small" | "small danger";
  readonly disabled?: boolean;
  /** It only asks whether the person is sure. */
  readonly withoutReason?: boolean;
  /** Why it cannot be done with what is typed, if it cannot. */
  readonly obstacle?: (typed: Typed | undefined) => string | undefined;
  readonly run: (reason: string, typed: Typed | undefined) => Promise<Result>;
  /** What to say afterwards, where "Done" may not be the truth. */
  readonly done?: (result: Result) => ReactNode;
  /** More fields. They are given the last refusal, and are then the ones to show it. */
  readonly children?: (fields: MoreFields<Typed>) => ReactNode;
}

export interface MoreFields<Typed> {
  /** Undefined until the first edit. */
  readonly typed: Typed | undefined;
  readonly onChange: (typed: Typed) => void;
  readonly error: Error | null;
}

type Props<Result, Typed> = QuestionProps<Result, Typed> & {
  readonly isGone: boolean;
  readonly onClose: () => void;
};

/** An action's dialog. Only success and the Back button throw away what was typed in it. */
export function Question<Result, Typed>(props: Props<Result, Typed>) {
  const { label, about, effect, look, disabled, run, done, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  const [{ reason = "", typed } = {}, setDraft] = useFormDraft<{ reason?: string; typed?: Typed }>(
    props.name,
  );

  function leave(): void {
    dialog.current?.close();
    setDraft(undefined);
  }

  const { mutate, error, isPending } = useMutation({
    mutationFn: () => run(reason, typed),
    onSuccess(result) {
      leave();
      tell(done?.(result) ?? `${label}: ${common.done}`);
    },
    onSettled: () => void refreshAll(),
  });
  // Its own success may be in view before the answer is.
  const obstacle = isPending ? undefined : props.obstacle?.(typed);
  return (
    <dialog
      ref={dialog}
      aria-label={label}
      onCancel={(event) => isPending && event.preventDefault()}
      onClose={props.onClose}
    >
      <Form className="stack" busy={isPending} onSubmit={mutate}>
        <div>
          <h2>{label}</h2>
          {about && <strong>{about}</strong>}
        </div>
        <p>{effect}</p>
        {children?.({ typed, error, onChange: (typed) => setDraft({ reason, typed }) })}
        {!props.withoutReason && (
          <label className="field">
            {common.reason}
            <input
              required
              pattern=".*\S.*"
              placeholder={common.reasonIsKept}
              value={reason}
              onChange={({ target }) => setDraft({ reason: target.value, typed })}
            />
          </label>
        )}
        {props.isGone && !isPending && <Notice tone="warn">{common.gone}</Notice>}
        {!children && <Failure error={error} />}
        <div className="line choice">
          <p className="quiet" role="status">
            {obstacle}
          </p>
          <button type="button" onClick={leave}>
            {common.back}
          </button>
          <button
            className={look?.includes("danger") ? "danger" : "primary"}
            disabled={disabled || obstacle !== undefined}
          >
            {label}
          </button>
        </div>
      </Form>
    </dialog>
  );
}
