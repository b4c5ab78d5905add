import type { Operation } from "../api/request";
import type { Fields } from "../api/shapes";
import { kinds, useLive } from "../api/use-live";
import { Panel, Row } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { Value } from "../parts/value";
import { plain } from "../words/format";
import { words } from "./words";

interface Binding {
  readonly channel: string;
  readonly version: number;
  readonly connector: string;
  readonly settings: Fields;
}

const CHANNELS: Operation<{
  channels: { id: string; title: string | null }[];
  channelBindings: Binding[];
}> = "{ channels { id: name title } channelBindings { channel version connector settings } }";

export function Channels() {
  return (
    <Panel title={words.channels}>
      <Loaded query={useLive(CHANNELS, {}, kinds("RELEASE_"))}>
        {({ channels, channelBindings }) => (
          <Rows items={channels} empty={words.noChannels}>
            {({ id, title }) => {
              const binding = channelBindings.find(({ channel }) => channel === id);
              return (
                <div className="stack">
                  <Row title={title ?? plain(id)} below={id}>
                    <span className="badge" data-tone={binding ? "good" : "quiet"}>
                      {binding ? `${binding.connector} · v${binding.version}` : words.unbound}
                    </span>
                  </Row>
                  {binding && <Value of={binding.settings} />}
                </div>
              );
            }}
          </Rows>
        )}
      </Loaded>
    </Panel>
  );
}
