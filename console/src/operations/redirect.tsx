import { REDIRECT_MESSAGE, type Dispatch } from "../api/generated";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { plain } from "../words/format";
import { words } from "./words";

/** Gives a message that found no case, or several, to the case that an operator names. */
export function Redirect({ dispatch }: { dispatch: Dispatch }) {
  const { id, message, reason, reached, case: subject } = dispatch;
  const isStray = reason === "AMBIGUOUS" || reason === "NO_MATCH";
  // A message for every case has a record in each, and only those can be redirected.
  const isWhole = reached === (subject ? 1 : 0);
  if (!useSession().has("operate") || !message || !isStray || !isWhole) return null;
  return (
    <Action<unknown, string>
      name={`redirect ${id}`}
      label={words.redirect}
      about={plain(message)}
      effect={words.redirectEffect}
      run={(reason, key = "") =>
        request(REDIRECT_MESSAGE, { id, key: key.trim().split(" / "), reason })
      }
    >
      {({ typed = "", onChange, error }) => (
        <>
          <label className="field">
            {words.redirectKey}
            <input required value={typed} onChange={({ target }) => onChange(target.value)} />
          </label>
          <Failure error={error} />
        </>
      )}
    </Action>
  );
}
