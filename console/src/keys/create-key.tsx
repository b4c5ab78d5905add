import { CREATE_KEY } from "../api/generated";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { Failure } from "../parts/notice";
import type { MoreFields } from "../parts/question";
import { grantWords, words } from "./words";

export interface MadeKey {
  readonly subject: string;
  readonly key: string;
}

const EMPTY = { subject: "", grants: [] as readonly string[], roles: "", parties: "", expires: "" };
type Typed = typeof EMPTY;

function listOf(text: string, separator: RegExp): string[] {
  return text.split(separator).flatMap((item) => item.trim() || []);
}

export function CreateKey({ onMade }: { onMade: (made: MadeKey) => void }) {
  async function create(_reason: string, typed = EMPTY): Promise<void> {
    const subject = typed.subject.trim();
    const { createKey } = await request(CREATE_KEY, {
      subject,
      grants: [...typed.grants],
      roles: listOf(typed.roles, /[\s,;]/),
      parties: listOf(typed.parties, /\n/),
      expiresAt: typed.expires ? new Date(typed.expires).toISOString() : null,
    });
    onMade({ subject, key: createKey.key });
  }
  return (
    <Action<void, Typed>
      name="create key"
      label={words.create}
      effect={words.createEffect}
      look="primary"
      withoutReason
      obstacle={({ grants, roles } = EMPTY) =>
        grants.length > 0 || roles.trim() ? undefined : words.noRights
      }
      run={create}
    >
      {(fields) => <KeyFields {...fields} />}
    </Action>
  );
}

function KeyFields({ typed = EMPTY, onChange, error }: MoreFields<Typed>) {
  const bound = (name: Exclude<keyof Typed, "grants">) => ({
    value: typed[name],
    onChange: ({ target }: { target: { value: string } }) =>
      onChange({ ...typed, [name]: target.value }),
  });
  function choose(grant: string, isChosen: boolean): void {
    const others = typed.grants.filter((it) => it !== grant);
    onChange({ ...typed, grants: isChosen ? [...others, grant] : others });
  }
  return (
    <>
      <label className="field">
        {words.subject}
        <input required pattern=".*\S.*" {...bound("subject")} />
      </label>
      <fieldset className="grants">
        <legend>{words.grants}</legend>
        {Object.entries(grantWords).map(([grant, meaning]) => (
          <label className="check" key={grant}>
            <input
              type="checkbox"
              checked={typed.grants.includes(grant)}
              onChange={({ target }) => choose(grant, target.checked)}
            />
            <code>{grant}</code> <span className="quiet">{meaning}</span>
          </label>
        ))}
      </fieldset>
      <label className="field">
        {words.roles} ({words.rolesHelp})
        <input {...bound("roles")} />
      </label>
      <label className="field">
        {words.parties} ({words.partiesHelp})
        <textarea rows={2} {...bound("parties")} />
      </label>
      <label className="field">
        {words.expires} ({words.expiresHelp})
        <input type="datetime-local" max="9999-01-01T00:00" {...bound("expires")} />
      </label>
      <Failure error={error} />
    </>
  );
}
