import { phrases } from "../words/language";

export const words = phrases({
  controlRoom: ["Control room", "Điều hành"],
  inbox: ["Inbox", "Việc cần làm"],
  cases: ["Cases", "Hồ sơ"],
  operations: ["Operations", "Vận hành"],
  reports: ["Reports", "Báo cáo"],
  tables: ["Tables", "Bảng dữ liệu"],
  canvas: ["Canvas", "Sơ đồ"],
  releases: ["Releases", "Phát hành"],
  sandbox: ["Sandbox", "Thử nghiệm"],
  publish: ["Publish", "Gửi tin"],
  keys: ["Keys", "Khóa API"],
  navigation: ["Main", "Chính"],
  skip: ["Skip to the content", "Chuyển tới nội dung"],
  connecting: ["Connecting", "Đang kết nối"],
  live: ["Live", "Trực tiếp"],
  lost: ["Disconnected", "Mất kết nối"],
  lostSince: [
    (time: string) =>
      `Disconnected since ${time}. This may be out of date, and will catch up by itself.`,
    (time: string) => `Mất kết nối từ ${time}. Dữ liệu có thể đã cũ và sẽ tự cập nhật lại.`,
  ],
  otherLanguage: ["Tiếng Việt", "English"],
  theme: ["Light or dark", "Sáng hoặc tối"],
  signOut: ["Sign out", "Đăng xuất"],
  signInAtProvider: ["Sign in with your company account", "Đăng nhập bằng tài khoản công ty"],
  signInFailed: ["You could not be signed in:", "Không đăng nhập được:"],
  signIn: ["Sign in", "Đăng nhập"],
  key: ["API key or token", "Khóa API hoặc token"],
  keyHelp: [
    "Your administrator gives you one. It stays in this browser until you sign out.",
    "Quản trị viên sẽ cấp khóa cho bạn. Khóa được lưu trong trình duyệt này đến khi đăng xuất.",
  ],
  rejected: [
    "That key is not valid, or no longer is.",
    "Khóa này không hợp lệ hoặc đã hết hiệu lực.",
  ],
  sessionEnded: [
    "Your session has ended. Sign in again: what you had typed is kept.",
    "Phiên làm việc đã kết thúc. Hãy đăng nhập lại: nội dung bạn đã nhập vẫn được giữ.",
  ],
  linkRefused: [
    "The key in that link is not valid, or no longer is. You are still signed in as before.",
    "Khóa trong liên kết không hợp lệ hoặc đã hết hiệu lực. Bạn vẫn đăng nhập như trước.",
  ],
  close: ["Close", "Đóng"],
  awaitingServer: [
    "This screen will open when the server is back.",
    "Màn hình này sẽ mở khi máy chủ hoạt động trở lại.",
  ],
  noPage: [
    "There is no such page, or your key does not open it.",
    "Không có trang này, hoặc khóa của bạn không mở được.",
  ],
  broken: ["This page has run into a fault", "Trang này gặp lỗi"],
  reload: ["Reload", "Tải lại"],
});
