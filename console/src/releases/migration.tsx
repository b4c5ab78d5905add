import { useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Move } from "../api/generated";
import { useFormDraft } from "../forms/drafts";
import { Form } from "../forms/form";
import { SchemaFields } from "../forms/schema-fields";
import { Action } from "../parts/action";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { Disclosure } from "../parts/disclosure";
import { Panel, Row } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { formatNumber, plain } from "../words/format";
import { aidsSchema, migrate, plan, type Aids } from "./migration-plan";
import { words } from "./words";

const NO_AIDS: Aids = { renames: [], results: [] };

/** A preview is not live: what is migrated is what was looked at. */
export function Migration({ process, toRelease }: { process: string; toRelease: number }) {
  const { has } = useSession();
  const [typed = NO_AIDS, setTyped] = useFormDraft<Aids>(`aids ${process} ${toRelease}`);
  const [asked, setAsked] = useState({ aids: typed, round: 0 });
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
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = preview;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [data, hasNextPage, isFetching, isError]);
  /** A part of the plan would give totals that are not the process's. */
  const moves = hasNextPage ? undefined : data;
  const ready = moves?.filter(({ state }) => state === "READY") ?? [];

  async function migrateReady(reason: string): Promise<Move[]> {
    const left = moves?.filter(({ state }) => state !== "READY") ?? [];
    const all = [...(await migrate(ready, toRelease, asked.aids, reason)), ...left];
    setResult(all);
    return all;
  }

  function previewAgain(): void {
    setAsked({ aids: typed, round: asked.round + 1 });
    setResult(undefined);
  }

  const title = `${plain(process)} → ${common.release(toRelease)}`;
  return (
    <div className="stack">
      <Panel title={title}>
        <div className="padded">
          <Disclosure summary={words.aids} open={typed !== NO_AIDS}>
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
          <Moves moves={result} />
        </Panel>
      ) : (
        <Panel
          title={<Totals title={words.preview} moves={moves ?? []} />}
          aside={
            <>
              <span className="quiet">
                {hasNextPage ? words.planned(formatNumber(data?.length ?? 0)) : words.previewHelp}
              </span>
              {has("operate") && (
                <Action
                  label={words.migrate(ready.length)}
                  effect={words.migrateEffect}
                  look="primary"
                  disabled={ready.length === 0 || typed !== asked.aids}
                  name={`migrate ${process} ${toRelease}`}
                  about={title}
                  run={migrateReady}
                  done={describeResult}
                />
              )}
            </>
          }
        >
          <Loaded query={{ data: moves, error: preview.error, refetch: previewAgain }}>
            {(all) => <Moves moves={all} />}
          </Loaded>
        </Panel>
      )}
    </div>
  );
}

function describeResult(moves: readonly Move[]): string {
  const moved = moves.filter(({ state }) => state === "MIGRATED");
  return words.moved(formatNumber(moved.length), formatNumber(moves.length));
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

const ROWS_AT_ONCE = 100;

/** Those that stay behind come first, since they are the ones that need a person. */
function Moves({ moves }: { moves: readonly Move[] }) {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const sorted = moves.toSorted(
    (a, b) => Math.sign(b.blockers.length) - Math.sign(a.blockers.length),
  );
  return (
    <>
      <Rows items={sorted.slice(0, shown)} empty={words.upToDate}>
        {(move) => <MoveRow move={move} />}
      </Rows>
      {shown < moves.length && (
        <button className="more" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          {common.more}
        </button>
      )}
    </>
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
          {step && !message.startsWith(step) && <code>{step}</code>} {message}
        </p>
      ))}
    </>
  );
}
