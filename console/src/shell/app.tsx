import "./shell.css";
import { useEffect } from "react";
import { key } from "../api/credential";
import { isRejected } from "../api/request";
import { Loaded } from "../parts/loaded";
import { useStore } from "../store";
import { language } from "../words/language";
import { Frame } from "./frame";
import { theme } from "./preferences";
import { SessionContext, useSessionQuery } from "./session";
import { SignIn } from "./sign-in";

export function App() {
  // Words are read as they are rendered, so a change of language renders everything from here.
  const [spoken, colours, rejected] = [useStore(language), useStore(theme), useStore(isRejected)];
  useEffect(() => {
    document.documentElement.lang = spoken;
    document.documentElement.dataset.theme = colours;
  }, [spoken, colours]);
  return useStore(key) === null || rejected ? <SignIn rejected={rejected} /> : <SignedIn />;
}

function SignedIn() {
  return (
    <Loaded query={useSessionQuery()}>
      {(session) => (
        <SessionContext value={session}>
          <Frame />
        </SessionContext>
      )}
    </Loaded>
  );
}
