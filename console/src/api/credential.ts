import { eraseDrafts } from "../forms/drafts";
import { createStore } from "../store";
import { WHO_AM_I } from "./generated";

const STORED = "waybill.key";

/** Takes the key of `/#key=KEY` out of the address, so that it is not bookmarked or passed on. */
function takeKeyFromAddress(instead: string): string | null {
  if (!location.hash.startsWith("#key=")) return null;
  const given = new URLSearchParams(location.hash.slice(1)).get("key")!.trim();
  history.replaceState(null, "", instead);
  return given;
}

const linked = takeKeyFromAddress("#/");
if (linked && localStorage.getItem(STORED) === null) localStorage.setItem(STORED, linked);

/** It never becomes another key: a reload comes between, and leaves nothing of one person to the next. */
export const key = createStore(localStorage.getItem(STORED));

/** A link's key was refused, so the one that was in use still is. */
export const isLinkRefused = createStore(false);

export function authorization(given = key.get()): string {
  return `Bearer ${encodeURIComponent(given ?? "")}`;
}

export function signIn(given: string): void {
  localStorage.setItem(STORED, given.trim());
  reload();
}

export function signOut(): void {
  localStorage.removeItem(STORED);
  eraseDrafts();
  reload();
}

/** The key is dropped first, since a person may tell the browser not to reload. */
function reload(): void {
  key.set(null);
  location.reload();
}

function followStoredKey(): void {
  if (localStorage.getItem(STORED) !== key.get()) reload();
}

/** An old bookmark must not sign a person out, so its key is tried before it replaces theirs. */
async function followLink(given: string | null): Promise<void> {
  if (given === null || given === key.get()) return;
  const isValid = await fetch("graphql", {
    method: "POST",
    headers: { authorization: authorization(given), "content-type": "application/json" },
    body: JSON.stringify({ query: WHO_AM_I }),
  }).then(
    ({ ok }) => ok,
    () => false,
  );
  if (isValid || key.get() === null) signIn(given);
  else isLinkRefused.set(true);
}

/** Until this settles, it is not known whose screens to show. */
export const linkFollowed = followLink(linked);

addEventListener("hashchange", ({ oldURL }) => void followLink(takeKeyFromAddress(oldURL)));
// Another tab has signed in or out, perhaps while this page slept in the browser's history.
addEventListener("storage", followStoredKey);
addEventListener("pageshow", followStoredKey);
