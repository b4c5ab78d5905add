import { phrases } from "../words/language";

export const words = phrases({
  title: ["Cases", "Hồ sơ"],
  type: ["Kind of case", "Loại hồ sơ"],
  findBy: ["Find by", "Tìm theo"],
  value: ["Equal to", "Giá trị"],
  find: ["Find", "Tìm"],
  none: ["No case matches.", "Không có hồ sơ nào khớp."],
  process: ["Process", "Quy trình"],
  missing: [
    "There is no such case, or it is not yours to see.",
    "Không có hồ sơ này, hoặc bạn không được xem.",
  ],
  progress: ["Progress", "Tiến độ"],
  timeline: ["Timeline", "Dòng thời gian"],
  notBegun: ["No process has begun on this case.", "Hồ sơ này chưa có quy trình nào."],
  noWorkflows: ["No workflow has started yet.", "Chưa có luồng việc nào bắt đầu."],
  noSteps: ["It has no steps for you to see.", "Không có bước nào bạn được xem."],
  input: ["Given", "Đầu vào"],
  result: ["Result", "Kết quả"],
  attempts: ["Attempts", "Các lần thử"],
  openInInbox: ["Open in the inbox", "Mở trong việc cần làm"],
  noEvents: ["Nothing has happened yet.", "Chưa có gì xảy ra."],
  later: ["Show what came later", "Xem phần tiếp theo"],
});
