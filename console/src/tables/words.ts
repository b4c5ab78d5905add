import { formatNumber as n } from "../words/format";
import { phrases } from "../words/language";

export const words = phrases({
  title: ["Tables", "Bảng dữ liệu"],
  rows: ["Rows", "Các dòng"],
  lookUp: ["Look up", "Tra cứu"],
  upload: ["Upload", "Tải lên"],
  versions: ["Versions", "Phiên bản"],
  version: [(number: number) => `Version ${number}`, (number: number) => `Phiên bản ${number}`],
  sample: ["Sample", "Dữ liệu mẫu"],
  inForce: ["In force", "Đang áp dụng"],
  neverLoaded: [
    "This table has never been loaded. Work that reads it is held.",
    "Bảng này chưa được nạp lần nào. Công việc nào đọc bảng sẽ bị tạm giữ.",
  ],
  row: ["Row", "Dòng"],
  rowCount: [
    (count: number) => (count === 1 ? "1 row" : `${n(count)} rows`),
    (count: number) => `${n(count)} dòng`,
  ],
  search: ["Search the rows", "Tìm trong bảng"],
  find: ["Search", "Tìm"],
  noRows: ["There are no such rows.", "Không có dòng nào như vậy."],
  download: ["Download CSV", "Tải CSV về"],
  tryIt: ["Find the row", "Tìm dòng"],
  noRow: ["No row has these values.", "Không có dòng nào khớp các giá trị này."],
  file: ["CSV or XLSX file", "Tệp CSV hoặc XLSX"],
  replacesAll: [
    "The file replaces all the rows. You see what would change before you confirm it.",
    "Tệp sẽ thay toàn bộ các dòng. Bạn được xem các thay đổi trước khi xác nhận.",
  ],
  notation: ["How the file is written", "Cách ghi trong tệp"],
  sheet: ["Sheet", "Trang tính"],
  encoding: ["Encoding", "Bảng mã"],
  columns: ["Columns, if it has no header", "Các cột, nếu không có dòng tiêu đề"],
  skipColumn: ["Headings to skip, one on each line", "Tiêu đề cần bỏ qua, mỗi dòng một tiêu đề"],
  decimal: ["Decimal mark", "Dấu thập phân"],
  dates: ["Order of dates", "Thứ tự ngày tháng"],
  zone: ["Time zone", "Múi giờ"],
  unsaid: ["Not given", "Không nêu"],
  allowEmpty: ["The file may have no rows", "Tệp có thể không có dòng nào"],
  check: ["Check the file", "Kiểm tra tệp"],
  refused: ["Nothing was loaded", "Chưa nạp gì cả"],
  preview: ["What would change", "Những gì sẽ thay đổi"],
  counts: [
    (added: number, changed: number, removed: number) =>
      `${n(added)} added, ${n(changed)} changed, ${n(removed)} removed`,
    (added: number, changed: number, removed: number) =>
      `thêm ${n(added)}, sửa ${n(changed)}, xóa ${n(removed)}`,
  ],
  added: ["Added", "Thêm"],
  changed: ["Changed", "Sửa"],
  removed: ["Removed", "Xóa"],
  change: ["Change", "Thay đổi"],
  unlisted: [
    (count: number) => `${n(count)} more changes are not listed.`,
    (count: number) => `Còn ${n(count)} thay đổi không được liệt kê.`,
  ],
  same: ["The table has these rows already.", "Bảng đã có đúng các dòng này."],
  confirm: ["Load these rows", "Nạp các dòng này"],
  effect: [
    (counts: string) => `${counts}. Every case reads the new rows from now on.`,
    (counts: string) => `${counts}. Từ giờ mọi hồ sơ sẽ đọc các dòng mới.`,
  ],
  loaded: [
    (version: number) => `Version ${version} is in force`,
    (version: number) => `Phiên bản ${version} đang được áp dụng`,
  ],
  goBack: ["Go back to this", "Quay lại bản này"],
  restores: [
    (version: number) => `the rows of version ${version}`,
    (version: number) => `các dòng của phiên bản ${version}`,
  ],
});
