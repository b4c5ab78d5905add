import "./sandbox.css";
import { CHANNELS } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { PageHeader, Tabs } from "../parts/layout";
import { Empty, Loaded } from "../parts/loaded";
import { href, type Route } from "../shell/route";
import { plain } from "../words/format";
import { Conversation } from "./conversation";
import { words } from "./words";

export default function Chat({ path: [, wanted] }: Route) {
  const query = useLive(CHANNELS, {}, kinds("RELEASE_"));
  const channels =
    query.data?.channels.toSorted((a, b) => Number(b.routed) - Number(a.routed)) ?? [];
  const shown = channels.find(({ name }) => name === wanted) ?? channels[0];
  const tabs = channels.map(({ name, title }) => ({
    label: title ?? plain(name),
    href: href(["sandbox", name]),
    current: name === shown?.name,
  }));
  return (
    <>
      <PageHeader title={words.title} aside={shown && <Tabs label={words.title} tabs={tabs} />} />
      <Loaded query={query}>
        {() =>
          shown ? (
            <Conversation key={shown.name} channel={shown.name} routed={shown.routed} />
          ) : (
            <Empty>{words.noChannels}</Empty>
          )
        }
      </Loaded>
    </>
  );
}
