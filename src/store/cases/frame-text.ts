import { patched } from "../../kernel/state/patched.js";
import type { Frame, Path } from "../../kernel/frames.js";
import type { Id, Row } from "../../kernel/rows.js";
import type { Fields, Value } from "../../values/value.js";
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
  /** Its entry in the JSON object of the `results` column: how far its task's id is from the path's. */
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
  if (!frame.live) return whole("null");
  if (frame.kind !== "path") return whole(JSON.stringify(frame));
  if (!earlier && !fresh) return whole(pathText(frame, frame.values));
  const citations = new Map<string, Citation>();
  const copied: [string, Value][] = [];
  const entries: string[] = [];
  for (const name of Object.keys(frame.values)) {
    const value = frame.values[name] as Value;
    const known = earlier?.get(name);
    const citation = known?.result === value ? known : cite(frame, name, value, fresh?.get(value));
    if (citation) {
      citations.set(name, citation);
      entries.push(citation.entry);
    } else {
      copied.push([name, value]);
    }
  }
  if (citations.size === 0) return whole(pathText(frame, frame.values));
  const body = pathText(frame, Object.fromEntries(copied));
  return { body, results: `{${entries.join()}}`, citations };
}

function whole(body: string): FrameText {
  return { body, results: null, citations: undefined };
}

/** Less what the row has columns for. */
function pathText(path: Path, values: Fields): string {
  return JSON.stringify(
    patched(path, { id: undefined, version: undefined, live: undefined, values }),
  );
}

function cite(path: Path, name: string, result: Value, long?: LongResult): Citation | undefined {
  if (!long) return undefined;
  return { result, bytes: long.bytes, entry: `${JSON.stringify(name)}:${long.taskId - path.id}` };
}

export interface LoadedFrame extends Row {
  /** Absent if it is not live. */
  readonly body?: Frame;
  readonly results?: readonly (readonly [name: string, taskId: Id, result: Value])[] | null;
}

/** The SQL of the live frame `t` as a `LoadedFrame`. */
export const FRAME_JSON = `json_build_object(
  'id', t.id, 'version', t.version, 'live', true, 'body', t.body::json,
  'results', case when t.results notnull then (
    select json_agg(json_build_array(name, r.id, (${rowNamedBy("result", "tasks", "r")})))
    from (
      select t.tenant, t.case_id, key as name, t.id + value::bigint as id
      from json_each_text(t.results::json)
    ) r
  ) end
)`;

export function frameOf(loaded: LoadedFrame): { row: Row; citations?: Citations } {
  const { id, version, live, body, results } = loaded;
  if (body?.kind !== "path") return { row: body ?? loaded };
  const path = patched(body, { id, version, live });
  if (!results) return { row: path };
  const cited = Object.fromEntries(results.map(([name, , result]) => [name, result]));
  const citations = results.map(
    ([name, taskId, result]) => [name, cite(path, name, result, { taskId, bytes: 0 })!] as const,
  );
  const row = patched(path, { values: { ...path.values, ...cited } });
  return { row, citations: new Map(citations) };
}
