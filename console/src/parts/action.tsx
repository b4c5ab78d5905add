import { useEffect, type ReactNode } from "react";
import { route } from "../shell/route";
import { createStore, useStore } from "../store";
import { Question, type QuestionProps } from "./question";

interface Asked {
  readonly name: string;
  /** Its button has left the page. */
  readonly isGone: boolean;
  readonly render: (isGone: boolean) => ReactNode;
}

/** The open dialog is kept here and not under its button, whose row may leave a live list. */
const asked = createStore<Asked | null>(null);
route.subscribe(() => asked.set(null));

function change(name: string, next: (open: Asked) => Asked | null): void {
  const open = asked.get();
  if (open?.name === name) asked.set(next(open));
}

/** A button that asks for a reason before it acts. */
export function Action<Result, Typed = undefined>(props: QuestionProps<Result, Typed>) {
  const { label, name, look = "small", disabled } = props;
  const close = () => change(name, () => null);
  const own: Asked = {
    name,
    isGone: false,
    render: (isGone) => <Question key={name} {...props} isGone={isGone} onClose={close} />,
  };
  useEffect(() => change(name, () => own));
  useEffect(() => () => change(name, (open) => ({ ...open, isGone: true })), [name]);
  return (
    <button type="button" className={look} disabled={disabled} onClick={() => asked.set(own)}>
      {label}
    </button>
  );
}

export function OpenQuestion() {
  const open = useStore(asked);
  return open?.render(open.isGone);
}
