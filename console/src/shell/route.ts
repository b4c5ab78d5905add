import type { CaseAddress, Placed } from "../api/generated";
import { createStore } from "../store";

/** `#/cases/BOOKING/BK1?tab=timeline`. No part of it reaches the server or its logs. */
export interface Route {
  readonly path: readonly string[];
  readonly query: URLSearchParams;
}

type Query = Readonly<Record<string, string | number | null | undefined>>;

function readRoute(): Route {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  // Unlike `decodeURIComponent`, this takes a mistyped address as it stands.
  const decode = (part: string) => new URLSearchParams(`part=${part}`).get("part")!;
  return { path: path.split("/").map(decode), query: new URLSearchParams(query.join("?")) };
}

export const route = createStore(readRoute());
addEventListener("hashchange", () => route.set(readRoute()));

export function href(path: readonly (string | number)[], query: Query = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === null || value === undefined || value === "" ? [] : [[name, String(value)]],
  );
  const search = new URLSearchParams(given).toString();
  return `#/${path.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** This view, with some of its parameters changed. */
export function here(changes: Query): string {
  const { path, query } = route.get();
  return href(path, { ...Object.fromEntries(query), ...changes });
}

export function go(address: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  route.set(readRoute());
}

export function caseHref({ type, key }: CaseAddress, query?: Query): string {
  return href(["cases", type, ...key], query);
}

export function taskHref({ workflowInstance }: Placed): string {
  return caseHref(workflowInstance.processInstance.case, { workflow: workflowInstance.id });
}
