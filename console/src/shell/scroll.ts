import { useLayoutEffect, useRef } from "react";
import { route, type Route } from "./route";

/* The browser restores the scroll before the view is drawn, when the page may still be too short. */
history.scrollRestoration = "manual";

/** How far each entry of the history was scrolled when it was left. */
const positions = new Map<number, number>();

function currentEntry(): number {
  if (history.state === null) history.replaceState(Math.random(), "");
  return history.state as number;
}

let entry = currentEntry();
route.subscribe(() => {
  positions.set(entry, scrollY);
  entry = currentEntry();
});

/** Back and Forward return to where the person was. Any other new page starts at its top. */
export function useScrollRestoration(shown: Route): void {
  const place = shown.path.join("/");
  const last = useRef(place);
  useLayoutEffect(() => {
    const position = positions.get(entry) ?? (place === last.current ? undefined : 0);
    if (position !== undefined) scrollTo(0, position);
    last.current = place;
  }, [shown, place]);
}
