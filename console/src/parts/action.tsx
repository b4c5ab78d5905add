import { useMutation } from "@tanstack/react-query";
import { useId, useState, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { refreshAll } from "../api/use-live";
import { Form } from "../forms/form";
import { common } from "../words/common";
import { Failure } from "./notice";
import { tell } from "./toast";

interface Props {
  readonly label: string;
  /** What will happen. */
  readonly effect: string;
  readonly look?: "primary" | "danger" | "small" | "small danger";
  readonly disabled?: boolean;
  readonly onOpen?: () => void;
  readonly run: (reason: string) => Promise<unknown>;
  /** More fields. They are given the last refusal, and are then the ones to show it. */
  readonly children?: (error: Error | null) => ReactNode;
}

/** A button that asks for a reason before it acts. */
export function Action(props: Props) {
  const [isOpen, setOpen] = useState(false);
  function open() {
    props.onOpen?.();
    setOpen(true);
  }
  return (
    <>
      <button
        type="button"
        className={props.look ?? "small"}
        disabled={props.disabled}
        onClick={open}
      >
        {props.label}
      </button>
      {isOpen &&
        createPortal(<Question {...props} onClose={() => setOpen(false)} />, document.body)}
    </>
  );
}

function showModal(dialog: HTMLDialogElement | null): void {
  dialog?.showModal();
}

function Question({
  label,
  effect,
  look,
  run,
  children,
  onClose,
}: Props & { onClose: () => void }) {
  const id = useId();
  const [reason, setReason] = useState("");
  const close = () => (document.getElementById(id) as HTMLDialogElement | null)?.close();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => run(reason),
    onSuccess() {
      close();
      tell(`${label}: ${common.done}`);
    },
    onSettled: () => void refreshAll(),
  });
  return (
    <dialog id={id} ref={showModal} aria-label={label} onClose={onClose}>
      <Form className="stack" busy={isPending} onSubmit={mutate}>
        <h2>{label}</h2>
        <p>{effect}</p>
        {children?.(error)}
        <label className="field">
          {common.reason}
          <input
            required
            pattern=".*\S.*"
            placeholder={common.reasonIsKept}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        </label>
        {!children && <Failure error={error} />}
        <div className="line choice">
          <button type="button" onClick={close}>
            {common.back}
          </button>
          <button className={look?.includes("danger") ? "danger" : "primary"}>{label}</button>
        </div>
      </Form>
    </dialog>
  );
}
