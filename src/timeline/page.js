"use strict";
// The story's text reaches the page only as text nodes, never as markup.
const $ = (id) => document.getElementById(id);
const { lanes, moments } = JSON.parse($("story").textContent);
const entries = moments.flatMap((moment) => moment.entries.map((entry) => Object.assign(entry, { moment })));
const largestCache = moments.reduce((most, moment) => Math.max(most, moment.cached), 1);
const meanings = new Map(Object.entries({
  timestamp: "When the statement that made this event started, in seconds since 1970.",
  type_code: "The kind of event.",
  server_id: "The server on which the change was first made.",
  size: "Of the whole event, with its header and checksum.",
  end_log_pos: "Where the next event starts in the file.",
  last_committed: "A replica must finish the transactions up to this sequence_number before it starts this one.",
  sequence_number: "Counts the transactions of this file, from 1.",
  immediate_commit_timestamp: "When the commit really happened, in microseconds since 1970.",
  transaction_length: "Bytes from the start of this event to the end of the transaction.",
  thread_id: "The connection that ran the statement.",
  exec_time: "Seconds from the statement's start until this event was made.",
  table_id: "Joins a rows event to the Table_map before it. It can change whenever the table is opened again.",
  rows_flags: "1 marks the last rows event of a statement.",
  null_bitmap: "A bit for each column that is NULL, and so has no value below.",
  before: "The row as it was, by which a replica finds it. @1 is the first column.",
  after: "The row as it is now. @1 is the first column.",
  xid: "The number of the transaction's first statement. It is not the order of commits.",
  checksum: "CRC32 of all the bytes before it.",
}));
let step = 0;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

const bytes = (count) => `${count.toLocaleString("en")} bytes`;
const verb = ({ text }) => text.match(/^(a generated statement|\S{0,12})/)[0];
const date = (seconds) => new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ");

// Each session after a step. A cache is a list of parts: the statement that wrote one, and its end.
function sessionsAt(last) {
  const idle = () => lanes.map(() => ({ state: "idle", parts: [] }));
  let sessions = idle();
  moments.slice(0, last + 1).forEach((moment, index) => {
    if (moment.clears) sessions = idle();
    const session = sessions[moment.lane];
    if (!session) return;
    session.before = session.parts.at(-1)?.end ?? 0;
    session.state = moment.state;
    session.parts = session.parts.filter((part) => part.end <= moment.cached);
    if (moment.cached > (session.parts.at(-1)?.end ?? 0)) session.parts.push({ moment, end: moment.cached });
    session.flushes = moment.empties && index === last;
    if (moment.empties && index < last) session.parts = [];
  });
  return sessions;
}

function account(moment, session) {
  const said = [];
  const logged = moment.entries.filter((entry) => entry.ordinal);
  const change = session ? moment.cached - session.before : 0;
  if (moment.state === "waiting") return `It ${moment.note}, whose lock it needs. Its time stays that of its start.`;
  if (moment.state === "running") return "It is running. Its events will carry the time when it started.";
  if (moment.note.startsWith("fails")) said.push(`It ${moment.note}.`);
  if (change > 0) said.push(`It adds ${bytes(change)} of events to the session's cache.`);
  if (change < 0) said.push(`It throws ${bytes(-change)} of cached events away. No reader will see them.`);
  if (moment.empties && moment.text.toUpperCase() !== "COMMIT") said.push("It commits.");
  if (moment.empties) said.push("The cache is copied to the end of the log in one piece, under a new GTID event.");
  if (logged.length > moment.empties) said.push("It is logged at once, as a transaction of its own, and cannot be rolled back.");
  if (session && !moment.entries.length) said.push("Nothing reaches the log.");
  if (moment === moments[0]) said.push("Press Next, or →, to run the first statement.");
  return said.join(" ");
}

function cacheView(session, lane) {
  const size = session.parts.at(-1)?.end ?? 0;
  const gauge = element("div", "gauge", ...session.parts.map((part, i) => {
    const bar = element("span", session.flushes ? "flushed" : "");
    bar.style.width = `${(100 * (part.end - (session.parts[i - 1]?.end ?? 0))) / largestCache}%`;
    return bar;
  }));
  let content = size ? bytes(size) : "empty";
  if (session.flushes) content += " go to the log";
  if (session.state === "running") content = "its events are counted when it ends";
  return element("div", `cache lane${lane % 6}`, element("b", "", lanes[lane]), ` ${session.flushes ? "commits" : session.state}; ${content}`, gauge,
    ...session.parts.slice(-4).map((part) => element("code", "", part.moment.text)));
}

function eventView(entry, event, parts) {
  const maker = event.cached && entry.since >= 0 && parts?.find((part) => event.cached <= part.end);
  const made = entry.ordinal ? `, made by ${verb(maker ? maker.moment : entry.moment)}` : "";
  const button = element("button", "event",
    element("span", "", element("b", "", event.type), ` ${event.summary}`),
    element("span", "faint", `${date(event.time).slice(11)}, ${bytes(event.size)}${made}`,
      element("span", "backwards", event.back ? ` ◀ ${event.back}` : "")));
  button.disabled = !event.type;
  button.onclick = () => openEvent(entry, event);
  return button;
}

