import { expect } from "chai";
import { startApi } from "./support/api.js";

const PACK = `
type Sheet { title: Text = "", lines: [Text] = [] }
type Folder { cover: Sheet }
case BILL key id { id: Code, folder: Folder = { cover: {} } }
message File for BILL { id: Code, folder: Folder }
message Name for BILL { id: Code, title: Text }
process BILLING for BILL on failure hold {
  begin on File as m { set case.folder = m.folder }
  rule name on Name as m {
    set case.folder = { cover: { ...case.folder.cover, title: m.title } }
  }
  rule refill when case.folder.cover.title == "refill" {
    let lines = map(case.folder.cover.lines, line => "new \${line}")
    set case.folder = { cover: { title: "full", lines: lines } }
  }
}`;

const CHANGES = "events(filter: { kinds: [FACTS_CHANGED] }";
const lines = Array.from({ length: 200 }, (_, index) => `line ${index} of a long sheet`);

describe("an event that stores only the edits of a fact", () => {
  let api, admin;
  const name = (title) => admin.publish("Name", { id: "A", title });

  before(async () => (api = await startApi()));
  after(() => api.stop());
  beforeEach(async () => {
    ({ admin } = await api.tenant(PACK));
    await admin.publish("File", { id: "A", folder: { cover: { title: "a", lines } } });
    await name("b");
  });

  it("is read after a commit that edited the fact and then recorded it whole", async () => {
    await name("refill");
    const { pageInfo } = await admin.get(`{ ${CHANGES}) { pageInfo { endCursor } } }`);
    await name("c");
    const { nodes } = await admin.get(
      `{ ${CHANGES}, after: "${pageInfo.endCursor}") { nodes { data } } }`,
    );
    const cover = { title: "c", lines: lines.map((line) => `new ${line}`) };
    expect(nodes.at(-1).data.facts).to.eql({ folder: { cover } });
  });
});
