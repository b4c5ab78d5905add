import { GO, scenario } from "./play.js";

const ruled = (body) => `
  message Seal for JOB { id: Code, seal: Code, spare: Code? }
  process P for JOB {
    begin on Go { ${body} }
    rule sealed on Seal as m { set case.log += "[\${m.seal}] \${m.spare == null}" }
  }`;

describe("text that a program makes", () => {
  scenario(
    "is composed, whichever way it was made",
    ruled(`let hook = "\\u0309"
      set case.log = ["Ha\${hook}i", upper("\\u01f0\\u0323"), lower("J\\u030c"), code("ｂｋ\\u200e²")]`),
    `${GO}  expect case.log == ["Hải", "J\\u0323\\u030c", "\\u01f0", "BK2"]`,
  );

  scenario(
    "may be a blank Code, which only input from outside may not",
    ruled(`publish Seal(id: case.id, seal: "", spare: code(" "))`),
    `${GO}  expect case.log == ["[] false"]
    refused BAD_USER_INPUT publish Seal(id: "J", seal: " ")
    publish Seal(id: "J", seal: "S", spare: " ")  expect case.log[1] == "[S] true"`,
  );
});
