import "./forms.css";
import { X } from "lucide-react";
import type { ComponentProps } from "react";
import { StoredFile } from "../parts/stored-file";
import { common } from "../words/common";
import { startUpload, useUpload } from "./uploads";

type InputProps = Omit<ComponentProps<"input">, "onChange"> & {
  readonly onChoose: (tickets: string[]) => void;
};

/** It keeps nothing itself. The form keeps the tickets, and shows each as a `ChosenFile`. */
export function FileInput({ onChoose, ...props }: InputProps) {
  return (
    <input
      {...props}
      type="file"
      onChange={({ target }) => {
        const tickets = [...(target.files ?? [])].map(startUpload);
        target.value = "";
        if (tickets.length > 0) onChoose(tickets);
      }}
    />
  );
}

export function ChosenFile({ file, onRemove }: { file: string; onRemove: () => void }) {
  const { name, id, failure } = useUpload(file);
  return (
    <div className="line chosen-file">
      <span>{name}</span>
      {id ? (
        <StoredFile key={id} id={id} />
      ) : (
        <span className={failure ? "fault" : "quiet"} role="status">
          {failure ?? common.uploading}
        </span>
      )}
      <button
        type="button"
        className="small icon"
        aria-label={`${common.remove}: ${name}`}
        onClick={onRemove}
      >
        <X />
      </button>
    </div>
  );
}

interface ListProps {
  readonly label: string;
  readonly accept?: string;
  readonly files: readonly string[];
  readonly onChange: (files: readonly string[]) => void;
}

export function FileField({ label, accept, files, onChange }: ListProps) {
  return (
    <div className="field">
      <label className="field">
        {label}
        <FileInput multiple accept={accept} onChoose={(more) => onChange([...files, ...more])} />
      </label>
      {files.map((file, index) => (
        <ChosenFile key={file} file={file} onRemove={() => onChange(files.toSpliced(index, 1))} />
      ))}
    </div>
  );
}
