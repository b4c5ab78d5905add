import { CircleAlert, CircleCheck, Info } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "../words/states";

export function Notice(props: { tone: Tone; title?: string; children?: ReactNode }) {
  const { tone, title, children } = props;
  const isTrouble = tone === "bad" || tone === "warn";
  return (
    <div className="notice" data-tone={tone} role={isTrouble ? "alert" : "status"}>
      {isTrouble ? <CircleAlert /> : tone === "good" ? <CircleCheck /> : <Info />}
      <div>
        {title && <strong>{title}</strong>}
        {children}
      </div>
    </div>
  );
}

export function Failure({ error }: { error: Error | null }) {
  return error && <Notice tone="bad">{error.message}</Notice>;
}
