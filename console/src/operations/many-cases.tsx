import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import {
  ACT_ON_CASES,
  CHOOSE_CASES,
  type CaseAction,
  type ChooseCasesAnswer,
  type ChooseCasesVariables,
  type ChosenCase,
} from "../api/generated";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { CaseLink, caseName } from "../parts/case-link";
import { Panel } from "../parts/layout";
import { Failure, Notice } from "../parts/notice";
import { useSession } from "../shell/session";
import { phrases } from "../words/language";

const MOST_CASES = 10_000;
const AT_ONCE = 500;
const SHOWN_AT_ONCE = 200;
const ACTIONS: readonly CaseAction[] = ["PAUSE", "UNPAUSE", "RETRY", "CANCEL"];

const words = phrases({
  choose: ["Act on these cases", "Thao tác trên các hồ sơ này"],
  chosen: [
    (count: number) => `Live cases chosen: ${count}`,
    (count: number) => `Số hồ sơ đang chạy được chọn: ${count}`,
  ],
  tooMany: [
    "More than 10,000 live cases match. Narrow the filter, or use the command line.",
    "Có hơn 10.000 hồ sơ đang chạy khớp. Hãy thu hẹp bộ lọc hoặc dùng dòng lệnh.",
  ],
  PAUSE: ["Pause", "Tạm dừng"],
  UNPAUSE: ["Unpause", "Chạy lại"],
  RETRY: ["Retry", "Thử lại"],
  CANCEL: ["Cancel", "Hủy"],
  close: ["Close", "Đóng"],
  more: ["Show more", "Xem thêm"],
  done: ["Done", "Xong"],
  summary: [
    (done: number, refused: number) => `Done: ${done}. Refused: ${refused}.`,
    (done: number, refused: number) => `Xong: ${done}. Bị từ chối: ${refused}.`,
  ],
});

const effects = phrases({
  PAUSE: [
    "Their processes start no attempt or send, and their timers wait.",
    "Các quy trình sẽ không chạy bước hay gửi gì, và các hạn giờ sẽ chờ.",
  ],
  UNPAUSE: [
    "Their processes go on, and timers that are overdue fire.",
    "Các quy trình tiếp tục, và các hạn giờ đã quá sẽ có hiệu lực.",
  ],
  RETRY: [
    "Each held step runs again, and each failed workflow starts again.",
    "Mỗi bước đang tạm giữ sẽ chạy lại, mỗi luồng việc thất bại sẽ bắt đầu lại.",
  ],
  CANCEL: [
    "Their open steps stop, and what can be undone is undone. This is final.",
    "Các bước đang mở sẽ dừng, những gì hoàn tác được sẽ được hoàn tác. Không thể đảo ngược.",
  ],
});

/** The cases are read once, so an action reaches just those that the operator was shown. */
export function ManyCases({ filter }: { filter: ChooseCasesVariables }) {
  const { data, mutate, reset, isPending, error } = useMutation({
    mutationFn: () => choose(filter),
  });
  if (!useSession().has("operate")) return null;
  if (data && data.length <= MOST_CASES) {
    return <Chosen cases={data} process={filter.process} onClose={reset} />;
  }
  return (
    <div className="line">
      <button disabled={isPending} onClick={() => mutate()}>
        {words.choose}
      </button>
      {data && <Notice tone="warn">{words.tooMany}</Notice>}
      <Failure error={error} />
    </div>
  );
}

async function choose({ type, where, search, states, process }: ChooseCasesVariables) {
  const filter = {
    type,
    where,
    search,
    process,
    states: states ?? (["RUNNING", "HELD", "ENDING"] as const),
  };
  const chosen: ChosenCase[] = [];
  for (let after: string | null = null; chosen.length <= MOST_CASES;) {
    const { nodes, pageInfo }: ChooseCasesAnswer["cases"] = (
      await request(CHOOSE_CASES, { ...filter, after })
    ).cases;
    chosen.push(...nodes);
    if (!pageInfo.hasNextPage) break;
    after = pageInfo.endCursor;
  }
  return chosen;
}

function Chosen(props: {
  cases: readonly ChosenCase[];
  process: string | null | undefined;
  onClose: () => void;
}) {
  const { cases, process, onClose } = props;
  const [spared, setSpared] = useState<readonly string[]>([]);
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  /** By case: the refusal, or null where it worked. */
  const [results, setResults] = useState<ReadonlyMap<string, string | null>>(new Map());
  const ids = cases.map(({ id }) => id).filter((id) => !spared.includes(id));

  async function act(action: CaseAction, reason: string) {
    const answered = new Map<string, string | null>();
    setResults(new Map());
    for (let first = 0; first < ids.length; first += AT_ONCE) {
      const batch = { ids: ids.slice(first, first + AT_ONCE), action, process, reason };
      for (const { id, error } of (await request(ACT_ON_CASES, batch)).actOnCases)
        answered.set(id, error);
      setResults(new Map(answered));
    }
    const refused = [...answered.values()].filter(Boolean).length;
    return words.summary(answered.size - refused, refused);
  }

  const refusedFirst = cases.toSorted(
    (a, b) => Number(!results.get(a.id)) - Number(!results.get(b.id)),
  );
  const actions = ACTIONS.map((action) => (
    <Action
      key={action}
      name={`${action} many`}
      label={words[action]}
      about={words.chosen(ids.length)}
      effect={effects[action]}
      look={action === "CANCEL" ? "small danger" : "small"}
      disabled={ids.length === 0}
      run={(reason) => act(action, reason)}
      done={(summary) => summary}
    />
  ));
  return (
    <Panel
      title={words.chosen(ids.length)}
      aside={
        <>
          {actions}
          <button className="small" onClick={onClose}>
            {words.close}
          </button>
        </>
      }
    >
      <ul className="padded">
        {refusedFirst.slice(0, shown).map((it) => (
          <li className="line" key={it.id}>
            <input
              type="checkbox"
              aria-label={caseName(it)}
              checked={!spared.includes(it.id)}
              onChange={({ target }) =>
                setSpared(spared.filter((id) => id !== it.id).concat(target.checked ? [] : it.id))
              }
            />
            <CaseLink to={it} />
            {results.has(it.id) && (
              <span className={results.get(it.id) ? "fault" : "quiet"}>
                {results.get(it.id) ?? words.done}
              </span>
            )}
          </li>
        ))}
      </ul>
      {shown < cases.length && (
        <button onClick={() => setShown(shown + SHOWN_AT_ONCE)}>{words.more}</button>
      )}
    </Panel>
  );
}
