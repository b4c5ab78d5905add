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
  saved: ["Saved to the folder", "Đã lưu vào thư mục"],
  download: ["Download", "Tải về"],
  discard: ["Discard edits", "Bỏ phần đã sửa"],
  discardEffect: [
    (paths: string) => `Your edits to ${paths} will be lost. This cannot be undone.`,
    (paths: string) => `Phần bạn đã sửa trong ${paths} sẽ mất và không thể khôi phục.`,
  ],
  changedMeanwhile: [
    (path: string) => `${path} has changed in the folder since you began to edit it`,
    (path: string) => `${path} đã thay đổi trong thư mục sau khi bạn bắt đầu sửa`,
  ],
  removedMeanwhile: [
    (path: string) => `${path} is no longer in the folder. Download it to keep your edits`,
    (path: string) => `${path} không còn trong thư mục. Hãy tải về để giữ phần bạn đã sửa`,
  ],
  nothingSaved: [
    "No file is saved until you choose.",
    "Chưa tệp nào được lưu cho tới khi bạn chọn.",
  ],
  keepBoth: ["Keep both changes", "Giữ cả hai thay đổi"],
  keepMine: ["Keep only mine", "Chỉ giữ bản của tôi"],
  discardMine: ["Discard mine", "Bỏ bản của tôi"],
  checking: ["Checking the text…", "Đang kiểm tra mã nguồn…"],
  unchecked: [
    "This text could not be checked, so it is not known whether it is deployed.",
    "Không kiểm tra được mã nguồn này, nên chưa rõ nó đã được triển khai hay chưa.",
  ],
  deployed: [
    (number: number) => `Deployed as release ${number}.`,
    (number: number) => `Đã triển khai ở bản phát hành ${number}.`,
  ],
  deployedButEdited: [
    (number: number) => `Deployed as release ${number}. Your edits change no definition.`,
    (number: number) =>
      `Đã triển khai ở bản phát hành ${number}. Phần bạn sửa không thay đổi định nghĩa nào.`,
  ],
  hasErrors: ["Not deployed: the text has errors.", "Chưa triển khai: mã nguồn có lỗi."],
  refused: [
    (why: string) => `Not deployed: the server refuses this text. ${why}`,
    (why: string) => `Chưa triển khai: máy chủ từ chối mã nguồn này. ${why}`,
  ],
  notSaved: [
    "Not deployed: your edits are not saved.",
    "Chưa triển khai: phần bạn sửa chưa được lưu.",
  ],
  notYet: [
    "Not deployed yet. The folder is deployed each time one of its files changes.",
    "Chưa triển khai. Thư mục được triển khai mỗi khi có tệp thay đổi.",
  ],
  notCommitted: [
    "Not deployed: this text differs from the release. Download it, commit it and deploy.",
    "Chưa triển khai: mã nguồn này khác bản phát hành. Hãy tải về, commit rồi triển khai.",
  ],
  undrawn: [
    "Also open, under names that this text does not have:",
    "Cũng đang mở, với những tên không có trong mã nguồn này:",
  ],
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
