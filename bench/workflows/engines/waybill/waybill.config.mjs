import { work } from "../../step.mjs";

export default {
  handlers: {
    First: (input) => work(input),
    Next: ({ value }) => work(value),
    Spread: ({ value, index }) => work({ ...value, branch: index }),
    Gather: ({ values }) => work(values),
    Resume: ({ order, approvedBy }) => work({ input: { order }, message: { approvedBy } }),
  },
};
