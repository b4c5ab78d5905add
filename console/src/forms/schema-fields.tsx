import { Plus, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { Refusal, type Path } from "../api/request";
import { fieldOf, isFields, isList, type Json } from "../api/shapes";
import { Failure } from "../parts/notice";
import { common } from "../words/common";
import { plain } from "../words/format";
import { ScalarField } from "./scalar-field";
import { blank, shapeOf, type Schema } from "./schema";

/** A refusal, with the way to its field from here. */
interface Fault {
  readonly path: Path;
  readonly message: string;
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
    box.current?.querySelector<HTMLElement>("[aria-invalid=true], .refused")?.focus();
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
  return { path: error.path, message: error.message };
}

/** Beside its own field, a message need not begin by naming it. */
function wordsOf({ path, message }: Fault, isNamed: boolean): string {
  return path.length === 0 && isNamed ? message.replace(/^\S+: /, "") : message;
}

/** The server would ask for ISO 8601, which nobody has to type here. */
function isBadDuration(value: Json, { format }: Schema): boolean {
  return format === "duration" && typeof value === "string" && !/^-?P/.test(value);
}

function Field(props: FieldProps) {
  const { label, schema, root, value, fault, onChange } = props;
  const { shape, optional } = shapeOf(schema, root);
  const doc = schema["x-doc"];
  if (!shape.properties && !shape.items) {
    const own = value === null ? common.needed : isBadDuration(value, shape) && common.badDuration;
    const message = fault && (own || wordsOf(fault, schema !== root));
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
      {fault && !isWithin && (
        <p className="fault" role="alert">
          {wordsOf(fault, schema !== root)}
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
  return fault?.path[0] === part
    ? { message: fault.message, path: fault.path.slice(1) }
    : undefined;
}

function RecordFields({ schema, root, value, fault, onChange }: FieldProps) {
  return Object.entries(schema.properties ?? {}).map(([name, field]) => (
    <Field
      key={name}
      label={field.title ?? plain(name)}
      schema={field}
      root={root}
      value={fieldOf(value, name)}
      fault={within(fault, name)}
      onChange={(part) => onChange({ ...(isFields(value) && value), [name]: part })}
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
