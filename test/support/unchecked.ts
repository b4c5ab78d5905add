/** What a server has answered, or a test has made up. Its shape is the test's own business. */
// oxlint-disable-next-line typescript/no-explicit-any
export type Unchecked = any;
