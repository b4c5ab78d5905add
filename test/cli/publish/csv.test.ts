import { Readable } from "node:stream";
import { expect } from "chai";
import fc from "fast-check";
import { spreadsheetEntries } from "../../../src/cli/publish/spreadsheet-entries.js";
import { derivedIds } from "../../../src/cli/publish/entry.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { linkSource } from "../../rules/source.js";

const linked = linkSource(`enum Terms { PREPAID, ON_CREDIT }
type Box { sealNo: Code, kilos: Int?, inner: Box? }
case B key bookingNo { bookingNo: Code }
message Booked for B {
  bookingNo: Code, note: Text?, terms: Terms = PREPAID, count: Int?, amount: Decimal?, reefer: Bool?
  sails: Date?, cutOff: Instant?, free: Duration?, box: Box?, boxes: [Box] = [], constructor: Text?
}`);
const BOOKED = { name: "Booked", schema: linked.jsonSchema({ kind: "record", name: "Booked" }) };

async function entriesOf(content, options = {}, { size = 65_536, limits = DEFAULT_LIMITS } = {}) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
  const entries = [];
  const groups = spreadsheetEntries(
    Readable.from(chunks),
    BOOKED,
    options,
    derivedIds("a.csv"),
    limits,
  );
  for await (const group of groups) entries.push(...group);
  return entries;
}

/** Each row's payload, or its number and why it was refused. */
const read = async (...given) =>
  (await entriesOf(...given)).map((it) =>
    it.json ? JSON.parse(it.json).payload : `${it.line}: ${it.fault}`,
  );
const failureOf = (...given) =>
  read(...given).then(
    () => "no failure",
    (error) => error.message,
  );
const quoted = (cell) => `"${cell.replaceAll('"', '""')}"`;

