import "./value.css";
import { useState } from "react";
import { fieldOf, isFields, isList, isSame, type Json } from "../api/shapes";
import { common } from "../words/common";
import { formatTime, plain } from "../words/format";
import { StoredFile } from "./stored-file";

const ITEMS_AT_ONCE = 20;
const INSTANT = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/;
const EVIDENCE = /^ev_[\da-f]{32}$/;

/** Any value of the language, laid out to be read. Its text is only ever text. */
export function Value({ of: value }: { of: Json }) {
  if (isList(value) && value.length > 0) return <Items items={value} />;
  if (isFields(value) && Object.keys(value).length > 0) {
    return (
      <dl className="fields">
        {Object.entries(value).map(([name, part]) => (
          <div key={name}>
            <dt title={name}>{plain(name)}</dt>
            <dd>
              <Value of={part} />
            </dd>
          </div>
        ))}
      </dl>
    );
  }
  if (typeof value === "object" || value === "") return <span className="quiet">—</span>;
  if (typeof value === "boolean") return value ? common.yes : common.no;
  if (typeof value === "number") return String(value);
  if (EVIDENCE.test(value)) return <StoredFile id={value} />;
  if (!INSTANT.test(value) || Number.isNaN(Date.parse(value))) return value;
  return <time title={value}>{formatTime(value)}</time>;
}

function Items({ items }: { items: readonly Json[] }) {
  const [count, setCount] = useState(ITEMS_AT_ONCE);
  return (
    <ul className="items">
      {items.slice(0, count).map((item, index) => (
        <li key={index}>
          <Value of={item} />
        </li>
      ))}
      {items.length > count && (
        <li>
          <button type="button" onClick={() => setCount(count * 5)}>
            {common.more} ({items.length - count})
          </button>
        </li>
      )}
    </ul>
  );
}

/** The fields that differ, each as it was and as it is. */
export function Changes({ before, after }: { before: Json; after: Json }) {
  if (isSame(before, after)) return null;
  if (!isFields(before) || !isFields(after)) {
    return (
      <div className="change">
        <del>
          <Value of={before} />
        </del>
        →
        <ins>
          <Value of={after} />
        </ins>
      </div>
    );
  }
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  return (
    <dl className="fields">
      {names
        .filter((name) => !isSame(fieldOf(before, name), fieldOf(after, name)))
        .map((name) => (
          <div key={name}>
            <dt>{plain(name)}</dt>
            <dd>
              <Changes before={fieldOf(before, name)} after={fieldOf(after, name)} />
            </dd>
          </div>
        ))}
    </dl>
  );
}
