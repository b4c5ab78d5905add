import { strToU8, zipSync } from "fflate";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const FORMATS = [
  "General",
  "dd/mm/yyyy",
  "yyyy-mm-dd hh:mm",
  "[h]:mm:ss",
  "0%",
  "00000",
  "0000.00",
  '#,##0.00 "USD"',
];

/** A cell as the format stores it. A plain string or number is enough for most. */
export const cell = (value, { format = "General", type = "n", formula = "" } = {}) => ({
  attributes: `s="${FORMATS.indexOf(format)}" t="${type}"`,
  content: (formula && `<f>${formula}</f>`) + (value === null ? "" : `<v>${value}</v>`),
});

/** Written without the library that reads it. A sheet is `{ name, rows, state?, merge?, xml? }`, with `xml` for more rows. */
export function workbook(sheets, { date1904 = false } = {}) {
  const strings = [];
  const stored = (given) => {
    if (typeof given === "string") return cell(strings.push(given) - 1, { type: "s" });
    return typeof given === "number" ? cell(given) : given;
  };
  const rowOf = (cells, index) => {
    const written = cells.map((given, column) => {
      if (given === null) return "";
      const { attributes, content } = stored(given);
      return `<c r="${String.fromCharCode(65 + column)}${index + 1}" ${attributes}>${content}</c>`;
    });
    return `<row r="${index + 1}">${written.join("")}</row>`;
  };
  const relations = (targets) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
      .map(
        ([type, to], at) =>
          `<Relationship Id="r${at}" Type="${RELATIONS}/${type}" Target="${to}"/>`,
      )
      .join("")}</Relationships>`;
  const each = (items, write) => items.map(write).join("");

  const parts = Object.fromEntries(
    sheets.map(({ rows, merge, xml = "" }, at) => [
      `xl/worksheets/sheet${at}.xml`,
      `<worksheet ${MAIN}><sheetData>${each(rows, rowOf)}${xml}</sheetData>${merge ? `<mergeCells><mergeCell ref="${merge}"/></mergeCells>` : ""}</worksheet>`,
    ]),
  );
  Object.assign(parts, {
    "[Content_Types].xml":
      '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": relations([
      ...sheets.map((_, at) => ["worksheet", `worksheets/sheet${at}.xml`]),
      ["styles", "styles.xml"],
      ["sharedStrings", "sharedStrings.xml"],
    ]),
    "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONS}"><workbookPr date1904="${Number(date1904)}"/><sheets>${each(sheets, ({ name, state = "visible" }, at) => `<sheet name="${name}" sheetId="${at + 1}" state="${state}" r:id="r${at}"/>`)}</sheets></workbook>`,
    "xl/styles.xml": `<styleSheet ${MAIN}><numFmts>${each(FORMATS, (code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${code.replaceAll('"', "&quot;")}"/>`)}</numFmts><cellXfs>${each(FORMATS, (_, at) => `<xf numFmtId="${164 + at}"/>`)}</cellXfs></styleSheet>`,
    "xl/sharedStrings.xml": `<sst ${MAIN}>${each(strings, (text) => `<si><t>${text}</t></si>`)}</sst>`,
  });
  return zipSync(
    Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])),
  );
}
