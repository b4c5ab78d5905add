import { phrases } from "../words/language";

export const words = phrases({
  title: ["Keys", "Khóa API"],
  ACTIVE: ["Active", "Còn hiệu lực"],
  EXPIRED: ["Expired", "Đã hết hạn"],
  REVOKED: ["Revoked", "Đã thu hồi"],
  none: ["There are no such keys.", "Không có khóa nào như vậy."],
  created: ["Made", "Tạo"],
  expires: ["Expires", "Hết hạn"],
  lasting: ["Never expires", "Không hết hạn"],
  create: ["Make a key", "Tạo khóa"],
  createEffect: [
    "Whoever holds the key acts under this name, with these rights.",
    "Ai giữ khóa sẽ hoạt động dưới tên này, với các quyền này.",
  ],
  subject: ["Name in the audit", "Tên trong nhật ký"],
  grants: ["Grants", "Quyền"],
  roles: ["Roles", "Vai trò"],
  rolesHelp: ["with commas between them", "cách nhau bằng dấu phẩy"],
  parties: ["Parties", "Đối tác"],
  partiesHelp: ["one on each line", "mỗi dòng một đối tác"],
  expiresHelp: ["leave empty for never", "để trống nếu không hết hạn"],
  noRights: ["Give it a grant or a role.", "Hãy cấp một quyền hoặc một vai trò."],
  newKey: [(name: string) => `The new key of ${name}`, (name: string) => `Khóa mới của ${name}`],
  shownOnce: [
    "Copy it now. It cannot be shown again.",
    "Hãy sao chép ngay. Khóa sẽ không được hiển thị lại.",
  ],
  hide: ["I have copied it", "Tôi đã sao chép"],
  revoke: ["Revoke", "Thu hồi"],
  revokeEffect: [
    "The key stops working at once, also if you are signed in with it. This cannot be undone.",
    "Khóa hết hiệu lực ngay, kể cả khi bạn đang đăng nhập bằng khóa này. Không thể hoàn tác.",
  ],
});

export const grantWords = phrases({
  read: ["See everything", "Xem mọi thứ"],
  publish: ["Publish messages", "Gửi tin"],
  work: ["Do external tasks", "Làm các việc bên ngoài"],
  deploy: ["Deploy releases", "Triển khai bản phát hành"],
  data: ["Load tables", "Nạp bảng dữ liệu"],
  operate: ["See, correct and repair cases", "Xem, sửa và khắc phục hồ sơ"],
  admin: ["Everything, and keys", "Mọi quyền, kể cả quản lý khóa"],
});
