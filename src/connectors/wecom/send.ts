import { z } from "zod";
import {
  byStatus,
  refused,
  sent,
  throttled,
  unauthorised,
  unknown,
  withToken,
} from "../answers.js";
import type { HttpAnswer, Link, Outgoing, Pace, SendResult } from "../connector.js";
import { NotSent } from "../not-sent.js";
import { chatText, recipient, requireWithin, WORD_JOINER } from "../payload.js";
import type { Settings } from "./settings.js";
import { STALE_TOKEN, tokenSource } from "./token.js";

const RATE_LIMIT = 45009;
const TOO_MANY_AT_ONCE = 45033;

/** Any other code, even "system busy", leaves it open whether the text went out. */
const REFUSALS = [
  [40058, 44004, 45002], // the message
  [40003, 81013, 82001, 86001, 86003, 86008, 93000], // the recipient
  [40013, 40056, 48002, 60011, 301002], // the app
].flat();

/** The secret, the token, or the address that the call came from. */
const UNAUTHORISED = [40001, 41001, 60020, ...STALE_TOKEN];

const Reply = z.object({
  errcode: z.int(),
  errmsg: z.string().optional(),
  msgid: z.string().optional(),
  invaliduser: z.string().optional(),
  unlicenseduser: z.string().optional(),
});

/** In a text, `<@id>` is a mention and `<a href>` a link. */
const TAG = /<(?=[@/a-z])/gi;

export async function send(command: Outgoing, link: Link<Settings>): Promise<SendResult> {
  const content = chatText(command).replace(TAG, `<${WORD_JOINER}`);
  requireWithin(Buffer.byteLength(content), 2048, "bytes");
  const answer = await post(command, link, { msgtype: "text", text: { content } });
  const reply = Reply.safeParse(answer.json).data;
  if (!reply) return byStatus(answer);
  const { errcode, errmsg = "", msgid, invaliduser, unlicenseduser } = reply;
  if (invaliduser || unlicenseduser) return refused("WeCom cannot reach that member");
  // For a group, the code is all the receipt there is.
  if (errcode === 0) return sent(msgid || "errcode 0");
  const error = `WeCom error ${errcode}: ${errmsg}`;
  if (errcode === RATE_LIMIT) return throttled(error, 60_000);
  if (errcode === TOO_MANY_AT_ONCE) return throttled(error);
  if (UNAUTHORISED.includes(errcode)) return unauthorised(error);
  return REFUSALS.includes(errcode) ? refused(error) : unknown(error);
}

/**
 * WeCom discards what passes its limits, and reports success: for a robot 20 a minute, for a group
 * 200 a minute and 10,000 a day, and for a member 30 a minute and 1,000 an hour.
 */
export function pace({ robotKeySecret, audience }: Settings): Pace {
  if (robotKeySecret) return { burst: 10, everyMs: 6100 };
  return audience === "group" ? { burst: 100, everyMs: 8800 } : { burst: 13, everyMs: 3700 };
}

async function post(command: Outgoing, link: Link<Settings>, message: object): Promise<HttpAnswer> {
  const { baseUrl, robotKeySecret, audience, agentId } = link.settings;
  if (robotKeySecret) {
    if (command.to)
      throw new NotSent("a robot writes to its own group, and takes no `to`", "never");
    const key = encodeURIComponent(await link.secret(robotKeySecret));
    return link.request({ url: `${baseUrl}/cgi-bin/webhook/send?key=${key}`, json: message });
  }
  const to = recipient(command);
  if (/[|]|^\s*@all\s*$/i.test(to)) throw new NotSent("`to` must name one recipient", "never");
  const [path, address] =
    audience === "group"
      ? ["appchat", { chatid: to }]
      : ["message", { touser: to, agentid: agentId }];
  const request = (token: string) =>
    link.request({
      url: `${baseUrl}/cgi-bin/${path}/send?access_token=${encodeURIComponent(token)}`,
      json: { ...address, ...message },
    });
  return withToken(link, await tokenSource(link), request, ({ json }) =>
    STALE_TOKEN.includes(Reply.safeParse(json).data?.errcode ?? 0),
  );
}
