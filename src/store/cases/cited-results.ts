import { pathWith } from "../../kernel/copies.js";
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

export interface LongResult {
  readonly taskId: Id;
  /** The length of its JSON, or 0 if that is not known. */
  readonly bytes: number;
}

interface Citation {
  readonly result: Value;
  readonly bytes: number;
  /** Its entry in the JSON object of the `results` column. */
  readonly entry: string;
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
  fresh: ReadonlyMap<Value, LongResult> | undefined,
): FrameText {
  if (!frame.live) return whole(null);
  if (frame.kind !== "path" || !(earlier || fresh)) return whole(frame);
  const citations = new Map<string, Citation>();
  const copied: [string, Value][] = [];
  const entries: string[] = [];
  for (const name of Object.keys(frame.values)) {
    const value = frame.values[name] as Value;
    const known = earlier?.get(name);
    const citation = known?.result === value ? known : cite(name, value, fresh?.get(value));
    if (citation) {
      citations.set(name, citation);
      entries.push(citation.entry);
    } else {
      copied.push([name, value]);
    }
  }
  if (citations.size === 0) return whole(frame);
  const body = JSON.stringify(pathWith(frame, { values: Object.fromEntries(copied) }));
  return { body, results: `{${entries.join()}}`, citations };
}

function whole(frame: Frame | null): FrameText {
  return { body: JSON.stringify(frame), results: null, citations: undefined };
}

function cite(name: string, result: Value, long: LongResult | undefined): Citation | undefined {
  return long && { result, bytes: long.bytes, entry: `${JSON.stringify(name)}:${long.taskId}` };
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
  const citations = results.map(
    ([name, taskId, result]) => [name, cite(name, result, { taskId, bytes: 0 })!] as const,
  );
  const row = pathWith(path, { values: { ...path.values, ...cited } });
  return { row, citations: new Map(citations) };
}
