import { useMutation } from "@tanstack/react-query";
import { ImagePlus, Send } from "lucide-react";
import { SEND_POST, type Post } from "../api/generated";
import { request } from "../api/request";
import { refreshAll } from "../api/use-live";
import { ChosenFile, FileInput } from "../forms/files";
import { Form } from "../forms/form";
import { withStoredFiles } from "../forms/uploads";
import { Failure } from "../parts/notice";
import { usePostDraft } from "./post-draft";
import { words } from "./words";

export function Composer({ channel, posts }: { channel: string; posts: readonly Post[] }) {
  const { typed, edit } = usePostDraft(channel);

  /** Photos join their sender's open album, or begin one. Only one with an id can be added to. */
  function albumId(): string | null {
    const { album, photos, sender, thread, id } = typed;
    if (album !== "" || photos.length === 0) return album || null;
    const open = posts.find((it) => it.waiting && it.sender === sender && it.thread === thread);
    return open?.album ?? id.slice(-6);
  }

  const { mutate, error, isPending } = useMutation({
    async mutationFn() {
      const photos = await withStoredFiles(typed.photos);
      await request(SEND_POST, { input: { ...typed, channel, album: albumId(), photos } });
      edit({ album: "", text: "", photos: [] });
    },
    onSuccess: () => void refreshAll(),
  });
  const field = (name: "sender" | "thread" | "album" | "text", required: boolean) => (
    <label className={`field ${name}`}>
      {words[name]}
      <input
        required={required}
        value={typed[name]}
        onChange={({ target }) => edit({ [name]: target.value })}
      />
    </label>
  );
  return (
    <Form className="composer padded stack" busy={isPending} onSubmit={mutate}>
      <Failure error={error} />
      {typed.photos.length > 0 && (
        <div className="line">
          {typed.photos.map((file, index) => (
            <ChosenFile
              key={file}
              file={file}
              onRemove={() => edit({ photos: typed.photos.toSpliced(index, 1) })}
            />
          ))}
        </div>
      )}
      <div className="line">
        {field("sender", true)}
        {field("thread", true)}
        {field("album", false)}
        {field("text", typed.photos.length === 0)}
        <label className="button">
          <ImagePlus />
          {words.photos}
          <FileInput
            className="unseen"
            accept="image/*"
            multiple
            onChoose={(more) => edit({ photos: [...typed.photos, ...more] })}
          />
        </label>
        <button className="primary">
          <Send />
          {words.post}
        </button>
      </div>
    </Form>
  );
}
