// A curator's decisions: kept in this browser, and saved as the file that `genes.decisions` reads.
"use strict";

// Pages opened from disk share one storage, so each folder and set of genes has its own key.
const STORAGE_KEY = `medsift:${location.pathname.replace(/index\.html$/, "")}:${STUDY.gene_source}`;
const pairKey = (gene, term) => JSON.stringify([gene, term]);

// What the run read from `genes.decisions`. The saved file replaces that one, so it must hold these too.
const earlierDecisions = new Map(
  STUDY.decisions.map((each) => [pairKey(each.gene, each.term), each]),
);
let ownDecisions = new Map(); // Made in this browser. An empty decision takes an earlier one back.
let isStored = true;

function restoreDecisions() {
  try {
    ownDecisions = new Map(JSON.parse(localStorage.getItem(STORAGE_KEY)));
  } catch {
    isStored = false;
  }
  dispatchEvent(new Event("decided"));
}

const decisionOn = (gene, term) =>
  (ownDecisions.get(pairKey(gene, term)) ?? earlierDecisions.get(pairKey(gene, term)))?.decision ??
  "";

const allDecisions = () =>
  [...new Map([...earlierDecisions, ...ownDecisions]).values()].filter(({ decision }) => decision);

function decide({ gene, symbol, term, name, pmid }, decision) {
  ownDecisions.set(pairKey(gene, term), { gene, symbol, term, name, pmid, decision });
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...ownDecisions]));
  } catch {
    isStored = false;
  }
  dispatchEvent(new Event("decided"));
}

restoreDecisions();
addEventListener("storage", restoreDecisions); // Another tab has decided.

const DECISION_COLUMNS = ["gene", "term", "decision", "symbol", "name", "pmid"];

function saveDecisions() {
  const rows = allDecisions().map((each) => DECISION_COLUMNS.map((column) => each[column]));
  download(new Blob([tsvLines([DECISION_COLUMNS, ...rows])]), "decisions.tsv");
}

function Decide({ suggestion }) {
  useEvent("decided");
  const made = decisionOn(suggestion.gene, suggestion.term);
  const button = (decision) => html`<button class=${decision} aria-pressed=${made === decision}
    aria-label=${`${capitalised(decision)} ${suggestion.name ?? suggestion.term} for ${suggestion.symbol ?? suggestion.gene}`}
    onClick=${() => decide(suggestion, made === decision ? "" : decision)}>${capitalised(decision)}${made === decision && "ed"}</button>`;
  return html`<span class="decide">${button("accept")}${button("reject")}</span>`;
}

function DecisionBar() {
  useEvent("decided");
  const made = allDecisions();
  const count = (wanted) => number(made.filter(({ decision }) => decision === wanted).length);
  return (
    made.length > 0 &&
    html`<div class="decision-bar" role="status">
    <a href=${address("decisions")}>${count("accept")} accepted, ${count("reject")} rejected</a>
    ${!isStored && html`<b>This browser will not remember them: save them before you leave.</b>`}
    <button class="primary" onClick=${saveDecisions}>Save decisions.tsv</button>
  </div>`
  );
}

function DecisionsPage() {
  // A row stays in place when its decision is taken back, so that a slip can be undone.
  const table = useMemo(() => new MemoryTable(allDecisions().reverse(), DECISION_COLUMNS), []);
  return html`<${Heading} title="Your decisions">
      <p class="lead">Decisions stay in this browser. Save them as <code>decisions.tsv</code> and name that file under
        ${" "}<code>genes.decisions</code> in your study. The next run then hides what you rejected, and exports what you accepted as a GAF file.</p>
    <//>
    <${DataTable} list=${LISTS.decisions} table=${table} empty="You have not accepted or rejected a suggestion yet." />
    <${DecisionBar} />`;
}
