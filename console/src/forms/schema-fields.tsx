import { Plus, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { Refusal, type Path } from "../api/request";
import { fieldOf, isList, type Json } from "../api/shapes";
import { Failure } from "../parts/notice";
import { common } from "../words/common";
import { plain } from "../words/format";
import { ScalarField } from "./scalar-field";
import { blank, shapeOf, type Schema } from "./schema";

/** A refusal, with the way to its field from here. */
interface Fault {
  readonly path: Path;
  /** Empty for a field that is only marked, since its record shows the message. */
  readonly message: string;
  /** Present if it is of a broken `ensure` that reads any. */
  readonly fields?: readonly string[];
}

interface FieldProps {
  readonly label: string;
  readonly schema: Schema;
  readonly root: Schema;
  readonly value: Json;
  readonly fault: Fault | undefined;
  readonly onChange: (value: Json) => void;
}

type Props = Pick<FieldProps, "label" | "schema" | "value" | "onChange"> & { error: Error | null };

/** Inputs for a value of any type. A refusal is shown at the field that it names, or else below. */
export function SchemaFields({ error, ...field }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const fault = faultOf(error);
  useEffect(() => {
    const find = (selector: string) => box.current?.querySelector<HTMLElement>(selector);
    (find("[aria-invalid=true]") ?? find(".refused"))?.focus();
  }, [error]);
  return (
    <div className="schema-fields" ref={box}>
      <Field {...field} root={field.schema} fault={fault} />
      {!fault && <Failure error={error} />}
    </div>
  );
}

function faultOf(error: Error | null): Fault | undefined {
  if (!(error instanceof Refusal) || error.code !== "BAD_USER_INPUT") return undefined;
  const { path, fields } = error;
  // Beside its own field, a message need not begin by naming it.
  const message = path.length > 0 ? error.message.replace(/^\S+: /, "") : error.message;
  return fields?.length === 1
    ? { path: [...path, ...fields], message, fields: [] }
    : { path, message, fields };
}

/** The server's words are for those who write JSON, so two common faults get plainer ones. */
function wordsOf({ message, fields }: Fault, value: Json, { format }: Schema): string {
  if (fields) return message;
  if (value === null) return common.needed;
  const isBadDuration = format === "duration" && typeof value === "string" && !/^-?P/.test(value);
  return isBadDuration ? common.badDuration : message;
}

function Field(props: FieldProps) {
  const { label, schema, root, value, fault, onChange } = props;
  const { shape, optional } = shapeOf(schema, root);
  const doc = schema["x-doc"];
  if (!shape.properties && !shape.items) {
    const message = fault && wordsOf(fault, value, shape);
    return <ScalarField {...{ label, doc, shape, optional, value, onChange }} fault={message} />;
  }
  const parts = shape.properties
    ? Object.keys(shape.properties)
    : isList(value)
      ? [...value.keys()]
      : [];
  const isWithin = value !== null && parts.some((part) => part === fault?.path[0]);
  const Parts = shape.properties ? RecordFields : ListFields;
  return (
    <fieldset className={fault && !isWithin ? "refused" : undefined} tabIndex={-1}>
      <legend>{label}</legend>
      {doc && <p className="quiet">{doc}</p>}
      {fault?.message && !isWithin && (
        <p className="fault" role="alert">
          {fault.message}
        </p>
      )}
      {optional && (
        <label className="check">
          <input
            type="checkbox"
            checked={value !== null}
            onChange={({ target }) => onChange(target.checked ? blank(shape, root) : null)}
          />
          {common.given}
        </label>
      )}
      {(value !== null || !optional) && <Parts {...props} schema={shape} />}
    </fieldset>
  );
}

function within(fault: Fault | undefined, part: string | number): Fault | undefined {
  if (fault?.path[0] === part) return { ...fault, path: fault.path.slice(1) };
  const isRead = fault?.path.length === 0 && fault.fields?.includes(String(part));
  return isRead ? { path: [], message: "", fields: [] } : undefined;
}

function RecordFields({ schema, root, value, fault, onChange }: FieldProps) {
  const fields = Object.entries(schema.properties ?? {});
  // An old draft may have a field that its type has lost since, and that nobody could rub out.
  const known = Object.fromEntries(fields.map(([name]) => [name, fieldOf(value, name)]));
  return fields.map(([name, field]) => (
    <Field
      key={name}
      label={field.title ?? plain(name)}
      schema={field}
      root={root}
      value={fieldOf(value, name)}
      fault={within(fault, name)}
      onChange={(part) => onChange({ ...known, [name]: part })}
    />
  ));
}

function ListFields({ label, schema, root, value, fault, onChange }: FieldProps) {
  const [items, item] = [isList(value) ? value : [], schema.items ?? {}];
  return (
    <>
      {items.map((part, index) => (
        <div className="item" key={index}>
          <Field
            label={`${label} ${index + 1}`}
            schema={item}
            root={root}
            value={part}
            fault={within(fault, index)}
            onChange={(changed) => onChange(items.with(index, changed))}
          />
          <button
            type="button"
            className="icon"
            aria-label={`${common.remove}: ${label} ${index + 1}`}
            onClick={() => onChange(items.toSpliced(index, 1))}
          >
            <X />
          </button>
        </div>
      ))}
      <button
        type="button"
        className="small"
        aria-label={`${common.add}: ${label}`}
        onClick={() => onChange([...items, blank(item, root)])}
      >
        <Plus />
        {common.add}
      </button>
    </>
  );
}
