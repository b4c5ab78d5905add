import { useState } from "react";
import { CORRECT_FACTS, type ShownCase } from "../api/generated";
import { request } from "../api/request";
import { fieldOf, isSame, type Json } from "../api/shapes";
import { SchemaFields } from "../forms/schema-fields";
import { Action } from "../parts/action";
import { Notice } from "../parts/notice";
import { Changes } from "../parts/value";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { words } from "./words";

/** Sends only the facts that were edited. Whatever else changes meanwhile is shown, and stays. */
export function CorrectFacts({ subject }: { subject: ShownCase }) {
  const { has, caseTypes } = useSession();
  const [opened, setOpened] = useState(subject.facts);
  const [typed, setTyped] = useState<Json>(subject.facts);
  const caseType = caseTypes.find(({ name }) => name === subject.type);
  if (!has("operate") || !caseType) return null;

  const fields = Object.entries(caseType.schema.properties ?? {}).filter(
    ([name]) => !caseType.key.includes(name),
  );
  function correct(reason: string) {
    const edited = fields
      .map(([name]) => [name, fieldOf(typed, name)] as const)
      .filter(([name, value]) => !isSame(value, fieldOf(opened, name)));
    const { type, key, version } = subject;
    return request(CORRECT_FACTS, {
      type,
      key,
      version,
      reason,
      facts: Object.fromEntries(edited),
    });
  }
  return (
    <Action
      label={words.correct}
      effect={words.correctEffect}
      onOpen={() => {
        setOpened(subject.facts);
        setTyped(subject.facts);
      }}
      run={correct}
    >
      {(error) => (
        <>
          <SchemaFields
            label={common.facts}
            schema={{ ...caseType.schema, properties: Object.fromEntries(fields) }}
            value={typed}
            error={error}
            onChange={setTyped}
          />
          {!isSame(opened, subject.facts) && (
            <Notice tone="warn" title={words.factsChanged}>
              <Changes before={opened} after={subject.facts} />
            </Notice>
          )}
        </>
      )}
    </Action>
  );
}
