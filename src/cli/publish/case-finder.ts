import { type Definition, IR_FORMAT } from "../../ir/definition.js";
import { addressMessage } from "../../kernel/messages/address.js";
import { link } from "../../rules/link.js";
import { parseExactJson } from "../../values/exact-json.js";
import type { Limits } from "../../values/limits.js";
import type { ApiClient } from "../api-client.js";
import type { CaseFinder } from "./lanes.js";

const RELEASE = "{ release { number definitions { ir } } }";

interface Answer {
  release: { number: number; definitions: { ir: Definition }[] } | null;
}

/**
 * Finds a message's case just as the server will. This only makes publishing faster, so whatever
 * goes wrong, such as a key that may not read releases, leaves the case unknown and no more.
 */
export async function loadCaseFinder(api: ApiClient, limits: Limits): Promise<CaseFinder> {
  const answer = await api<Answer>(RELEASE, "{}").catch(() => undefined);
  if (!answer?.release) return () => undefined;

  const { number, definitions } = answer.release;
  const program = { format: IR_FORMAT, definitions: definitions.map(({ ir }) => ir) } as const;
  const release = { number, program, versions: {}, linked: link(program, limits) };
  return ({ json }) => {
    try {
      const { message, payload } = parseExactJson(json) as { message: string; payload: unknown };
      const { address, command } = addressMessage(
        release,
        { message, payload, id: "any" },
        Date.now(),
      );
      return command.by ? undefined : JSON.stringify(address);
    } catch {
      return undefined;
    }
  };
}
