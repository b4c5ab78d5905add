import { phrases } from "../words/language";

export const pauseWords = phrases({
  pause: ["Pause", "Tạm ngưng"],
  unpause: ["Unpause", "Bỏ tạm ngưng"],
  paused: ["Paused", "Đang tạm ngưng"],
  nothing: ["Nothing is paused.", "Không có gì đang tạm ngưng."],
  more: [
    (count: number) => `${count} older instances are paused too.`,
    (count: number) => `Còn ${count} quy trình cũ hơn cũng đang tạm ngưng.`,
  ],
  unpauseEffect: [
    "The work that has waited goes on, and timers that are overdue fire.",
    "Công việc đang chờ sẽ tiếp tục, và các hẹn giờ đã quá hạn sẽ kích hoạt.",
  ],
});

export const pausables = phrases({
  SKILL: ["Skill", "Kỹ năng"],
  CHANNEL: ["Channel", "Kênh"],
  SCHEDULE: ["Schedule", "Lịch chạy"],
  PROCESS_INSTANCE: ["Process", "Quy trình"],
});

export const pauseEffects = phrases({
  SKILL: [
    "No attempt of it starts. Those that run may finish, and deadlines run on.",
    "Không lần thử mới nào bắt đầu. Lần đang chạy vẫn có thể hoàn tất, và thời hạn vẫn được tính.",
  ],
  CHANNEL: [
    "Nothing is sent to it. Deliveries wait in order, and deadlines run on.",
    "Không gửi gì tới kênh này. Các lệnh gửi chờ theo thứ tự, và thời hạn vẫn được tính.",
  ],
  SCHEDULE: ["No tick fires until it is unpaused.", "Lịch không chạy cho đến khi bỏ tạm ngưng."],
  PROCESS_INSTANCE: [
    "It starts no attempt or send, and its timers wait. Messages still reach it.",
    "Quy trình không chạy việc hay gửi gì, và các hẹn giờ sẽ chờ. Tin vẫn đến được.",
  ],
});
