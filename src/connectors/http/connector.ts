import type { Connector } from "../connector.js";
import { receiver } from "./receive.js";
import { send } from "./send.js";
import { type Settings, settings } from "./settings.js";

export const connector: Connector<Settings> = { settings, send, receiver };
