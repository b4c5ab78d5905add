import { Suspense, useEffect, useRef, useState } from "react";
import { followFeed } from "../api/feed";
import { InboxCount } from "../inbox/inbox-count";
import { OpenQuestion } from "../parts/action";
import { Empty, Loading } from "../parts/loaded";
import { Toast } from "../parts/toast";
import { useStore } from "../store";
import { ConnectionLost, ConnectionState, LinkRefused } from "./connection";
import { FaultBoundary } from "./fault-boundary";
import mark from "./mark.svg";
import { Preferences } from "./preferences";
import { href, route } from "./route";
import { SCREENS } from "./screens";
import { useScrollRestoration } from "./scroll";
import { useSession } from "./session";
import { words } from "./words";

export function Frame() {
  const session = useSession();
  const { me, seesCases } = session;
  const current = useStore(route);
  const main = useRef<HTMLElement>(null);
  const screens = SCREENS.filter(({ isFor }) => isFor(session));
  const [wanted] = current.path;
  const screen = wanted ? screens.find(({ path }) => path === wanted) : screens[0];

  const [start] = useState(session.cursor);
  useEffect(() => {
    if (start) void followFeed(start);
  }, [start]);
  useEffect(() => {
    // On a phone the bar of screens may be wider than the window.
    const link = document.querySelector<HTMLElement>(".rail [aria-current=page]");
    link?.parentElement?.scrollTo({ left: link.offsetLeft + link.offsetWidth - innerWidth / 2 });
  }, [screen]);
  useScrollRestoration(current);

  return (
    <div className="frame">
      <title>{screen ? `${words[screen.title]} · Waybill` : "Waybill"}</title>
      <button className="skip" onClick={() => main.current?.focus()}>
        {words.skip}
      </button>
      <header className="rail">
        <a className="brand" href={href([])}>
          <img src={mark} alt="" />
          Waybill
        </a>
        <nav aria-label={words.navigation}>
          {screens.map(({ path, title, Icon }) => (
            <a key={path} href={href([path])} aria-current={path === screen?.path && "page"}>
              <Icon />
              <span>{words[title]}</span>
              {path === "inbox" && <InboxCount />}
            </a>
          ))}
        </nav>
        {seesCases && <ConnectionState />}
        <p className="who">
          <strong>{me.subject}</strong>
          {me.parties.join(", ") || me.tenant}
        </p>
        <Preferences signedIn />
      </header>
      <main ref={main} tabIndex={-1}>
        <ConnectionLost />
        <LinkRefused />
        <FaultBoundary key={screen?.path}>
          <Suspense fallback={<Loading />}>
            {screen ? <screen.View {...current} /> : <Empty>{words.noPage}</Empty>}
          </Suspense>
        </FaultBoundary>
        <OpenQuestion />
        <Toast />
      </main>
    </div>
  );
}
