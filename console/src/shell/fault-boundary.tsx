import { useQuery } from "@tanstack/react-query";
import { Component, useEffect, useState, type ReactNode } from "react";
import { Loading } from "../parts/loaded";
import { Notice } from "../parts/notice";
import { common } from "../words/common";
import { words } from "./words";

export class FaultBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    return this.state.error ? <Fault error={this.state.error} /> : this.props.children;
  }
}

const RETRY_MS = 1000;

/**
 * A screen's code is fetched when it is first opened. That fails while the server is down, or after
 * an upgrade. The browser remembers the failure, so only a reload cures it.
 */
function Fault({ error }: { error: Error }) {
  const [wasDown, setWasDown] = useState(false);
  const { data: isUp } = useQuery({
    queryKey: ["is the server up"],
    queryFn: () =>
      fetch(location.pathname, { cache: "no-store" }).then(
        ({ ok }) => ok,
        () => false,
      ),
    refetchInterval: ({ state }) => !state.data && RETRY_MS,
    gcTime: 0,
  });
  if (isUp === false && !wasDown) setWasDown(true);
  useEffect(() => {
    if (isUp && wasDown) location.reload();
  }, [isUp, wasDown]);

  if (isUp === undefined) return <Loading />;
  if (wasDown)
    return (
      <Notice tone="warn" title={common.unreachable}>
        {words.awaitingServer}
      </Notice>
    );
  return (
    <Notice tone="bad" title={words.broken}>
      <p>{error.message}</p>
      <button onClick={() => location.reload()}>{words.reload}</button>
    </Notice>
  );
}
