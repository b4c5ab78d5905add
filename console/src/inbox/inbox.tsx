import "./inbox.css";
import { useEffect, useRef, useState } from "react";
import type { Waiting } from "../api/generated";
import { caseName, caseOf } from "../parts/case-link";
import { PageHeader, Row, Tabs } from "../parts/layout";
import { Empty, PagedRows } from "../parts/loaded";
import { Time } from "../parts/time";
import { go, href, route, type Route } from "../shell/route";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { plain } from "../words/format";
import { ApproveMany } from "./approve-many";
import { Filters, listHref, TeamLoad } from "./filters";
import { Item } from "./item";
import { askOf } from "./open-task";
import { useKeys } from "./use-keys";
import { emptyNoteOf, isFiltered, useWaiting } from "./waiting";
import { words } from "./words";

const LOOK_AHEAD = 10;
/** In the place of an item's id. */
const MANY = "many";

/** Moves only the list, and not the page. */
function showInList(link: HTMLElement | null): void {
  const list = link?.closest(".choices");
  if (!link || !list) return;
  const [inner, outer] = [link.getBoundingClientRect(), list.getBoundingClientRect()];
  list.scrollBy(0, Math.min(0, inner.top - outer.top) + Math.max(0, inner.bottom - outer.bottom));
}

export default function Inbox({ path: [, id], query }: Route) {
  const { seesTeam, mayAnswer } = useSession();
  const hasFilter = isFiltered(query);
  const [showsFilters, setShowsFilters] = useState(hasFilter || query.has("order"));
  // A link, such as a name in the load, sets a filter too.
  useEffect(() => {
    if (hasFilter) setShowsFilters(true);
  }, [hasFilter]);
  const kept = Object.fromEntries(query);
  const only = query.get("only");
  const waiting = useWaiting(query);
  const items = waiting.data ?? [];
  const index = items.findIndex((it) => it.id === id);
  const addressOf = (item?: Waiting) => href(item ? ["inbox", item.id] : ["inbox"], kept);
  const move = (item?: Waiting) => item && go(addressOf(item));
  useKeys({ j: () => move(items[index + 1]), k: () => move(items[index - 1]) });

  // The next page is there before J reaches the end of this one.
  const isNearEnd = index >= 0 && index >= items.length - LOOK_AHEAD;
  const wantsMore =
    isNearEnd && waiting.hasNextPage && !waiting.isFetchingNextPage && !waiting.error;
  useEffect(() => {
    if (wantsMore) waiting.fetchNextPage();
  }, [wantsMore, waiting]);

  // On a phone the list comes back when its item is left, and should be where it was.
  const lastLink = useRef<Element>(null);
  useEffect(() => {
    if (id) lastLink.current = document.querySelector(".choices [aria-current=true]");
    else lastLink.current?.scrollIntoView({ block: "nearest" });
  }, [id]);

  // Where there is room for both, the first is opened: by its address, so that it then stays put.
  const first = !id && items[0] ? addressOf(items[0]) : undefined;
  useEffect(() => {
    if (first && matchMedia("(min-width: 1001px)").matches) go(first, { replace: true });
  }, [first]);

  const tabs = (
    [
      [null, common.all],
      ["mine", words.mine],
      ["free", words.free],
    ] as const
  ).map(([value, label]) => ({
    label,
    href: listHref(query, { only: value, assignee: null }),
    current: only === value,
  }));
  const next = [...items.slice(index + 1), ...items].find((it) => it.id !== id && mayAnswer(it));
  // Unless they have gone elsewhere while the answer was on its way.
  const goOn = () => route.get().path[1] === id && go(addressOf(next));
  return (
    <div className={`inbox ${id ? "open" : ""}`}>
      <div className="stack">
        <PageHeader title={words.title} aside={<Tabs label={words.title} tabs={tabs} />} />
        <div className="line">
          <button
            className="small"
            aria-expanded={showsFilters}
            onClick={() => setShowsFilters(!showsFilters)}
          >
            {words.filters}
          </button>
          <a className="button small" href={href(["inbox", MANY], kept)}>
            {words.approveMany}
          </a>
        </div>
        {showsFilters && (
          <div className="panel">
            <Filters query={query} />
          </div>
        )}
        <div className="panel choices">
          <PagedRows query={waiting} empty={emptyNoteOf(query)}>
            {(item) => (
              <a
                href={addressOf(item)}
                aria-current={item.id === id}
                ref={item.id === id ? showInList : undefined}
                // With one open, the list is a single stop for Tab, and J and K move within it.
                tabIndex={index >= 0 && item.id !== id ? -1 : undefined}
              >
                <Summary item={item} />
              </a>
            )}
          </PagedRows>
        </div>
        {seesTeam && <TeamLoad />}
        <p className="quiet keys">
          <span>
            <kbd>J</kbd> <kbd>K</kbd> {words.nextAndPrevious}
          </span>
          <span>
            <kbd>E</kbd> {words.edit}
          </span>
          <span>
            <kbd>Enter</kbd> {words.submit}
          </span>
          <span>
            <kbd>Esc</kbd> {words.leave}
          </span>
          <span>
            <kbd>P</kbd> {words.enlarge.toLowerCase()}
          </span>
          <span>
            <kbd>←</kbd> <kbd>→</kbd> {words.photos.toLowerCase()}
          </span>
        </p>
      </div>
      {id === MANY ? (
        <div className="stack">
          <a href={addressOf()}>{common.back}</a>
          <ApproveMany key={query.toString()} query={query} />
        </div>
      ) : id ? (
        <Item key={id} id={id} back={addressOf()} onDone={goOn} />
      ) : (
        items.length > 0 && <Empty>{words.choose}</Empty>
      )}
    </div>
  );
}

function Summary({ item }: { item: Waiting }) {
  return (
    <Row
      title={
        <>
          <strong>{caseName(caseOf(item))}</strong> {plain(item.workflowInstance.workflow)}
        </>
      }
      below={
        <>
          <span>{askOf(item)}</span>
          <Time at={item.createdAt} />
          {item.dueAt && (
            <span>
              {common.due} <Time at={item.dueAt} />
            </span>
          )}
          {item.needsSomeoneElse && <span>{words.forSomeoneElse}</span>}
          {item.assignee && <span>{item.assignee}</span>}
          {item.priority !== 0 && <span>{words.priority(item.priority)}</span>}
          {item.overdue && (
            <span className="badge" data-tone="bad">
              {words.overdue}
            </span>
          )}
        </>
      }
    />
  );
}
