import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

/** What is inside is rendered, and so asked for, only once it is opened. */
export function Disclosure(props: { summary: ReactNode; open?: boolean; children: ReactNode }) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? props.open ?? false;
  return (
    <details
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => open !== isOpen && choose(open)}
    >
      <summary>
        <ChevronRight />
        {props.summary}
      </summary>
      {isOpen && <div className="disclosed stack">{props.children}</div>}
    </details>
  );
}