describe("a CSV file", () => {
  const CLEAN = 'bookingNo,note,count\n007,"Phát, a\nb",2\n008,,\n';

  for (const [how, content] of Object.entries({
    "a BOM and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    "carriage returns": CLEAN.replaceAll("\n", "\r"),
    semicolons: 'sep=;\nbookingNo;note;count\n007;"Phát, a\nb";2\n008;;',
    "tabs in UTF-16": Buffer.from(
      '\uFEFFbookingNo\tnote\tcount\r\n007\t"Phát, a\nb"\t2\r\n008\t\t\r\n',
      "utf16le",
    ),
    "a title and empty rows": `Booking no,,\nNote,"as of 1; May",\n\n${CLEAN}\n,,\n`,
    "other headings": CLEAN.replace("bookingNo,note,count", " Booking No. , NOTE,Count,,"),
    "its columns in another order": 'count,note,BOOKING_NO\n2,"Phát, a\nb",="007"\n,,008\n',
    "its header repeated": CLEAN.replace("008,,", "bookingNo,note,count\n008,"),
    "its header repeated in other letters": CLEAN.replace("008", "BOOKING NO,Note,Count,\n008"),
  })) {
    it(`gives the same messages and ids with ${how}`, async () => {
      const sent = async (text) => (await entriesOf(text)).map(({ json }) => json);
      expect(await read(content)).to.deep.equal([
        { bookingNo: "007", note: "Phát, a\nb", count: 2 },
        { bookingNo: "008" },
      ]);
      expect(await sent(content)).to.deep.equal(await sent(CLEAN));
    });
  }

  it("gives equal rows different ids", async () => {
    const [first, second] = await entriesOf("bookingNo\nA\nA\n");
    expect(JSON.parse(first.json).id).not.to.equal(JSON.parse(second.json).id);
  });

  it("keeps any quoted text, whatever the delimiter and wherever the chunks end", async () => {
    const text = fc
      .string({ unit: fc.constantFrom("😀", ...'a,;\t|"\n é货'.split("")) })
      .map((it) => `${it}.`);
    const cases = [
      fc.array(text),
      fc.constantFrom(",", ";", "\t", "|"),
      fc.integer({ min: 1, max: 40 }),
    ];
    const property = fc.asyncProperty(...cases, async (notes, by, size) => {
      const rows = [
        ["bookingNo", "note"].join(by),
        ...notes.map((note) => ["A", quoted(note)].join(by)),
      ];
      const payloads = await read(rows.join("\r\n"), {}, { size });
      expect(payloads).to.deep.equal(notes.map((note) => ({ bookingNo: "A", note })));
    });
    await fc.assert(property, { seed: 9, numRuns: 60 });
  });

  it("fills records and lists from dotted headings", async () => {
    const header = "bookingNo,Box.Seal No,box.inner.kilos,boxes[10].sealNo,boxes.2.sealNo,boxes.1";
    expect(await read(`${header}\nA,01,5,z,y,"{""sealNo"":""x""}"\nB,,,z,,`)).to.deep.equal([
      {
        bookingNo: "A",
        box: { sealNo: "01", inner: { kilos: 5 } },
        boxes: [{ sealNo: "x" }, { sealNo: "Y" }, { sealNo: "Z" }],
      },
      { bookingNo: "B", boxes: [{ sealNo: "Z" }] },
    ]);
  });

  it("names a refused row as a spreadsheet numbers it, and goes on", async () => {
    const text = 'Title\n\nbookingNo,note,count\nA,"1\n2",1\n\nB,40" box,x\nC,,1,5\nTotal,,3\nEnd';
    expect((await read(`${text}\nD,caf\uFFFD,\n="Total",,3`)).slice(1)).to.deep.equal([
      '6: column C (count): "x" is not a number',
      '7: column D: "5" has no heading above it',
      '8: it looks like a row of totals; if it is not, write its Total as ="Total"',
      '9: "End" is one cell, where the header has 3',
      '10: column B (note): "caf\uFFFD" is in another encoding: save the file as "CSV UTF-8", or give --encoding',
      { bookingNo: "TOTAL", count: 3 },
    ]);
  });

  it("never takes rows for the inside of a quote that was left open", async () => {
    expect((await read('bookingNo,note\nA,"open\nB,"b"\nC,c'))[0]).to.match(/^2: a quote/);
    expect((await read('bookingNo,note\nA,a\nB,"open\nC,c'))[1]).to.match(/^3: a quote/);
    const limits = { ...DEFAULT_LIMITS, requestBytes: 100 };
    const [fault] = await read(`bookingNo,note\nA,"${"x\n".repeat(200)}`, {}, { limits });
    expect(fault).to.include("WAYBILL_LIMIT_REQUEST_BYTES");
  });

  it("is refused whole for a header that does not fit", async () => {
    expect(await failureOf("A,1\nB,2")).to.include("There is no header");
    expect(await failureOf("note\nx")).to.include("no column for bookingNo");
    expect(await failureOf("bookingNo,amuont")).to.match(/column B.*did you mean `amount`/);
    expect(await failureOf("bookingNo,toString")).to.include("is no field of Booked");
    expect(await failureOf("bookingNo,note,Note")).to.include("both give note");
    expect(await failureOf("bookingNo,box.kilos,box")).to.include("both give box");
    expect(await failureOf("bookingNo", { zone: "Mars" })).to.include("is no zone");
  });

  it("is refused whole if a table would pass for the title of another", async () => {
    for (const above of ["bookingNo\nA\nB", "bookingNo;count\nA;1\nB;2", "bookingNo,x\nA,1\nB,2"]) {
      const failure = await failureOf(`${above}\nbookingNo,note,count\nC,x,3\n`);
      expect(failure).to.include("Rows 1 and 4 are different headers");
    }
  });

  it("finds the delimiter of one column among empty ones", async () => {
    for (const by of ",;\t|") {
      for (const text of ["bookingNo;;\nBK1;;\n;;\n", ";bookingNo\n;BK1"]) {
        expect(await read(text.replaceAll(";", by)), by).to.deep.equal([{ bookingNo: "BK1" }]);
      }
    }
  });

  it("stops at a header that differs from the first", async () => {
    for (const [second, size] of [
      ["note,bookingNo", 65_536],
      ["Booking No,count", 65_536],
      ["bookingNo,remarks", 65_536],
      [",bookingNo", 65_536],
      ["bookingNo,note,count", 4],
    ]) {
      expect(await read(`bookingNo,note\nA,x\n${second}\ny,B\n`, {}, { size })).to.deep.equal([
        { bookingNo: "A", note: "x" },
        "3: it is a header that differs from the one in row 1; nothing below it was read",
      ]);
    }
  });

  it("takes a value that happens to name a field", async () => {
    expect(await read("bookingNo,note\nA,Booking no?\nB,note")).to.deep.equal([
      { bookingNo: "A", note: "Booking no?" },
      { bookingNo: "B", note: "note" },
    ]);
  });

  it("leaves out the columns that it is told to", async () => {
    const payloads = await read(",bookingNo,Remarks\n0,A,x", { skipColumn: ["A", "remarks"] });
    expect(payloads).to.deep.equal([{ bookingNo: "A" }]);
  });
});

