import type { ReactNode } from "react";
import type { TableShape } from "../api/generated";
import { plain } from "../words/format";

interface Line {
  readonly heading: ReactNode;
  readonly cell: (field: string) => ReactNode;
}

/** Rows under the table's fields. `corner` says what their headings are. */
export function Grid(props: { table: TableShape; corner: string; lines: readonly Line[] }) {
  const { name, schema } = props.table;
  const fields = Object.keys(schema.properties ?? {});
  return (
    <div className="table-grid" role="region" aria-label={plain(name)} tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th>{props.corner}</th>
            {fields.map((field) => (
              <th key={field}>{plain(field)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.lines.map(({ heading, cell }, index) => (
            <tr key={index}>
              <th scope="row">{heading}</th>
              {fields.map((field) => (
                <td key={field}>{cell(field)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
