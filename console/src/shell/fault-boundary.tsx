import { Component, type ReactNode } from "react";
import { Notice } from "../parts/notice";
import { words } from "./words";

/** Also catches a screen whose code is gone because the server was upgraded, which a reload cures. */
export class FaultBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Notice tone="bad" title={words.broken}>
        <p>{this.state.error.message}</p>
        <button onClick={() => location.reload()}>{words.reload}</button>
      </Notice>
    );
  }
}
