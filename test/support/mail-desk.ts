/** Each mail becomes a `Heard`. `Write` sends one, and a mail that asks "answer me" is answered. */
export const MAIL_DESK = `
case LETTER key id { id: Text }
message Heard for LETTER {
  id: Text, sender: Text, subject: Text, text: Text, thread: Text, files: [Evidence], names: [Text]
}
message Write for LETTER {
  id: Text, to: Text, subject: Text = "", text: Text = "Hello", cc: [Text] = [], bcc: Text?
  papers: [Evidence] = []
}
channel MAIL(text: Text, subject: Text, cc: [Text], bcc: Text?, papers: [Evidence]) {}
role DESK { owner "lead@mail.test", channels MAIL }

router POST_ROOM for MAIL as post owner DESK {
  rule all {
    publish Heard(
      id: text(post.submissionId), sender: post.sender, subject: post.subject, text: post.text,
      thread: post.thread, files: post.files, names: post.fileNames
    )
    if post.text == "answer me" {
      publish Write(id: "re \${post.submissionId}", to: post.thread, text: "Noted", papers: post.files)
    }
  }
}
workflow WRITE(to: Text, subject: Text, body: Text, cc: [Text], bcc: Text?, papers: [Evidence])
  for LETTER owner DESK on failure hold {
  outcome DONE
  send letter = MAIL(text: body, subject: subject, cc: cc, bcc: bcc, papers: papers) { to to }
  complete DONE
}
process WRITING for LETTER on failure hold {
  begin on Write as m {
    start WRITE(to: m.to, subject: m.subject, body: m.text, cc: m.cc, bcc: m.bcc, papers: m.papers)
  }
  rule finish when reached(WRITE.DONE) { complete }
}`;

/** A mail with the files as attachments, each `[name, media type, content]`. */
export function mailText(text, headers = {}, files: string[][] = []) {
  const parts = files.map(
    ([name, type, content]) =>
      `--b\nContent-Type: ${type}\nContent-Disposition: attachment; filename="${name}"\n` +
      `Content-Transfer-Encoding: base64\n\n${Buffer.from(content).toString("base64")}\n`,
  );
  const plain = "text/plain; charset=utf-8";
  const type = files.length > 0 ? "multipart/mixed; boundary=b" : plain;
  const all = { From: "Ann <Ann@mail.test>", Subject: "BK1", "Content-Type": type, ...headers };
  const head = Object.entries(all).map(([name, value]) => `${name}: ${value}\n`);
  const body =
    files.length > 0 ? `--b\nContent-Type: ${plain}\n\n${text}\n${parts.join("")}--b--` : text;
  return `${head.join("")}\n${body}\n`;
}
