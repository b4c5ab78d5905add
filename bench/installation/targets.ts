type Target = { atLeast: number } | { atMost: number };

/** A row for `printTable`. A ratio of 1 or more meets the target, whichever way that points. */
export function against(what: string, figure: number, target?: Target) {
  if (!target) return { what, target: "", figure, ratio: "", met: "" };
  const [sign, bound, ratio] =
    "atLeast" in target
      ? ["≥", target.atLeast, figure / target.atLeast]
      : ["≤", target.atMost, target.atMost / figure];
  const shown = (value: number) => value.toLocaleString("en-US", { maximumFractionDigits: 2 });
  return {
    what,
    target: `${sign} ${shown(bound)}`,
    figure: figure < 10 ? shown(figure) : figure,
    ratio: shown(ratio),
    met: ratio >= 1 ? "yes" : "NO",
  };
}
