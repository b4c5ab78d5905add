import { Access } from "../api/access/access.js";
import { citedInMessage, requireCitable } from "../api/evidence/citations.js";
import { apiStore } from "../runtime/api-store.js";
import type { Published, PublishInput } from "../runtime/engine.js";
import { refuseIfAway } from "../runtime/unavailable.js";
import { LOCAL, LOCAL_ADMIN } from "./local.js";
import type { Platform } from "./platform.js";

/** Publishes for the library, in the order of its calls, with the API's check of cited evidence. */
export function localPublisher(platform: Platform): (input: PublishInput) => Promise<Published> {
  const { engine } = platform;
  // An admin sees all evidence, under any release.
  const viewpoint = {
    ...platform,
    store: apiStore(platform),
    access: new Access(LOCAL_ADMIN, null),
  };
  /** Settles when the last message that had to wait may go. None may overtake it. */
  let ahead: Promise<void> | undefined;

  return async (input) => {
    const cited = citedInMessage(engine.releases.known(LOCAL.tenant) ?? null, input);
    if (cited.length > 0 || ahead) {
      const turn = Promise.allSettled([ahead, requireCitable(viewpoint, cited)]);
      // Without its outcomes, which would hold on to those of all the messages before it.
      const gone = (ahead = turn.then(() => {}));
      const [, checked] = await turn;
      if (ahead === gone) ahead = undefined;
      if (checked.status === "rejected") refuseIfAway(checked.reason);
    }
    return engine.publish(LOCAL.tenant, input, LOCAL);
  };
}
