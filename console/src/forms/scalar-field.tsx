import { useId, useState, type ComponentProps, type KeyboardEvent } from "react";
import type { Json } from "../api/shapes";
import { common } from "../words/common";
import { plain } from "../words/format";
import { ChosenFile, FileInput } from "./files";
import { isComposing } from "./form";
import { isEvidence, isText, type Schema } from "./schema";
import { fromText, localTimeOf, toText } from "./text";

interface Props {
  readonly label: string;
  readonly doc: string | undefined;
  readonly shape: Schema;
  readonly optional: boolean;
  readonly value: Json;
  readonly fault: string | undefined;
  readonly onChange: (value: Json) => void;
}

type Shared = Pick<ComponentProps<"input">, "id" | "aria-invalid" | "aria-describedby">;

export function ScalarField(props: Props) {
  const { label, doc, optional, fault } = props;
  const id = useId();
  const Control = isEvidence(props.shape) ? OneFile : isText(props.shape) ? Lines : Input;
  const shared = {
    id,
    "aria-invalid": fault !== undefined,
    "aria-describedby": fault ? `${id}fault` : doc && `${id}doc`,
  };
  return (
    <div className="field">
      <label htmlFor={id}>
        {label} {optional && <span className="quiet">({common.optional})</span>}
      </label>
      {doc && (
        <p className="quiet" id={`${id}doc`}>
          {doc}
        </p>
      )}
      <Control {...props} shared={shared} />
      {fault && (
        <p className="fault" id={`${id}fault`} role="alert">
          {fault}
        </p>
      )}
    </div>
  );
}

function choicesOf(shape: Schema): [value: string, text: string][] | undefined {
  if (shape.type !== "boolean") return shape.enum?.map((member) => [member, plain(member)]);
  return [
    ["true", common.yes],
    ["false", common.no],
  ];
}

function Input({ shape, optional, value, onChange, shared }: Props & { shared: Shared }) {
  // `05` stays as it was typed for as long as it stands for the value.
  const [typed, setTyped] = useState("");
  const text = fromText(typed, shape) === value ? typed : toText(value, shape);
  function change({ target }: { target: { value: string } }): void {
    setTyped(target.value);
    onChange(fromText(target.value, shape));
  }
  const choices = choicesOf(shape);
  if (choices) {
    return (
      <select {...shared} value={text} onChange={change}>
        {(optional || value === null) && <option value="">—</option>}
        {choices.map(([choice, words]) => (
          <option key={choice} value={choice}>
            {words}
          </option>
        ))}
      </select>
    );
  }
  if (shape.format === "date-time") {
    return (
      <input
        {...shared}
        type="datetime-local"
        max="9999-12-31T23:59"
        value={localTimeOf(text)}
        onChange={({ target }) => onChange(new Date(target.value).toJSON())}
      />
    );
  }
  return (
    <input
      {...shared}
      type={shape.format === "date" ? "date" : "text"}
      placeholder={shape.format === "duration" ? common.durationExample : undefined}
      autoComplete="off"
      spellCheck={false}
      value={text}
      onChange={change}
    />
  );
}

/** Enter submits, as in any other field, unless the text has or has had several lines. */
function Lines({ optional, value, onChange, shared }: Props & { shared: Shared }) {
  const text = typeof value === "string" ? value : "";
  const rows = text.split("\n").length;
  const [isMultiLine, setMultiLine] = useState(false);
  if (rows > 1 && !isMultiLine) setMultiLine(true);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    const { key, shiftKey, ctrlKey, metaKey, repeat, currentTarget } = event;
    if (key !== "Enter" || isComposing(event)) return;
    if ((shiftKey || isMultiLine) && !ctrlKey && !metaKey) return;
    event.preventDefault();
    // Unlike `requestSubmit`, this does nothing while the button is disabled.
    if (!repeat) currentTarget.form?.querySelector<HTMLElement>("button:not([type])")?.click();
  }

  return (
    <textarea
      {...shared}
      rows={rows}
      spellCheck={false}
      value={text}
      onKeyDown={onKeyDown}
      onChange={({ target }) => onChange(optional && target.value === "" ? null : target.value)}
    />
  );
}

function OneFile({ value, onChange, shared }: Props & { shared: Shared }) {
  return (
    <>
      <FileInput {...shared} onChoose={([ticket]) => onChange(ticket!)} />
      {typeof value === "string" && <ChosenFile file={value} onRemove={() => onChange(null)} />}
    </>
  );
}
