// The MeSH tree and any other ontology, cut down to what the corpus uses, with new terms placed in it.
"use strict";

const CATEGORIES = {
  A: "Anatomy",
  B: "Organisms",
  C: "Diseases",
  D: "Chemicals and Drugs",
  E: "Analytical, Diagnostic and Therapeutic Techniques, and Equipment",
  F: "Psychiatry and Psychology",
  G: "Phenomena and Processes",
  H: "Disciplines and Occupations",
  I: "Anthropology, Education, Sociology, and Social Phenomena",
  J: "Technology, Industry, and Agriculture",
  K: "Humanities",
  L: "Information Science",
  M: "Named Groups",
  N: "Health Care",
  V: "Publication Characteristics",
  Z: "Geographicals",
};
const BRANCHES_SHOWN = 12;

const numberAbove = (key) =>
  key.includes(".") ? key.slice(0, key.lastIndexOf(".")) : key.length > 1 ? key[0] : "";

// A node's key is a tree number, a category's letter or, for a concept that has no number, its id.
class ConceptTree {
  constructor(concepts) {
    this.byId = new Map(concepts.map((concept) => [concept.id, concept]));
    this.byKey = new Map(
      concepts.flatMap((concept) => this.keysOf(concept).map((key) => [key, concept])),
    );
    const links = [...this.byKey.keys()].flatMap((key) =>
      this.above(key).map((parent) => [parent, key]),
    );
    const letters = new Set(
      links.map(([parent]) => parent).filter((parent) => Object.hasOwn(CATEGORIES, parent)),
    );
    this.links = Map.groupBy(
      [...links, ...[...letters].map((letter) => ["", letter])],
      ([parent]) => parent,
    );
    this.totals = new Map();
  }

  keysOf({ id, tree_numbers: numbers }) {
    return numbers?.length ? numbers : [id];
  }

  above(key) {
    const concept = this.byKey.get(key);
    if (!concept) return [""];
    if (concept.tree_numbers?.length) {
      // A user's MeSH file may skip a level.
      let parent = numberAbove(key);
      while (parent && !this.byKey.has(parent) && !Object.hasOwn(CATEGORIES, parent))
        parent = numberAbove(parent);
      return [parent];
    }
    const parents = (concept.parents ?? []).map((id) => this.byId.get(id)).filter(Boolean);
    return parents.length ? parents.flatMap((parent) => this.keysOf(parent)) : [""];
  }

  children(key) {
    return (this.links.get(key) ?? []).map(([, child]) => child);
  }

  // The mentions and new terms at or below a node. A concept in two places counts once.
  total(key) {
    if (!this.totals.has(key)) {
      const keys = new Set([key]);
      for (const each of keys) for (const child of this.children(each)) keys.add(child);
      const concepts = [...new Set([...keys].map((each) => this.byKey.get(each)))].filter(Boolean);
      const sum = (column) => concepts.reduce((total, concept) => total + concept[column], 0);
      this.totals.set(key, { mentions: sum("mentions"), newTerms: sum("new_terms") });
    }
    return this.totals.get(key);
  }

  // The keys from the top down to this one, through first parents.
  path(key) {
    const path = [];
    for (let step = key; step && !path.includes(step); [step] = this.above(step))
      path.unshift(step);
    return path;
  }

  name(key) {
    return this.byKey.get(key)?.name ?? CATEGORIES[key] ?? key;
  }
}

let conceptTree;
const loadTree = () =>
  (conceptTree ??= TABLES.concepts
    .head(Infinity, ["id", "name", "type", "mentions", "new_terms", "parents", "tree_numbers"])
    .then((concepts) => new ConceptTree(concepts)));

function NewTerms({ concept }) {
  const { value: terms } = useLoaded(() => TABLES.placements.between(concept), [concept]);
  return (
    terms &&
    html`<li class="new-terms"><${Tag} type="new">new<//>${" "}
    ${few(
      terms.map(({ term }) => html`<${Link} kind="term" id=${term} />`),
      8,
    )}</li>`
  );
}

function Branches({ tree, parent, open, trail = [] }) {
  const [all, setAll] = useState(false);
  const keys = tree.children(parent).filter((key) => !trail.includes(key));
  keys.sort(
    (a, b) =>
      tree.total(b).mentions - tree.total(a).mentions || tree.name(a).localeCompare(tree.name(b)),
  );
  const shown = keys.filter(
    (key, place) => all || !parent || place < BRANCHES_SHOWN || open.has(key),
  );
  const most = keys.length && (tree.total(keys[0]).mentions || 1);
  const branch = (key) => {
    const [concept, name, { mentions, newTerms }] = [
      tree.byKey.get(key),
      tree.name(key),
      tree.total(key),
    ];
    const isOpen = open.has(key);
    const tag = newTerms > 0 && html`<${Tag} type="new">${number(newTerms)} new<//>`;
    const toggle = () =>
      change({
        open: (isOpen ? [...open].filter((other) => other !== key) : [...open, key]).join(" "),
      });
    return html`<li key=${key}>
      <div class="node" id=${`node-${key}`}>
        ${
          tree.children(key).length > 0 || newTerms > 0
            ? html`<button class="twist" aria-expanded=${isOpen} aria-label=${name} onClick=${toggle}>${!concept && html`<span>${name} ${tag}</span>`}</button>`
            : html`<span class="twist"></span>`
        }
        <span class="name">
          ${concept && html`<${Link} kind="concept" id=${concept.id}>${name}<//> ${tag}`}
        </span>
        <${Meter} share=${mentions / most}>${number(mentions)}<//>
      </div>
      ${isOpen && html`<${Branches} tree=${tree} parent=${key} open=${open} trail=${[...trail, key]} />`}
    </li>`;
  };
  const own = tree.byKey.get(parent);
  return html`<ul class="tree">
    ${own?.new_terms > 0 && html`<${NewTerms} concept=${own.id} />`}
    ${shown.map(branch)}
    ${shown.length < keys.length && html`<li><button class="plain" onClick=${() => setAll(true)}>and ${number(keys.length - shown.length)} more</button></li>`}
  </ul>`;
}

function TreePage() {
  const { value: tree } = useLoaded(loadTree, []);
  const open = new Set(currentView().options.open?.split(" "));
  return html`<${Heading} title="MeSH tree">
      <p class="lead">Where these abstracts lie in MeSH, the vocabulary that PubMed is indexed with. A number counts the mentions of an entry
        and of all below it. <${Tag} type="new">new<//> counts terms that MeSH lacks, placed under their likeliest heading.</p>
    <//>
    ${tree && html`<${Branches} tree=${tree} parent="" open=${open} />`}`;
}

// Each way from the top of the tree down to a concept.
function TreePaths({ concept }) {
  const { value: tree } = useLoaded(loadTree, []);
  const line = (key) => {
    const path = tree.path(key);
    const step = (each) =>
      html`<${Link} kind="concept" id=${tree.byKey.get(each)?.id}>${tree.name(each)}<//>`;
    const inTree = html`<a href=${address("tree", "", { open: path.join(" "), at: `node-${key}` })}>show in the tree</a>`;
    return html`<span class="line">${joined([...path.slice(0, -1).map(step), html`<i>${inTree}</i>`], " › ")}</span>`;
  };
  return tree && few(tree.keysOf(concept).map(line), 2, "");
}
