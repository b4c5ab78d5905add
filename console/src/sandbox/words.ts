import { phrases } from "../words/language";

export const words = phrases({
  title: ["Sandbox chat", "Trò chuyện thử"],
  noChannels: ["The release has no channels.", "Bản phát hành không có kênh nào."],
  silent: ["Nothing has been posted or sent here yet.", "Chưa có gì được đăng hoặc gửi ở đây."],
  onlyOut: [
    "No router reads this channel, so it only shows what is sent.",
    "Không có bộ định tuyến nào đọc kênh này, nên ở đây chỉ hiện nội dung gửi đi.",
  ],
  text: ["Text", "Nội dung"],
  photos: ["Photos", "Ảnh"],
  sender: ["Sender", "Người gửi"],
  thread: ["Thread", "Cuộc trò chuyện"],
  album: ["Album", "Album"],
  addToAlbum: ["Add to this album", "Thêm vào album này"],
  post: ["Post", "Đăng"],
  waiting: ["waiting for the rest of its album", "đang chờ các ảnh còn lại của album"],
  ignored: ["no message came of it", "không tạo ra tin nào"],
  publishTitle: ["Publish a message", "Gửi một tin"],
  message: ["Message", "Loại tin"],
  party: ["On behalf of", "Thay mặt cho"],
  partyOfCase: ["The party whose case it is", "Bên sở hữu hồ sơ"],
  choose: ["Choose one…", "Chọn một loại…"],
  noSuchMessage: [
    (name: string) => `There is no message ${name} that you may publish.`,
    (name: string) => `Không có loại tin ${name} nào mà bạn được phép gửi.`,
  ],
  kept: [
    (time: string) => `Nothing is waiting for it yet. It is kept until ${time}, and may still act.`,
    (time: string) => `Chưa có gì chờ tin này. Tin được giữ tới ${time} và vẫn có thể có hiệu lực.`,
  ],
  publish: ["Publish", "Gửi"],
  duplicate: [
    "It had been published already, and nothing changed.",
    "Tin này đã được gửi trước đó, không có gì thay đổi.",
  ],
});
