// @ts-check
// Shows each date in the visitor's own time zone, also those that live timing brings in later.

/** @param {Date} date @param {boolean} isStart */
function brief(date, isStart) {
  const thisYear = date.getFullYear() === new Date().getFullYear();
  return date.toLocaleString(undefined, {
    day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23",
    ...thisYear ? {} : { year: "numeric" },
    ...isStart ? { weekday: "short", timeZoneName: "short" } : {},
  });
}

/** @param {ParentNode} within */
function localise(within) {
  for (const time of within.querySelectorAll("time")) {
    time.title = time.dateTime;
    time.textContent = brief(new Date(time.dateTime), time.className === "start");
  }
}

localise(document);
document.addEventListener("fetched", (event) =>
  localise(/** @type {CustomEvent<ParentNode>} */ (event).detail));
