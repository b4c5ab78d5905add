import { phrases } from "../words/language";

export const words = phrases({
  title: ["Releases", "Các bản phát hành"],
  none: ["Nothing has been deployed yet.", "Chưa có bản nào được triển khai."],
  missing: ["There is no such release.", "Không có bản phát hành này."],
  changes: ["What changed", "Những thay đổi"],
  compare: ["Compared with", "So với"],
  nothing: ["Nothing", "Không có"],
  same: ["The two are the same.", "Hai bản giống nhau."],
  migration: ["Migration", "Chuyển phiên bản"],
  migrationHelp: [
    "An instance stays on the release on which it began, until it is migrated.",
    "Mỗi lượt chạy giữ bản phát hành lúc bắt đầu cho tới khi được chuyển.",
  ],
  noProcesses: ["No instance is live.", "Không có lượt chạy nào đang hoạt động."],
  preview: ["Preview", "Xem trước"],
  previewHelp: ["Nothing has changed yet.", "Chưa có gì thay đổi."],
  aids: ["Renamed steps, and results to supply", "Bước đổi tên và kết quả cần bổ sung"],
  aidsHelp: [
    "Names are WORKFLOW.step, a workflow's or a rule's. A result is JSON.",
    "Tên có dạng WORKFLOW.step, hoặc là tên luồng việc hay quy tắc. Kết quả viết bằng JSON.",
  ],
  renames: ["Renames", "Đổi tên"],
  oldName: ["Old name", "Tên cũ"],
  newName: ["New name", "Tên mới"],
  results: ["Results", "Kết quả bổ sung"],
  step: ["Step", "Bước"],
  notJson: ["This is not JSON.", "Đây không phải JSON."],
  upToDate: ["No live instance is on another release.", "Không có lượt chạy nào đang ở bản khác."],
  migrate: [(count: number) => `Migrate ${count}`, (count: number) => `Chuyển ${count} lượt`],
  migrateEffect: [
    "Each ready instance moves whole or not at all. One that has changed since the preview stays where it is.",
    "Mỗi lượt sẵn sàng sẽ được chuyển trọn vẹn hoặc giữ nguyên. Lượt nào đã thay đổi sau khi xem trước sẽ không chuyển.",
  ],
  planned: [
    (count: string) => `${count} planned so far…`,
    (count: string) => `Đã xem xét ${count} lượt…`,
  ],
  moved: [
    (moved: string, all: string) => `Migrated: ${moved} of ${all}`,
    (moved: string, all: string) => `Đã chuyển: ${moved} trên ${all}`,
  ],
  result: ["Result", "Kết quả"],
  again: ["Preview what is left", "Xem trước phần còn lại"],
});
