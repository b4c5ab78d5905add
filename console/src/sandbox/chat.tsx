import "./sandbox.css";
import { CHANNELS } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { PageHeader, Tabs } from "../parts/layout";
import { Empty, Loaded } from "../parts/loaded";
import { href, type Route } from "../shell/route";
import { plain } from "../words/format";
import { Composer } from "./composer";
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
            <div className="panel chat" key={shown.name}>
              <Conversation channel={shown.name} />
              {shown.routed ? (
                <Composer channel={shown.name} />
              ) : (
                <p className="padded quiet">{words.onlyOut}</p>
              )}
            </div>
          ) : (
            <Empty>{words.noChannels}</Empty>
          )
        }
      </Loaded>
    </>
  );
}
