import "./sandbox.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { PUBLISH, type Published } from "../api/generated";
import { request } from "../api/request";
import type { Json } from "../api/shapes";
import { useFormDraft } from "../forms/drafts";
import { Form, Select } from "../forms/form";
import { blank, type Schema } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { withStoredFiles } from "../forms/uploads";
import { CaseLink } from "../parts/case-link";
import { PageHeader } from "../parts/layout";
import { Notice } from "../parts/notice";
import { go, href, type Route } from "../shell/route";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { OutcomeLine } from "./outcome";
import { randomId } from "./random-id";
import { words } from "./words";

/** It opens on no message that the person has not chosen: the first may be one that cancels. */
export default function Publish({ path: [, wanted] }: Route) {
  const { messageTypes } = useSession();
  const shown = messageTypes.find((it) => it.name === wanted);
  const options = messageTypes.map(({ name }) => [name, plain(name)] as const);
  return (
    <>
      <PageHeader title={words.publishTitle} />
      <div className="panel padded stack publish">
        {wanted && !shown && <Notice tone="warn">{words.noSuchMessage(wanted)}</Notice>}
        <Select
          label={words.message}
          value={shown?.name ?? ""}
          options={shown ? options : [["", words.choose], ...options]}
          onChange={(chosen) => go(href(["publish", chosen]))}
        />
        {shown && <MessageForm key={shown.name} message={shown.name} schema={shown.schema} />}
      </div>
    </>
  );
}

interface Typed {
  /** It lasts until the next edit, so pressing twice, or again after a lost answer, sends one. */
  readonly id: string;
  readonly payload: Json;
  /** Chosen by a person who has several. */
  readonly party?: string | undefined;
}

function MessageForm({ message, schema }: { message: string; schema: Schema }) {
  const { parties } = useSession().me;
  const [draft, setDraft] = useFormDraft<Typed>(`publish ${message}`);
  const [unedited, setUnedited] = useState<Typed>(() => ({
    id: randomId(),
    payload: blank(schema),
  }));
  const typed = draft ?? unedited;
  const { mutate, reset, data, error, isPending } = useMutation({
    async mutationFn() {
      const payload = await withStoredFiles(typed.payload);
      const { publish } = await request(PUBLISH, { input: { ...typed, message, payload } });
      setUnedited(typed);
      setDraft(undefined);
      return publish;
    },
  });
  function edit(change: Partial<Typed>): void {
    setDraft({ ...typed, ...change, id: randomId() });
    if (data) reset();
  }
  return (
    <Form className="stack" busy={isPending} onSubmit={mutate}>
      {parties.length > 1 && (
        <Select
          label={words.party}
          value={typed.party ?? ""}
          options={[["", words.partyOfCase], ...parties.map((party) => [party, party] as const)]}
          onChange={(party) => edit({ party: party || undefined })}
        />
      )}
      <SchemaFields
        label={plain(message)}
        schema={schema}
        value={typed.payload}
        error={error}
        onChange={(payload) => edit({ payload })}
      />
      <button className="primary">{words.publish}</button>
      {data && <Answer {...data} />}
    </Form>
  );
}

function Answer({ duplicate, dispatch }: Published) {
  // A repeat is given the first answer, which may no longer be true.
  if (duplicate) {
    return (
      <Notice tone="quiet">
        <CaseLink to={dispatch.case} /> {words.duplicate}
      </Notice>
    );
  }
  return (
    <Notice tone={dispatch.kind === "IGNORE" ? "quiet" : "good"}>
      <OutcomeLine outcome={dispatch} />
    </Notice>
  );
}
