import { useEffect, useEffectEvent } from "react";

/** Single keys, named in lower case. They count only while nobody types and no dialog is open. */
export function useKeys(actions: Readonly<Record<string, () => void>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isTyping = (event.target as Element).closest("input, select, textarea, [aria-busy=true]");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isChord || event.defaultPrevented || document.querySelector("dialog")) return;
    const key = event.key.toLowerCase();
    if (!Object.hasOwn(actions, key)) return;
    event.preventDefault();
    actions[key]!();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
