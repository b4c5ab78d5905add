import { wordFor } from "../words/language";
import { states, toneOf } from "../words/states";

export function Badge({ state, count }: { state: string; count?: string }) {
  return (
    <span className="badge" data-tone={toneOf(state)}>
      {count} {wordFor(states, state)}
    </span>
  );
}
