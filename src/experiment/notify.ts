import { UserError } from "../diagnostics/diagnostic.js";
import { TEXT, type Element } from "../settings/element.js";
import { wordsOf } from "../settings/section.js";
import { unlessThrown } from "../system/unless-thrown.js";
import { sendMail } from "./mail.js";

const NOTIFY_EVENTS = ["end", "failure"] as const;
const TIMEOUT_MILLISECONDS = 15_000;
const ADDRESS = /^[^\s@<>,;"]+@[^\s@<>,;"]+$/;
/** A file from someone else must not be able to read just any variable. */
const VARIABLE = /^\$(FUSIM_\w+)$/;

export type NotifyEvent = (typeof NOTIFY_EVENTS)[number];

export interface Recipient {
  readonly on: readonly NotifyEvent[];
  readonly mail: readonly string[];
  /** An address, or `$` and the variable that holds one. */
  readonly webhook: string;
}

/** The JSON that a webhook gets. Chat services show `text`. */
export interface Notification {
  readonly event: NotifyEvent;
  readonly experiment: string;
  readonly text: string;
  readonly runs: number;
  readonly done: number;
  readonly failed: number;
  readonly out: string;
}

export function readRecipient(element: Element): Recipient {
  const { on, mail, webhook } = element.leaf({ on: { default: "end failure" }, mail: TEXT, webhook: TEXT });
  if (!mail && !webhook) element.fail('<notify> needs "mail" or "webhook"');
  const stray = wordsOf(mail).find((address) => !ADDRESS.test(address));
  if (stray) element.fail(`"${stray}" is not a mail address`, "mail");
  if (webhook && !VARIABLE.test(webhook)) {
    const hint = 'Keep an address with a secret in a variable whose name starts with FUSIM_: webhook="$FUSIM_WEBHOOK".';
    const url = urlOf(webhook, /^https?:$/);
    if (!url || url.username || url.password)
      element.fail("this must be an http or https address with no password", "webhook", hint);
  }
  const occasions = wordsOf(on.toLowerCase()).map(
    (word) => NOTIFY_EVENTS.find((each) => each === word) ?? element.fail(`"${word}" is neither end nor failure`, "on"),
  );
  return { on: occasions, mail: wordsOf(mail), webhook };
}

/** A missing variable should show before the runs, not after them. */
export function checkRecipients(recipients: readonly Recipient[]): void {
  for (const { mail, webhook } of recipients) {
    if (mail.length > 0) mailServer();
    if (webhook) webhookAddress(webhook);
  }
}

/** Never throws: a message that fails is only reported. */
export async function notify(
  recipients: readonly Recipient[],
  notice: Notification,
  say: (line: string) => void,
): Promise<void> {
  const failed = (what: string) => (error: Error) =>
    say(`warning: ${what} was not sent: ${(error.cause instanceof Error ? error.cause : error).message}`);
  await Promise.all(
    recipients
      .filter(({ on }) => on.includes(notice.event))
      .flatMap(({ mail, webhook }) => [
        mail.length > 0 && mailTo(mail, notice, failed).catch(failed(`The mail to ${mail.join(", ")}`)),
        webhook && post(webhook, notice).catch(failed("The webhook's message")),
      ]),
  );
}

async function mailTo(
  to: readonly string[],
  { experiment, event, text, out }: Notification,
  failed: (what: string) => (error: Error) => void,
): Promise<void> {
  const subject = `fusim: ${experiment} ${event === "end" ? "has ended" : "has a failure"}`;
  const from = process.env.FUSIM_MAIL_FROM || to[0];
  const mail = { from, to: [...to], subject, text: `${text}\n\nResults: ${out}\n` };
  for (const refusal of await sendMail(mailServer(), mail, TIMEOUT_MILLISECONDS))
    failed(`The mail to ${refusal.recipient}`)(refusal);
}

async function post(webhook: string, notice: Notification): Promise<void> {
  const url = webhookAddress(webhook);
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (url.username)
    headers.authorization = `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString("base64")}`;
  url.username = url.password = "";
  const [body, signal] = [JSON.stringify(notice), AbortSignal.timeout(TIMEOUT_MILLISECONDS)];
  const response = await fetch(url, { method: "POST", headers, body, redirect: "error", signal });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
}

function mailServer(): URL {
  const missing = "The experiment sends mail, so set FUSIM_SMTP_URL, such as smtp://USER:PASSWORD@HOST:587.";
  return urlIn("FUSIM_SMTP_URL", /^smtps?:$/, missing);
}

function webhookAddress(webhook: string): URL {
  const variable = VARIABLE.exec(webhook)?.[1];
  const missing = `The experiment calls a webhook, so set ${variable} to its http or https address.`;
  return variable ? urlIn(variable, /^https?:$/, missing) : new URL(webhook);
}

function urlIn(variable: string, protocols: RegExp, missing: string): URL {
  const url = urlOf(process.env[variable] ?? "", protocols);
  if (!url) throw new UserError(missing);
  if (unlessThrown(() => decodeURIComponent(`${url.username}:${url.password}`))) return url;
  throw new UserError(`In ${variable}, write each % of the user's name or password as %25.`);
}

function urlOf(text: string, protocols: RegExp): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.hostname && protocols.test(url.protocol) ? url : undefined;
}
