import type { Connector } from "../connector.js";
import { tokenSource } from "./call.js";
import { receiver } from "./receive.js";
import { lookUp, send } from "./send.js";
import { type Settings, settings } from "./settings.js";

export const connector: Connector<Settings> = {
  settings,
  send,
  lookUp,
  receiver,
  lapsingToken: tokenSource,
};
