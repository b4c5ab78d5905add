import type { Outline } from "../api/generated";
import { Select } from "../forms/form";
import { go, here, href } from "../shell/route";
import { words } from "./words";

/** What runs comes first. */
const FIRST_KINDS = ["process", "workflow", "flow", "router", "decision"];

interface Props {
  readonly outlines: readonly Outline[];
  readonly shown: Outline | undefined;
  readonly query: URLSearchParams;
}

export function DefinitionPicker({ outlines, shown, query }: Props) {
  const kinds = [...new Set([...FIRST_KINDS, ...outlines.map(({ kind }) => kind)])];
  const valueOf = ({ kind, name }: Outline) => `${kind} ${name}`;
  return (
    <label className="field">
      {words.definition}
      <select
        value={shown ? valueOf(shown) : ""}
        onChange={({ target }) =>
          go(href(["canvas", ...target.value.split(" ")], Object.fromEntries(query)))
        }
      >
        {kinds.map((kind) => {
          const ofKind = outlines.filter((it) => it.kind === kind);
          return (
            ofKind.length > 0 && (
              <optgroup key={kind} label={kind}>
                {ofKind.map((it) => (
                  <option key={it.name} value={valueOf(it)}>
                    {it.name}
                  </option>
                ))}
              </optgroup>
            )
          );
        })}
      </select>
    </label>
  );
}

/** A scenario begins with no definition chosen, so that the graph follows it from one to the next. */
export function ScenarioPicker(props: {
  scenarios: readonly { name: string }[];
  shown: string | undefined;
}) {
  if (props.scenarios.length === 0) return null;
  return (
    <Select
      label={words.scenario}
      value={props.shown ?? ""}
      options={[
        ["", words.liveCounts],
        ...props.scenarios.map(({ name }) => [name, name] as const),
      ]}
      onChange={(scenario) =>
        go(scenario ? href(["canvas"], { scenario }) : here({ scenario, line: null }))
      }
    />
  );
}
