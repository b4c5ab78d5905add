import "./keys.css";
import { useState } from "react";
import { KEYS, REVOKE_KEY, type ApiKey } from "../api/generated";
import { request } from "../api/request";
import { usePaged } from "../api/use-live";
import { Action } from "../parts/action";
import { PageHeader, Panel, Row, Tabs } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { Time } from "../parts/time";
import { here, type Route } from "../shell/route";
import { common } from "../words/common";
import { CreateKey, type MadeKey } from "./create-key";
import { words } from "./words";

const STATES = ["ACTIVE", "EXPIRED", "REVOKED"] as const;

export default function Keys({ query }: Route) {
  // The secret is in no draft and no cache, so it goes with this screen.
  const [made, setMade] = useState<MadeKey | null>(null);
  const state = STATES.find((it) => it === query.get("state")) ?? "ACTIVE";
  const tabs = STATES.map((it) => ({
    label: words[it],
    href: here({ state: it }),
    current: it === state,
  }));
  return (
    <>
      <PageHeader title={words.title} aside={<CreateKey onMade={setMade} />} />
      {made && (
        <Notice tone="good" title={words.newKey(made.subject)}>
          <p>{words.shownOnce}</p>
          <p>
            <code className="secret">{made.key}</code>
          </p>
          <button onClick={() => setMade(null)}>{words.hide}</button>
        </Notice>
      )}
      <Panel title={words[state]} aside={<Tabs label={common.state} tabs={tabs} />}>
        <PagedRows query={usePaged(KEYS, { state }, () => false)} empty={words.none}>
          {(it) => <KeyRow shown={it} />}
        </PagedRows>
      </Panel>
    </>
  );
}

function KeyRow({ shown }: { shown: ApiKey }) {
  const { id, subject, state, createdAt, expiresAt, revokedAt } = shown;
  const rights = (["grants", "roles", "parties"] as const).filter((it) => shown[it].length > 0);
  const end = revokedAt ?? expiresAt;
  return (
    <Row
      title={subject}
      below={
        <>
          {rights.map((it) => (
            <span key={it}>
              {words[it]}: {shown[it].join(", ")}
            </span>
          ))}
          <span>
            {words.created} <Time at={createdAt} />
          </span>
          {end ? (
            <span>
              {state === "ACTIVE" ? words.expires : words[state]} <Time at={end} />
            </span>
          ) : (
            <span>{words.lasting}</span>
          )}
          <code>{id}</code>
        </>
      }
    >
      {state === "ACTIVE" && (
        <Action
          name={`revoke ${id}`}
          label={words.revoke}
          about={subject}
          effect={words.revokeEffect}
          look="small danger"
          withoutReason
          run={() => request(REVOKE_KEY, { id })}
        />
      )}
    </Row>
  );
}
