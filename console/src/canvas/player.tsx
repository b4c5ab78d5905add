import { skipToken, useQuery } from "@tanstack/react-query";
import { StepBack, StepForward } from "lucide-react";
import { PLAY } from "../api/generated";
import { request } from "../api/request";
import { Disclosure } from "../parts/disclosure";
import { Loaded } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { Value } from "../parts/value";
import { go, here } from "../shell/route";
import { common } from "../words/common";
import { formatTime } from "../words/format";
import type { Compiled } from "./draft";
import { words } from "./words";

/** The scenario is played whole, once, so stepping through it costs nothing. `place` counts from 1. */
export function usePlay(
  compiled: Compiled | undefined,
  scenario: string | undefined,
  place: number,
) {
  const files = compiled?.files;
  const query = useQuery({
    queryKey: [PLAY, files, scenario],
    queryFn:
      !files || scenario === undefined ? skipToken : () => request(PLAY, { files, scenario }),
    placeholderData: (earlier, asked) => (asked?.queryKey[2] === scenario ? earlier : undefined),
    staleTime: "static",
    gcTime: 0,
  });
  const moments = query.data?.draft.play ?? [];
  const index = Math.min(moments.length, place >= 1 ? Math.floor(place) : 1) - 1;
  const moved = moments.slice(0, index + 1).findLast((it) => it.moved)?.moved;
  return { query, count: moments.length, index, moment: moments[index], moved };
}

interface Props {
  readonly play: ReturnType<typeof usePlay>;
  /** The text has not changed since it last compiled. */
  readonly isCurrent: boolean;
}

export function Player({ play: { query, count, index, moment }, isCurrent }: Props) {
  const hasVerdict = isCurrent && !query.isPlaceholderData;
  const turnTo = (next: number) =>
    next >= 0 && next < count && go(here({ line: next + 1 }), { replace: true });
  return (
    <Loaded query={query}>
      {() =>
        moment && (
          <div className="player stack padded">
            <div className="line">
              <button
                className="icon"
                aria-label={words.previous}
                onClick={() => turnTo(index - 1)}
              >
                <StepBack />
              </button>
              <button
                className="icon primary"
                aria-label={words.next}
                onClick={() => turnTo(index + 1)}
              >
                <StepForward />
              </button>
              <input
                type="range"
                aria-label={words.line}
                min={1}
                max={count}
                value={index + 1}
                onChange={({ target }) => turnTo(target.valueAsNumber - 1)}
              />
              <span className="dotted quiet">
                <span>
                  {index + 1} / {count}
                </span>
                <time>{formatTime(moment.at)}</time>
              </span>
            </div>
            <code className="played" title={moment.text}>
              {moment.text}
            </code>
            {hasVerdict && moment.failure && <Notice tone="bad">{moment.failure}</Notice>}
            {hasVerdict && !moment.failure && index === count - 1 && (
              <Notice tone="good">{words.passed}</Notice>
            )}
            <Disclosure summary={common.facts}>
              <Value of={moment.facts} />
            </Disclosure>
          </div>
        )
      }
    </Loaded>
  );
}
