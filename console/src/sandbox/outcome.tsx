import type { Outcome } from "../api/generated";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { formatTime } from "../words/format";
import { wordFor } from "../words/language";
import { ignoreReasons } from "../words/states";
import { words } from "./words";

/** The case that a message reached, and what became of it there. */
export function OutcomeLine({ outcome }: { outcome: Outcome }) {
  const { kind, reason, keptUntil } = outcome;
  return (
    <p className="line">
      <CaseLink to={outcome.case} />
      {reason === "NO_MATCH" && keptUntil ? (
        words.kept(formatTime(keptUntil))
      ) : (
        <>
          <Badge state={kind} />
          {reason && wordFor(ignoreReasons, reason)}
        </>
      )}
    </p>
  );
}
