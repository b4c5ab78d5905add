import { press } from "./stage.js";

/** Types at the end of the first line of the canvas's editor that has this text. */
export async function typeAfter(page, line, text) {
  await page.locator(".cm-line", { hasText: line }).first().click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(text);
}

export async function discardEdits(page) {
  await press(page, "Discard edits");
  await press(page.getByRole("dialog"), "Discard edits");
}

export function stepNode(page, name) {
  return page.locator(".step", { has: page.getByText(name, { exact: true }) });
}