function entryView(entry) {
  const parts = sessionsAt(moments.indexOf(entry.moment))[entry.moment.lane]?.parts;
  const name = entry.ordinal ? `Transaction ${entry.ordinal}, at ${entry.file}:${entry.start}` : entry.title;
  const parallel = entry.beside && `A replica may apply it in parallel with sequence_number ${entry.beside}. `;
  return [element("h2", "", name), element("p", "faint", parallel, "Open an event to see its bytes."),
    ...entry.events.map((event) => eventView(entry, event, parts))];
}

function showEntries(chosen) {
  $("written").replaceChildren(...chosen.flatMap(entryView));
  for (const card of document.querySelectorAll("[data-entry]"))
    card.classList.toggle("chosen", chosen.includes(entries[card.dataset.entry]));
}

function goTo(wanted) {
  step = Math.max(0, Math.min(moments.length - 1, wanted));
  const moment = moments[step];
  const sessions = sessionsAt(step);
  for (const node of document.querySelectorAll("[data-moment]")) {
    node.classList.toggle("future", Number(node.dataset.moment) > step);
    node.classList.toggle("current", Number(node.dataset.moment) === step);
  }
  document.querySelector(".moment.current").scrollIntoView({ block: "nearest" });
  $("slider").value = step;
  $("place").textContent = `Step ${step} of ${moments.length - 1}`;
  $("when").textContent = moment.lane < 0 ? moment.time : `${moment.time}, session ${lanes[moment.lane]}`;
  $("statement").textContent = moment.text;
  $("account").textContent = account(moment, sessions[moment.lane]);
  $("caches").replaceChildren(...sessions.map(cacheView));
  showEntries(moment.entries);
}

function openEvent(entry, event) {
  const [head, tail] = (event.hex ?? ["", ""]).map((hex) => hex.match(/../g) ?? []);
  const cells = new Map([...head.entries(), ...tail.map((byte, i) => [event.size - tail.length + i, byte])]
    .map(([offset, byte]) => [offset, element("span", "", byte)]));
  let stored = 0;
  const rows = (event.fields ?? []).map(([depth, name, value, offset, size], index) => {
    const label = element("span", "faint", name);
    const row = element("div", "", label, element("span", "", index ? value : `${value} (${date(event.time)} UTC)`));
    const own = [...cells].filter(([at]) => at >= offset && at < offset + size).map(([, cell]) => cell);
    const light = () => {
      for (const node of document.querySelectorAll(".lit")) node.classList.remove("lit");
      for (const node of [row, ...own]) node.classList.add("lit");
      $("meaning").textContent = meanings.get(name) ?? (value && !size ? "This has no bytes of its own here." : "");
    };
    label.style.paddingLeft = `${depth}em`;
    row.tabIndex = 0;
    row.onfocus = row.onmouseenter = light;
    stored += size > 0;
    for (const cell of own) {
      cell.classList.toggle("odd", stored % 2 === 1);
      cell.onmouseenter = () => row.focus();
    }
    return row;
  });
  const shown = [...cells.values()];
  const missing = event.size - shown.length;
  if (missing) shown.splice(head.length, 0, element("span", "gap", `${bytes(missing)} are left out`));
  $("event-name").textContent = `${event.type} at ${entry.file}:${event.offset}, ${bytes(event.size)}`;
  $("event-hint").textContent = rows.length
    ? "Point at a field or a byte, or use ↑ and ↓. Most numbers are stored lowest byte first."
    : "The page has no room for this event's fields. Draw it with a higher --limit, or use dump --format hex.";
  $("meaning").textContent = "";
  $("fields").replaceChildren(...rows);
  $("bytes").replaceChildren(...shown);
  $("event").showModal();
  rows[0]?.focus();
}

const moves = { first: () => 0, previous: () => step - 1, next: () => step + 1, last: () => moments.length };
const keys = { Home: moves.first, ArrowLeft: moves.previous, ArrowRight: moves.next, End: moves.last };
for (const [id, move] of Object.entries(moves)) $(id).onclick = () => goTo(move());
$("slider").max = moments.length - 1;
$("slider").oninput = () => goTo(Number($("slider").value));
$("drawing").onclick = ({ target }) => {
  const card = target.closest("[data-entry]");
  const row = target.closest("[data-moment]");
  if (card) showEntries([entries[card.dataset.entry]]);
  else if (row) goTo(Number(row.dataset.moment));
};
document.onkeydown = (press) => {
  if (press.altKey || press.ctrlKey || press.metaKey) return;
  const field = document.querySelector("#fields .lit");
  const neighbours = { ArrowUp: field?.previousSibling, ArrowDown: field?.nextSibling };
  if (!(press.key in ($("event").open ? neighbours : keys))) return;
  press.preventDefault();
  if ($("event").open) neighbours[press.key]?.focus();
  else goTo(keys[press.key]());
};
goTo(Number(location.hash.slice(1)) || 0);
