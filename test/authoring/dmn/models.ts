import { expect } from "chai";
import { importDmn } from "../../../src/authoring/dmn/import-dmn.js";
import { format } from "../../../src/authoring/format/format.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { linkSource, NOW } from "../../rules/source.js";

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
export const holding = (tag, text, attributes = "") =>
  `<${tag} ${attributes}><text>${escaped(text)}</text></${tag}>`;
export const literal = (text) => holding("literalExpression", text);
const typed = (type) => (type ? `typeRef="${type}"` : "");

export const model = (...parts) =>
  `<definitions xmlns="https://www.omg.org/spec/DMN/20230324/MODEL/" namespace="n">\n${parts.join("\n")}\n</definitions>`;
export const camunda = (...parts) =>
  model(...parts).replace('namespace="n"', 'namespace="http://camunda.org/schema/1.0/dmn"');
export const input = (name, type) =>
  `<inputData id="${name}" name="${name}"><variable name="${name}" ${typed(type)}/></inputData>`;

/** `requires` are the ids of inputs and decisions. A decision's id is its name. */
export function decision(name, logic, requires: string[] = [], type = "") {
  const requirements = requires.map(
    (id) => `<informationRequirement><requiredInput href="#${id}"/></informationRequirement>`,
  );
  return `<decision id="${name}" name="${name}"><variable name="${name}" ${typed(type)}/>${requirements.join("")}${logic}</decision>`;
}

/** A column is `name:type:values:default`, and a rule, which gets a line of its own, `cell | output`. */
export function table(policy, inputs, outputs, ...rules) {
  const [hitPolicy, aggregation] = policy.split("/");
  const optional = (tag, text) => (text ? holding(tag, text) : "");
  const parts = (columns) => columns.map((column) => column.split(":"));
  return [
    `<decisionTable hitPolicy="${hitPolicy}" ${aggregation ? `aggregation="${aggregation}"` : ""}>`,
    ...parts(inputs).map(
      ([text, type, values]) =>
        `<input>${holding("inputExpression", text, typed(type))}${optional("inputValues", values)}</input>`,
    ),
    ...parts(outputs).map(
      ([name, type, values, fallback]) =>
        `<output name="${name}" ${typed(type)}>${optional("outputValues", values)}${optional("defaultOutputEntry", fallback)}</output>`,
    ),
    ...rules.map((rule) => {
      const tagAt = (index) => (index < inputs.length ? "inputEntry" : "outputEntry");
      const entries = rule.split("|").map((text, index) => holding(tagAt(index), text));
      return `\n<rule>${entries.join("")}</rule>`;
    }),
    "</decisionTable>",
  ].join("");
}

/** Imports a model, and checks that the text is formatted and compiles. */
export function imported(xml) {
  const { text, remarks } = importDmn(Buffer.from(xml), DEFAULT_LIMITS);
  if (text) expect(format({ path: "a.way", text }).text).to.equal(text);
  const linked = linkSource(text);
  const said = remarks.map((it) => `${it.line} ${it.severity}: ${it.place}: ${it.message}`);
  return { text, said, call: (name, args = {}) => linked.call(name, args, NOW).result };
}
