import { useEffect, useEffectEvent } from "react";

/** Single keys, which count only while nobody is typing and no dialog is open. */
export function useKeys(actions: Readonly<Record<string, () => void>>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isTyping = (event.target as Element).closest("input, select, textarea, dialog");
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (isTyping || isChord || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]!();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
