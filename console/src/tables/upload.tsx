import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { LOAD_TABLE_FILE, type TableShape } from "../api/generated";
import { request } from "../api/request";
import { Form, Select } from "../forms/form";
import { Disclosure } from "../parts/disclosure";
import { Preview, RefusedRows } from "./preview";
import { words } from "./words";

/** The options of `waybill table load`, as they are typed. */
interface Notation {
  readonly sheet: string;
  readonly encoding: string;
  readonly columns: string;
  readonly skipColumn: string;
  readonly zone: string;
  readonly decimal: "" | "point" | "comma";
  readonly dates: "" | "dmy" | "mdy" | "ymd";
  readonly allowEmpty: boolean;
}

const UNSAID: Notation = {
  sheet: "",
  encoding: "",
  columns: "",
  skipColumn: "",
  zone: "",
  decimal: "",
  dates: "",
  allowEmpty: false,
};

const EXAMPLES = { sheet: "", encoding: "latin1", columns: "a, b, -, c", zone: "Asia/Bangkok" };

export function Upload({ table }: { table: TableShape }) {
  const [base64, setBase64] = useState<Promise<string>>();
  const [notation, setNotation] = useState(UNSAID);
  const { mutate, reset, data, error, isPending } = useMutation({
    async mutationFn(given: Promise<string>) {
      const file = { base64: await given, ...optionsOf(notation) };
      const variables = { table: table.name, file, allowEmpty: notation.allowEmpty };
      const { load } = await request(LOAD_TABLE_FILE, { ...variables, dryRun: true });
      return { variables, dryRun: load };
    },
  });
  function choose(file: File | undefined): void {
    const read = file && toBase64(file);
    setBase64(read);
    if (read) mutate(read);
    else reset();
  }
  return (
    <>
      <Form
        className="panel padded stack table-form"
        busy={isPending}
        onSubmit={() => base64 && mutate(base64)}
      >
        <p>{words.replacesAll}</p>
        <label className="field">
          {words.file}
          <input
            type="file"
            required
            accept=".csv,.tsv,.txt,.xlsx"
            // Otherwise a browser tells of no change when a corrected file is chosen again.
            onClick={({ currentTarget }) => {
              currentTarget.value = "";
              choose(undefined);
            }}
            onChange={({ target }) => choose(target.files?.[0])}
          />
        </label>
        <Disclosure summary={words.notation} open={error !== null || notation !== UNSAID}>
          <NotationFields
            notation={notation}
            onChange={(change) => {
              setNotation({ ...notation, ...change });
              if (data) reset();
            }}
          />
        </Disclosure>
        <button>{words.check}</button>
      </Form>
      {error && <RefusedRows error={error} />}
      {data && (
        <Preview
          table={table}
          dryRun={data.dryRun}
          load={(confirmation) => request(LOAD_TABLE_FILE, { ...data.variables, ...confirmation })}
        />
      )}
    </>
  );
}

function NotationFields(props: { notation: Notation; onChange: (it: Partial<Notation>) => void }) {
  const { notation, onChange } = props;
  return (
    <>
      <div className="line">
        <Select
          label={words.decimal}
          value={notation.decimal}
          options={[
            ["", words.unsaid],
            ["point", "1,234.5"],
            ["comma", "1.234,5"],
          ]}
          onChange={(decimal) => onChange({ decimal })}
        />
        <Select
          label={words.dates}
          value={notation.dates}
          options={[
            ["", words.unsaid],
            ["dmy", "31/01/2030"],
            ["mdy", "01/31/2030"],
            ["ymd", "2030/01/31"],
          ]}
          onChange={(dates) => onChange({ dates })}
        />
        {(["sheet", "encoding", "zone", "columns"] as const).map((name) => (
          <label className="field" key={name}>
            {words[name]}
            <input
              value={notation[name]}
              placeholder={EXAMPLES[name]}
              onChange={({ target }) => onChange({ [name]: target.value })}
            />
          </label>
        ))}
      </div>
      <label className="field">
        {words.skipColumn}
        <textarea
          value={notation.skipColumn}
          onChange={({ target }) => onChange({ skipColumn: target.value })}
        />
      </label>
      <label className="check">
        <input
          type="checkbox"
          checked={notation.allowEmpty}
          onChange={({ target }) => onChange({ allowEmpty: target.checked })}
        />
        {words.allowEmpty}
      </label>
    </>
  );
}

function optionsOf({ sheet, encoding, zone, columns, skipColumn, decimal, dates }: Notation) {
  const partsOf = (text: string, separator: string) => text.split(separator).map((it) => it.trim());
  return {
    sheet: sheet || null,
    encoding: encoding.trim() || null,
    zone: zone.trim() || null,
    columns: columns.trim() ? partsOf(columns, ",") : null,
    skipColumn: partsOf(skipColumn, "\n").filter(Boolean),
    decimal: decimal || null,
    dates: dates || null,
  };
}

function toBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve((reader.result as string).split(",")[1] ?? ""));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });
}
