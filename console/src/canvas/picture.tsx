import { useQuery } from "@tanstack/react-query";
import {
  LIVE_COUNTS,
  type Graph,
  type GraphNode,
  type Outline,
  type SourceFile,
  type StepCount,
  type Tally,
} from "../api/generated";
import { isRunnable } from "../api/outlines";
import { request } from "../api/request";
import { kinds, useFollowing } from "../api/use-live";
import OutlineDiagram from "../graph/outline-diagram";
import { Badge } from "../parts/badge";
import { useSession } from "../shell/session";
import { formatNumber } from "../words/format";
import { ColourChoice, useColouring } from "./colouring";
import { Trial } from "./trial";
import { words } from "./words";

interface Props {
  /** Undefined while the text has errors, or has changed since it was compiled. */
  readonly files: readonly SourceFile[] | undefined;
  readonly outline: Outline;
  readonly outlines: readonly Outline[];
  /** While a scenario is played, it stands in for the live counts. */
  readonly played: readonly Tally[] | undefined;
  readonly onChoose: (node: GraphNode, shown: Outline) => void;
}

export function Picture({ files, outline, outlines, played, onChoose }: Props) {
  const { name, doc, graph, inputSchema } = outline;
  const queryKey = [LIVE_COUNTS, name];
  useFollowing(queryKey, kinds("TASK_", "WORKFLOW_", "PROCESS_"));
  const isCounted = useSession().has("read") && isRunnable(outline) && !played;
  const hasFigures = isCounted && outline.kind !== "router";
  const colouring = useColouring(outline, hasFigures);
  const { heat } = colouring;
  const live = useQuery({
    queryKey,
    queryFn: () => request(LIVE_COUNTS, { name }),
    enabled: isCounted && !heat,
  });
  const counts = played
    ? played.find((it) => it.definition === name)?.counts
    : live.data?.liveCounts;
  return (
    <>
      {doc && <p className="quiet doc">{doc}</p>}
      {inputSchema && (
        <Trial
          key={JSON.stringify([name, inputSchema])}
          files={files}
          outline={outline}
          schema={inputSchema}
        />
      )}
      {hasFigures && <ColourChoice colouring={colouring} />}
      <OutlineDiagram
        outline={outline}
        outlines={outlines}
        counts={heat ? [] : (counts ?? [])}
        heat={heat}
        counted={!played}
        onChoose={onChoose}
      />
      {!played && !heat && <Undrawn graph={graph} counts={counts ?? []} />}
    </>
  );
}

/** Instances of an older release may wait at steps that the text has since renamed or removed. */
function Undrawn({ graph, counts }: { graph: Graph; counts: readonly StepCount[] }) {
  const drawn = new Set(graph.nodes.flatMap(({ steps }) => steps));
  const undrawn = counts.filter(({ step }) => !drawn.has(step));
  if (undrawn.length === 0) return null;
  return (
    <p className="line undrawn">
      <span className="quiet">{words.undrawn}</span>
      {undrawn.map(({ step, state, count }) => (
        <span key={`${step} ${state}`}>
          <code>{step}</code> <Badge state={state} count={formatNumber(count)} />
        </span>
      ))}
    </p>
  );
}
