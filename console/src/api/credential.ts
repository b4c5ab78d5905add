import { eraseDrafts } from "../forms/drafts";
import { createStore } from "../store";
import { WHO_AM_I } from "./generated";
import { reasonOf, renew, returnFromProvider, revoke, type Tokens } from "./provider";

const STORED = "waybill.key";
/** After a sign-in at the provider, the key only names the entry that holds the changing tokens. */
const TOKENS = "waybill.tokens.";
/** Another tab sees a write to the storage a little later than it gets the lock. */
const SETTLE_MS = 200;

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

/** Why a sign-in at the provider gave no session. */
export const signInFailure = createStore<string | null>(null);

function tokensOf(name: string | null): Tokens | null {
  if (!name?.startsWith(TOKENS)) return null;
  return JSON.parse(localStorage.getItem(name) ?? "null") as Tokens | null;
}

export function isProviderSession(): boolean {
  return tokensOf(key.get()) !== null;
}

function bearer(given: string | null): string {
  return `Bearer ${encodeURIComponent(given ?? "")}`;
}

/** Renews a token that is near its end. Throws if it has expired and the provider does not answer. */
export async function authorization(): Promise<string> {
  const name = key.get();
  const tokens = tokensOf(name);
  if (name && tokens?.refresh && Date.now() >= tokens.renewAt) {
    // A refresh token may be good only once, so the tabs take turns.
    await navigator.locks
      .request(name, () => renewStored(name))
      .catch((failure: unknown) => {
        if (Date.now() >= tokens.expiresAt) throw failure;
      });
  }
  return bearer(tokensOf(name)?.access ?? name);
}

async function renewStored(name: string): Promise<void> {
  const old = tokensOf(name);
  if (!old?.refresh || Date.now() < old.renewAt) return;
  const renewed = await renew(old, old.refresh);
  if (tokensOf(name)) localStorage.setItem(name, JSON.stringify(renewed));
  await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
}

function forgetKey(): void {
  const stored = localStorage.getItem(STORED);
  if (stored?.startsWith(TOKENS)) localStorage.removeItem(stored);
}

export function signIn(given: string): void {
  forgetKey();
  localStorage.setItem(STORED, given.trim());
  reload();
}

export function signOut(): void {
  const tokens = tokensOf(key.get());
  forgetKey();
  localStorage.removeItem(STORED);
  eraseDrafts();
  if (!tokens) return reload();
  key.set(null);
  revoke(tokens).then((address) => (address ? location.assign(address) : reload()), reload);
}

/** The key is dropped first, since a person may tell the browser not to reload. */
function reload(): void {
  key.set(null);
  location.reload();
}

function followStoredKey(): void {
  if (localStorage.getItem(STORED) !== key.get()) reload();
}

function askWho(given: string): Promise<Response> {
  return fetch("graphql", {
    method: "POST",
    headers: { authorization: bearer(given), "content-type": "application/json" },
    body: JSON.stringify({ query: WHO_AM_I }),
  });
}

/** Tokens are kept only once the server has accepted them. */
async function followProvider(): Promise<void> {
  const tokens = await returnFromProvider();
  if (!tokens) return;
  const { errors } = (await (await askWho(tokens.access)).json()) as { errors?: Error[] };
  if (errors) throw new Error(errors[0]?.message);
  const name = TOKENS + crypto.randomUUID();
  localStorage.setItem(name, JSON.stringify(tokens));
  signIn(name);
}

export function showSignInFailure(failure: unknown): void {
  signInFailure.set(reasonOf(failure));
}

/** An old bookmark must not sign a person out, so its key is tried before it replaces theirs. */
async function followLink(given: string | null): Promise<void> {
  if (given === null || given === key.get()) return;
  const isValid = await askWho(given).then(
    ({ ok }) => ok,
    () => false,
  );
  if (isValid || key.get() === null) signIn(given);
  else isLinkRefused.set(true);
}

/** Until this settles, it is not known whose screens to show. */
export const linkFollowed = followLink(linked).then(followProvider).catch(showSignInFailure);

addEventListener("hashchange", ({ oldURL }) => void followLink(takeKeyFromAddress(oldURL)));
// Another tab has signed in or out, perhaps while this page slept in the browser's history.
addEventListener("storage", followStoredKey);
addEventListener("pageshow", followStoredKey);
