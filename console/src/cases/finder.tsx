import { Search } from "lucide-react";
import { useState } from "react";
import { FIND_CASES, FIND_INSTANCES, type CaseType } from "../api/generated";
import { kinds, usePaged } from "../api/use-live";
import { useProcessCounts } from "../control-room/processes";
import { Form, Select } from "../forms/form";
import { shapeOf } from "../forms/schema";
import { fromText } from "../forms/text";
import { PageHeader } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { go, href } from "../shell/route";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { plain } from "../words/format";
import { wordFor } from "../words/language";
import { INSTANCE_STATES, states } from "../words/states";
import { CaseRow } from "./case-row";
import { words } from "./words";

const CHANGES = kinds("PROCESS_", "FACTS_", "MESSAGE_");

export function Finder({ query }: { query: URLSearchParams }) {
  const { caseTypes } = useSession();
  const [process, state] = [query.get("process"), query.get("state")];
  const type = caseTypes.find(({ name }) => name === query.get("type"));
  const [fact, text] = [query.get("by"), query.get("is")];
  return (
    <>
      <PageHeader title={words.title} />
      <div className="panel padded finder">
        <FactSearch key={query.toString()} type={type} fact={fact} text={text} />
        <ProcessFilter process={process} state={state} />
      </div>
      <div className="panel">
        {process || state ? (
          <Instances process={process} state={state} />
        ) : (
          <Found type={type} fact={fact} text={text} />
        )}
      </div>
    </>
  );
}

interface Wanted {
  readonly type: CaseType | undefined;
  readonly fact: string | null;
  readonly text: string | null;
}

/** The key's fields first, and then the facts that can be typed on one line. */
function searchable({ key, schema }: CaseType) {
  const fields = Object.entries(schema.properties ?? {})
    .map(([name, field]) => ({ name, shape: shapeOf(field, schema).shape }))
    .filter(({ shape }) => !shape.properties && !shape.items);
  return fields.toSorted((a, b) => Number(key.includes(b.name)) - Number(key.includes(a.name)));
}

function FactSearch(given: Wanted) {
  const { caseTypes } = useSession();
  const [{ type = caseTypes[0], fact, text }, setWanted] = useState(given);
  if (!type) return null;
  const facts = searchable(type).map(({ name }) => name);
  const by = facts.find((name) => name === fact) ?? facts[0] ?? "";
  const find = () => go(href(["cases"], { type: type.name, by, is: text?.trim() }));
  return (
    <Form className="line" onSubmit={find}>
      <Select
        label={words.type}
        value={type.name}
        options={caseTypes.map(({ name }) => [name, plain(name)])}
        onChange={(name) =>
          setWanted({ type: caseTypes.find((it) => it.name === name), fact, text })
        }
      />
      <Select
        label={words.findBy}
        value={by}
        options={facts.map((name) => [name, plain(name)])}
        onChange={(name) => setWanted({ type, fact: name, text })}
      />
      <label className="field">
        {words.value}
        <input
          type="search"
          autoFocus={given.text !== null}
          value={text ?? ""}
          onChange={({ target }) => setWanted({ type, fact, text: target.value })}
        />
      </label>
      <button className="primary">
        <Search />
        {words.find}
      </button>
    </Form>
  );
}

function ProcessFilter({ process, state }: { process: string | null; state: string | null }) {
  const counts = useProcessCounts().data?.processCounts ?? [];
  const names = [...new Set(counts.map((it) => it.process))];
  return (
    <div className="line">
      <Select
        label={words.process}
        value={process ?? ""}
        options={[["", common.all], ...names.map((name) => [name, plain(name)] as const)]}
        onChange={(name) => go(href(["cases"], { process: name, state }))}
      />
      <Select
        label={common.state}
        value={state ?? ""}
        options={[
          ["", common.all],
          ...INSTANCE_STATES.map((it) => [it, wordFor(states, it)] as const),
        ]}
        onChange={(name) => go(href(["cases"], { process, state: name }))}
      />
    </div>
  );
}

function Found({ type, fact, text }: Wanted) {
  const field = type && searchable(type).find(({ name }) => name === fact);
  const facts = field && text ? { [field.name]: fromText(text, field.shape) } : null;
  return (
    <PagedRows
      query={usePaged(FIND_CASES, { type: type?.name, facts }, CHANGES)}
      empty={words.none}
    >
      {(listed) => <CaseRow listed={listed} />}
    </PagedRows>
  );
}

function Instances({ process, state }: { process: string | null; state: string | null }) {
  const chosen = INSTANCE_STATES.find((it) => it === state);
  const query = usePaged(FIND_INSTANCES, { process, states: chosen && [chosen] }, CHANGES);
  return (
    <PagedRows query={query} empty={words.none}>
      {(instance) => <CaseRow listed={instance.case} />}
    </PagedRows>
  );
}
