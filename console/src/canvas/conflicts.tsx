import { applyPatch, structuredPatch } from "diff";
import { Action } from "../parts/action";
import { LineDifference } from "../parts/line-difference";
import { Notice } from "../parts/notice";
import { words } from "./words";
import type { Conflict, Workspace } from "./workspace";

/** Undefined where the two changes touch the same lines. */
function merge({ path, original, mine }: Conflict, theirs: string): string | undefined {
  const patch = structuredPatch(path, path, original, mine, "", "", { context: 1, timeout: 500 });
  const merged = patch && applyPatch(theirs, patch);
  return merged === false ? undefined : merged;
}

/** Each edited file that has also changed in the folder. None is saved until all are settled. */
export function Conflicts({ workspace: { conflicts, settle, discard } }: { workspace: Workspace }) {
  return conflicts.map((conflict) => {
    const { path, original, mine, theirs } = conflict;
    const both = theirs === undefined ? undefined : merge(conflict, theirs);
    const title = theirs === undefined ? words.removedMeanwhile : words.changedMeanwhile;
    return (
      <Notice key={path} tone="warn" title={title(path)}>
        <div className="stack conflict-choice">
          <p>{words.nothingSaved}</p>
          {theirs !== undefined && <LineDifference before={original} after={theirs} brief />}
          <div className="line">
            {both !== undefined && (
              <button className="primary" onClick={() => settle({ path, text: both })}>
                {words.keepBoth}
              </button>
            )}
            {theirs !== undefined && (
              <button onClick={() => settle({ path, text: mine })}>{words.keepMine}</button>
            )}
            <Action
              withoutReason
              name={`discard ${path}`}
              look="danger"
              label={words.discardMine}
              effect={words.discardEffect(path)}
              run={() => discard([path])}
            />
          </div>
        </div>
      </Notice>
    );
  });
}
