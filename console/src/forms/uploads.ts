import * as keptFiles from "idb-keyval";
import { storeEvidence } from "../api/request";
import { isFields, isList, type Json } from "../api/shapes";
import { common } from "../words/common";
import { draftStore, useFormDraft, withKeptFiles } from "./drafts";

/*
 * A chosen file enters its form's value at once, as a ticket, and is uploaded meanwhile. So it stays
 * with its field and its draft, and a form cannot be sent without it.
 */

interface Upload {
  readonly name: string;
  /** That of the stored file. */
  readonly id?: string;
  readonly failure?: string;
}

/** By ticket, the files of this page that are not stored yet. */
const unfinished = new Map<string, { file: File; ended: Promise<void> }>();

function isTicket(value: Json): value is string {
  return typeof value === "string" && /^upload:\d+-\d+$/.test(value);
}

function upload(ticket: string, file: File): void {
  const { set } = draftStore<Upload>(ticket);
  const { name } = file;
  const ended = storeEvidence(file).then(
    (id) => {
      unfinished.delete(ticket);
      set({ name, id });
      void withKeptFiles(() => keptFiles.del(ticket));
    },
    ({ message }: Error) => set({ name, failure: message }),
  );
  unfinished.set(ticket, { file, ended });
  set({ name });
}

/** Gives the file's ticket. */
export function startUpload(file: File): string {
  const ticket = `upload:${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  upload(ticket, file);
  void withKeptFiles(() => keptFiles.set(ticket, file));
  return ticket;
}

/** Starts again the uploads that a reload cut short, and erases the files of drafts that are gone. */
export function resumeUploads(): Promise<void> {
  return withKeptFiles(async () => {
    for (const [ticket, file] of await keptFiles.entries<string, File>()) {
      const known = draftStore<Upload>(ticket).get();
      if (!known || known.id) await keptFiles.del(ticket);
      else if (!unfinished.has(ticket)) upload(ticket, file);
    }
  });
}

/** `file` is a ticket, or the id of a file that was stored before. */
export function useUpload(file: string): Upload {
  const [{ name = common.file, id, failure } = {}] = useFormDraft<Partial<Upload>>(file);
  if (!isTicket(file)) return { name, id: file };
  return id || unfinished.has(file) ? { name, id, failure } : { name, failure: common.notUploaded };
}

/** Waits for the files, tries again those that failed, and puts each one's id in its ticket's place. */
export async function withStoredFiles<Value extends Json>(value: Value): Promise<Value> {
  if (isTicket(value)) return (await idOf(value)) as Value;
  if (isList(value)) return (await Promise.all(value.map(withStoredFiles))) as Json as Value;
  if (!isFields(value)) return value;
  const fields = Object.entries(value).map(async ([name, part]) => [
    name,
    await withStoredFiles(part),
  ]);
  return Object.fromEntries(await Promise.all(fields)) as Value;
}

async function idOf(ticket: string): Promise<string> {
  const { get } = draftStore<Upload>(ticket);
  const file = unfinished.get(ticket)?.file;
  if (file && get()?.failure) upload(ticket, file);
  await unfinished.get(ticket)?.ended;
  const { id, name = common.file, failure = common.notUploaded } = get() ?? {};
  if (id) return id;
  throw new Error(`${name}: ${failure}`);
}
