import type { Frame, Path } from "../../kernel/frames.js";
import type { Id, Row } from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import { rowNamedBy } from "../look-up.js";

/*
 * A path holds the result of each step behind it, and is rewritten at every step. So a long result
 * is stored once, in the row of its task, which never changes again, and the path only cites it.
 */

/** A shorter result is copied, which is cheaper than looking it up. */
export const CITED_BYTES = 128;

export interface Citation {
  readonly taskId: Id;
  readonly result: Value;
  /** The length of its JSON, or 0 if that is not known. */
  readonly bytes: number;
}

/** By the name of the value. */
export type Citations = ReadonlyMap<string, Citation>;

export interface FrameText {
  readonly body: string;
  readonly results: string | null;
  readonly citations: Citations | undefined;
}

/** `earlier` are those of the frame as it is stored, and `fresh` the results of the same write. */
export function frameText(
  frame: Frame,
  earlier: Citations | undefined,
  fresh: ReadonlyMap<Value, Citation> | undefined,
): FrameText {
  if (!frame.live || frame.kind !== "path" || !(earlier || fresh)) {
    return {
      body: frame.live ? JSON.stringify(frame) : "null",
      results: null,
      citations: undefined,
    };
  }
  const citations = new Map<string, Citation>();
  const copied: [string, Value][] = [];
  const cited: string[] = [];
  for (const [name, value] of Object.entries(frame.values)) {
    const known = earlier?.get(name);
    const citation = known?.result === value ? known : fresh?.get(value);
    if (citation) {
      citations.set(name, citation);
      cited.push(`${JSON.stringify(name)}:${citation.taskId}`);
    } else {
      copied.push([name, value]);
    }
  }
  const body = JSON.stringify({ ...frame, values: Object.fromEntries(copied) });
  if (cited.length === 0) return { body, results: null, citations: undefined };
  return { body, results: `{${cited.join()}}`, citations };
}

interface CitingPath {
  readonly path: Path;
  readonly results: readonly (readonly [name: string, taskId: Id, result: Value])[];
}

export type LoadedFrame = Row | CitingPath;

/** The SQL of the live frame `t` as a `LoadedFrame`. */
export const FRAME_JSON = `case
  when t.results isnull then t.body::json
  else json_build_object('path', t.body::json, 'results', (
    select json_agg(json_build_array(name, r.id, (${rowNamedBy("result", "tasks", "r")})))
    from (
      select t.tenant, t.case_id, key as name, value::bigint as id from json_each_text(t.results::json)
    ) r
  ))
end`;

export function frameOf(loaded: LoadedFrame): { row: Row; citations?: Citations } {
  if (!("path" in loaded)) return { row: loaded };
  const { path, results } = loaded;
  const cited = Object.fromEntries(results.map(([name, , result]) => [name, result]));
  const row: Path = { ...path, values: { ...path.values, ...cited } };
  const citations = results.map(
    ([name, taskId, result]) => [name, { taskId, result, bytes: 0 }] as const,
  );
  return { row, citations: new Map(citations) };
}
