import "./sandbox.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { PUBLISH, type Published } from "../api/generated";
import { request } from "../api/request";
import type { Json } from "../api/shapes";
import { Form, Select } from "../forms/form";
import { blank, type Schema } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { PageHeader } from "../parts/layout";
import { Notice } from "../parts/notice";
import { go, href, type Route } from "../shell/route";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { wordFor } from "../words/language";
import { ignoreReasons } from "../words/states";
import { randomId } from "./random-id";
import { words } from "./words";

export default function Publish({ path: [, wanted] }: Route) {
  const { messageTypes } = useSession();
  const { name, schema } = messageTypes.find((it) => it.name === wanted) ?? messageTypes[0]!;
  return (
    <>
      <PageHeader title={words.publishTitle} />
      <div className="panel padded stack publish">
        <Select
          label={words.message}
          value={name}
          options={messageTypes.map((it) => [it.name, plain(it.name)])}
          onChange={(chosen) => go(href(["publish", chosen]))}
        />
        <MessageForm key={name} message={name} schema={schema} />
      </div>
    </>
  );
}

function MessageForm({ message, schema }: { message: string; schema: Schema }) {
  // The id lasts until the next edit, so pressing twice, or again after a lost answer, sends one.
  const [input, setInput] = useState(() => ({ id: randomId(), payload: blank(schema) }));
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => request(PUBLISH, { input: { ...input, message } }),
  });
  const edit = (payload: Json) => setInput({ id: randomId(), payload });
  return (
    <Form className="stack" busy={isPending} onSubmit={mutate}>
      <SchemaFields
        label={plain(message)}
        schema={schema}
        value={input.payload}
        error={error}
        onChange={edit}
      />
      <button className="primary">{words.publish}</button>
      {data && <Outcome {...data.publish} />}
    </Form>
  );
}

function Outcome({ duplicate, dispatch }: Published) {
  return (
    <Notice tone={dispatch.kind === "IGNORE" || duplicate ? "quiet" : "good"}>
      <p className="line">
        <CaseLink to={dispatch.case} />
        <Badge state={dispatch.kind} />
        {dispatch.reason && wordFor(ignoreReasons, dispatch.reason)}
      </p>
      {duplicate && <p>{words.duplicate}</p>}
    </Notice>
  );
}
