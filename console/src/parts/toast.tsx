import type { ReactNode } from "react";
import { createStore, useStore } from "../store";

const SHOWN_MS = 6000;

const shown = createStore<ReactNode>(null);
let timer: number | undefined;

/** Says for a moment that something has been done. */
export function tell(content: ReactNode): void {
  shown.set(content);
  clearTimeout(timer);
  timer = window.setTimeout(() => shown.set(null), SHOWN_MS);
}

export function Toast() {
  const content = useStore(shown);
  return <div role="status">{content && <p className="toast">{content}</p>}</div>;
}
