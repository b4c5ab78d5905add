import { useState, type PointerEvent } from "react";
import type { Evidence } from "../api/generated";
import { isPicture, Thumbnail } from "../parts/stored-file";
import { common } from "../words/common";
import { useKeys } from "./use-keys";
import { words } from "./words";

export function Photos({ files }: { files: readonly Evidence[] }) {
  const pictures = files.filter(isPicture);
  const [index, setIndex] = useState(0);
  const turn = (by: number) => setIndex((index + by + pictures.length) % (pictures.length || 1));
  useKeys({ ArrowRight: () => turn(1), ArrowLeft: () => turn(-1) });
  const shown = pictures[index];
  return (
    <section className="panel photos" aria-label={words.photos}>
      {shown && <Photo key={shown.id} url={shown.url} label={common.photo(index + 1)} />}
      {(files.length > 1 || !shown) && (
        <div className="line">
          {pictures.map(({ id, url }, place) => (
            <button key={id} aria-pressed={place === index} onClick={() => setIndex(place)}>
              <img src={url} alt={common.photo(place + 1)} loading="lazy" />
            </button>
          ))}
          {files.map(
            (file) =>
              !isPicture(file) && <Thumbnail key={file.id} file={file} label={common.file} />,
          )}
        </div>
      )}
    </section>
  );
}

/** A press enlarges it, and the pointer then moves about in it: a seal's digits are small. */
function Photo({ url, label }: { url: string; label: string }) {
  const [isEnlarged, setEnlarged] = useState(false);
  return (
    <button
      className="photo"
      title={words.enlarge}
      aria-pressed={isEnlarged}
      onClick={() => setEnlarged(!isEnlarged)}
      onPointerDown={aim}
      onPointerMove={aim}
    >
      <img src={url} alt={label} draggable={false} />
    </button>
  );
}

function aim({ currentTarget, clientX, clientY }: PointerEvent<HTMLElement>): void {
  const { left, top } = currentTarget.getBoundingClientRect();
  currentTarget.style.setProperty("--aim", `${clientX - left}px ${clientY - top}px`);
}
