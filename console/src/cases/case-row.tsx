import type { ListedCase } from "../api/generated";
import { Badge } from "../parts/badge";
import { CaseLink } from "../parts/case-link";
import { Row } from "../parts/layout";
import { Time } from "../parts/time";
import { plain } from "../words/format";

const LONGEST_HINT = 48;

/** Its first text that is no part of its key, which is usually the name that people know it by. */
function hintOf({ key, facts }: ListedCase): string | undefined {
  return Object.values(facts)
    .filter((fact) => typeof fact === "string")
    .find((text) => text !== "" && text.length <= LONGEST_HINT && !key.includes(text));
}

export function CaseRow({ listed }: { listed: ListedCase }) {
  const [newest] = listed.processInstances;
  const hint = hintOf(listed);
  return (
    <Row
      title={<CaseLink to={listed} />}
      below={
        <>
          <span>{hint ?? plain(listed.type)}</span>
          {newest && <Time at={newest.startedAt} />}
        </>
      }
    >
      {listed.processInstances.slice(0, 2).map(({ id, state }) => (
        <Badge key={id} state={state} />
      ))}
    </Row>
  );
}
