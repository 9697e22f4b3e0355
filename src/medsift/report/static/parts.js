// The small pieces that every page is made of. Preact writes all values as text, never as markup.
"use strict";

const html = htm.bind(preact.h);
const { useEffect, useLayoutEffect, useMemo, useRef, useState } = preactHooks;

const NUMBER_FORMATS = [0, 1, 2].map(
  (digits) =>
    new Intl.NumberFormat("en-GB", {
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
      signDisplay: "negative",
    }),
);
const number = (value, digits = 0) =>
  value === null || value === undefined
    ? "–"
    : NUMBER_FORMATS[digits].format(value).replace("-", "−");
const counted = (count, singular, plural = singular + "s") =>
  `${number(count)} ${count === 1 ? singular : plural}`;
const percent = (share) => `${number(100 * share, share > 0 && share < 0.01 ? 1 : 0)}%`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const joined = (items, separator = ", ") =>
  items.flatMap((item, i) => (i ? [separator, item] : [item]));

const ASPECTS = { P: "Process", F: "Function", C: "Component" };
const KIND_NAMES = {
  gene: "Gene",
  concept: "Concept",
  go: "GO term",
  term: "Term",
  compound: "Compound",
  acronym: "Acronym",
  abstract: "Abstract",
};

// Draws a component again whenever the window hears this event.
function useEvent(name) {
  const [count, setCount] = useState(0);
  useLayoutEffect(() => {
    const heard = () => setCount((count) => count + 1);
    addEventListener(name, heard);
    return () => removeEventListener(name, heard);
  }, [name]);
  return count;
}

let tasksRunning = 0;

function countTask(step) {
  tasksRunning += step;
  document.body.ariaBusy = tasksRunning > 0;
}

// Runs `load(task)` when its inputs change. The last value stays on show until the next is ready.
function useLoaded(load, inputs) {
  const [state, setState] = useState({});
  const [progress, setProgress] = useState(0);
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const settle = (outcome) =>
      signal.aborted || (setState({ ...outcome, inputs }), setProgress(0));
    countTask(+1);
    Promise.resolve({ signal, progress: (share) => signal.aborted || setProgress(share) })
      .then(load)
      .then(
        (value) => settle({ value }),
        (error) => settle({ error }),
      )
      .finally(() => setTimeout(countTask, 0, -1)); // After the drawing, which may start more tasks.
    return () => controller.abort();
  }, inputs);
  if (state.error) throw state.error;
  return {
    value: state.value,
    progress,
    loading: !state.inputs || inputs.some((input, i) => input !== state.inputs[i]),
  };
}

const Link = ({ kind, id, options, children }) =>
  kindNamed(kind) && id
    ? html`<a href=${address(kind, id, options)}>${children ?? id}</a>`
    : (children ?? id);

// For one line of a short list. Beside a heading such as Oryza stands the authors' word, rice.
const ShortLink = ({ kind, id, name = id, _usual: usual }) =>
  html`<span title=${usual ? `${name} (${usual})` : name}><${Link} kind=${kind} id=${id}>${name}<//> <small>${usual}</small></span>`;

