import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Move } from "../api/generated";
import { Form } from "../forms/form";
import { SchemaFields } from "../forms/schema-fields";
import { Action } from "../parts/action";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { Disclosure } from "../parts/disclosure";
import { Panel, Row } from "../parts/layout";
import { PagedRows, Rows } from "../parts/loaded";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { formatNumber, plain } from "../words/format";
import { aidsSchema, migrate, plan, type Aids } from "./migration-plan";
import { words } from "./words";

const NO_AIDS: Aids = { renames: [], results: [] };

/** A preview is not live: what is migrated is what was looked at. */
export function Migration({ process, toRelease }: { process: string; toRelease: number }) {
  const { has } = useSession();
  const [typed, setTyped] = useState(NO_AIDS);
  const [asked, setAsked] = useState({ aids: NO_AIDS, round: 0 });
  const [result, setResult] = useState<readonly Move[]>();
  const preview = useInfiniteQuery({
    queryKey: ["migration", process, toRelease, asked],
    initialPageParam: null as string | null,
    queryFn: ({ pageParam }) => plan(process, toRelease, asked.aids, pageParam),
    getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : null),
    select: ({ pages }) => pages.flatMap(({ nodes }) => nodes),
    staleTime: "static",
    gcTime: 0,
  });
  const ready = preview.data?.filter(({ state }) => state === "READY") ?? [];

  function previewAgain(): void {
    setAsked({ aids: typed, round: asked.round + 1 });
    setResult(undefined);
  }

  return (
    <div className="stack">
      <Panel title={`${plain(process)} → ${common.release(toRelease)}`}>
        <div className="padded">
          <Disclosure summary={words.aids}>
            <Form className="stack aids" onSubmit={previewAgain}>
              <p className="quiet">{words.aidsHelp}</p>
              <SchemaFields
                label={words.aids}
                schema={aidsSchema()}
                value={typed}
                error={preview.error}
                onChange={(value) => setTyped(value as Aids)}
              />
              <button>{words.preview}</button>
            </Form>
          </Disclosure>
        </div>
      </Panel>
      {result ? (
        <Panel
          title={<Totals title={words.result} moves={result} />}
          aside={<button onClick={previewAgain}>{words.again}</button>}
        >
          <Rows items={result} empty={words.upToDate}>
            {(move) => <MoveRow move={move} />}
          </Rows>
        </Panel>
      ) : (
        <Panel
          title={<Totals title={words.preview} moves={preview.data ?? []} />}
          aside={
            <>
              <span className="quiet">{words.previewHelp}</span>
              {has("operate") && (
                <Action
                  label={words.migrate(ready.length)}
                  effect={words.migrateEffect}
                  look="primary"
                  disabled={ready.length === 0 || typed !== asked.aids}
                  run={(reason) => migrate(ready, toRelease, asked.aids, reason).then(setResult)}
                />
              )}
            </>
          }
        >
          <PagedRows query={preview} empty={words.upToDate}>
            {(move) => <MoveRow move={move} />}
          </PagedRows>
        </Panel>
      )}
    </div>
  );
}

function Totals({ title, moves }: { title: string; moves: readonly Move[] }) {
  const countOf = (state: string) => moves.filter((it) => it.state === state).length;
  return (
    <span className="line">
      {title}
      {[...new Set(moves.map(({ state }) => state))].map((state) => (
        <Badge key={state} state={state} count={formatNumber(countOf(state))} />
      ))}
    </span>
  );
}

function MoveRow({ move: { state, blockers, effects, processInstance } }: { move: Move }) {
  return (
    <>
      <Row
        title={<CaseLink to={processInstance?.case ?? null} />}
        below={processInstance && common.release(processInstance.releaseNumber)}
      >
        <Badge state={state} />
      </Row>
      {[...blockers, ...effects].map(({ step, message }, index) => (
        <p key={index} className={index < blockers.length ? "fault" : "quiet"}>
          {step && <code>{step}</code>} {message}
        </p>
      ))}
    </>
  );
}
