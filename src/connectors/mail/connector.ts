import type { Connector } from "../connector.js";
import { send } from "./send.js";
import { type Settings, settings } from "./settings.js";
import { tokenSource } from "./sign-in.js";

/** Enough to keep a connection busy while attempts are being committed. */
const ATTEMPTS_PER_CONNECTION = 8;

export const connector: Connector<Settings> = {
  settings,
  send,
  atOnce: ({ connections }) => connections * ATTEMPTS_PER_CONNECTION,
  lapsingToken: tokenSource,
  poller: {
    everyMs: ({ imap, pollSeconds }) => imap && pollSeconds * 1000,
    async *poll(from, link) {
      const { readMailbox } = await import("./mailbox.js");
      yield* readMailbox(from, link);
    },
  },
};
