import { useMutation } from "@tanstack/react-query";
import { ImagePlus, Send } from "lucide-react";
import { useState } from "react";
import { SEND_POST } from "../api/generated";
import { request, storeEvidence } from "../api/request";
import { refreshAll } from "../api/use-live";
import { Form } from "../forms/form";
import { Failure } from "../parts/notice";
import { useSession } from "../shell/session";
import { randomId } from "./random-id";
import { words } from "./words";

export function Composer({ channel }: { channel: string }) {
  const [typed, setTyped] = useState({
    sender: useSession().me.subject,
    thread: "sandbox",
    text: "",
  });
  const [files, setFiles] = useState<readonly File[]>([]);
  const { mutate, error, isPending } = useMutation({
    async mutationFn() {
      const photos = await Promise.all(files.map(storeEvidence));
      await request(SEND_POST, { input: { ...typed, channel, id: randomId(), photos } });
      setTyped((now) => ({ ...now, text: "" }));
      setFiles([]);
    },
    onSuccess: refreshAll,
  });
  const field = (name: keyof typeof typed) => (
    <label className={`field ${name}`}>
      {words[name]}
      <input
        required={name !== "text" || files.length === 0}
        value={typed[name]}
        onChange={({ target }) => setTyped({ ...typed, [name]: target.value })}
      />
    </label>
  );
  return (
    <Form className="composer padded stack" busy={isPending} onSubmit={mutate}>
      <Failure error={error} />
      <div className="line">
        {field("sender")}
        {field("thread")}
        {field("text")}
        <label className="button">
          <ImagePlus />
          {words.photos} {files.length > 0 && `(${files.length})`}
          <input
            className="unseen"
            type="file"
            accept="image/*"
            multiple
            onChange={({ target }) => {
              setFiles([...files, ...(target.files ?? [])]);
              target.value = "";
            }}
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
