import { expect } from "chai";
import fc from "fast-check";
import { fewestRows } from "../../src/spreadsheets/csv/fewest-rows.js";
import { RowReader } from "../../src/spreadsheets/csv/row-reader.js";
import { readSpreadsheet } from "../../src/spreadsheets/read-spreadsheet.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { linkSource } from "../rules/source.js";
import { cell, workbook } from "./workbook.js";

const linked = linkSource(`type Rate {
  port: Code, name: Text?, usd: Decimal?, from: Date?, cutOff: Instant?, free: Duration?, reefer: Bool?
}`);
const RATE = { name: "Rate", schema: linked.jsonSchema({ kind: "record", name: "Rate" }) };

async function read(bytes, options = {}, limits = {}) {
  try {
    const all = { ...DEFAULT_LIMITS, ...limits };
    const { rows, faults } = await readSpreadsheet(bytes, RATE, options, all);
    return [...rows.map((it) => it.value), ...faults.map((it) => `${it.number}: ${it.fault}`)];
  } catch (error) {
    return error.message;
  }
}

describe("an XLSX file", () => {
  const date = (serial) => cell(serial, { format: "dd/mm/yyyy" });

  it("gives the same rows as a clean CSV file, from its stored dates, numbers and formulas", async () => {
    const rows = [
      ["Rates for 2030"],
      [],
      ["Port", "Name", "USD", "From", "Cut-off", "Free", "Reefer"],
      [
        cell(501, { format: "00000" }),
        cell("Göteborg", { type: "str", formula: "A1" }),
        cell(0.30000000000000004, { formula: "0.1+0.2" }),
        date(47515),
        cell(47515.70833333333, { format: "yyyy-mm-dd hh:mm" }),
        cell(1.5, { format: "[h]:mm:ss" }),
        cell(1, { type: "b" }),
      ],
      [
        null,
        null,
        cell(1.234, { format: '#,##0.00 "USD"' }),
        cell(47516, { format: "dd/mm/yyyy", formula: "D4+1" }),
      ],
      ["sgsin", 12, cell(0.12, { format: "0%" })],
    ];
    const clean = `port,name,usd,from,cutOff,free,reefer
00501,Göteborg,0.3,2030-02-01,2030-02-01T10:00:00Z,P1DT12H,true
00501,,1.2340,2030-02-02,,,
SGSIN,12,0.12,,,,`;
    const expected = await read(Buffer.from(clean));
    expect(expected.map((row) => row.usd)).to.deep.equal(["0.3", "1.234", "0.12"]);
    const file = workbook([
      { name: "Notes", rows: [["Ask Lan"]] },
      { name: "Rates", rows, merge: "A4:A5" },
    ]);
    expect(
      await read(file, { zone: "Asia/Ho_Chi_Minh", dates: "mdy", decimal: "comma" }),
    ).to.deep.equal(expected);
  });

  it("counts days from 1904 if it says so, and may have no header", async () => {
    const file = workbook([{ name: "A", rows: [["X", "-", date(47515 - 1462)]] }], {
      date1904: true,
    });
    const rows = await read(file, { columns: ["port", "-", "from"] });
    expect(rows).to.deep.equal([{ port: "X", from: "2030-02-01" }]);
  });

  it("tells a long duration from an early date by its format, and keeps the zeros of a code", async () => {
    const elapsed = (days) => cell(days, { format: "[h]:mm:ss" });
    const rows = [
      ["port", "free", "from", "usd"],
      [
        cell(901.1, { format: "0000.00" }),
        elapsed(90.5),
        date(1),
        cell(1.255, { format: "0000.00" }),
      ],
      ["B", elapsed(58), date(31)],
      ["C", elapsed(60)],
      ["D", elapsed(61)],
    ];
    expect(await read(workbook([{ name: "A", rows }]))).to.deep.equal([
      { port: "0901.10", free: "P90DT12H", from: "1900-01-01", usd: "1.255" },
      { port: "B", free: "P58D", from: "1900-01-31" },
      { port: "D", free: "P61D" },
      '4: column B (free): "1900-02-28" is not a duration such as P1DT12H30M or 36:30:00',
    ]);
    const [first] = await read(workbook([{ name: "A", rows }], { date1904: true }));
    expect(first).to.include({ free: "P90DT12H", from: "1904-01-02" });
  });

  it("ignores cells that have only a format, however far away, and refuses values there", async () => {
    const reaching = (corner) =>
      read(
        workbook([{ name: "A", rows: [["port"], ["X"]], xml: `<row r="50000">${corner}</row>` }]),
      );
    expect(await reaching('<c r="XFD50000" s="1"/>')).to.deep.equal([{ port: "X" }]);
    expect(await reaching('<c r="XFD50000"><v>1</v></c>')).to.contain("too far apart");
  });

  it("has all its bad cells named in one run", async () => {
    const rows = [
      ["port", "usd"],
      ["A", cell("#N/A", { type: "e", formula: "NA()" })],
      ["B", cell(null, { formula: "1+1" })],
      [7301944458120396000, 1],
      [date(47515), 1],
      ["C", cell("", { type: "str", formula: '""' })],
    ];
    const [good, ...faults] = await read(workbook([{ name: "A", rows }]));
    expect(good).to.deep.equal({ port: "C" });
    expect(faults.join("\n")).to.match(
      /^2: column B.*error of a formula\n3: .*no stored value.*\n4: .*lost digits.*\n5: .*made of a code.*$/,
    );
  });

  it("needs --sheet where several visible sheets fit", async () => {
    const sheet = (name, state?) => ({ name, state, rows: [["port"], [name]] });
    const file = workbook([sheet("May"), sheet("June"), sheet("Old", "hidden")]);
    expect(await read(file)).to.contain('"May", "June" have the columns of Rate');
    expect(await read(file, { sheet: "june" })).to.deep.equal([{ port: "JUNE" }]);
  });

  it("is refused if it unpacks to too much, or is damaged", async () => {
    const file = workbook([{ name: "A", rows: [["port"], ["x".repeat(100_000)]] }]);
    expect(file.length).to.be.below(5000);
    expect(await read(file, {}, { workbookBytes: 50_000 })).to.contain("LIMIT_WORKBOOK_BYTES");
    expect(await read(file.subarray(0, 900))).to.contain("cannot be read as XLSX");
  });
});

