import type { Fields } from "../../values/value.js";
import type { LinkedRelease } from "../outcome.js";
import type { DispatchRow } from "../rows.js";
import { payloadType } from "./definition-types.js";
import type { Transition } from "./transition.js";

/** A message as a release that is not the one that decoded it must read it. */
export function payloadAs(t: Transition, release: LinkedRelease, dispatch: DispatchRow): Fields {
  const decodedBy = dispatch.detail.decisions[0]?.release ?? t.releases.current.number;
  if (decodedBy === release.number) return dispatch.payload;
  const type = payloadType(release.linked.get("message", dispatch.message!));
  return release.linked.conform(type, dispatch.payload) as Fields;
}
