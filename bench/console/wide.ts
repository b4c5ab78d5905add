import { graphql } from "../../test/support/cli.js";
import { PUBLISH_MANY } from "../api/populate.js";
import { timed } from "./timed.js";

const BRANCHES = 1000;
const numbers = Array.from({ length: BRANCHES }, (_, index) => index + 1);
const branch = (n) => `branch b${n} { wait w${n} = Arrived { where it.n == ${n} } }`;

export const WIDE_PACK = `
case CONVOY key no { no: Code }
message SetOut for CONVOY { no: Code, written: Bool }
message Arrived for CONVOY { no: Code, n: Int }
role FLEET { owner "fleet" }
workflow EACH() for CONVOY owner FLEET on failure hold {
  outcome DONE
  each trucks = n in range(1, ${BRANCHES}) join all {
    wait arrived = Arrived { where it.n == n }
    after 1d { complete DONE }
  }
  complete DONE
}
workflow PARALLEL() for CONVOY owner FLEET on failure hold {
  outcome DONE
  parallel trucks join all {
    ${numbers.map(branch).join("\n    ")}
    after 1d { complete DONE }
  }
  complete DONE
}
process DRIVING for CONVOY on failure hold {
  begin on SetOut as convoy { if convoy.written { start PARALLEL() } else { start EACH() } }
}`;

/** Opens a case with 1,000 open branches, and watches it while they all finish. */
export async function timeWide(server, open, workflow: "EACH" | "PARALLEL") {
  const publish = (message, payloads) =>
    graphql(server, PUBLISH_MANY, { inputs: payloads.map((payload) => ({ message, payload })) });
  await publish("SetOut", [{ no: workflow, written: workflow === "PARALLEL" }]);

  const page = await open();
  const show = (view) => page.evaluate(`location.hash = "/${view}"`);
  const drawn = await timed(async () => {
    await show(`cases/CONVOY/${workflow}`);
    await page.locator(".step[data-tone=active]").first().waitFor();
  });

  await page.evaluate(`
    window.longest = 0;
    new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) longest = Math.max(longest, duration);
    }).observe({ type: "longtask" })`);
  for (let first = 0; first < BRANCHES; first += 50) {
    await publish(
      "Arrived",
      numbers.slice(first, first + 50).map((n) => ({ no: workflow, n })),
    );
    await page.waitForTimeout(200);
  }
  await page.locator(".step.pill[data-tone=good]").waitFor();
  const longest = await page.evaluate("longest");

  const canvas = await timed(async () => {
    await show(`canvas/workflow/${workflow}`);
    await page.locator(".canvas .step.pill", { hasText: workflow }).waitFor();
  });
  await page.close();
  return {
    branches: workflow.toLowerCase(),
    "case drawn, ms": drawn,
    "longest stall as they finish, ms": longest === 0 ? "under 50" : longest,
    "canvas drawn, ms": canvas,
  };
}
