import "./forms.css";
import { useLayoutEffect, useRef, type KeyboardEvent, type ReactNode } from "react";
import { common } from "../words/common";

interface Props {
  readonly className?: string;
  /** It is being sent. Its fields are locked, since an edit made now would not be. */
  readonly busy?: boolean;
  readonly onSubmit: () => void;
  readonly children: ReactNode;
}

export function Form({ className, busy = false, onSubmit, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const focused = useRef<HTMLElement>(null);
  // A locked field cannot have the focus, so the form holds it meanwhile.
  useLayoutEffect(() => {
    if (busy && focused.current) form.current?.focus({ preventScroll: true });
    if (!busy && document.activeElement === form.current) focused.current?.focus();
  }, [busy]);
  return (
    <form
      ref={form}
      className={className}
      tabIndex={-1}
      aria-busy={busy}
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        if (busy) return;
        focused.current = event.currentTarget.querySelector<HTMLElement>(":focus");
        onSubmit();
      }}
    >
      <fieldset role="none" disabled={busy}>
        {children}
      </fieldset>
      {busy && (
        <span className="unseen" role="status">
          {common.saving}
        </span>
      )}
    </form>
  );
}

/** Safari ends the composition before it sends the key that ended it, and marks that key by 229. */
export function isComposing({ nativeEvent, keyCode }: KeyboardEvent): boolean {
  return nativeEvent.isComposing || keyCode === 229;
}

function onKeyDown(event: KeyboardEvent): void {
  const { key, repeat } = event;
  const target = event.target as HTMLElement;
  const isNewLine = target instanceof HTMLTextAreaElement;
  if (key === "Enter" && !isNewLine && (repeat || isComposing(event))) event.preventDefault();
  if (key === "Escape" && !isComposing(event) && !target.closest("dialog")) target.blur();
}

interface SelectProps<Choice> {
  readonly label: string;
  readonly value: Choice;
  readonly options: readonly (readonly [value: Choice, text: string])[];
  readonly onChange: (value: NoInfer<Choice>) => void;
}

export function Select<Choice extends string>({
  label,
  value,
  options,
  onChange,
}: SelectProps<Choice>) {
  return (
    <label className="field">
      {label}
      <select value={value} onChange={(event) => onChange(event.target.value as Choice)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
