const STORED = "waybill.key";

/** Takes the key of `/#key=KEY` out of the address, so that it is not bookmarked or passed on. */
function takeKeyFromAddress(): boolean {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null || !location.hash.startsWith("#key=")) return false;
  localStorage.setItem(STORED, key.trim());
  history.replaceState(null, "", "#/");
  return true;
}

takeKeyFromAddress();
addEventListener("hashchange", () => takeKeyFromAddress() && location.reload());

/** It stays the same while the page is open: a reload leaves nothing of one person to the next. */
export const key = localStorage.getItem(STORED);
export const authorization = `Bearer ${encodeURIComponent(key ?? "")}`;

export function signIn(given: string): void {
  localStorage.setItem(STORED, given.trim());
  location.reload();
}

export function signOut(): void {
  localStorage.removeItem(STORED);
  location.reload();
}
