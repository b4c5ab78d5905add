import { CORRECT_FACTS, type ShownCase } from "../api/generated";
import { isConflict, request } from "../api/request";
import { fieldOf, isSame, type Json } from "../api/shapes";
import { merge } from "../forms/merge";
import type { Schema } from "../forms/schema";
import { SchemaFields } from "../forms/schema-fields";
import { withStoredFiles } from "../forms/uploads";
import { Action } from "../parts/action";
import { caseName } from "../parts/case-link";
import { Notice } from "../parts/notice";
import type { MoreFields } from "../parts/question";
import { Changes } from "../parts/value";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { words } from "./words";

/** The facts as they were typed, and as they stood when that was. */
interface Edit {
  readonly base: Json;
  readonly facts: Json;
}

/** The edit laid over the facts as they are now. It clashes if both changed the same thing. */
function rebase(edit: Edit | undefined, now: Json) {
  const { base, facts } = edit ?? { base: now, facts: now };
  const [mine, theirs] = [merge(base, facts, now, "mine"), merge(base, facts, now, "theirs")];
  return { mine, theirs, clashes: !isSame(mine, theirs) };
}

/** Sends only the facts that were edited. Whatever else changes meanwhile is shown, and stays. */
export function CorrectFacts({ subject }: { subject: ShownCase }) {
  const { id, type, key, version } = subject;
  const { has, caseTypes } = useSession();
  const caseType = caseTypes.find(({ name }) => name === type);
  if (!has("operate") || !caseType) return null;
  const fields = Object.entries(caseType.schema.properties ?? {}).filter(
    ([name]) => !caseType.key.includes(name),
  );

  const editable = (facts: Json) =>
    Object.fromEntries(fields.map(([name]) => [name, fieldOf(facts, name)]));
  const now = editable(subject.facts);
  const differences = (facts: Json) =>
    Object.entries(editable(facts)).filter(([name, value]) => !isSame(value, now[name]));

  function obstacle(edit: Edit | undefined): string | undefined {
    const { mine, clashes } = rebase(edit, now);
    if (clashes) return words.settleClash;
    return differences(mine).length === 0 ? words.notEdited : undefined;
  }

  // `now` and `version` were read together, so a change that is not yet in view is a conflict.
  async function correct(reason: string, edit: Edit | undefined): Promise<boolean> {
    const facts = await withStoredFiles(Object.fromEntries(differences(rebase(edit, now).mine)));
    const { correctFacts } = await request(CORRECT_FACTS, { type, key, version, reason, facts });
    return differences(correctFacts.facts).length > 0;
  }

  const schema = { ...caseType.schema, properties: Object.fromEntries(fields) };
  return (
    <Action
      name={`correct ${id}`}
      label={words.correct}
      about={caseName(subject)}
      effect={words.correctEffect}
      obstacle={obstacle}
      run={correct}
      done={(hasChanged) => (hasChanged ? undefined : words.nothingChanged)}
    >
      {(more) => <FactFields {...more} schema={schema} now={now} />}
    </Action>
  );
}

function FactFields({
  typed,
  onChange,
  error,
  schema,
  now,
}: MoreFields<Edit> & { schema: Schema; now: Json }) {
  const { mine, theirs, clashes } = rebase(typed, now);
  const shown = clashes ? typed! : { base: now, facts: mine };
  const isOvertaken = isConflict(error);
  return (
    <>
      <SchemaFields
        label={common.facts}
        schema={schema}
        value={shown.facts}
        error={isOvertaken ? null : error}
        onChange={(facts) => onChange({ base: shown.base, facts })}
      />
      {typed && !isSame(typed.base, now) && (
        <Notice tone="warn" title={words.factsChanged}>
          <Changes before={typed.base} after={now} />
          <p>{clashes ? words.clash : words.bothKept}</p>
          {clashes && (
            <div className="line">
              <button type="button" onClick={() => onChange({ base: now, facts: theirs })}>
                {words.takeTheirs}
              </button>
              <button
                type="button"
                className="danger"
                onClick={() => onChange({ base: now, facts: mine })}
              >
                {words.keepMine}
              </button>
            </div>
          )}
        </Notice>
      )}
      {isOvertaken && <Notice tone="bad">{words.overtaken}</Notice>}
    </>
  );
}
