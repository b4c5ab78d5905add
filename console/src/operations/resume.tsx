import { DISMISS_FAILURES, ON_RESUME, RESUME_PROCESS } from "../api/generated";
import { request } from "../api/request";
import { kinds, useLive } from "../api/use-live";
import { Action } from "../parts/action";
import { Loaded } from "../parts/loaded";
import { Failure } from "../parts/notice";
import { plain } from "../words/format";
import { repairWords as words } from "./repair-words";

/** The two ways out of a process's holds. Each lists the holds that it is about. */
export function ResumeOrDismiss({ id, about }: { id: string; about: string }) {
  const query = useLive(ON_RESUME, { id }, kinds("PROCESS_", "FAILURE_", "ALERT_"));
  const retries = query.data?.processInstance?.onResume ?? [];
  const failures = retries.flatMap((it) =>
    it.dismissible && it.alert ? { ...it, id: it.alert.id } : [],
  );
  const chosen = (spared: readonly string[] = []) =>
    failures.map((it) => it.id).filter((alert) => !spared.includes(alert));
  return (
    <>
      <Action
        name={`resume ${id}`}
        label={words.resume}
        about={about}
        effect={words.resumeEffect}
        run={(reason) => request(RESUME_PROCESS, { id, reason })}
      >
        {({ error }) => (
          <>
            <Loaded query={query}>
              {() => (
                <ul>
                  {retries.map((it, index) => (
                    <li key={index}>
                      {retryText(it)} <span className="quiet">{it.alert?.text}</span>
                    </li>
                  ))}
                </ul>
              )}
            </Loaded>
            <Failure error={error} />
          </>
        )}
      </Action>
      {failures.length > 0 && (
        <Action<unknown, readonly string[]>
          name={`dismiss ${id}`}
          label={words.dismiss}
          about={about}
          effect={words.dismissEffect}
          obstacle={(spared) => (chosen(spared).length > 0 ? undefined : words.chooseFailure)}
          run={(reason, spared) =>
            request(DISMISS_FAILURES, { id, reason, alerts: chosen(spared) })
          }
        >
          {({ typed: spared = [], onChange, error }) => (
            <>
              {failures.map((it) => (
                <label className="check" key={it.id}>
                  <input
                    type="checkbox"
                    checked={!spared.includes(it.id)}
                    onChange={({ target }) =>
                      onChange(
                        spared.filter((one) => one !== it.id).concat(target.checked ? [] : it.id),
                      )
                    }
                  />
                  {it.alert?.text}
                </label>
              ))}
              <Failure error={error} />
            </>
          )}
        </Action>
      )}
    </>
  );
}

function retryText({ workflow, rule }: { workflow: string | null; rule: string | null }): string {
  if (workflow) return words.startsAgain(plain(workflow));
  return rule ? words.triesRule(rule) : words.goesOn;
}
