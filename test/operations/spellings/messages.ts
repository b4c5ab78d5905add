const nfd = (text: string) => text.normalize("NFD");

function booked(id: string, ref: string, more = {}) {
  const boxes = [{ seal: "ｓ1\u200e" }, { seal: "S²" }];
  const payload = { ref, port: nfd("Hải Phòng"), haulier: nfd("Việt"), boxes, ...more };
  return { message: "Booked", id, payload };
}

function noted(id: string, ref: string, text: string) {
  return { message: "Noted", id, payload: { ref, text } };
}

/** What release 0.2.0 was sent, in order. It took each of them for a new message. */
export const MESSAGES = [
  booked(nfd("đặt-1"), "ＢＫ1\u200e", { seal: "  " }),
  { message: "Docked", id: "2", payload: { ref: "ＢＫ1\u200e", port: "Hải Phòng" } },
  noted("ghi-chú", "ＢＫ1\u200e", "one id"),
  noted(nfd("ghi-chú"), "ＢＫ1\u200e", "another id"),

  booked("1", "BK1042"),
  booked("1", "BK1042\u200e", { port: "Vũng Tàu" }),
  noted("only-second", "BK1042\u200e", "for the second"),

  noted("stray", "BK7", "before its case began"),
  booked("1", "BK\u00ad7"),

  booked("1", "\u200e"),
];

/** The result of the first load's inspection, which is long enough to be cited by its path. */
export const INSPECTED = { seal: "S\u20601", note: "long ".repeat(40) };
