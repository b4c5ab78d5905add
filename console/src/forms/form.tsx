import type { ReactNode } from "react";

interface Props {
  readonly className?: string;
  /** A second submission is ignored. Nothing is disabled, so the focus stays where it is. */
  readonly busy?: boolean;
  readonly onSubmit: () => void;
  readonly children: ReactNode;
}

export function Form({ className, busy = false, onSubmit, children }: Props) {
  return (
    <form
      className={className}
      aria-busy={busy}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes a dialog's events up to the form that opened it.
        event.stopPropagation();
        if (!busy) onSubmit();
      }}
    >
      {children}
    </form>
  );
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
