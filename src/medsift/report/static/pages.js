// The page of one term, concept, gene, GO term, compound, relation or acronym.
"use strict";

const tally = (documents, mentions) =>
  documents > 0 &&
  html`<a href=${changedAddress({ at: "sentences" })} onClick=${toSentences}>${mentions > 0 && `${counted(mentions, "mention")} in `}${counted(documents, "abstract")}</a>`;

// The rows of another table that belong to this page.
function Related({ list, title, note, column, value, hide, size = 5, empty }) {
  return (
    TABLES[list] &&
    html`<${Section} title=${title} note=${note}>
    <${DataTable} list=${LISTS[list]} within=${{ column, value }} hide=${hide} prefix=${`${list}.`} size=${size} empty=${empty ?? "None."} />
  <//>`
  );
}

// Links to those of these ids that have a page, by their names.
function LinksTo({ kind, ids }) {
  const { value } = useLoaded(() => Promise.all(ids.map((id) => findEntity(kind, id))), []);
  return (
    value &&
    few(value.map((found, i) => (found ? html`<${Link} ...${found}>${found.name}<//>` : ids[i])))
  );
}

const linksTo = (kind, ids) => ids?.length > 0 && html`<${LinksTo} kind=${kind} ids=${ids} />`;

function TermPage({ entity: term }) {
  const trend =
    term.trend &&
    `${signed(term.trend)}, so used ${term.trend > 0 ? "more" : "less"} in recent years`;
  return html`<${Heading} title=${term.id} kicker=${html`Term <${Tag} type=${term.type} />`} />
    <${Facts} facts=${[
      ["Found", tally(term.documents, term.frequency)],
      [
        "On its own",
        term.alone < term.frequency &&
          term.alone !== null &&
          html`${counted(term.alone, "time")}; otherwise inside <a href=${address("terms", "", { filter: term.id })}>longer terms</a>`,
      ],
      ["Also written", few(others(term.variants, term.id))],
      [
        "MeSH",
        term.mesh
          ? html`<${Link} kind="concept" id=${term.mesh}>${term.mesh_heading}<//>`
          : "No entry has this name",
      ],
      ["Probably under", linksTo("concept", term.broader)],
      [
        "Rank",
        `${number(term.rank)} of ${number(TABLES.terms.rows)} (score ${number(term.score, 1)}, C-value ${number(term.c_value, 1)})`,
      ],
      ["Trend", trend],
    ]} />
    <${Mentions} entity=${term} />`;
}

function Narrower({ concept }) {
  const { value: tree } = useLoaded(loadTree, []);
  const below =
    tree &&
    new Set(
      tree
        .keysOf(concept)
        .flatMap((key) => tree.children(key))
        .map((key) => tree.byKey.get(key)),
    );
  const link = ({ id, name }) => html`<${Link} kind="concept" id=${id}>${name}<//>`;
  return (
    below &&
    (few([...below].sort((a, b) => b.mentions - a.mentions).map(link)) || "None in this corpus")
  );
}

function ConceptPage({ entity: concept }) {
  const { value: placed } = useLoaded(async () => TABLES.placements?.between(concept.id), []);
  return html`<${Heading} title=${concept.name} kicker=${html`Concept ${concept.id} <${Tag} type=${concept.type} />`}>
      <p class="links"><${Outside} kind="concept" id=${concept.id} /></p>
    <//>
    <${Facts} facts=${[
      ["Found", tally(concept.documents, concept.mentions)],
      ["Written as", few(others(concept.written))],
      ["Other names", few(concept.synonyms, 4)],
      ["Broader", html`<${TreePaths} concept=${concept} />`],
      ["Narrower", html`<${Narrower} concept=${concept} />`],
      ["Terms", few(concept._terms?.map((id) => html`<${Link} kind="term" id=${id} />`))],
      [
        "New terms under it",
        few(placed?.map(({ term }) => html`<${Link} kind="term" id=${term} />`)),
      ],
    ]} />
    <${Mentions} entity=${concept} />`;
}

function GenePage({ entity: gene }) {
  const own = { column: "gene", value: gene.id, hide: ["symbol", "gene_annotations"] };
  const hasOwnSite = outsideLinks("gene", gene.id).length > 0;
  const isMentioned = gene.documents > 0;
  return html`<${Heading} title=${gene.name} kicker=${`Gene ${gene.id}`}>
      ${gene.description && html`<p class="lead">${gene.description}</p>`}
      <p class="links"><${Outside} kind=${hasOwnSite ? "gene" : "symbol"} id=${hasOwnSite ? gene.id : gene.name} /></p>
    <//>
    <${Facts} facts=${[
      ["Found", tally(gene.documents, gene.mentions)],
      ["Written as", few(others(gene.written))],
      ["Other names", few(others(gene.aliases, gene.name), 6)],
      [
        "Refused names",
        gene._refused > 0 &&
          html`<a href=${address("aliases", "", { filter: gene.id, status: "refused" })}>${counted(gene._refused, "alias", "aliases")} not taken for this gene</a>`,
      ],
    ]} />
    <${Mentions} entity=${gene}>
      ${
        isMentioned &&
        html`
        <${Related} list="go_suggestions" title="Suggested GO terms" ...${own} />
        <${Related} list="suggestions" title="Suggested classes" ...${own} size=${3} />
        <${Related} list="rankings" title="Rank for your phrases and lists" ...${own} />`
      }
      <${Related} list="gene_annotations" title="Existing annotations" ...${own} empty="None yet, under any evidence code." />
    <//>
    ${TABLES.go_suggestions && html`<${DecisionBar} />`}`;
}

