// How numbers, rules and what happened are put into words.

/** @import { Chart, Rule } from "#page/chart.js" */
/** @import { Change, News, Refusal } from "#page/history.js" */

/** @typedef {"plain" | "quiet" | "good" | "bad" | "waiting"} Tone */

const RIGHT_TO_LEFT = "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefc]";
const WORD = `${RIGHT_TO_LEFT}[\\p{L}\\p{M}\\p{N}_\\u200c\\u200d]*`;
const PHRASES = new RegExp(`${WORD}(?: +${WORD})*`, "gu");
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * Fences in each right-to-left name, so that the arrows and signs between names keep their order.
 * @param {string} text
 */
export function leftToRight(text) {
  return text.replace(DIRECTION_CONTROLS, "").replace(PHRASES, "\u2068$&\u2069");
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} name
 * @param {number[]} [values]
 */
export function withValues(name, values) {
  if (!values?.length) return name;
  return `${name}(${values.map((value) => exactly(Math.fround(value))).join(", ")})`;
}

/**
 * The shortest digits that give the same 32-bit float, so that 9.9999 is never shown as 10.
 * @param {number} value
 */
export function exactly(value) {
  if (Number.isInteger(value) || !Number.isFinite(value)) return String(value);
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

/** @param {number} value */
export function roughly(value) {
  return String(Number(value.toFixed(3)));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {Chart} chart
 * @param {Rule} rule
 */
export function ruleOutcome(chart, rule) {
  if (rule.options.has("pop")) return "pop";
  const names = rule.targets.map((id) => chart.nameOf(id)).join(", ");
  return rule.options.has("push") ? `push ${names}` : names || "action";
}

/** @param {Refusal} refusal */
export function refusalReason({ status, text, guard }) {
  if (status === "enter_guard" && text === "cooldown" && !guard) return "blocked by a cooldown";
  if (status === "exit_locked") return `blocked by lock "${text}"`;
  if (status === "exit_guard") return `blocked by exit guard "${text}"`;
  if (status === "enter_guard") return `blocked by enter guard "${text}"`;
  const words = status.replaceAll("_", " ");
  return text && text !== status ? `refused: ${words} (${text})` : `refused: ${words}`;
}

/** @type {Record<string, string>} */
const CAUSE_WORDS = {
  call: "by a direct change",
  start: "at the start",
  stop: "by a stop",
  queue: "from the queue",
  rule: "by a rule",
  push: "by a push",
  pop: "by a pop",
  back: "by going back",
};

/** @type {Record<string, string>} */
const TRIGGER_WORDS = { event: "on ", condition: "when " };

/** @param {Change} change */
export function changeCause({ chart, cause, rule, forced }) {
  const asker = cause === "rule" && chart.rules[rule - 1];
  const words = asker
    ? `${TRIGGER_WORDS[asker.trigger] ?? ""}${asker.label}`
    : (CAUSE_WORDS[cause] ?? "");
  return forced && cause !== "stop" ? `${words}, forced` : words;
}

/** @type {Record<string, string>} */
const DEQUEUE_WORDS = {
  taken: "taken from the queue",
  replaced: "replaced in the queue",
  expired: "expired in the queue",
  overtaken: "dropped from the queue by another change",
  needless: "dropped from the queue: it is already active",
  dropped: "dropped from the queue: its WHILE no longer holds",
  cleared: "cleared from the queue",
};

/**
 * @param {Chart} chart
 * @param {News} news
 * @returns {{ tag: string, text: string, tone: Tone }}
 */
export function tell(chart, news) {
  /** @type {(tag: string, text: string, tone?: Tone) => ReturnType<typeof tell>} */
  const line = (tag, text, tone = "plain") => ({ tag, text, tone });
  switch (news.kind) {
    case "change": {
      const from = news.source ? `${news.chart.nameOf(news.source)} → ` : "";
      const to = news.target ? withValues(news.chart.nameOf(news.target), news.values) : "stopped";
      return line("change", `${from}${to} ${changeCause(news)}`, "good");
    }
    case "refused":
      return line(
        "refusal",
        `${news.state ? chart.nameOf(news.state) : "a request"} ${refusalReason(news)}`,
        "bad",
      );
    case "passed":
      return line(
        "choice",
        `${chart.nameOf(news.state)} passed over: ${refusalReason(news)}`,
        "quiet",
      );
    case "event":
      return line(
        "event",
        withValues(news.text, news.values) + (news.other ? `, other = ${news.other}` : ""),
      );
    case "mark":
      return line(news.lane.toLowerCase().replace(/(?<=e)s$/, ""), news.text);
    case "queued":
      return line("queue", `${chart.nameOf(news.state)} queued`, "waiting");
    case "dequeued": {
      const words = `${chart.nameOf(news.state)} ${DEQUEUE_WORDS[news.text] ?? news.text}`;
      return line("queue", words, news.text === "taken" ? "plain" : "waiting");
    }
    case "locked":
      return line("lock", `"${news.text}" holds ${chart.nameOf(news.state)}`);
    case "unlocked":
      return line("lock", `"${news.text}" frees ${chart.nameOf(news.state)}`);
    case "pressed":
    case "released":
      return line("input", `${news.text} ${news.kind}`);
    case "animation":
      if (news.what === "marker") return line("marker", `"${news.text}" in ${news.clip}`);
      return line("clip", `${news.clip} ${news.what}`);
    case "gone":
      return line("target", news.text);
    default:
      return line(news.kind, news.text, news.kind === "fault" ? "bad" : "plain");
  }
}
