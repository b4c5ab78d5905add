import "./comments.css";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ADD_COMMENT, COMMENTS, type CaseAddress } from "../api/generated";
import { request } from "../api/request";
import { eventsOf, refreshAll, usePaged } from "../api/use-live";
import { useFormDraft } from "../forms/drafts";
import { FileField } from "../forms/files";
import { Form } from "../forms/form";
import { withStoredFiles } from "../forms/uploads";
import { Panel } from "../parts/layout";
import { PagedRows } from "../parts/loaded";
import { Failure } from "../parts/notice";
import { Thumbnail } from "../parts/stored-file";
import { Time } from "../parts/time";
import { randomId } from "../sandbox/random-id";
import { useSession } from "../shell/session";
import { common } from "../words/common";
import { phrases } from "../words/language";

const words = phrases({
  title: ["Comments", "Bình luận"],
  none: ["No comments yet.", "Chưa có bình luận."],
  write: ["Write a comment", "Viết bình luận"],
  text: ["Your comment", "Bình luận của bạn"],
  files: ["Files for the comment", "Tệp kèm bình luận"],
  share: ["Show it to all the case's partners", "Cho mọi đối tác của hồ sơ xem"],
  shared: ["shared with partners", "đối tác xem được"],
  add: ["Add comment", "Thêm bình luận"],
});

interface Props {
  readonly address: CaseAddress;
  readonly taskId?: string;
}

interface UnsentComment {
  /** It stays until the next edit, so that sending again after a lost answer adds nothing. */
  readonly id: string;
  readonly text: string;
  readonly files: readonly string[];
  readonly shared: boolean;
}

export function Comments({ address, taskId }: Props) {
  const { me, has } = useSession();
  const { type, key } = address;
  const comments = usePaged(
    COMMENTS,
    { type, key },
    (notice) => notice.kind === "COMMENT_ADDED" && eventsOf(address)(notice),
  );
  return (
    <Panel title={words.title}>
      <PagedRows query={comments} empty={words.none}>
        {({ author, text, shared, createdAt, evidence }) => (
          <>
            <p className="dotted quiet">
              <span>{author}</span>
              <Time at={createdAt} />
              {shared && <span>{words.shared}</span>}
            </p>
            <p className="comment-text">{text}</p>
            <div className="line">
              {evidence.map((file) => (
                <Thumbnail key={file.id} file={file} label={common.file} />
              ))}
            </div>
          </>
        )}
      </PagedRows>
      {(has("operate") || me.roles.length > 0) && <NewComment address={address} taskId={taskId} />}
    </Panel>
  );
}

function NewComment({ address: { type, key }, taskId }: Props) {
  const [draft, setDraft] = useFormDraft<UnsentComment>(
    `comment ${JSON.stringify([type, key, taskId])}`,
  );
  const { seesWork, messageTypes } = useSession();
  const mayAttach = seesWork || messageTypes.length > 0;
  const [isOpen, setOpen] = useState(draft !== undefined);
  const { text = "", files = [], shared = false } = draft ?? {};
  const edit = (changes: Partial<UnsentComment>) =>
    setDraft({ text, files, shared, ...changes, id: randomId() });
  const adding = useMutation({
    async mutationFn() {
      const evidence = await withStoredFiles(files);
      await request(ADD_COMMENT, { type, key, text, taskId, evidence, shared, id: draft?.id });
      setDraft(undefined);
      await refreshAll();
    },
  });
  return (
    <div className="padded">
      {isOpen ? (
        <Form className="stack" busy={adding.isPending} onSubmit={adding.mutate}>
          <label className="field">
            {words.text}
            <textarea
              autoFocus={!draft}
              value={text}
              onChange={({ target }) => edit({ text: target.value })}
            />
          </label>
          {mayAttach && (
            <FileField label={words.files} files={files} onChange={(files) => edit({ files })} />
          )}
          <label className="check">
            <input
              type="checkbox"
              checked={shared}
              onChange={({ target }) => edit({ shared: target.checked })}
            />
            {words.share}
          </label>
          <Failure error={adding.error} />
          <button disabled={!text.trim()}>{words.add}</button>
        </Form>
      ) : (
        <button className="small" onClick={() => setOpen(true)}>
          {words.write}
        </button>
      )}
    </div>
  );
}