describe("a cell", () => {
  const SAIGON = { zone: "Asia/Ho_Chi_Minh" };
  const CELLS = [
    ["constructor", "x", "x"],
    ["terms", "On credit", "ON_CREDIT"],
    ["terms", "prepaid-", /not one of PREPAID, ON_CREDIT/],
    ["reefer", "TRUE", true],
    ["reefer", "No", false],
    ["reefer", "2", /not true or false/],
    ["amount", "1.234", /may be 1.234 or 1234: give --decimal/],
    ["amount", "1.234", "1234", { decimal: "comma" }],
    ["amount", "1.234", "1.234", { decimal: "point" }],
    ["amount", "1,234.5", /not a number with a decimal comma/, { decimal: "comma" }],
    ["amount", "0,125", "0.125"],
    ["amount", "1234.567", "1234.567"],
    ["amount", "4.500.000 ₫", "4500000"],
    ["amount", "1\u00A0234,50", "1234.5"],
    ["amount", "12,34,567.5", "1234567.5"],
    ["amount", "($1,234.50)", "-1234.5"],
    ["amount", "−１２．５", "-12.5"],
    ["amount", "-3.075E+01", "-30.75"],
    ["amount", "1.23457E+11", /may have lost digits/],
    ["amount", "12345678901234567890.1", "12345678901234567890.1"],
    ...["12%", "10²", "1,2,3", "-", ".", "--1"].map((it) => ["amount", it, /not a number/]),
    ["count", "2.0", 2],
    ["count", "1,000", /may be 1000 or 1/],
    ["count", "2.5", /not a whole number/],
    ["count", "9007199254740993", /not a whole number/],
    ["box.sealNo", "1.23457E+11", /format the column as text/],
    ["sails", "01/02/2030", /dmy for 2030-02-01, or --dates mdy for 2030-01-02/],
    ["sails", "01/02/2030", "2030-01-02", { dates: "mdy" }],
    ["sails", "13/02/2030", /not a date in the order mdy/, { dates: "mdy" }],
    ["sails", "2030-02-01", "2030-02-01", { dates: "dmy" }],
    ["sails", "13/02/28", /more than one date/],
    ["sails", "2/2/2030", "2030-02-02"],
    ...["13.2.2030", "2/13/2030", "13-Feb-30", "Wed, February 13th, 2030", "2030年2月13日"]
      .concat("20300213", "2030-02-13 00:00:00")
      .map((it) => ["sails", it, "2030-02-13"]),
    ["sails", "2030-02-30", /not a date/],
    ["sails", "47836", /not a date/],
    ["sails", "2030-02-13 08:00", /has a time of day/],
    ["cutOff", "2030-01-31T17:00:00.5+07:00", "2030-01-31T10:00:00.500Z"],
    ["cutOff", "31/01/2030 17:00 GMT-3", "2030-01-31T20:00:00Z", SAIGON],
    ["cutOff", "2030-01-31 17:00", /no offset: give a zone, such as --zone/],
    ["cutOff", "1/31/2030 5:00 PM", "2030-01-31T10:00:00Z", SAIGON],
    ["cutOff", "1/31/2030 12:05 AM", "2030-01-30T17:05:00Z", { zone: "+07:00" }],
    ["cutOff", "2030-01-31 25:00Z", /no valid time/],
    ["cutOff", "2030-10-27 02:30", /comes twice or never/, { zone: "Europe/Berlin" }],
    ["free", "36:30:00", "P1DT12H30M"],
    ["free", "36:30", /not a duration/],
    ["boxes", '[{"sealNo": "S"}]', [{ sealNo: "S" }]],
    ["boxes", '[{"kilos": 10.76262187957764}]', [{ kilos: "10.76262187957764" }]],
    ["boxes", "S1, S2", /not the JSON of a list/],
  ] as [field: string, cell: string, expected: unknown, options?: object][];
  for (const [field, cell, expected, options] of CELLS) {
    it(`${cell} as ${field} ${JSON.stringify(options ?? {})} gives ${String(expected)}`, async () => {
      const [result] = await read(`bookingNo,${field}\nA,${quoted(cell)}`, options);
      if (expected instanceof RegExp)
        expect(result)
          .to.match(/^2: column B/)
          .and.match(expected);
      else expect(result[field]).to.deep.equal(expected);
    });
  }
});
