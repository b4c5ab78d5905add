import { useRef, useState, type PointerEvent } from "react";
import type { Evidence } from "../api/generated";
import { isPicture, Thumbnail } from "../parts/stored-file";
import { common } from "../words/common";
import { useKeys } from "./use-keys";
import { words } from "./words";

export function Photos({ files }: { files: readonly Evidence[] }) {
  const pictures = files.filter(isPicture);
  const [index, setIndex] = useState(0);
  const turn = (by: number) => setIndex((index + by + pictures.length) % (pictures.length || 1));
  useKeys({ arrowright: () => turn(1), arrowleft: () => turn(-1) });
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

const ARROWS: Readonly<Record<string, readonly [x: number, y: number]>> = {
  ArrowLeft: [-15, 0],
  ArrowRight: [15, 0],
  ArrowUp: [0, -15],
  ArrowDown: [0, 15],
};

/** A press that moves farther than this is a drag, which leaves the photo enlarged. */
const DRAG_PX = 6;

/** A press enlarges it, and the pointer or the arrows then move about in it: a seal's digits are small. */
function Photo({ url, label }: { url: string; label: string }) {
  const button = useRef<HTMLButtonElement>(null);
  const pressedAt = useRef({ x: 0, y: 0 });
  const [isEnlarged, setEnlarged] = useState(false);
  // The point that stays still, in percent.
  const [[x, y], setAim] = useState([50, 50] as [number, number]);
  const aimAt = (...point: [number, number]) =>
    setAim(point.map((it) => Math.min(100, Math.max(0, it))) as [number, number]);

  useKeys({
    p() {
      button.current?.focus();
      setEnlarged(!isEnlarged);
    },
    escape: () => setEnlarged(false),
  });

  function follow({ currentTarget, clientX, clientY }: PointerEvent<HTMLElement>): void {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    aimAt((100 * (clientX - left)) / width, (100 * (clientY - top)) / height);
  }

  return (
    <button
      ref={button}
      className="photo"
      title={words.enlarge}
      aria-pressed={isEnlarged}
      onPointerDown={(event) => {
        pressedAt.current = { x: event.clientX, y: event.clientY };
        follow(event);
      }}
      onPointerMove={isEnlarged ? follow : undefined}
      onClick={({ detail, clientX, clientY }) => {
        const moved = Math.hypot(clientX - pressedAt.current.x, clientY - pressedAt.current.y);
        // A click by the keyboard has no `detail`.
        setEnlarged(!isEnlarged || (detail > 0 && moved > DRAG_PX));
      }}
      onKeyDown={(event) => {
        const step = ARROWS[event.key];
        if (!isEnlarged || !step) return;
        event.preventDefault();
        aimAt(x + step[0], y + step[1]);
      }}
    >
      <img src={url} alt={label} draggable={false} style={{ transformOrigin: `${x}% ${y}%` }} />
    </button>
  );
}
