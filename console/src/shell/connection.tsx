import { WifiOff } from "lucide-react";
import { isLinkRefused } from "../api/credential";
import { connection } from "../api/feed";
import { Notice } from "../parts/notice";
import { useStore } from "../store";
import { formatTime } from "../words/format";
import { words } from "./words";

const TONES = { connecting: "quiet", live: "good", lost: "bad" };

export function ConnectionState() {
  const { state } = useStore(connection);
  return (
    <p className="connection" data-tone={TONES[state]} role="status">
      {words[state]}
    </p>
  );
}

export function LinkRefused() {
  if (!useStore(isLinkRefused)) return null;
  return (
    <Notice tone="warn">
      {words.linkRefused}
      <button className="small" onClick={() => isLinkRefused.set(false)}>
        {words.close}
      </button>
    </Notice>
  );
}

export function ConnectionLost() {
  const { state, since } = useStore(connection);
  if (state !== "lost") return null;
  return (
    <p className="notice disconnected" data-tone="bad" role="alert">
      <WifiOff />
      {words.lostSince(formatTime(since, { timeStyle: "short" }))}
    </p>
  );
}
