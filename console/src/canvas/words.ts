import { phrases } from "../words/language";

export const words = phrases({
  title: ["Canvas", "Sơ đồ"],
  empty: ["Nothing has been deployed yet.", "Chưa có định nghĩa nào được triển khai."],
  definition: ["Definition", "Định nghĩa"],
  file: ["File", "Tệp"],
  source: ["Source", "Mã nguồn"],
  hideSource: ["Hide source", "Ẩn mã nguồn"],
  showSource: ["Show source", "Hiện mã nguồn"],
  scenario: ["Scenario", "Kịch bản"],
  liveCounts: ["None: live counts", "Không: số liệu trực tiếp"],
  save: ["Save to the folder", "Lưu vào thư mục"],
  saved: ["Saved", "Đã lưu"],
  download: ["Download", "Tải về"],
  discard: ["Discard edits", "Bỏ phần đã sửa"],
  openFiles: ["Open files", "Mở tệp"],
  notOpened: [
    (names: string) =>
      `Not opened: ${names}. Several folders have a file of that name, so paste the text into the right one.`,
    (names: string) =>
      `Chưa mở: ${names}. Nhiều thư mục có tệp trùng tên này, hãy dán nội dung vào đúng tệp.`,
  ],
  rebuilt: [
    "This text is rebuilt from the release, without scenarios or the comments between definitions. Open the files from git to have those.",
    "Nội dung này được dựng lại từ bản phát hành, không có kịch bản và chú thích giữa các định nghĩa. Hãy mở tệp từ git để có đủ.",
  ],
  clean: ["No problems", "Không có lỗi"],
  stale: [
    "The text has errors. This is the last graph that compiled.",
    "Mã nguồn có lỗi. Đây là sơ đồ hợp lệ gần nhất.",
  ],
  noGraph: ["There is no graph until the errors are mended.", "Cần sửa lỗi trước khi có sơ đồ."],
  previous: ["Previous line", "Dòng trước"],
  next: ["Next line", "Dòng sau"],
  line: ["Line of the scenario", "Dòng của kịch bản"],
  passed: ["It passes.", "Kịch bản đạt."],
  tryIt: ["Try it", "Thử"],
  result: ["Result", "Kết quả"],
  fired: ["fired", "khớp"],
});
