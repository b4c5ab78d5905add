import { useState } from "react";
import { isProviderSession, showSignInFailure, signIn, signInFailure } from "../api/credential";
import { goToProvider, hasProvider } from "../api/provider";
import { Form } from "../forms/form";
import { Notice } from "../parts/notice";
import { useStore } from "../store";
import mark from "./mark.svg";
import { Preferences } from "./preferences";
import { words } from "./words";

export function SignIn({ rejected }: { rejected: boolean }) {
  const [key, setKey] = useState("");
  const failure = useStore(signInFailure);
  return (
    <main className="sign-in">
      <Form className="panel padded stack" onSubmit={() => signIn(key)}>
        <h1 className="brand">
          <img src={mark} alt="" />
          Waybill
        </h1>
        {rejected && (
          <Notice tone="bad">{isProviderSession() ? words.sessionEnded : words.rejected}</Notice>
        )}
        {failure !== null && (
          <Notice tone="bad">
            {words.signInFailed} {failure}
          </Notice>
        )}
        {hasProvider && (
          <button
            type="button"
            className="primary"
            autoFocus
            onClick={() => void goToProvider().catch(showSignInFailure)}
          >
            {words.signInAtProvider}
          </button>
        )}
        <label className="field">
          {words.key}
          <input
            type="password"
            autoComplete="current-password"
            autoFocus={!hasProvider}
            required
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
        </label>
        <p className="quiet">{words.keyHelp}</p>
        <button className={hasProvider ? undefined : "primary"}>{words.signIn}</button>
      </Form>
      <Preferences />
    </main>
  );
}
