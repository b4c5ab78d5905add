import { LogOut, SunMoon } from "lucide-react";
import { signOut } from "../api/credential";
import { createPreference } from "../store";
import { language } from "../words/language";
import { words } from "./words";

export const theme = createPreference("theme", ["system", "light", "dark"], "system");

function switchTheme(): void {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const opposite = system === "dark" ? "light" : "dark";
  theme.set(theme.get() === opposite ? "system" : opposite);
}

export function Preferences({ signedIn = false }) {
  const other = language.get() === "en" ? "vi" : "en";
  return (
    <div className="preferences">
      <button lang={other} title={words.otherLanguage} onClick={() => language.set(other)}>
        {other.toUpperCase()}
        <span className="unseen"> {words.otherLanguage}</span>
      </button>
      <button aria-label={words.theme} title={words.theme} onClick={switchTheme}>
        <SunMoon />
      </button>
      {signedIn && (
        <button aria-label={words.signOut} title={words.signOut} onClick={signOut}>
          <LogOut />
        </button>
      )}
    </div>
  );
}
