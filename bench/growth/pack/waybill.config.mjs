import { hash } from "node:crypto";

/** Its text is of words that no other line has, and does not compress well. */
export const lineOf = ({ id, n }) => ({
  no: `${id}X${n}`,
  text: hash("md5", `${id} ${n}`).replace(/.{16}/, "$& "),
  kilos: 1,
});

export default { handlers: { Describe: lineOf } };
