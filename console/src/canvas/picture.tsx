import { useQuery } from "@tanstack/react-query";
import {
  LIVE_COUNTS,
  type GraphNode,
  type Outline,
  type SourceFile,
  type Tally,
} from "../api/generated";
import { isRunnable } from "../api/outlines";
import { request } from "../api/request";
import { kinds, useFollowing } from "../api/use-live";
import Diagram from "../graph/diagram";
import { useSession } from "../shell/session";
import { Trial } from "./trial";

interface Props {
  readonly files: readonly SourceFile[];
  readonly outline: Outline;
  /** While a scenario is played, it stands in for the live counts. */
  readonly played: readonly Tally[] | undefined;
  readonly onChoose: (node: GraphNode) => void;
}

export function Picture({ files, outline, played, onChoose }: Props) {
  const { kind, name, doc, graph, inputSchema } = outline;
  const queryKey = [LIVE_COUNTS, name];
  useFollowing(queryKey, kinds("TASK_", "WORKFLOW_"));
  const live = useQuery({
    queryKey,
    queryFn: () => request(LIVE_COUNTS, { name }),
    enabled: useSession().has("read") && isRunnable(outline) && !played,
  });
  const counts = played
    ? played.find((it) => it.definition === name)?.counts
    : live.data?.liveCounts;
  return (
    <>
      {doc && <p className="quiet doc">{doc}</p>}
      {inputSchema && <Trial key={name} files={files} outline={outline} schema={inputSchema} />}
      <Diagram
        name={name}
        graph={graph}
        counts={counts ?? []}
        counted={!played}
        direction={kind === "workflow" || kind === "router" ? "TB" : "LR"}
        onChoose={onChoose}
      />
    </>
  );
}
