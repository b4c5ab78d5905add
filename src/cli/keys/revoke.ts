import { SetupError } from "../../app/setup-error.js";
import { findKeys, isApiKey, revokeKey } from "../../store/keys.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { withDatabase } from "../db/with-database.js";

/** Takes the key itself too, since that is what one has in hand after a leak. */
export async function run(idOrKey: string, options: OutputOptions & { tenant?: string }) {
  await withDatabase(async ({ pool }) => {
    const id = isApiKey(idOrKey) ? (await findKeys(pool, [idOrKey]))[0]?.id : idOrKey;
    if (id === undefined || !(await revokeKey(pool, id, options.tenant))) {
      throw new SetupError("No such key is in force. `waybill keys list` shows their ids.");
    }
    printResult(options, { revoked: id }, `Revoked ${id}`);
  });
}
