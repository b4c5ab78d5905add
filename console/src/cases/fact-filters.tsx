import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Form, Select } from "../forms/form";
import { go, here } from "../shell/route";
import { common } from "../words/common";
import { formatTime, plain } from "../words/format";
import { operatorsFor, type Filter, type Leaf, type ListView, type Operator } from "./list-view";
import { words } from "./words";

const INPUT_TYPES: Readonly<Record<string, string>> = {
  date: "date",
  "date-time": "datetime-local",
};

export function AddFilter({ view: { leaves, type } }: { view: ListView }) {
  const [draft, setDraft] = useState({ name: "", operator: "eq" as Operator, text: "" });
  const leaf = leaves.find(({ name }) => name === draft.name) ?? leaves[0];
  if (!leaf) return null;
  const operators = operatorsFor(leaf, type?.schema.properties?.[leaf.name]?.anyOf !== undefined);
  const operator = operators.includes(draft.operator) ? draft.operator : "eq";
  const needsValue = operator !== "empty" && operator !== "filled";
  const choices = choicesOf(leaf);
  const text = draft.text || (choices?.[0]?.[0] ?? "");
  const add = () => {
    const isTime = needsValue && leaf.shape.format === "date-time";
    const value = isTime ? new Date(text).toISOString() : text.trim();
    go(here({ [`f.${leaf.name}.${operator}`]: needsValue ? value : "yes" }));
    setDraft({ ...draft, text: "" });
  };
  return (
    <Form className="line" onSubmit={add}>
      <Select
        label={words.fact}
        value={leaf.name}
        options={leaves.map(({ name }) => [name, plain(name)])}
        onChange={(name) => setDraft({ ...draft, name, text: "" })}
      />
      <Select
        label={words.test}
        value={operator}
        options={operators.map((it) => [it, words[it]])}
        onChange={(chosen) => setDraft({ ...draft, operator: chosen })}
      />
      {needsValue && choices && (
        <Select
          label={words.value}
          value={text}
          options={choices}
          onChange={(chosen) => setDraft({ ...draft, text: chosen })}
        />
      )}
      {needsValue && !choices && (
        <label className="field">
          {words.value}
          <input
            required
            type={INPUT_TYPES[leaf.shape.format ?? ""] ?? "text"}
            value={text}
            onChange={({ target }) => setDraft({ ...draft, text: target.value })}
          />
        </label>
      )}
      <button>
        <Plus />
        {words.addFilter}
      </button>
    </Form>
  );
}

function choicesOf({ shape }: Leaf): (readonly [string, string])[] | undefined {
  if (shape.type !== "boolean") return shape.enum?.map((it) => [it, plain(it)]);
  return [
    ["true", common.yes],
    ["false", common.no],
  ];
}

export function ChosenFilters({ view: { filters, leaves } }: { view: ListView }) {
  if (filters.length === 0) return null;
  const describe = ({ name, operator, text }: Filter) => {
    const isTime = leaves.find((it) => it.name === name)?.shape.format === "date-time";
    const value =
      operator === "empty" || operator === "filled" ? "" : isTime ? formatTime(text) : text;
    return `${plain(name)} ${words[operator]} ${value}`.trim();
  };
  return (
    <div className="line">
      {filters.map((filter) => (
        <button
          key={filter.parameter}
          className="small"
          aria-label={`${words.removeFilter}: ${describe(filter)}`}
          onClick={() => go(here({ [filter.parameter]: null }))}
        >
          {describe(filter)}
          <X />
        </button>
      ))}
    </div>
  );
}
