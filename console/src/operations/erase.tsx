import { useState } from "react";
import { CASE_FILES, ERASE, type ShownCase } from "../api/generated";
import { request } from "../api/request";
import { eventsOf, useLive } from "../api/use-live";
import { Action } from "../parts/action";
import { caseName } from "../parts/case-link";
import { Failure } from "../parts/notice";
import { Thumbnail } from "../parts/stored-file";
import { useSession } from "../shell/session";
import { isLive } from "../words/states";
import { repairWords as words } from "./repair-words";

interface Choice {
  readonly texts: string;
  readonly evidence: readonly string[];
  readonly whole: boolean;
}

const NOTHING: Choice = { texts: "", evidence: [], whole: false };

export function Erase({ subject }: { subject: ShownCase }) {
  // Not a draft like other forms, since a draft is stored in the browser.
  const [choice, setChoice] = useState(NOTHING);
  if (!useSession().has("admin")) return null;
  const { id, type, key, processInstances } = subject;
  const { evidence, whole } = choice;
  const texts = choice.texts.split("\n").filter((line) => line.trim() !== "");
  async function erase(reason: string) {
    const { erase } = await request(ERASE, { type, key, texts, evidence, whole, reason });
    setChoice(NOTHING);
    return erase;
  }
  return (
    <Action
      name={`erase ${id}`}
      label={words.erase}
      about={caseName(subject)}
      effect={words.eraseEffect}
      look="small danger"
      obstacle={() =>
        whole || texts.length + evidence.length > 0 ? undefined : words.chooseErased
      }
      run={erase}
      done={(it) => (it.whole ? words.deleted : words.erased(it.recordsChanged, it.filesDeleted))}
    >
      {({ error }) => (
        <>
          <label className="field">
            {words.texts}
            <textarea
              rows={3}
              spellCheck={false}
              defaultValue={choice.texts}
              onChange={({ target }) => setChoice({ ...choice, texts: target.value })}
            />
          </label>
          <Files
            subject={subject}
            chosen={evidence}
            onChange={(evidence) => setChoice({ ...choice, evidence })}
          />
          {!processInstances.some(({ state }) => isLive(state)) && (
            <label className="check">
              <input
                type="checkbox"
                defaultChecked={whole}
                onChange={({ target }) => setChoice({ ...choice, whole: target.checked })}
              />
              {words.whole}
            </label>
          )}
          <Failure error={error} />
        </>
      )}
    </Action>
  );
}

function Files(props: {
  subject: ShownCase;
  chosen: readonly string[];
  onChange: (chosen: readonly string[]) => void;
}) {
  const { subject, chosen, onChange } = props;
  const address = { type: subject.type, key: subject.key };
  const files = useLive(CASE_FILES, address, eventsOf(address)).data?.case?.files ?? [];
  return files.map((file, index) => (
    <div className="line" key={file.id}>
      <label className="check">
        <input
          type="checkbox"
          defaultChecked={chosen.includes(file.id)}
          onChange={({ target }) =>
            onChange(chosen.filter((id) => id !== file.id).concat(target.checked ? file.id : []))
          }
        />
        {words.deleteFile(index + 1)}
      </label>
      <Thumbnail file={file} label={words.file(index + 1)} />
    </div>
  ));
}