// Only an id of the form that a site uses becomes a link to it.
function outsideLinks(kind, id) {
  const sites = (STUDY.sites[kind] ?? []).filter(({ pattern }) =>
    new RegExp(`^(?:${pattern})$`).test(id),
  );
  return sites.map(({ name, address }) => ({
    name,
    href: address.replace("{}", () => encodeURI(id).replace(/[?#]/g, encodeURIComponent)),
  }));
}

const Outside = ({ kind, id }) =>
  outsideLinks(kind, id ?? "").map(
    ({ name, href }) =>
      html`<a class="outside" href=${href} target="_blank" rel="noopener">${name}</a>`,
  );

const Tag = ({ type, children }) =>
  (children ?? type) && html`<span class="tag" data-type=${type}>${children ?? type}</span>`;

const Meter = ({ share, children }) =>
  html`<span class="meter"><span class="bar"><i style=${{ width: `${100 * share}%` }}></i></span>${children}</span>`;

const Probability = ({ value }) =>
  value === null ? "–" : html`<${Meter} share=${value}>${percent(value)}<//>`;

function Heading({ title, kicker, children }) {
  useLayoutEffect(() => void (document.title = `${title} · medsift`), [title]);
  return html`<header class="heading">
    ${kicker && html`<p class="kicker">${kicker}</p>`}
    <h1>${title}</h1>
    ${children}
  </header>`;
}

const Section = ({ title, note, id, children }) =>
  html`<section id=${id}><h2>${title}</h2>${note && html`<p class="note">${note}</p>`}${children}</section>`;

// Pairs of a label and a value. Those without a value are left out.
function Facts({ facts }) {
  const known = facts.filter(([, value]) => value && value.length !== 0);
  return (
    known.length > 0 &&
    html`<dl class="facts">
    ${known.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`)}
  </dl>`
  );
}

// The first few items, and a button for the rest.
function Few({ items, most = 10, separator = " · " }) {
  const [all, setAll] = useState(false);
  const hidden = items.length - most;
  return html`${joined(all ? items : items.slice(0, most), separator)}
    ${hidden > 0 && html`${" "}<button class="plain" onClick=${() => setAll(!all)}>${all ? "fewer" : `and ${number(hidden)} more`}</button>`}`;
}

const few = (items, most, separator) =>
  items?.length > 0 && html`<${Few} ...${{ items, most, separator }} />`;

// `options` are pairs of a value and its label.
const Choice = ({ label, value, options, onChange }) =>
  html`<label class="choice"><span>${label}</span>
    <select aria-label=${label} value=${value} onChange=${(event) => onChange(event.target.value)}>
      ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
    </select>
  </label>`;

const Flag = ({ checked, onChange, children }) =>
  html`<label class="flag">
    <input type="checkbox" checked=${checked} onChange=${(event) => onChange(event.target.checked)} />${children}
  </label>`;

// The page that an option asks for, kept within bounds, and the items on it.
function pageOf(items, option, size) {
  const last = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(last, Math.max(1, parseInt(currentView().options[option]) || 1));
  const first = (page - 1) * size;
  return {
    option,
    page,
    last,
    first,
    total: items.length,
    shown: items.slice(first, first + size),
  };
}

function Pager({ option, page, last, first, total, shown }) {
  const turn = (event, to) => {
    if (to < 1 || to > last) return;
    change({ [option]: to > 1 && to });
    const top = event.target.closest(".paged");
    if (top.getBoundingClientRect().top < 0) top.scrollIntoView();
  };
  // Not `disabled`, which would take the keyboard's focus away on the last page.
  const button = (label, to) =>
    html`<button aria-disabled=${to < 1 || to > last} onClick=${(event) => turn(event, to)}>${label}</button>`;
  return (
    last > 1 &&
    html`<div class="pager">
    <span>${number(first + 1)} to ${number(first + shown.length)} of ${number(total)}</span>
    ${button("Previous", page - 1)}${button("Next", page + 1)}
  </div>`
  );
}

// A bar per year. `bars` are {year, value, label, href}, in order.
function YearChart({ bars, format, chosen }) {
  const tallest = Math.max(...bars.map(({ value }) => value)) || 1;
  const step = [1, 2, 5, 10, 20].find((step) => bars.length / step <= 7) ?? 50;
  return html`<div class="years" role="img" aria-label=${bars
    .filter(({ value }) => value)
    .map(({ label }) => label)
    .join("; ")}>
    <span class="scale">${format(tallest)}</span>
    ${bars.map(
      ({
        year,
        value,
        label,
        href,
      }) => html`<a href=${value ? href : undefined} title=${label} tabindex="-1"
        class=${chosen && chosen !== year ? "faded" : ""}>
        <i style=${{ height: `${(100 * value) / tallest}%` }}></i>${year % step === 0 && html`<span>${year}</span>`}
      </a>`,
    )}
  </div>`;
}

// Abstracts are numbered from the newest, so a row's year follows from the counts per year.
const YEARS = STUDY.years.reduce(
  (years, { year, documents }) => [
    ...years,
    { year, documents, stop: (years.at(-1)?.stop ?? 0) + documents },
  ],
  [],
);
const yearOf = (row) => YEARS[bisect(YEARS, ({ stop }) => stop > row)]?.year;
const documentsIn = (wanted) => YEARS.find(({ year }) => year === wanted)?.documents ?? 0;
const MOST_YEARS = 120; // So that one mistyped year cannot flatten a chart.
const CHART_YEARS =
  YEARS.length > 1
    ? upTo(YEARS[0].year + 1, Math.max(YEARS.at(-1).year, YEARS[0].year - MOST_YEARS))
    : [];
