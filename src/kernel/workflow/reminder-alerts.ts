import { lineageOf, type PathCursor } from "../paths/cursor.js";
import type { Id } from "../rows.js";
import { patched } from "../state/patched.js";

/** If a reminder has raised the alert, it closes with the step that it reminds of. */
export function closeWithStep({ t, path, position }: PathCursor, alertId: Id): void {
  const reminder = lineageOf(t, path).find(({ role }) => role === "reminder");
  const reminded = reminder && t.state.frame("path", reminder.parent)!;
  if (!reminded?.open || !position.within.includes(`${reminded.at}/reminder`)) return;
  const { open } = reminded;
  const alerts = [...(open.alerts ?? []).filter((id) => t.state.tables.alerts.has(id)), alertId];
  t.put("frames", patched(reminded, { open: patched(open, { alerts }) }));
}
