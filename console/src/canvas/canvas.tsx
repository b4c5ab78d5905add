import "./canvas.css";
import { useState } from "react";
import type { GraphNode, Outline } from "../api/generated";
import { isRunnable } from "../api/outlines";
import { PageHeader } from "../parts/layout";
import { Empty, Loaded } from "../parts/loaded";
import { Failure, Notice } from "../parts/notice";
import { go, here, href, type Route } from "../shell/route";
import { Conflicts } from "./conflicts";
import { useDraft, type Compiled } from "./draft";
import { FileActions } from "./file-actions";
import { DefinitionPicker, ScenarioPicker } from "./pickers";
import { Picture } from "./picture";
import { Player, usePlay } from "./player";
import { Source, type Spot } from "./source";
import { Standing } from "./standing";
import { words } from "./words";
import { useWorkspace, type Workspace } from "./workspace";

export default function Canvas(route: Route) {
  const workspace = useWorkspace();
  return (
    <>
      <PageHeader title={words.title} aside={<FileActions workspace={workspace} />} />
      {workspace.conflicts.length === 0 && <Failure error={workspace.saving.error} />}
      <Conflicts workspace={workspace} />
      <Loaded query={workspace.query}>
        {() =>
          workspace.files.length > 0 ? (
            <Desk {...route} workspace={workspace} />
          ) : (
            <Empty>{words.empty}</Empty>
          )
        }
      </Loaded>
    </>
  );
}

function largestProcess(outlines: readonly Outline[]): Outline | undefined {
  const processes = outlines.filter(({ kind }) => kind === "process");
  return processes.sort((one, other) => other.graph.nodes.length - one.graph.nodes.length)[0];
}

function spotOf({ files }: Compiled, { path, offset }: Pick<Outline, "path" | "offset">): Spot {
  const text = files.find((file) => file.path === path)?.text ?? "";
  return { path: path ?? "", line: text.slice(0, offset ?? 0).split("\n").length };
}

function Desk({ path: [, kind, name], query, workspace }: Route & { workspace: Workspace }) {
  const draft = useDraft(workspace.files);
  const { compiled, checked } = draft;
  const isCurrent = Boolean(checked?.outlines);
  const scenario = compiled?.scenarios.find((it) => it.name === query.get("scenario"));
  const play = usePlay(compiled, scenario?.name, Number(query.get("line")));

  const outlines = compiled?.outlines ?? [];
  const outline =
    outlines.find((it) => it.kind === kind && it.name === name) ??
    outlines.find((it) => isRunnable(it) && it.name === play.moved) ??
    largestProcess(outlines) ??
    outlines[0];

  // Where the viewer has pointed the editor holds until the address changes.
  const address = here({});
  const [pointed, setPointed] = useState<Spot & { address: string }>();
  const point = (spot: Spot) => setPointed({ ...spot, address });
  const played = scenario && play.moment && { path: scenario.path, line: play.moment.line };
  const defined = compiled && outline && spotOf(compiled, outline);
  const spot =
    pointed?.address === address ? pointed : (played ?? defined ?? checked?.diagnostics[0]);

  const showsSource = query.get("source") !== "hidden";

  // A process's graph is wide. A scenario goes from graph to graph, and the page should keep still.
  const arrangement = outline?.kind === "process" && !scenario ? "stacked" : "beside";

  function choose(node: GraphNode, shown: Outline): void {
    const other = outlines.find((it) => it.kind === node.kind && it.name === node.label);
    const part = shown.parts.find((it) => it.name === (node.steps[0] ?? node.label));
    if (other) go(href(["canvas", other.kind, other.name], Object.fromEntries(query)));
    else if (compiled && part) point(spotOf(compiled, { ...shown, ...part }));
  }

  return (
    <>
      <Standing draft={draft} isEdited={workspace.editedPaths.length > 0} />
      <div className={`canvas ${showsSource ? arrangement : "alone"}`}>
        <section className="panel picture" aria-label={words.definition}>
          <div className="line padded">
            <DefinitionPicker outlines={outlines} shown={outline} query={query} />
            <ScenarioPicker scenarios={compiled?.scenarios ?? []} shown={scenario?.name} />
            <a className="button" href={here({ source: showsSource ? "hidden" : null })}>
              {showsSource ? words.hideSource : words.showSource}
            </a>
          </div>
          {compiled && draft.query.data?.outlines === null && (
            <Notice tone="warn">{words.stale}</Notice>
          )}
          <Loaded query={draft.query}>
            {() =>
              compiled && outline ? (
                <Picture
                  files={isCurrent ? compiled.files : undefined}
                  outline={outline}
                  outlines={outlines}
                  played={scenario && (play.moment?.tallies ?? [])}
                  onChoose={choose}
                />
              ) : (
                <Empty>{words.noGraph}</Empty>
              )
            }
          </Loaded>
          {scenario && <Player play={play} isCurrent={isCurrent} />}
        </section>
        {showsSource && <Source workspace={workspace} spot={spot} draft={draft} onPoint={point} />}
      </div>
    </>
  );
}
