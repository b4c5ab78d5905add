import type { InstanceState } from "../api/generated";
import { phrases } from "./language";

export const states = phrases({
  RUNNING: ["Running", "Đang chạy"],
  HELD: ["Held", "Tạm giữ"],
  ENDING: ["Ending", "Đang kết thúc"],
  COMPLETED: ["Completed", "Hoàn tất"],
  FAILED: ["Failed", "Thất bại"],
  CANCELLED: ["Cancelled", "Đã hủy"],
  RECEIVED: ["Received", "Đã nhận"],
  ROUTED: ["Routed", "Đã phân tuyến"],
  PLANNED: ["Ready to run", "Chờ chạy"],
  WAITING_INPUT: ["Waiting", "Đang chờ"],
  WAITING_REVIEW: ["To review", "Chờ duyệt"],
  RETRY_WAIT: ["Will retry", "Sẽ thử lại"],
  SUCCEEDED: ["Done", "Xong"],
  TIMED_OUT: ["Timed out", "Quá thời gian"],
  LOST: ["Lost", "Mất liên lạc"],
  ACCEPTED: ["Queued", "Chờ gửi"],
  SENT: ["Sent", "Đã gửi"],
  UNKNOWN: ["Unknown", "Chưa rõ"],
  ASSIGN: ["Set off a rule", "Kích hoạt quy tắc"],
  ATTACH: ["Taken by a step", "Một bước đã nhận"],
  IGNORE: ["Not used", "Không dùng"],
  AMBIGUOUS: ["Ambiguous", "Khớp nhiều nơi"],
  KEPT: ["Kept for later", "Giữ lại chờ dùng"],
  APPROVE: ["Approved", "Đã duyệt"],
  CORRECT: ["Corrected", "Đã sửa"],
  REJECT: ["Rejected", "Đã từ chối"],
  READY: ["Ready", "Sẵn sàng"],
  BLOCKED: ["Blocked", "Bị chặn"],
  MIGRATED: ["Migrated", "Đã chuyển"],
  CONFLICT: ["Changed meanwhile", "Đã thay đổi"],
  added: ["Added", "Thêm mới"],
  removed: ["Removed", "Đã bỏ"],
  changed: ["Changed", "Thay đổi"],
});

export const ignoreReasons = phrases({
  NO_MATCH: ["it matched no step or rule", "không khớp bước hay quy tắc nào"],
  AMBIGUOUS: ["several cases or steps could have taken it", "có nhiều hồ sơ hoặc bước cùng khớp"],
  ALREADY_RUNNING: ["its process was already running", "quy trình đang chạy rồi"],
  NO_ROUTE: ["no router made a message of it", "không bộ định tuyến nào tạo tin từ bài này"],
});

const TONES = {
  active: [
    "RUNNING",
    "ENDING",
    "PLANNED",
    "WAITING_INPUT",
    "ACCEPTED",
    "ATTACH",
    "READY",
    "changed",
  ],
  person: ["WAITING_REVIEW", "CORRECT"],
  warn: ["HELD", "RETRY_WAIT", "UNKNOWN", "CONFLICT", "LOST"],
  good: ["COMPLETED", "SUCCEEDED", "SENT", "ASSIGN", "APPROVE", "MIGRATED", "added"],
  bad: ["FAILED", "TIMED_OUT", "REJECT", "BLOCKED", "removed"],
};

export type Tone = keyof typeof TONES | "quiet";

export function toneOf(state: string): Tone {
  const [tone = "quiet"] = Object.entries(TONES).find(([, all]) => all.includes(state)) ?? [];
  return tone as Tone;
}

export const INSTANCE_STATES: readonly InstanceState[] = [
  "RUNNING",
  "HELD",
  "ENDING",
  "COMPLETED",
  "FAILED",
  "CANCELLED",
];

export function isLive(state: InstanceState): boolean {
  return INSTANCE_STATES.slice(0, 3).includes(state);
}
