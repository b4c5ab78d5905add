import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { TABLE_LOOK_UP, type TableShape } from "../api/generated";
import { request } from "../api/request";
import { fieldOf } from "../api/shapes";
import { Form } from "../forms/form";
import { blank } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { Notice } from "../parts/notice";
import { NumberedRows } from "./table-rows";
import { words } from "./words";

export function LookUp({ table }: { table: TableShape }) {
  const schema = table.lookUpSchema;
  const [typed, setTyped] = useState(() => blank(schema));
  const { mutate, reset, data, error, isPending } = useMutation({
    async mutationFn() {
      const values = Object.keys(schema.properties ?? {}).map((name) => fieldOf(typed, name));
      return (await request(TABLE_LOOK_UP, { table: table.name, values })).tableLookUp;
    },
  });
  return (
    <>
      <Form className="panel padded stack table-form" busy={isPending} onSubmit={mutate}>
        <SchemaFields
          label={words.lookUp}
          schema={schema}
          value={typed}
          error={error}
          onChange={(value) => {
            setTyped(value);
            if (data !== undefined) reset();
          }}
        />
        <button className="primary">{words.tryIt}</button>
      </Form>
      {data === null && <Notice tone="quiet">{words.noRow}</Notice>}
      {data && (
        <div className="panel" role="status">
          <NumberedRows table={table} rows={[data]} />
        </div>
      )}
    </>
  );
}
