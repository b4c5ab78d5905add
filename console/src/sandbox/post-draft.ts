import { useFormDraft } from "../forms/drafts";
import { useSession } from "../shell/session";
import { randomId } from "./random-id";

export interface TypedPost {
  readonly sender: string;
  readonly thread: string;
  readonly album: string;
  readonly text: string;
  readonly photos: readonly string[];
}

/** The id lasts until the next edit, so posting again after a lost answer makes one post. */
export function usePostDraft(channel: string) {
  const [draft, setDraft] = useFormDraft<TypedPost & { id: string }>(`post ${channel}`);
  const sender = useSession().me.subject;
  const typed = draft ?? { id: "", sender, thread: "sandbox", album: "", text: "", photos: [] };
  const edit = (changes: Partial<TypedPost>) => setDraft({ ...typed, ...changes, id: randomId() });
  return { typed, edit };
}
