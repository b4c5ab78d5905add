import { CASE_PAGE, type CaseAddress, type CasePageAnswer, type ShownCase } from "../api/generated";
import { eventsOf, queries, useLive, type Follows } from "../api/use-live";
import { CorrectFacts } from "../operations/correct-facts";
import { Erase } from "../operations/erase";
import { caseName } from "../parts/case-link";
import { PageHeader, Panel, Tabs } from "../parts/layout";
import { Empty, Loaded } from "../parts/loaded";
import { Value } from "../parts/value";
import { here } from "../shell/route";
import { common } from "../words/common";
import { plain } from "../words/format";
import { Comments } from "./comments";
import { Process } from "./process";
import { Timeline } from "./timeline";
import { Waiting } from "./waiting";
import { words } from "./words";

export function CasePage({ address, query }: { address: CaseAddress; query: URLSearchParams }) {
  // Events have the key in its proper form, which is known only once the case has been found.
  const follows: Follows = (notice) => {
    const known = queries.getQueryData<CasePageAnswer>([CASE_PAGE, address])?.case;
    return known ? eventsOf(known)(notice) : notice.caseType === address.type;
  };
  const asked = useLive(CASE_PAGE, address, follows);
  const found = asked.data?.case;
  const showsTimeline = query.get("tab") === "timeline";
  const tabs = [
    { label: words.progress, href: here({ tab: null }), current: !showsTimeline },
    { label: words.timeline, href: here({ tab: "timeline" }), current: showsTimeline },
  ];
  return (
    <>
      <PageHeader
        above={plain(address.type)}
        title={caseName(found ?? address)}
        aside={found && <Tabs label={caseName(found)} tabs={tabs} />}
      />
      <Loaded query={asked}>
        {({ case: shown }) =>
          shown ? (
            <div className="case" key={shown.id}>
              <div className="stack">
                {showsTimeline ? (
                  <Timeline address={shown} />
                ) : (
                  <>
                    <Waiting address={shown} />
                    <>
                      <Progress shown={shown} query={query} />
                      <Comments address={shown} />
                    </>
                  </>
                )}
              </div>
              <Panel
                title={common.facts}
                aside={
                  <>
                    <CorrectFacts subject={shown} />
                    <Erase subject={shown} />
                  </>
                }
              >
                <div className="padded">
                  <Value of={shown.facts} />
                </div>
              </Panel>
            </div>
          ) : (
            <Empty>{words.missing}</Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Progress({ shown, query }: { shown: ShownCase; query: URLSearchParams }) {
  if (shown.processInstances.length === 0) return <Empty>{words.notBegun}</Empty>;
  return shown.processInstances.map((instance, index) => (
    <Process
      key={instance.id}
      instance={instance}
      address={shown}
      chosen={query.get("workflow")}
      isNewest={index === 0}
    />
  ));
}
