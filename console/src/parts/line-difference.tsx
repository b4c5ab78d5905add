import "./line-difference.css";
import { diffLines } from "diff";

interface Props {
  readonly before: string;
  readonly after: string;
  /** Leaves out the middle of each long stretch that is the same in both. */
  readonly brief?: boolean;
}

export function LineDifference({ before, after, brief = false }: Props) {
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const parts = diffLines(before, after, { stripTrailingCr: true, timeout: 500 }) ?? whole;
  return (
    <pre className="difference">
      {parts.map(({ added, removed, value }, index) => {
        const Part = added ? "ins" : removed ? "del" : "span";
        const text = brief && Part === "span" ? withoutMiddle(value) : value;
        return (
          <Part key={index} data-tone={added ? "good" : removed ? "bad" : undefined}>
            {text.replaceAll(/^(?=.|\n)/gm, added ? "+ " : removed ? "− " : "  ")}
          </Part>
        );
      })}
    </pre>
  );
}

function withoutMiddle(text: string): string {
  const lines = text.split(/(?<=\n)/);
  return lines.length > 5 ? [...lines.slice(0, 2), "…\n", ...lines.slice(-2)].join("") : text;
}
