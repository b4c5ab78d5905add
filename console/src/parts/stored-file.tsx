import "./value.css";
import { useMutation } from "@tanstack/react-query";
import { Paperclip } from "lucide-react";
import { useEffect } from "react";
import type { Evidence } from "../api/generated";
import { fetchEvidence } from "../api/request";
import { common } from "../words/common";
import { Failure } from "./notice";

/** Evidence of which only the id is known. It may be large, so it is fetched on request. */
export function StoredFile({ id }: { id: string }) {
  const { data, error, isPending, mutate } = useMutation({
    async mutationFn() {
      const blob = await fetchEvidence(id);
      return { id, url: URL.createObjectURL(blob), mediaType: blob.type };
    },
  });
  useEffect(() => () => data && URL.revokeObjectURL(data.url), [data]);
  if (data?.id === id) return <Thumbnail file={data} label={common.file} />;
  return (
    <>
      <button type="button" className="small" disabled={isPending} onClick={() => mutate()}>
        <Paperclip />
        {common.showFile}
      </button>
      <Failure error={error} />
    </>
  );
}

export function isPicture({ mediaType }: Evidence): boolean {
  return /^image\/(jpeg|png|gif|webp|avif|bmp)/.test(mediaType);
}

export function Thumbnail({ file, label }: { file: Evidence; label: string }) {
  if (!isPicture(file)) {
    return (
      <a href={file.url} download={file.id}>
        <Paperclip /> {file.mediaType}
      </a>
    );
  }
  return (
    <a className="thumbnail" href={file.url} target="_blank" rel="noreferrer">
      <img src={file.url} alt={label} loading="lazy" />
    </a>
  );
}
