// The frame around every page, and the choice of page from the address.
"use strict";

const MENU = [
  ["", ["overview"]],
  ["Vocabulary", ["terms", "concepts", "tree", "acronyms"]],
  [
    "Genes",
    ["genes", "go_suggestions", "suggestions", "rankings", "go_terms", "aliases", "decisions"],
  ],
  ["Compounds", ["compounds", "relations"]],
  ["Corpus", ["abstracts", "duplicates"]],
];
// Pages that are not a list, with the table that each needs.
const OTHER_PAGES = {
  overview: { title: "Overview", needs: "addresses", component: Overview },
  tree: { title: "MeSH tree", needs: "concepts", component: TreePage },
  decisions: { title: "Your decisions", needs: "go_suggestions", component: DecisionsPage },
  search: { needs: "search", component: SearchPage },
};

const titleOf = (page) => (OTHER_PAGES[page] ?? LISTS[page])?.title;
const isOffered = (page) => Object.hasOwn(TABLES, OTHER_PAGES[page]?.needs ?? page);

function Page({ page, id }) {
  const [error] = preactHooks.useErrorBoundary();
  if (error)
    return html`<${Heading} title="This page could not be shown"><p class="notice" role="alert">${error.message}</p><//>`;
  if (kindNamed(page)) return html`<${EntityPage} kind=${page} id=${id} />`;
  if (page === "relation") return html`<${RelationPage} relation=${id} />`;
  if (isOffered(page) && page in OTHER_PAGES) return html`<${OTHER_PAGES[page].component} />`;
  if (isOffered(page) && titleOf(page)) return html`<${ListPage} list=${LISTS[page]} />`;
  return html`<${Heading} title="No such page"><p class="lead">This study has no such results. <a href="#/">Go to the overview</a>.</p><//>`;
}

// A page fills in as its pieces arrive, so scrolling has to wait for them.
function whenLoaded(action) {
  const asked = location.hash;
  const check = () => location.hash === asked && (tasksRunning ? setTimeout(check, 30) : action());
  setTimeout(check);
}

const scrolledTo = new Map(); // By address, for Back.
history.scrollRestoration = "manual";
addEventListener("scroll", () => tasksRunning || scrolledTo.set(location.hash, scrollY));
addEventListener("click", ({ target }) => scrolledTo.delete(target.closest("a")?.hash), true);

function App() {
  useEvent("viewchange");
  const { page, id, options } = currentView();
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef();
  const focusMain = () => main.current.focus({ preventScroll: true });
  useLayoutEffect(() => {
    const earlier = scrolledTo.get(location.hash);
    scrollTo(0, 0);
    if (earlier) whenLoaded(() => scrollTo(0, earlier));
    if (document.activeElement.id !== "search" && lastPage !== undefined) focusMain();
    lastPage = page;
  }, [page, id]);
  useLayoutEffect(() => {
    if (options.at && !scrolledTo.get(location.hash))
      whenLoaded(() => document.getElementById(options.at)?.scrollIntoView());
  }, [page, id, options.at]);

  const current = page === "relation" ? "relations" : (kindNamed(page)?.table ?? page);
  const group = ([title, pages]) =>
    pages.some(isOffered) &&
    html`<div>
    ${title && html`<h2>${title}</h2>`}
    ${pages.filter(isOffered).map((each) => html`<a href=${address(each)} aria-current=${each === current && "page"}>${titleOf(each)}</a>`)}
  </div>`;
  return html`<button class="skip" onClick=${focusMain}>Skip to the page</button>
    <header class="top">
      <a class="brand" href="#/">medsift</a>
      <${SearchBox} />
      <button class="menu" aria-expanded=${isMenuOpen} onClick=${() => setMenuOpen(!isMenuOpen)}>Menu</button>
    </header>
    <nav class=${`side ${isMenuOpen ? "open" : ""}`} aria-label="Pages" onClick=${() => setMenuOpen(false)}>${MENU.map(group)}</nav>
    <main ref=${main} tabindex="-1">
      ${STUDY.is_example && html`<p class="notice">This is the bundled example. Its abstracts are made up.</p>`}
      <${Page} key=${`${page}/${id}`} page=${page} id=${id} />
    </main>`;
}

let lastPage;
const root = document.getElementById("app");
root.replaceChildren();
preact.render(html`<${App} />`, root);
