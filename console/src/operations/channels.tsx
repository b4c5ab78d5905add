import { CHANNEL_BINDINGS } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { Panel, Row } from "../parts/layout";
import { Loaded, Rows } from "../parts/loaded";
import { Value } from "../parts/value";
import { plain } from "../words/format";
import { words } from "./words";

export function Channels() {
  return (
    <Panel title={words.channels}>
      <Loaded query={useLive(CHANNEL_BINDINGS, {}, kinds("RELEASE_"))}>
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
