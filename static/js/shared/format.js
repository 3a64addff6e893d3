// Numbers, dates and paths as people read them.

const LOCALE = document.documentElement.lang;
const SECONDS_IN = { day: 86_400, hour: 3_600, minute: 60 };

export const formatNumber = (value) => value.toLocaleString(LOCALE);

/** plural(1200, "picture") is "1,200 pictures". */
export const plural = (count, one, many = `${one}s`) =>
  `${formatNumber(count)} ${count === 1 ? one : many}`;

export const formatPercent = (fraction, digits = 0) =>
  fraction.toLocaleString(LOCALE, { style: "percent", maximumFractionDigits: digits });

/** A calendar day, YYYY-MM-DD, which has no time zone to shift it. */
export const formatDate = (day) =>
  new Date(day).toLocaleDateString(LOCALE, { dateStyle: "medium", timeZone: "UTC" });

export const formatDateTime = (iso) =>
  new Date(iso).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** "5 minutes ago", or the date once it is a week old. */
export function timeAgo(iso) {
  const seconds = (Date.now() - new Date(iso)) / 1000;
  if (seconds > 7 * SECONDS_IN.day) {
    return new Date(iso).toLocaleDateString(LOCALE, { dateStyle: "medium" });
  }
  const unit = Object.keys(SECONDS_IN).find((name) => seconds >= SECONDS_IN[name]);
  if (!unit) return "just now";
  const relative = new Intl.RelativeTimeFormat(LOCALE, { numeric: "auto" });
  return relative.format(-Math.floor(seconds / SECONDS_IN[unit]), unit);
}

export const fileName = (path) => path.split("/").at(-1);
