import { strictEqual } from "node:assert";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Client } from "../installation/client.js";
import { APPROVE, CLAIM, COMPLETE } from "../installation/operations.js";

/** Plays all that an order needs from outside: the packer, the reviewer, the payer and the ERP. */
export async function serveOrders(client: Client) {
  const orders = { placed: 0, completed: 0, billed: 0 };
  const amountOf = (no: string) => Number(no.slice(1));

  const erp = createServer((request, response) => {
    orders.billed++;
    request.resume().on("end", () => response.end());
  });
  await once(erp.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(erp.address() as AddressInfo).port}`;
  await client.get(`mutation {
    bindChannel(channel: "ERP", connector: "http", settings: { url: "${url}" }) { version }
  }`);

  async function approveAndPay({ caseKey: [no], task: { review } }) {
    await client.get(APPROVE, review);
    await client.publish("Paid", { no, amount: amountOf(no) }, "payment");
  }
  await client.follow("REVIEW_OPENED", "caseKey task { review { id version } }", (event) => {
    void approveAndPay(event);
  });
  await client.follow("PROCESS_COMPLETED", "case { facts }", ({ case: { facts } }) => {
    strictEqual(facts.total, amountOf(facts.no) * 3 + 1);
    orders.completed++;
  });

  const stopping = new AbortController();
  const packing = (async () => {
    while (!stopping.signal.aborted) {
      const { claimTasks } = await client.get(CLAIM);
      await Promise.all(
        claimTasks.map(({ leaseToken, input }) =>
          client.get(COMPLETE, { token: leaseToken, result: input.amount + 1 }),
        ),
      );
    }
  })();

  return Object.assign(orders, {
    place() {
      const amount = ++orders.placed;
      return client.publish("Ordered", { no: `O${amount}`, amount }, "order");
    },
    async stop() {
      stopping.abort();
      await packing;
      erp.close();
    },
  });
}