describe("a CSV file in Latin-1 with no header", () => {
  const file = Buffer.from('"GOT",x,"Göteborg"\r\n', "latin1");
  const columns = ["port", "-", "name"];

  it("is read with --encoding and --columns", async () => {
    const rows = await read(file, { columns, encoding: "latin1" });
    expect(rows).to.deep.equal([{ port: "GOT", name: "Göteborg" }]);
  });

  it("is refused with either of them wrong", async () => {
    expect((await read(file, { columns }))[0]).to.contain("give --encoding");
    expect(await read(file, { columns, encoding: "latin" })).to.contain("is no encoding");
    expect(await read(file, { columns: ["port", "name"] })).to.contain("The file has 3 columns");
  });
});

describe("the quick count of a CSV file's rows", () => {
  it("leaves out empty rows, and the line breaks in a cell", () => {
    const csv = 'port,name\r\n"SGN","Two\nlines"\r\n,\r\n\r\nLAX,40" high\rHAM,"a ""b"" c"';
    expect(fewestRows(Buffer.from(csv))).to.equal(4);
  });

  it("is never more than the reader finds, at any delimiter", async () => {
    const signs = fc.constantFrom(...'aa""",; \t\n\n\r\u00a0é'.split(""));
    const isBelow = async (text, delimiter) => {
      const [bytes, reader] = [Buffer.from(text), new RowReader(delimiter, DEFAULT_LIMITS)];
      const rows = [...(await reader.read(bytes)), ...(await reader.read(undefined))];
      return reader.isLost || fewestRows(bytes) <= rows.length;
    };
    const texts = fc.string({ unit: signs, maxLength: 16, size: "max" });
    const property = fc.asyncProperty(texts, fc.constantFrom(",", ";", "\t"), isBelow);
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
