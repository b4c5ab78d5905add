import { PageHeader, Tabs } from "../parts/layout";
import { href, type Route } from "../shell/route";
import { useSession } from "../shell/session";
import { Alerts } from "./alerts";
import { Channels } from "./channels";
import { Deliveries } from "./deliveries";
import { Dispatches } from "./dispatches";
import { Held } from "./held";
import { Pauses } from "./pauses";
import { Schedules } from "./schedules";
import { words } from "./words";

const FOR_MEMBERS = [
  { name: "held", View: Held },
  { name: "alerts", View: Alerts },
  { name: "deliveries", View: Deliveries },
] as const;

const FOR_READERS = [
  ...FOR_MEMBERS,
  { name: "dispatches", View: Dispatches },
  { name: "channels", View: Channels },
  { name: "pauses", View: Pauses },
  { name: "schedules", View: Schedules },
] as const;

export default function Operations({ path: [, wanted], query }: Route) {
  const views = useSession().has("read") ? FOR_READERS : FOR_MEMBERS;
  const shown = views.find(({ name }) => name === wanted) ?? views[0];
  const tabs = views.map(({ name }) => ({
    label: words[name],
    href: href(["operations", name]),
    current: name === shown.name,
  }));
  return (
    <>
      <PageHeader title={words.title} aside={<Tabs label={words.title} tabs={tabs} />} />
      <shown.View state={query.get("state")} />
    </>
  );
}
