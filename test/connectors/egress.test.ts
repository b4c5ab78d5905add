import { expect } from "chai";
import { HttpClient } from "../../src/connectors/egress/client.js";
import { egressRule, isPublicAddress } from "../../src/connectors/egress/rule.js";
import { useReceivers } from "../support/receiver.js";

describe("the egress rule", () => {
  describe("as a function", () => {
    it("knows which addresses are public", () => {
      const open = "8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8".split(" ");
      const closed = `0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.168.1.1
        192.0.2.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::a00:1 ::ffff:10.0.0.1
        64:ff9b::a00:1 2002:a00:1:: 2001:db8::1 fc00::1 fd00::1 fe80::1 fec0::1 ff02::1`.split(
        /\s+/,
      );
      expect([...open, ...closed].filter(isPublicAddress)).to.deep.equal(open);
    });

    it("lets through what is listed, by name, address and port", () => {
      const allows = egressRule(["ERP.internal", "10.0.0.5:8069", "[fd00::5]:80", "fd00::6"]);
      expect(allows("erp.internal.", 443, "10.9.9.9")).to.equal(true);
      expect(allows("other.erp.internal", 443, "10.9.9.9")).to.equal(false);
      expect(allows("odoo", 8069, "10.0.0.5")).to.equal(true);
      expect(allows("odoo", 22, "10.0.0.5")).to.equal(false);
      expect(allows("fd00:0::5", 80, "fd00:0::5")).to.equal(true);
      expect(allows("fd00::5", 81, "fd00::5")).to.equal(false);
      expect(allows("fd00::6", 81, "fd00::6")).to.equal(true);
    });
  });

  describe("on loopback servers", () => {
    const listen = useReceivers();

    async function call(allowed, request) {
      const client = new HttpClient(egressRule(allowed));
      const outcome = await client
        .request(request, new AbortController().signal)
        .catch((error) => error);
      await client.close();
      return outcome;
    }

    it("gives a number in an answer as text where a double would change it", async () => {
      const text = '{"id": 7301944458120396801, "lat": 10.76262187957764, "n": 1}';
      const { url } = await listen(() => ({ text }));
      const { json } = await call(["127.0.0.1"], { url });
      expect(json).to.deep.equal({ id: "7301944458120396801", lat: 10.76262187957764, n: 1 });
    });

    it("refuses one that is not listed, however it is spelt", async () => {
      const { port, requests } = await listen();
      for (const host of ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"]) {
        const error = await call([], { url: `http://${host}:${port}/` });
        expect(error, host).to.include({ name: "NotSent", retry: "never" });
        expect(error.message).to.include("WAYBILL_EGRESS_ALLOW");
      }
      expect(requests).to.deep.equal([]);
      expect(await call(["127.0.0.1"], { url: `http://localhost:${port}/` })).to.include({
        status: 200,
      });
    });

    it("holds through a redirect, which takes no credentials to another origin", async () => {
      const inner = await listen();
      const outer = await listen(() => ({ status: 302, headers: { location: inner.url } }));
      const request = { url: outer.url, headers: { access_token: "secret" } };
      expect(await call([`127.0.0.1:${outer.port}`], request)).to.include({ retry: "never" });
      expect(inner.requests).to.deep.equal([]);
      expect(await call(["127.0.0.1"], request)).to.include({ status: 200 });
      expect(inner.requests[0].headers).not.to.have.property("access_token");
    });

    it("redirects no command, and no request for ever", async () => {
      const { url, requests } = await listen(() => ({
        status: 307,
        headers: { location: "/again" },
      }));
      expect(await call(["127.0.0.1"], { url, json: {} })).to.include({ status: 307 });
      expect(requests).to.have.length(1);
      expect((await call(["127.0.0.1"], { url })).message).to.include("more than 5 times");
    });

    it("knows that nothing left when the server hangs up during the TLS handshake", async () => {
      const { port, server } = await listen();
      server.on("connection", (socket) => socket.destroy());
      const error = await call(["127.0.0.1"], { url: `https://127.0.0.1:${port}/`, json: {} });
      expect(error).to.include({ name: "NotSent", retry: "later" });
    });
  });
});
