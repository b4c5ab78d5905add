import type { Piece } from "./cut-fact.js";
import { FIRST, LAST } from "./fact-part.js";

/** Lists grow mostly at their ends, so a part there gets this many times the positions of another. */
const END_WEIGHT = 1024;
const MOST_WEIGHT = END_WEIGHT ** 2;

/**
 * Where each piece begins, and then where the last ends. A piece that is stored keeps its positions,
 * unless a neighbour needs some of them, or has left some behind.
 */
export function placePieces(pieces: readonly Piece[]): number[] {
  const bounds = [FIRST];
  const startOf = (index: number) => pieces[index]?.stored?.position ?? LAST;
  const nextStored = (index: number) => {
    while (index < pieces.length && !pieces[index]!.stored) index++;
    return Math.min(index, pieces.length);
  };
  for (;;) {
    let from = bounds.length - 1;
    let to = nextStored(from);
    const room = () => startOf(to) - bounds[from]!;
    let fits = from === to ? room() === 0 : room() >= to - from;
    for (let more = 1; !fits && to - from < pieces.length; more *= 2) {
      [from, to] = [Math.max(0, from - more), nextStored(to + more - 1)];
      // The more parts are written again, the longer their room must last.
      fits = from < to && room() >= weightOf(pieces.slice(from, to)) * (to - from) ** 2;
    }
    bounds.length = from + 1;
    shareOut(pieces.slice(from, to), startOf(to), bounds);
    if (to === pieces.length) return bounds;
    bounds.push(pieces[to]!.stored!.until);
  }
}

/** Adds to `bounds` where each piece ends. */
function shareOut(pieces: readonly Piece[], until: number, bounds: number[]): void {
  const share = (until - bounds.at(-1)! - pieces.length) / weightOf(pieces);
  for (const piece of pieces) {
    const end = bounds.at(-1)! + 1 + Math.floor(share * weightOf([piece]));
    bounds.push(piece === pieces.at(-1) ? until : end);
  }
}

function weightOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, it) => sum + Math.min(END_WEIGHT ** it.listEnds, MOST_WEIGHT), 0);
}
