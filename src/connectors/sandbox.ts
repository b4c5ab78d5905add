import { z } from "zod";
import { sent } from "./answers.js";
import type { Connector } from "./connector.js";
import { settingsBy } from "./settings.js";

/** Takes every command and sends nothing. The delivery itself is the record of what it took. */
export const connector: Connector = {
  settings: settingsBy(z.strictObject({})),
  send: ({ id }) => Promise.resolve(sent(`sandbox:${id}`)),
};
