import { Notice } from "../parts/notice";
import { useSession } from "../shell/session";
import type { Tone } from "../words/states";
import type { Draft } from "./draft";
import { words } from "./words";

/** Whether the text in view is the one that runs, and if not, why. */
export function Standing({ draft, isEdited }: { draft: Draft; isEdited: boolean }) {
  const { developing } = useSession();
  const { checked, query } = draft;

  function describe(): [Tone, string] {
    if (query.error) return ["warn", words.unchecked];
    if (!checked) return ["quiet", words.checking];
    const { outlines, objections, deployedAs } = checked;
    if (!outlines) return ["bad", words.hasErrors];
    if (objections[0]) return ["bad", words.refused(objections[0].message)];
    if (deployedAs !== null) {
      return ["good", (isEdited ? words.deployedButEdited : words.deployed)(deployedAs)];
    }
    if (!developing) return ["warn", words.notCommitted];
    return ["warn", isEdited ? words.notSaved : words.notYet];
  }

  const [tone, sentence] = describe();
  return (
    <div className="standing">
      <Notice tone={tone}>{sentence}</Notice>
    </div>
  );
}
