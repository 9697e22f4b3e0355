// One search for every name, alias and id. report/search_index.py builds the index that it reads.
"use strict";

const GREEK = new RegExp(`[${Object.keys(STUDY.search.letters).join("")}]`, "g");
const MOST_SEARCH_PIECES = 24;
const KIND_ORDER = Object.keys(KIND_NAMES);

// Must fold text just as the index does.
function searchWords(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").normalize("NFC").toLowerCase();
  return (
    plain.replace(GREEK, (letter) => STUDY.search.letters[letter]).match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

// The index has a key for each word of a name: that word and all after it, without spaces.
async function search(query, task) {
  const words = searchWords(query);
  const whole = words.join("");
  const range = (text) => {
    const key = [...text].slice(0, STUDY.search.key_length).join("");
    return [key, key + "\u{10ffff}"];
  };
  const cost = (text) => TABLES.search.piecesBetween(...range(text)).length;
  const isBroad = cost(whole) > MOST_SEARCH_PIECES && whole.length < 4;
  const rarest = words.toSorted((a, b) => cost(a) - cost(b) || b.length - a.length)[0];
  const [inOrder, inAnyOrder] = await Promise.all([
    whole ? TABLES.search.between(...(isBroad ? [whole, whole] : range(whole)), task) : [],
    words.length > 1 && cost(rarest) <= MOST_SEARCH_PIECES
      ? TABLES.search.between(...range(rarest), task)
      : [],
  ]);
  const hasEveryWord = ({ text }) => {
    const own = searchWords(text);
    return words.every((word) => own.some((each) => each.startsWith(word)));
  };
  const isLong = whole.length >= STUDY.search.key_length;
  const found = [
    ...inOrder.filter(({ text }) => !isLong || searchWords(text).join("").includes(whole)),
    ...inAnyOrder.filter(hasEveryWord),
  ];
  for (const hit of found) {
    hit.exact = hit.whole && (isLong ? searchWords(hit.text).join("") : hit.key) === whole;
    hit.kind = kindOf(hit.entity).kind;
    // A gene or concept of just that name comes before a term; otherwise the commonest is first.
    hit.place = !hit.exact
      ? 99
      : KIND_ORDER.indexOf(hit.kind) +
        (hit.name ? 10 : 0) +
        (hit.documents || hit.kind === "go" ? 0 : 20);
  }
  found.sort(
    (a, b) =>
      a.place - b.place || b.documents - a.documents || a.entity - b.entity || !!a.name - !!b.name,
  );
  const seen = new Set();
  const hits = found
    .filter(({ entity }) => !seen.has(entity) && seen.add(entity))
    .map(({ kind, text, name, id, documents }) => ({
      kind,
      name: name ?? text,
      matched: name && text,
      documents: ["go", "abstract"].includes(kind) ? null : documents,
      id: id ?? name ?? text,
    }));
  const table = new MemoryTable(hits, ["kind", "id", "name", "matched", "documents"]);
  return { query, isBroad, hits, table };
}

function SearchPage() {
  const { options } = currentView();
  const query = options.q ?? "";
  const { value: results } = useLoaded((task) => search(query, task), [query]);
  const byKind = useMemo(() => Map.groupBy(results?.hits ?? [], ({ kind }) => kind), [results]);
  const table = useMemo(
    () =>
      results &&
      (options.kind
        ? new MemoryTable(byKind.get(options.kind) ?? [], results.table.columns)
        : results.table),
    [results, options.kind],
  );
  if (!results) return null;
  const tab = (kind, label, count) => html`<a href=${changedAddress({ kind, page: "" })}
    aria-current=${(options.kind ?? "") === kind}>${label} <small>${number(count)}</small></a>`;
  return html`<${Heading} title=${results.query ? `Search: ${results.query}` : "Search"} />
    ${results.isBroad && html`<p class="note">Only names that end in just this are listed. Type more to find those that start with it.</p>`}
    ${
      byKind.size > 0 &&
      html`<nav class="tabs" aria-label="Kinds of result">
      ${tab("", "All", results.hits.length)}
      ${KIND_ORDER.filter((kind) => byKind.has(kind)).map((kind) => tab(kind, KIND_NAMES[kind] + "s", byKind.get(kind).length))}
    </nav>`
    }
    <${DataTable} list=${LISTS.search} table=${table}
      empty=${results.query ? "No name, alias or id matches. Every row of every table was searched." : "Type a name, an alias or an id into the box above."} />
    ${
      results.query &&
      TABLES.abstracts &&
      html`<p><a href=${address("abstracts", "", { filter: results.query })}>Look for “${results.query}” in the text of the abstracts</a></p>`
    }`;
}

function SearchBox() {
  const { page, options } = currentView();
  const box = useRef();
  useEffect(() => {
    const jump = (event) => {
      if (event.key !== "/" || event.target.matches("input[type=search], select")) return;
      event.preventDefault();
      box.current.select();
    };
    addEventListener("keydown", jump);
    return () => removeEventListener("keydown", jump);
  }, []);
  const onKeyDown = async (event) => {
    const { key, target } = event;
    if (key === "ArrowDown") {
      event.preventDefault();
      document.querySelector("a.hit")?.focus();
    }
    if (key !== "Enter") return;
    const [first] = (await search(target.value)).hits;
    if (!first) return;
    target.blur();
    go(address(first.kind, first.id));
  };
  return html`<input ref=${box} id="search" type="search" aria-label="Search everything" autocomplete="off" spellcheck=${false}
    placeholder=${TABLES.genes ? "Search genes, terms, ids…" : "Search terms, concepts, ids…"}
    value=${page === "search" ? (options.q ?? "") : ""} onKeyDown=${onKeyDown}
    onInput=${({ target }) => go(address("search", "", { q: target.value }), target)} />`;
}
