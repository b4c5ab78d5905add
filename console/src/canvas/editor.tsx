import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Diagnostic } from "../api/generated";
import { highlighting } from "./highlighting";

interface Props {
  readonly label: string;
  readonly text: string;
  /** The cursor goes here whenever this changes. */
  readonly line: number;
  readonly diagnostics: readonly Diagnostic[];
  readonly onChange: (text: string) => void;
}

const NONCE = document.querySelector<HTMLElement>("meta[name=style-nonce]")?.nonce ?? "";

/**
 * Left to join two lines itself, the browser adds inline styles, which the page's policy refuses.
 * So the editor replaces such a selection, and the browser only ever types within a line.
 */
const joiningLines = EditorView.domEventHandlers({
  beforeinput: ({ inputType, data }, view) =>
    inputType === "insertText" && replaceLines(view, data ?? ""),
  compositionstart: (_, view) => void replaceLines(view, ""),
});

function replaceLines(view: EditorView, text: string): boolean {
  const { doc, selection } = view.state;
  if (doc.lineAt(selection.main.from).to >= selection.main.to) return false;
  view.dispatch(view.state.replaceSelection(text), {
    userEvent: "input.type",
    scrollIntoView: true,
  });
  return true;
}

/** The text may have moved on since the position was worked out. */
function offsetOf(text: Text, line: number, column = 1): number {
  const { from, to } = text.line(Math.min(line, text.lines));
  return Math.min(from + column - 1, to);
}

export function Editor({ label, text, line, diagnostics, onChange }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  // The editor knows one kind of line break. A file that had CRLF is given it back.
  const changed = useEffectEvent((typed: string) => {
    const saved = text.includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed;
    if (typed !== text.replaceAll(/\r\n?/g, "\n")) onChange(saved);
  });
  const newState = useEffectEvent(() => {
    const extensions = [
      lineNumbers(),
      highlightActiveLine(),
      history(),
      highlighting,
      joiningLines,
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.cspNonce.of(NONCE),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((it) => it.docChanged && changed(it.state.doc.toString())),
    ];
    return EditorState.create({ doc: text, extensions });
  });

  useEffect(() => {
    const created = (view.current = new EditorView({ parent: box.current!, state: newState() }));
    return () => created.destroy();
  }, []);

  // Text that was not typed here starts a new history: Undo must not take back another's change.
  useEffect(() => {
    const editor = view.current!;
    const { state, scrollDOM } = editor;
    if (state.toText(text).eq(state.doc)) return;
    const { scrollTop } = scrollDOM;
    editor.setState(newState());
    const anchor = Math.min(state.selection.main.head, editor.state.doc.length);
    editor.dispatch({ selection: { anchor } });
    scrollDOM.scrollTop = scrollTop;
  }, [text]);

  useEffect(() => {
    const editor = view.current!;
    const anchor = offsetOf(editor.state.doc, line);
    editor.dispatch({ selection: { anchor } });
    // Scrolling it into view would scroll the page too, away from the graph.
    editor.requestMeasure({
      read: () => editor.lineBlockAt(anchor).top,
      write: (top) => editor.scrollDOM.scrollTo({ top: top - 48 }),
    });
  }, [line]);

  useEffect(() => {
    const { state } = view.current!;
    const marks = diagnostics.map((it) => ({
      from: offsetOf(state.doc, it.line, it.column),
      to: offsetOf(state.doc, it.endLine, it.endColumn),
      severity: it.severity === "ERROR" ? ("error" as const) : ("warning" as const),
      message: it.message,
    }));
    view.current!.dispatch(
      setDiagnostics(
        state,
        marks.filter(({ from, to }) => from <= to),
      ),
    );
  }, [diagnostics]);

  return <div className="editor" ref={box} />;
}
