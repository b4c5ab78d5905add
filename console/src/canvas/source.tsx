import { CircleCheck } from "lucide-react";
import { useMemo } from "react";
import { Select } from "../forms/form";
import { useSession } from "../shell/session";
import type { Draft } from "./draft";
import { Editor } from "./editor";
import { words } from "./words";
import type { Workspace } from "./workspace";

export interface Spot {
  readonly path: string;
  readonly line: number;
}

interface Props {
  readonly workspace: Workspace;
  readonly spot: Spot | undefined;
  readonly draft: Draft;
  readonly onPoint: (spot: Spot) => void;
}

export function Source({ workspace: { files, editedPaths, edit }, spot, draft, onPoint }: Props) {
  const { developing } = useSession();
  const { path, text } = files.find((it) => it.path === spot?.path) ?? files[0]!;
  const { data } = draft.query;
  const diagnostics = useMemo(() => data && [...data.objections, ...data.diagnostics], [data]);
  const own = useMemo(
    () => diagnostics?.filter((it) => it.path === path) ?? [],
    [diagnostics, path],
  );
  return (
    <section className="panel source" aria-label={words.source}>
      <div className="padded">
        <Select
          label={words.file}
          value={path}
          options={files.map((it) => [
            it.path,
            editedPaths.includes(it.path) ? `${it.path} •` : it.path,
          ])}
          onChange={(chosen) => onPoint({ path: chosen, line: 1 })}
        />
      </div>
      <Editor
        key={path}
        label={path}
        text={text}
        line={spot?.line ?? 1}
        diagnostics={own}
        onChange={(changed) => {
          // From here on the editor stays put, whatever the text then compiles to.
          onPoint({ path, line: spot?.line ?? 1 });
          edit({ path, text: changed });
        }}
      />
      <div className="problems" aria-live="polite">
        {diagnostics?.length === 0 && (
          <p data-tone="good">
            <CircleCheck /> {words.clean}
          </p>
        )}
        {diagnostics?.map((it, index) => (
          <button
            key={index}
            data-tone={it.severity === "ERROR" ? "bad" : "warn"}
            onClick={() => onPoint(it)}
          >
            <code>
              {it.path}:{it.line}
            </code>
            <span>
              {it.message} {it.hint && <span className="quiet">{it.hint}</span>}
            </span>
          </button>
        ))}
        {!developing && <p className="quiet">{words.rebuilt}</p>}
      </div>
    </section>
  );
}
