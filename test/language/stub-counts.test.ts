import { flow, GO, scenario } from "./play.js";

describe("a stub that fails", () => {
  scenario(
    "takes how often from a constant",
    `const TWICE: Int = 2 ${flow('task t = Do(name: "a") { attempts 5 }  complete DONE')}`,
    `stub Do fails "down" TWICE times  ${GO}  advance 1h  expect runs(Do) == 3 and reached(W.DONE)`,
  );
});
