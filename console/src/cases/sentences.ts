import { plain } from "../words/format";
import { phrases, wordFor } from "../words/language";
import { ignoreReasons, states, toneOf, type Tone } from "../words/states";
import type { Happening } from "./history";

const say = phrases({
  message: ["Message", "Tin"],
  post: ["Chat post", "Bài đăng"],
  rule: [
    (name: string) => `Rule “${name}” fired`,
    (name: string) => `Quy tắc “${name}” được kích hoạt`,
  ],
  decision: ["Decision", "Bảng quyết định"],
  facts: ["Facts changed", "Thông tin thay đổi"],
  process: ["Process", "Quy trình"],
  workflow: ["Workflow", "Luồng việc"],
  step: ["Step", "Bước"],
  review: ["Review", "Lượt duyệt"],
  delivery: ["Delivery to", "Lệnh gửi tới"],
  tool: ["Tool called", "Đã gọi công cụ"],
  raised: ["Alert", "Cảnh báo"],
  resolved: ["Alert closed", "Đã đóng cảnh báo"],
});

const verbs = phrases({
  STARTED: ["started", "bắt đầu"],
  RESUMED: ["resumed", "tiếp tục"],
  HANDED_OFF: ["handed off", "bàn giao"],
  OPENED: ["opened", "được mở"],
  CHANGED: ["changed", "thay đổi"],
});

/** What an event says, in words. */
export function sentenceOf({ kind, data, processInstance }: Happening): [Tone, string] {
  const text = (name: string) => (typeof data[name] === "string" ? data[name] : "");
  const name = (field: string) => plain(text(field));
  const stateOf = (state: string) => wordFor(states, state).toLowerCase();
  const [, noun = "", verb = ""] = /^([A-Z]+)_(.*)$/.exec(kind) ?? [];
  const happened = verb in verbs ? wordFor(verbs, verb) : stateOf(verb);

  switch (noun) {
    case "MESSAGE": {
      const subject = text("message") ? `${say.message} “${name("message")}”` : say.post;
      const why = text("reason") && `, ${wordFor(ignoreReasons, text("reason"))}`;
      return ["active", `${subject}: ${stateOf(text("kind"))}${why}`];
    }
    case "RULE":
      return ["quiet", say.rule(text("rule"))];
    case "DECISION":
      return ["quiet", `${say.decision} “${name("decision")}”`];
    case "FACTS":
      return ["quiet", say.facts];
    case "PROCESS":
      return [
        toneOf(verb),
        `${say.process} “${plain(processInstance?.process ?? "")}”: ${happened}`,
      ];
    case "WORKFLOW": {
      const how = text("state") ? stateOf(text("state")) : happened;
      const outcome = text("outcome") && ` (${name("outcome")})`;
      return [
        toneOf(text("state") || verb),
        `${say.workflow} “${name("workflow")}”: ${how}${outcome}`,
      ];
    }
    case "TASK": {
      const state = data.held ? "HELD" : text("state");
      return [toneOf(state), `${say.step} “${name("step")}”: ${stateOf(state)}`];
    }
    case "REVIEW": {
      const how = text("decision") ? stateOf(text("decision")) : happened;
      return ["person", `${say.review} “${name("step")}”: ${how}`];
    }
    case "DELIVERY":
      return [
        toneOf(text("state")),
        `${say.delivery} ${name("channel")}: ${stateOf(text("state"))}`,
      ];
    case "ALERT":
      if (verb === "RAISED") return ["bad", `${say.raised}: ${text("text")}`];
      return ["good", `${say.resolved}: ${text("text")}`];
    case "TOOL":
      return ["quiet", `${say.tool}: ${name("tool")}`];
    default:
      return ["quiet", plain(kind)];
  }
}
