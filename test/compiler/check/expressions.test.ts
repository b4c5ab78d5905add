import { expect } from "chai";
import { hints, reports } from "../inline.js";

const inFunction = (expression: string) =>
  `function f(i: Int, t: Text, o: Int?, box: Box, terms: Terms) -> Int = count([${expression}])
   function g(no: Code, at: Instant?) -> Int = 0
   enum Other { CREDIT }`;

describe("the types of expressions", () => {
  reports(inFunction, {
    "i + t": "type-mismatch «i + t» `+` cannot be used on Int and Text",
    "now + 1": "type-mismatch «now + 1» `+` cannot be used on Instant and Int",
    "i == t": "type-mismatch «i == t» Int cannot be compared with Text",
    'terms == "CREDIT"': 'type-mismatch «terms == "CREDIT"» Terms cannot be compared with Text',
    "terms < terms": "type-mismatch «terms < terms» `<` cannot order Terms and Terms",
    "i and true": "type-mismatch «i» expected Bool, found Int",
    "i, t": "type-mismatch «t» the items of a list must be of one type, not Int and Text",
    "if true then i else t":
      "type-mismatch «t» `then` and `else` must be of one type, not Int and Text",
    "i in i": "type-mismatch «i» expected a list, found Int",
    "-t": "type-mismatch «t» expected Int, Decimal or Duration, found Text",
    "o + 1": "may-be-null «o» `o` may be null here",
    "[box][0].no": "may-be-null «[box][0]» `[box][0]` may be null here",
    "sum([o])": "may-be-null «[o]» the items of this list may be null",
    "box.nos": "unknown-field «nos» Box has no field `nos`",
    "g(t)": "type-mismatch «t» expected Code, found Text",
    "g()": "missing-argument «g» g needs `no`",
    'g(nno: "A")': "unknown-parameter «nno» g has no parameter `nno`",
    'g("A", no: "B")': "duplicate-argument «no» `no` is given twice",
    'g("A", null, 3)': "too-many-arguments «3» g has only 2 parameters",
    "box == { seal: null }": "missing-field «{ seal: null }» Box needs `no`",
    'g("A", "2030-01-01")':
      'invalid-literal «"2030-01-01"» expected an Instant with an offset, such as "2030-01-31T17:00:00+07:00", found "2030-01-01"',
    'date(now, "Mars/Base")':
      'invalid-literal «"Mars/Base"» "Mars/Base" is not an IANA time zone, such as "Asia/Bangkok"',
    "9007199254740992": "invalid-number «9007199254740992» an Int can be at most 9007199254740991",
    CREDIT: "ambiguous-member «CREDIT» `CREDIT` is a member of both Other and Terms",
    "terms == CREDITT": "unknown-member «CREDITT» Terms has no member `CREDITT`",
    "Terms.CASH": "unknown-member «CASH» Terms has no member `CASH`",
    "case.n": "not-available «case» there is no `case` here, in a function",
    "token(i)": "not-available «token» `token` cannot be used in a function",
    "Count()": "wrong-kind «Count» `Count` is a skill, not a function",
    "x => x":
      "misplaced-lambda «x => x» a lambda can only be given to a function on lists, after the list",
    "min(i, 2)": "type-mismatch «2» the second argument of `min` must be a lambda",
    "filter([i])": "missing-argument «filter» `filter` needs `f`",
    "-(oops.a + 1) * 2 > map(oops2, x => x.y)[0]": [
      "unknown-name «oops» there is no value called `oops`",
      "unknown-name «oops2» there is no value called `oops2`",
    ],
  });

  it("refuses a pattern that does not parse", () => {
    expect(hints(inFunction('matches(t, "(")'))).to.have.length(1);
  });

  it("says what was probably meant", () => {
    expect(hints(inFunction("bxo, box.sael, terms == credit, lowr(t), g(t)"))).to.deep.equal([
      "did you mean `box`?",
      "did you mean `seal`?",
      "did you mean `CREDIT`?",
      "did you mean `lower`?",
      "make one with `code(…)`",
    ]);
  });
});
