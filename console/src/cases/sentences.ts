import { pausables } from "../operations/pause-words";
import { formatTime, plain } from "../words/format";
import { phrases, wordFor } from "../words/language";
import { ignoreReasons, states, toneOf, type Tone } from "../words/states";
import type { Happening } from "./history";

const say = phrases({
  message: ["Message", "Tin"],
  post: ["Chat post", "Bài đăng"],
  redirected: [
    (name: string, key: string) => `Message “${name}” redirected to ${key}`,
    (name: string, key: string) => `Tin “${name}” được chuyển tới ${key}`,
  ],
  rule: [
    (name: string) => `Rule “${name}” fired`,
    (name: string) => `Quy tắc “${name}” được kích hoạt`,
  ],
  decision: ["Decision", "Bảng quyết định"],
  table: ["Table", "Bảng dữ liệu"],
  facts: ["Facts changed", "Thông tin thay đổi"],
  process: ["Process", "Quy trình"],
  workflow: ["Workflow", "Luồng việc"],
  step: ["Step", "Bước"],
  review: ["Review", "Lượt duyệt"],
  delivery: ["Delivery to", "Lệnh gửi tới"],
  tool: ["Tool called", "Đã gọi công cụ"],
  schedule: ["Schedule", "Lịch chạy"],
  erased: ["Data was erased", "Dữ liệu đã bị xóa"],
  comment: ["Comment", "Bình luận"],
  raised: ["Alert", "Cảnh báo"],
  resolved: ["Alert closed", "Đã đóng cảnh báo"],
});

const verbs = phrases({
  started: ["started", "bắt đầu"],
  resumed: ["resumed", "tiếp tục"],
  migrated: ["migrated", "đã chuyển"],
  handedOff: ["handed off", "bàn giao"],
  opened: ["opened", "được mở"],
  changed: ["changed", "thay đổi"],
  retried: ["retried", "được thử lại"],
  released: ["no longer held", "hết tạm giữ"],
  assigned: [(name: string) => `assigned to ${name}`, (name: string) => `giao cho ${name}`],
  givenBack: ["given back", "được trả lại"],
  timerMoved: [
    (timer: string, from: string, to: string) => `“${timer}” moved from ${from} to ${to}`,
    (timer: string, from: string, to: string) => `“${timer}” dời từ ${from} sang ${to}`,
  ],
  overdue: ["overdue", "quá hạn"],
  priority: [
    (value: number) => `priority is now ${value}`,
    (value: number) => `mức ưu tiên nay là ${value}`,
  ],
  paused: ["paused", "tạm ngưng"],
  unpaused: ["unpaused", "hết tạm ngưng"],
  skipped: ["skipped", "được bỏ qua"],
  rewound: [(step: string) => `rewound to “${step}”`, (step: string) => `quay lại bước “${step}”`],
  dismissed: [
    (what: string) => `the failure of “${what}” was dismissed`,
    (what: string) => `đã bỏ qua lỗi của “${what}”`,
  ],
  fired: [(tick: string) => `fired for ${tick}`, (tick: string) => `đã chạy cho ${tick}`],
  missed: [
    (from: string) => `, after missing the ticks from ${from}`,
    (from: string) => `, sau khi lỡ các lần chạy từ ${from}`,
  ],
  noTime: ["no time", "chưa hẹn giờ"],
  attached: ["a message was attached", "có tin được đính kèm"],
  cancelling: ["being cancelled", "đang hủy"],
});

const read = phrases({
  version: [(number: number) => `version ${number}`, (number: number) => `phiên bản ${number}`],
  sample: ["sample", "dữ liệu mẫu"],
  neverLoaded: ["never loaded", "chưa từng được nạp"],
  row: [(number: number) => `row ${number}`, (number: number) => `dòng ${number}`],
  noRow: ["no row found", "không tìm thấy dòng nào"],
});

type Sentence = [Tone, string];

function stateOf(state: string): Sentence {
  return [toneOf(state), wordFor(states, state).toLowerCase()];
}

function about(noun: string, name: string, [tone, words]: Sentence, outcome?: string): Sentence {
  return [tone, `${noun} “${plain(name)}”: ${words}${outcome ? ` (${plain(outcome)})` : ""}`];
}

