import { useState } from "react";
import { signIn } from "../api/credential";
import { Form } from "../forms/form";
import { Notice } from "../parts/notice";
import mark from "./mark.svg";
import { Preferences } from "./preferences";
import { words } from "./words";

export function SignIn({ rejected }: { rejected: boolean }) {
  const [key, setKey] = useState("");
  return (
    <main className="sign-in">
      <Form className="panel padded stack" onSubmit={() => signIn(key)}>
        <h1 className="brand">
          <img src={mark} alt="" />
          Waybill
        </h1>
        {rejected && <Notice tone="bad">{words.rejected}</Notice>}
        <label className="field">
          {words.key}
          <input
            type="password"
            autoComplete="current-password"
            autoFocus
            required
            value={key}
            onChange={(event) => setKey(event.target.value)}
          />
        </label>
        <p className="quiet">{words.keyHelp}</p>
        <button className="primary">{words.signIn}</button>
      </Form>
      <Preferences />
    </main>
  );
}
