import type { ReactNode } from "react";

interface Titled {
  readonly title: ReactNode;
  /** Goes at the other end of the title's line. */
  readonly aside?: ReactNode;
}

export function PageHeader({ title, aside, above }: Titled & { above?: ReactNode }) {
  return (
    <div className="page-header">
      <div>
        {above && <p className="quiet">{above}</p>}
        <h1>{title}</h1>
      </div>
      {aside && <div className="line">{aside}</div>}
    </div>
  );
}

export function Panel(props: Titled & { className?: string; children: ReactNode }) {
  return (
    <section className={`panel ${props.className ?? ""}`}>
      <div className="panel-header">
        <h2>{props.title}</h2>
        {props.aside && <div className="line">{props.aside}</div>}
      </div>
      {props.children}
    </section>
  );
}

interface Tab {
  readonly label: string;
  readonly href: string;
  readonly current: boolean;
}

/** Each is a link, so every choice has its address. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ label, href, current }) => (
        <a key={href} href={href} aria-current={current}>
          {label}
        </a>
      ))}
    </nav>
  );
}

/** A line of a list: what it is, a quieter line below that, and its state or actions at the end. */
export function Row(props: { title: ReactNode; below?: ReactNode; children?: ReactNode }) {
  return (
    <div className="row">
      <div>
        <div className="row-title">{props.title}</div>
        {props.below && <div className="dotted quiet">{props.below}</div>}
      </div>
      {props.children && <div className="line">{props.children}</div>}
    </div>
  );
}
