import { flow, GO, scenario } from "./play.js";

const SINK = `
  channel DEPOT(text: Text) { album 90s }
  message Seen for JOB { id: Code, text: Text, photos: [Evidence] = [], album: Code = "", late: Bool = false }
  skill Note(text: Text, photos: Int, album: Code, late: Bool) { executor code }
  workflow NOTING(seen: Seen) for JOB owner OPS on failure hold {
    outcome DONE
    task note = Note(text: seen.text, photos: count(seen.photos), album: seen.album, late: seen.late)
    complete DONE
  }
  process SEEING for JOB on failure hold {
    begin on Seen as seen { start NOTING(seen: seen) } rule more on Seen as seen { start NOTING(seen: seen) }
  }`;
const router = (rules) => `${SINK} router R for DEPOT as post owner OPS { ${rules} }`;
const seen = (text) => `publish Seen(id: "J", text: ${text})`;
const noted = (field) => `map(calls(Note), note => note.${field})`;

describe("a router", () => {
  const RULES = router(`
    rule spam when contains(post.text, "buy") { ignore "advertising" }
    rule quiet when post.text == "quiet" { alert "from \${post.sender}" }
    rule hello when startsWith(post.text, "hello") { ${seen(`"first"`)} }
    rule again when startsWith(post.text, "hell") { ${seen(`"second"`)} }`);

  scenario(
    "runs the first rule that matches, and the post's dispatch is that of its message",
    RULES,
    `stub Note  post DEPOT(text: "hello")  expect dispatch.kind == ASSIGN and ${noted("text")} == ["first"]`,
  );

  for (const text of ["hello, buy this", "quiet", "nothing"]) {
    scenario(
      `records NO_ROUTE when it publishes nothing for "${text}"`,
      RULES,
      `post DEPOT(text: "${text}")  expect dispatch.kind == IGNORE and dispatch.reason == NO_ROUTE
       expect alerts == ${text === "quiet" ? 1 : 0}`,
    );
  }

  scenario(
    "records NO_ROUTE for a channel that has none",
    RULES,
    `post CHAT()  expect dispatch.reason == NO_ROUTE`,
  );

  const ASKING = `skill Classify(text: Text) -> Text? { executor ai attempts 1 }
    ${router(`rule question ask intent = Classify(text: post.text) { if intent != null { ${seen("intent")} } }`)}`;

  scenario(
    "routes a post once its `ask` has an answer",
    ASKING,
    `stub Note  post DEPOT(text: "where?")  expect dispatch.kind == null  expect intent is PLANNED
     stub Classify = upper(text)  expect dispatch.kind == ASSIGN and ${noted("text")} == ["WHERE?"]`,
  );

  scenario(
    "holds a post whose `ask` fails, and routes later ones meanwhile",
    ASKING,
    `stub Note  stub Classify = text  stub Classify fails "down" 1 times
     post DEPOT(text: "1")  expect alerts == 1  post DEPOT(text: "2")  retry intent
     expect ${noted("text")} == ["2", "1"] and alerts == 0`,
  );

  scenario(
    "gives its messages the post's thread, which is distinct for each channel",
    `channel OTHER(text: Text) { }
     router A for CHAT as post owner OPS {
       rule opening when post.text == "open" { publish Change(id: "J", items: [post.thread]) }
       rule reply { publish Ping(id: "J") }
     }
     router B for OTHER as post owner OPS { rule reply { publish Ping(id: "J") } }
     ${flow(`sleep z = 1m  wait w = Ping { thread case.items[0] ?? ""  after 1d { } }  complete DONE`)}`,
    `${GO}  post CHAT(text: "open", thread: "7")  advance 1m
     post OTHER(thread: "7")  post CHAT(thread: "8")  expect dispatch.reason == NO_MATCH  expect w is WAITING_INPUT
     post CHAT(thread: "7")  expect dispatch.kind == ATTACH`,
  );
});

describe("an album", () => {
  const ALBUMS = router(`rule all {
    publish Seen(id: "J", text: post.text, photos: post.photos, album: post.submissionId, late: post.late)
  }`);
  const snap = (more = "") => `post DEPOT(photos: [photo("p\${now}")], ${more})`;
  const distinctAlbums = `count(distinct(${noted("album")}))`;

  scenario(
    "is routed as one post once its window passes with no new photo, with its captions joined",
    ALBUMS,
    `stub Note  ${snap(`text: "one"`)}  advance 89s  ${snap()}  advance 89s  ${snap(`text: "two"`)}
     advance 89s  expect runs(Note) == 0 and dispatch.kind == null
     advance 1s  expect ${noted("text")} == ["one\\ntwo"] and ${noted("photos")} == [3] and dispatch.kind == ASSIGN`,
  );

  scenario(
    "is one for each sender and thread",
    ALBUMS,
    `stub Note  ${snap(`sender: "a"`)}  ${snap(`sender: "b"`)}  ${snap(`sender: "a", thread: "other"`)}
     advance 1s  ${snap(`sender: "a"`)}  advance 90s  expect ${noted("photos")} == [1, 1, 2] and ${distinctAlbums} == 3`,
  );

  scenario(
    "goes by the provider's id before the sender",
    ALBUMS,
    `stub Note  ${snap(`album: "1"`)}  ${snap(`album: "2"`)}  advance 1s  ${snap(`album: "1"`)}
     advance 90s  expect ${noted("photos")} == [1, 2]`,
  );

  scenario(
    "takes a late photo under the same submission",
    ALBUMS,
    `stub Note  ${snap(`album: "1"`)}  advance 1h  ${snap(`album: "1"`)}  advance 90s
     expect ${noted("late")} == [false, true] and ${distinctAlbums} == 1`,
  );

  scenario(
    "with no id is followed by a new one",
    ALBUMS,
    `stub Note  ${snap()}  advance 1h  ${snap()}  advance 90s
     expect ${noted("late")} == [false, false] and ${distinctAlbums} == 2`,
  );

  scenario(
    "does not hold back a post with no photo",
    ALBUMS,
    `stub Note  ${snap()}  post DEPOT(text: "hello")  expect ${noted("text")} == ["hello"]`,
  );

  scenario(
    "is not kept open by a post with no photo",
    ALBUMS,
    `stub Note  ${snap(`album: "1"`)}  advance 60s  post DEPOT(text: "caption", album: "1")
     advance 30s  expect ${noted("text")} == ["caption"]`,
  );
});