function GoPage({ entity: term }) {
  const own = { column: "term", value: term.id, hide: ["name", "aspect"], size: 10 };
  const asClass = { column: "class", value: term._class, hide: ["class_name"], size: 10 };
  return html`<${Heading} title=${term.name} kicker=${term.aspect ? `GO term ${term.id} · ${ASPECTS[term.aspect] ?? term.aspect}` : "Class"}>
      ${term.definition && html`<p class="lead">${term.definition}</p>`}
      <p class="links"><${Outside} kind="go" id=${term.id} /></p>
    <//>
    <${Facts} facts=${[
      ["Other names", few(term.synonyms, 4)],
      ["Broader", linksTo("go", term.parents)],
      ["Narrower", linksTo("go", term._children)],
    ]} />
    <${Related} list="go_suggestions" title="Genes suggested for this term" ...${own} />
    ${
      term._class &&
      html`
      <${Related} list="suggestions" title="Genes suggested for this class" ...${asClass} />
      <${Related} list="telling_terms" title="Terms that mark its genes’ abstracts" ...${asClass} />`
    }
    <${Related} list="gene_annotations" title="Genes annotated to this term" ...${own} />
    ${TABLES.go_suggestions && html`<${DecisionBar} />`}`;
}

function CompoundPage({ entity: compound }) {
  const definition = definitionOf(compound.relation)?.definition;
  const noun = (word) => html`<a href=${address("compounds", "", { filter: word })}>${word}</a>`;
  const { value: term } = useLoaded(() => findEntity("term", compound.id), []);
  return html`<${Heading} title=${compound.id} kicker="Noun compound">
      ${compound.paraphrase && html`<p class="lead">Probably “${compound.paraphrase}”</p>`}
    <//>
    <${Facts} facts=${[
      ["Found", tally(compound.documents, compound.count)],
      [
        "Relation",
        html`<${RelationLink} relation=${compound.relation} />, with a probability of ${percent(compound.probability)}`,
      ],
      ["Which means", definition],
      ["Its two parts", html`${noun(compound.modifier)} + ${noun(compound.head)}`],
      ["Inside it", compound.parts],
      ["As a term", term && html`<${Link} ...${term} />`],
    ]} />
    ${TABLES.abstracts && compound.documents > 0 && html`<${Mentions} entity=${compound} />`}`;
}

function RelationPage({ relation }) {
  const known = definitionOf(relation);
  return html`<${Heading} title=${relation} kicker="Relation">
      <p class="lead">${known?.definition || "This label comes from your own labelled compounds, which give no definition."}</p>
    <//>
    <${Facts} facts=${[["For example", known?.example]]} />
    <${Related} list="compounds" title="Compounds" column="relation" value=${relation} hide=${["relation"]} size=${25} />`;
}

function AcronymPage({ entity: acronym }) {
  return html`<${Heading} title=${acronym.short} kicker="Acronym"><p class="lead">${acronym.long}</p><//>
    <${Facts} facts=${[
      ["Found", tally(acronym.documents)],
      [
        "See also",
        html`<a href=${address("search", "", { q: acronym.short, kind: "acronym" })}>other meanings</a> ·${" "}
        <a href=${address("search", "", { q: acronym.long })}>terms, concepts and genes of this name</a>`,
      ],
    ]} />
    <${Mentions} entity=${acronym} />`;
}

const ENTITY_PAGES = {
  term: TermPage,
  concept: ConceptPage,
  gene: GenePage,
  go: GoPage,
  compound: CompoundPage,
  acronym: AcronymPage,
  abstract: AbstractPage,
};

function EntityPage({ kind, id }) {
  const { value: entity } = useLoaded(() => findEntity(kind, id), []);
  if (entity === undefined) return null;
  if (entity) return html`<${ENTITY_PAGES[kind]} entity=${entity} />`;
  return html`<${Heading} title="Not in these results">
    <p class="lead">${KIND_NAMES[kind]} “${id}” is not among this study’s results. <a href=${address("search", "", { q: id })}>Search for it</a>.</p>
    <p class="links"><${Outside} kind=${kind} id=${id} /></p>
  <//>`;
}