/** What an event says, in words. `transition` holds it, and the events that came with it. */
export function sentenceOf(event: Happening, transition: readonly Happening[]): Sentence {
  const { kind, data } = event;
  const process = (how: Sentence) => about(say.process, event.processInstance?.process ?? "", how);
  switch (kind) {
    case "MESSAGE_DISPATCHED": {
      const subject = data.message ? `${say.message} “${plain(data.message)}”` : say.post;
      const why = data.reason ? `, ${wordFor(ignoreReasons, data.reason)}` : "";
      return ["active", `${subject}: ${stateOf(data.kept ? "KEPT" : data.kind)[1]}${why}`];
    }
    case "MESSAGE_REDIRECTED":
      return ["warn", say.redirected(plain(data.message), data.to.key.join(" / "))];
    case "RULE_FIRED":
      return ["quiet", say.rule(data.rule)];
    case "DECISION_EVALUATED":
      return ["quiet", `${say.decision} “${plain(data.decision)}”`];
    case "TABLE_READ":
      return about(say.table, data.table, readingOf(data));
    case "FACTS_CHANGED":
      return ["quiet", say.facts];
    case "PROCESS_STARTED":
      return process(["quiet", verbs.started]);
    case "PROCESS_RESUMED":
      return process(["quiet", verbs.resumed]);
    case "PROCESS_MIGRATED":
      return process(["good", verbs.migrated]);
    case "PROCESS_HELD":
      return process(stateOf("HELD"));
    case "PROCESS_ENDING":
      return process(stateOf("ENDING"));
    case "PROCESS_COMPLETED":
      return process(stateOf("COMPLETED"));
    case "PROCESS_FAILED":
      return process(stateOf("FAILED"));
    case "PROCESS_CANCELLED":
      return process(stateOf("CANCELLED"));
    case "WORKFLOW_STARTED":
      return about(say.workflow, data.workflow, ["quiet", verbs.started]);
    case "WORKFLOW_CHANGED":
      return about(say.workflow, data.workflow, stateOf(data.state));
    case "WORKFLOW_HANDED_OFF":
      return about(say.workflow, data.workflow, ["quiet", verbs.handedOff], data.outcome);
    case "WORKFLOW_COMPLETED":
      return about(say.workflow, data.workflow, stateOf("COMPLETED"), data.outcome);
    case "WORKFLOW_FAILED":
      return about(say.workflow, data.workflow, stateOf("FAILED"));
    case "WORKFLOW_CANCELLED":
      return about(say.workflow, data.workflow, stateOf("CANCELLED"));
    case "TASK_CHANGED":
      return about(say.step, data.step, changeOf(event, transition));
    case "TIMER_MOVED": {
      const time = (instant: string | null) => (instant ? formatTime(instant) : verbs.noTime);
      const moved = verbs.timerMoved(data.timer, time(data.from), time(data.to));
      return about(say.step, data.step, ["quiet", moved]);
    }
    case "TASK_OVERDUE":
      return about(say.step, data.step, ["warn", verbs.overdue]);
    case "PAUSED":
      return about(pausables[data.kind], data.target, ["warn", verbs.paused]);
    case "UNPAUSED":
      return about(pausables[data.kind], data.target, ["active", verbs.unpaused]);
    case "STEP_SKIPPED":
      return about(say.step, data.step, ["warn", verbs.skipped]);
    case "WORKFLOW_REWOUND":
      return about(say.workflow, data.workflow, ["warn", verbs.rewound(plain(data.step ?? "…"))]);
    case "FAILURE_DISMISSED":
      return process(["warn", verbs.dismissed(plain(data.what))]);
    case "REVIEW_OPENED":
      return about(say.review, data.step, ["person", verbs.opened]);
    case "REVIEW_CHANGED":
      return about(say.review, data.step, ["person", verbs.changed]);
    case "REVIEW_DECIDED":
      return about(say.review, data.step, ["person", stateOf(data.decision)[1]]);
    case "DELIVERY_CHANGED": {
      const [tone, words] = stateOf(data.retryAt ? "RETRY_WAIT" : data.state);
      return [tone, `${say.delivery} ${plain(data.channel)}: ${words}`];
    }
    case "COMMENT_ADDED":
      return ["quiet", `${say.comment}: ${data.text}`];
    case "CASE_ERASED":
      return ["warn", say.erased];
    case "ALERT_RAISED":
      return ["bad", `${say.raised}: ${data.text}`];
    case "ALERT_RESOLVED":
      return ["good", `${say.resolved}: ${data.text}`];
    case "SCHEDULE_FIRED": {
      const missed = data.missedFrom ? verbs.missed(formatTime(data.missedFrom)) : "";
      const tone = data.error ? "bad" : missed ? "warn" : "active";
      return about(say.schedule, data.schedule, [
        tone,
        verbs.fired(formatTime(data.tick)) + missed,
      ]);
    }
    case "TOOL_CALLED":
      return ["quiet", `${say.tool}: ${plain(data.tool)}`];
    default:
      return ["quiet", plain(kind)];
  }
}

function readingOf({ version, row }: Happening<"TABLE_READ">["data"]): Sentence {
  if (version === null) return ["warn", read.neverLoaded];
  const source = version === 0 ? read.sample : read.version(version);
  if (row === undefined) return ["quiet", source];
  return ["quiet", `${source}, ${row === null ? read.noRow : read.row(row)}`];
}

/** The event repeats its task's state even where it is something else that has changed. */
function changeOf(event: Happening<"TASK_CHANGED">, transition: readonly Happening[]): Sentence {
  const { state, held, assignee, priority, attached, awaited } = event.data;
  if (assignee !== undefined)
    return ["person", assignee ? verbs.assigned(assignee) : verbs.givenBack];
  if (priority !== undefined) return ["quiet", verbs.priority(priority)];
  if (attached) return ["quiet", verbs.attached];
  if (awaited) return ["warn", verbs.cancelling];
  if (!event.endsHold) return stateOf(held ? "HELD" : state);
  // A follow-up that succeeds at once was given its result, and nothing was tried.
  const followUp = transition.findLast(
    (it): it is Happening<"TASK_CHANGED"> =>
      it.kind === "TASK_CHANGED" && it.data.step === event.data.step && !it.endsHold,
  );
  return followUp && followUp.data.state !== "SUCCEEDED"
    ? ["active", verbs.retried]
    : ["quiet", verbs.released];
}
