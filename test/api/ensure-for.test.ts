import { expect } from "chai";
import { useApi } from "./support/api.js";

describe("an `ensure` with `for`", () => {
  const api = useApi();
  const pack = (field) => `case BOX key no {
  no: Code
}
message Weighed for BOX {
  no: Code
  net: Int
  gross: Int
  ensure net <= gross for ${field} else "too heavy"
}`;
  const deploy = (field) =>
    `mutation { deploy(files: { path: "a.way", text: ${JSON.stringify(pack(field))} }) { release { number } diagnostics { message } } }`;

  it("names that field alone, which must be one", async () => {
    const { admin } = await api.tenant(null);
    expect(JSON.stringify(await admin.ask(deploy("net + 1")))).to.include("must name one field");
    await admin.get(deploy("net"));
    const refusal = await admin.refusal(
      `mutation { publish(input: { message: "Weighed", payload: { no: "A", net: 2, gross: 1 } }) { __typename } }`,
    );
    expect(refusal.fields, refusal.message).to.deep.equal(["net"]);
  });
});
