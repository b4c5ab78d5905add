import { Tabs } from "../parts/layout";
import { here } from "../shell/route";
import { common } from "../words/common";
import { wordFor } from "../words/language";
import { states } from "../words/states";

export function StateTabs({ all, state }: { all: readonly string[]; state?: string }) {
  const tabs = [undefined, ...all].map((it) => ({
    label: it ? wordFor(states, it) : common.all,
    href: here({ state: it }),
    current: it === state,
  }));
  return <Tabs label={common.state} tabs={tabs} />;
}
