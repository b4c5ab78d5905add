import XMLBuilder from "fast-xml-builder";
import type { ScenarioResult } from "../../authoring/scenarios/run-scenario.js";

export interface TimedResult extends ScenarioResult {
  readonly path: string;
  readonly seconds: number;
}

/** XML has no way to write these at all. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

const builder = new XMLBuilder({
  ignoreAttributes: false,
  attributeNamePrefix: "@",
  format: true,
  suppressEmptyNode: true,
  // Or a scenario called "true" would get an attribute with no value.
  suppressBooleanAttributes: false,
});

/** One suite for each file. */
export function toJunit(results: readonly TimedResult[]): string {
  const testsuite = [...new Set(results.map(({ path }) => path))].map((path) => {
    const own = results.filter((result) => result.path === path);
    return { "@name": path, ...totalsOf(own), testcase: own.map(testcaseOf) };
  });
  const xml = builder.build({
    "?xml": { "@version": "1.0", "@encoding": "UTF-8" },
    testsuites: { "@name": "waybill", ...totalsOf(results), testsuite },
  });
  return xml.replace(NOT_XML, "\uFFFD");
}

function totalsOf(results: readonly TimedResult[]) {
  return {
    "@tests": results.length,
    "@failures": results.filter(({ passed }) => !passed).length,
    "@time": results.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3),
  };
}

function testcaseOf({ name, path, seconds, error }: TimedResult) {
  return {
    "@name": name,
    "@classname": path,
    "@file": path,
    "@time": seconds.toFixed(3),
    ...(error !== null && { failure: { "@message": error.split("\n")[0], "#text": error } }),
  };
}
