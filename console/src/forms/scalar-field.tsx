import { useMutation } from "@tanstack/react-query";
import { useId, type ComponentProps } from "react";
import { storeEvidence } from "../api/request";
import type { Json } from "../api/shapes";
import { Failure } from "../parts/notice";
import { StoredFile } from "../parts/stored-file";
import { common } from "../words/common";
import { plain } from "../words/format";
import { fromText, isEvidence, isText, localTimeOf, type Schema } from "./schema";

interface Props {
  readonly label: string;
  readonly shape: Schema;
  readonly optional: boolean;
  readonly value: Json;
  readonly fault: string | undefined;
  readonly onChange: (value: Json) => void;
}

type Shared = Pick<ComponentProps<"input">, "id" | "aria-invalid" | "aria-describedby">;

export function ScalarField(props: Props) {
  const { label, optional, fault } = props;
  const id = useId();
  const shared = { id, "aria-invalid": Boolean(fault), "aria-describedby": fault && `${id}fault` };
  return (
    <div className="field">
      <label htmlFor={id}>
        {label} {optional && <span className="quiet">({common.optional})</span>}
      </label>
      {isEvidence(props.shape) ? (
        <FileInput {...props} shared={shared} />
      ) : (
        <Input {...props} shared={shared} />
      )}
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
  const text = typeof value === "object" ? "" : String(value);
  const change = ({ target }: { target: { value: string } }) =>
    onChange(
      target.value === "" && (optional || !isText(shape)) ? null : fromText(target.value, shape),
    );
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
  // An input would drop the line breaks.
  if (text.includes("\n")) return <textarea {...shared} rows={4} value={text} onChange={change} />;
  return (
    <input
      {...shared}
      type={shape.format === "date" ? "date" : "text"}
      placeholder={shape.format === "duration" ? "PT2H30M" : undefined}
      autoComplete="off"
      spellCheck={false}
      value={text}
      onChange={change}
    />
  );
}

function FileInput({ value, onChange, shared }: Props & { shared: Shared }) {
  // Given here, and not to `mutate`, the callback is that of the latest render.
  const { mutate, error, isPending } = useMutation({
    mutationFn: storeEvidence,
    onSuccess: (id) => onChange(id),
  });
  return (
    <>
      <input
        {...shared}
        type="file"
        disabled={isPending}
        onChange={({ target }) => (target.files?.[0] ? mutate(target.files[0]) : onChange(null))}
      />
      {typeof value === "string" && <StoredFile id={value} />}
      <Failure error={error} />
    </>
  );
}
