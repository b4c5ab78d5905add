import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { EVALUATE, type DecisionTable, type Outline, type SourceFile } from "../api/generated";
import { request } from "../api/request";
import type { Json } from "../api/shapes";
import { Form } from "../forms/form";
import { blank, type Schema } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { withStoredFiles } from "../forms/uploads";
import { Value } from "../parts/value";
import { words } from "./words";

interface Props {
  readonly files: readonly SourceFile[] | undefined;
  readonly outline: Outline;
  readonly schema: Schema;
}

/** Calls a decision or a function as it is being edited, and again after each edit. */
export function Trial({ files, outline: { name, table }, schema }: Props) {
  const [typed, setTyped] = useState(() => blank(schema));
  const [input, setInput] = useState<Json>();
  const { data, error, refetch } = useQuery({
    queryKey: [EVALUATE, files, name, input],
    queryFn:
      !files || input === undefined
        ? skipToken
        : async () => request(EVALUATE, { files, name, input: await withStoredFiles(input) }),
    gcTime: 0,
  });
  const answer = input === typed ? data?.draft.evaluate : undefined;
  return (
    <>
      {table && <Table name={name} table={table} fired={answer?.rows ?? []} />}
      <Form
        className="trial padded"
        onSubmit={() => (files && input === typed ? void refetch() : setInput(typed))}
      >
        <SchemaFields
          label={name}
          schema={schema}
          value={typed}
          error={input === typed ? error : null}
          onChange={setTyped}
        />
        <div className="line">
          <button className="primary">{words.tryIt}</button>
          <output className="line">
            {answer && (
              <>
                <span className="quiet">{words.result}</span>
                <Value of={answer.result} />
              </>
            )}
          </output>
        </div>
      </Form>
    </>
  );
}

function Table(props: { name: string; table: DecisionTable; fired: readonly number[] }) {
  const { policy, parameters, rows } = props.table;
  const fired = new Set(props.fired);
  return (
    <div className="scrolling decision" tabIndex={0} role="group" aria-label={props.name}>
      <table>
        <thead>
          <tr>
            {[policy, ...parameters, words.result].map((heading, index) => (
              <th key={index}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ cells, result }, index) => (
            <tr key={index} data-tone={fired.has(index + 1) ? "good" : undefined}>
              <th scope="row">
                {index + 1} {fired.has(index + 1) && words.fired}
              </th>
              {[...cells, result].map((cell, column) => (
                <td key={column}>
                  <code>{cell}</code>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
