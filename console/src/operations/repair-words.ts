import { phrases } from "../words/language";

export const repairWords = phrases({
  moveTimer: ["Move deadline", "Dời hạn"],
  moveTimerEffect: [
    "The deadline moves to this time, and then no longer follows the facts. A time in the past fires at once.",
    "Hạn sẽ dời sang thời điểm này và không còn đi theo thông tin hồ sơ. Thời điểm đã qua sẽ có hiệu lực ngay.",
  ],
  newTime: ["New time", "Thời điểm mới"],
  chooseTime: ["Choose a time.", "Hãy chọn thời điểm."],
  skip: ["Skip step", "Bỏ qua bước"],
  skipEffect: [
    "The step counts as done, and the workflow goes on.",
    "Bước này được tính là xong và luồng việc tiếp tục.",
  ],
  skipWithResultEffect: [
    "The step ends with this result, and the workflow goes on.",
    "Bước này kết thúc với kết quả dưới đây và luồng việc tiếp tục.",
  ],
  result: ["Result", "Kết quả"],
  rewind: ["Rewind to here", "Quay lại bước này"],
  rewindEffect: [
    "This step opens again. Facts, and what was sent, stay as they are.",
    "Bước này sẽ mở lại. Thông tin hồ sơ và những gì đã gửi vẫn giữ nguyên.",
  ],
  cancels: ["Cancels", "Hủy"],
  undoes: ["Undoes", "Hoàn tác"],
  repeats: ["Does again", "Làm lại"],
  offersAgain: ["Offers again", "Đưa lại tin"],
  nothing: ["nothing", "không có"],
  resume: ["Resume", "Tiếp tục"],
  resumeEffect: ["All of this is tried again:", "Tất cả những việc sau sẽ được thử lại:"],
  startsAgain: [
    (name: string) => `“${name}” starts again from its beginning.`,
    (name: string) => `“${name}” bắt đầu lại từ đầu.`,
  ],
  triesRule: [
    (name: string) => `The rule “${name}” is tried again.`,
    (name: string) => `Quy tắc “${name}” được thử lại.`,
  ],
  goesOn: ["The work goes on from where it stands.", "Công việc tiếp tục từ chỗ đang dừng."],
  dismiss: ["Dismiss", "Bỏ qua lỗi"],
  dismissEffect: [
    "These failures no longer hold the process. Nothing is tried again.",
    "Các lỗi này sẽ không còn giữ quy trình. Không có gì được thử lại.",
  ],
  chooseFailure: ["Choose a failure.", "Hãy chọn một lỗi."],
  erase: ["Erase", "Xóa dữ liệu"],
  eraseEffect: [
    "Each text is replaced with [erased] in all that is stored for this case, its history included. This is final. Backups, and what was sent, keep it.",
    "Mỗi đoạn chữ sẽ được thay bằng [erased] trong mọi dữ liệu của hồ sơ này, kể cả lịch sử. Không thể đảo ngược. Bản sao lưu và những gì đã gửi đi vẫn còn giữ nó.",
  ],
  texts: ["Texts, one on each line", "Các đoạn chữ, mỗi dòng một đoạn"],
  file: [(n: number) => `File ${n}`, (n: number) => `Tệp ${n}`],
  deleteFile: [(n: number) => `Delete file ${n}`, (n: number) => `Xóa tệp ${n}`],
  whole: ["Delete the whole case", "Xóa toàn bộ hồ sơ"],
  chooseErased: ["Say what to erase.", "Hãy cho biết cần xóa gì."],
  deleted: ["The case has been deleted.", "Hồ sơ đã được xóa."],
  erased: [
    (records: number, files: number) => `Records changed: ${records}. Files deleted: ${files}.`,
    (records: number, files: number) => `Số bản ghi đã sửa: ${records}. Số tệp đã xóa: ${files}.`,
  ],
});
