// Each table's title, columns and filters. table.js says what the fields mean.
"use strict";

// A filter on the values that the study really has, which the job has listed with the table.
const oneOf = (column, label, names = {}) => ({
  name: column,
  label,
  columns: [column],
  test: (value, cell) => cell === value,
  options: (table) =>
    (table.choices?.[column] ?? []).map((value) => [value, names[value] ?? value]),
});
const atLeast = (column, label, steps, format = number) => ({
  name: column,
  label,
  columns: [column],
  test: (value, cell) => cell >= Number(value),
  options: () => steps.map((step) => [step, `${format(step)} or more`]),
});
const flag = (name, label, column, test) => ({
  name,
  label,
  columns: [column],
  test: (_, cell) => test(cell),
});

const BY_ABSTRACTS = atLeast("documents", "Abstracts", [1, 2, 5, 10, 50, 100]);
const BY_PROBABILITY = atLeast("probability", "Probability", [0.1, 0.25, 0.5, 0.75, 0.9], percent);
const UNANNOTATED = flag(
  "unannotated",
  "Genes with no annotation yet",
  "gene_annotations",
  (count) => count === 0,
);
const BY_DECISION = {
  name: "decided",
  label: "Your decision",
  columns: ["gene", "term"],
  options: () => [
    ["none", "Undecided"],
    ["accept", "Accepted"],
    ["reject", "Rejected"],
  ],
  test: (value, gene, term) => (decisionOn(gene, term) || "none") === value,
};

const stacked = (main, detail) =>
  html`${main}${detail && html`<small class="line">${detail}</small>`}`;
const named = (kind, id, name) =>
  stacked(html`<${Link} kind=${kind} id=${id}>${name || id}<//>`, name && name !== id && id);
// Names that differ by more than case, without the main one.
const others = (names, main = "") => {
  const distinct = new Map((names ?? []).toReversed().map((name) => [name.toLowerCase(), name]));
  distinct.delete(main.toLowerCase());
  return (names ?? []).filter((name) => distinct.get(name.toLowerCase()) === name);
};
const firstOthers = (names, main) => others(names?.slice(0, 5), main).slice(0, 3).join(" · ");
const signed = (value) => (value > 0 ? "+" : "") + number(value, 2);

const count = (key, label, hint) => ({ key, label, hint, digits: 0 });
// A count that opens the sentences that it counts.
const abstractsOf = (kind) => ({
  ...count("documents", "Abstracts"),
  cell: ({ id, documents }) =>
    html`<a class="count" href=${address(kind, id, { at: "sentences" })} tabindex="-1">${number(documents)}</a>`,
});
const GENE = {
  key: "symbol",
  label: "Gene",
  cell: ({ gene, symbol }) => named("gene", gene, symbol),
};
const TYPE = { key: "type", label: "Type", cell: ({ type }) => html`<${Tag} type=${type} />` };
const ASPECT = { key: "aspect", label: "Aspect", cell: ({ aspect }) => ASPECTS[aspect] };
const probability = (hint) => ({
  key: "probability",
  label: "Probability",
  hint,
  digits: 2,
  cell: ({ probability }) => html`<${Probability} value=${probability} />`,
});
const evidence = (detail = () => null) => ({
  key: "sentence",
  label: "Evidence",
  wide: true,
  unsorted: true,
  cell: (row) =>
    stacked(
      html`<${Evidence} key=${row.gene + row.sentence} ...${row} documents=${row.pmids ?? [row.pmid]} />`,
      detail(row),
    ),
});
const alreadyUnder = ({ existing_evidence: codes }) =>
  codes && `Already annotated under ${codes.replaceAll("|", ", ")}`;
const DECISION = {
  key: "term",
  label: "Decision",
  unsorted: true,
  cell: (row) => html`<${Decide} suggestion=${row} />`,
};
const inAbstract = (key, label) => ({
  key,
  label,
  cell: (row) => html`<${Link} kind="abstract" id=${row[key]} />`,
});

const filterWords = () => currentView().options.filter?.match(/\S+/g) ?? [];

const LISTS = {
  terms: {
    title: "Terms",
    noun: ["term", "terms"],
    headers: { id: "term" },
    lead: "The vocabulary of these abstracts, best first. Each term is counted together with its spellings, plurals and acronyms.",
    searched: ["id", "variants", "mesh", "mesh_heading"],
    columns: [
      count(
        "rank",
        "Rank",
        "Its place in medsift’s ranking, which favours phrases that specialists would list as terms.",
      ),
      {
        key: "id",
        label: "Term",
        wide: true,
        cell: ({ id, variants }) =>
          stacked(html`<${Link} kind="term" id=${id} />`, firstOthers(variants, id)),
      },
      TYPE,
      abstractsOf("term"),
      count("frequency", "Mentions", "All of its occurrences, those inside longer terms too."),
      {
        key: "specificity",
        label: "Specificity",
        digits: 1,
        hint: "High when the term is far commoner here than in biomedical writing at large.",
      },
      {
        key: "trend",
        label: "Trend",
        digits: 2,
        cell: ({ trend }) => (trend === null ? "–" : signed(trend)),
        hint: "Above zero when it is used more in recent years, below when less.",
      },
      {
        key: "mesh_heading",
        label: "MeSH",
        hint: "Its heading in MeSH, the vocabulary that PubMed is indexed with. For a term that MeSH lacks, the heading that it probably belongs under.",
        cell: (row) =>
          row.mesh
            ? html`<${Link} kind="concept" id=${row.mesh}>${row.mesh_heading}<//>`
            : row._parent &&
              html`<small>new, under <${Link} kind="concept" id=${row._parent}>${row._parent_name}<//></small>`,
      },
    ],
    filters: [oneOf("type", "Type"), BY_ABSTRACTS, flag("new", "Not in MeSH", "mesh", (id) => !id)],
  },
  concepts: {
    title: "Concepts",
    noun: ["concept", "concepts"],
    lead: "Chemicals, diseases, organisms and other entries of MeSH or your ontologies, under whichever of their names the abstracts use. Broader entries are listed too, so that the tree is whole.",
    searched: ["id", "name", "written", "synonyms"],
    columns: [
      {
        key: "name",
        label: "Concept",
        wide: true,
        cell: ({ id, name, written }) =>
          stacked(html`<${Link} kind="concept" id=${id}>${name}<//>`, firstOthers(written, name)),
      },
      { key: "id", label: "Id" },
      TYPE,
      abstractsOf("concept"),
      count("mentions", "Mentions"),
    ],
    filters: [oneOf("type", "Type"), BY_ABSTRACTS],
  },
  acronyms: {
    title: "Acronyms",
    noun: ["acronym", "acronyms"],
    lead: "Short forms, with the meanings that the abstracts give them.",
    searched: ["short", "long"],
    columns: [
      {
        key: "short",
        label: "Short form",
        cell: ({ id, short }) => html`<${Link} kind="acronym" id=${id}>${short}<//>`,
      },
      { key: "long", label: "Long form", wide: true },
      abstractsOf("acronym"),
    ],
    filters: [BY_ABSTRACTS],
  },
  genes: {
    title: "Genes",
    noun: ["gene", "genes"],
    headers: { id: "gene", name: "symbol" },
    lead: "Every gene in your gene files, the most written about first.",
    searched: ["id", "name", "description", "aliases"],
    columns: [
      { key: "name", label: "Gene", cell: ({ id, name }) => named("gene", id, name) },
      {
        key: "aliases",
        label: "Names",
        wide: true,
        unsorted: true,
        cell: ({ name, description, aliases }) =>
          stacked(
            description,
            firstOthers(
              aliases?.filter((alias) => alias !== description),
              name,
            ),
          ),
      },
      abstractsOf("gene"),
      count("mentions", "Mentions"),
      count(
        "gene_annotations",
        "Annotations",
        "Terms that your labels file gives the gene, under any evidence code.",
      ),
    ],
    filters: [BY_ABSTRACTS, UNANNOTATED],
  },
  go_suggestions: {
    title: "GO suggestions",
    noun: ["suggestion", "suggestions"],
    size: 15,
    after: DecisionBar,
    lead: "Gene Ontology terms that a gene’s abstracts support and its annotations lack, likeliest first. Read the sentence, then accept or reject.",
    searched: ["gene", "symbol", "term", "name", "pmid"],
    placeholder: "Filter by gene or GO term",
    columns: [
      GENE,
      {
        key: "name",
        label: "GO term",
        cell: (row) =>
          html`${stacked(html`<${Link} kind="go" id=${row.term}>${row.name}<//>`, `${ASPECTS[row.aspect] ?? ""} · ${row.term}`)}${row.new && html`<${Tag} type="new" />`}`,
      },
      probability(
        "How often a suggestion like this one is what curators annotate. Curators have not read everything, so a low figure does not make it false.",
      ),
      evidence((row) =>
        [alreadyUnder(row), row.related && `Related: ${row.related}`].filter(Boolean).join(" · "),
      ),
      DECISION,
    ],
    filters: [
      oneOf("aspect", "Aspect", ASPECTS),
      BY_PROBABILITY,
      BY_DECISION,
      UNANNOTATED,
      flag("new", "New since the earlier run", "new", Boolean),
    ],
  },
  suggestions: {
    title: "Class suggestions",
    noun: ["suggestion", "suggestions"],
    size: 15,
    lead: "Genes that probably belong to one of the study’s classes, but are not annotated to it. The list runs down to unlikely ones, so that every gene has its best class.",
    searched: ["gene", "symbol", "class", "class_name", "terms"],
    placeholder: "Filter by gene or class",
    columns: [
      GENE,
      {
        key: "class_name",
        label: "Class",
        cell: (row) =>
          stacked(
            html`<${Link} kind="go" id=${row.class}>${row.class_name}<//>`,
            alreadyUnder(row),
          ),
      },
      probability("How often genes with this score are annotated to the class."),
      evidence(({ terms }) => terms?.replaceAll("|", " · ")),
    ],
    filters: [oneOf("class_name", "Class"), BY_PROBABILITY, UNANNOTATED],
  },
  rankings: {
    title: "Gene rankings",
    noun: ["row", "rows"],
    size: 15,
    lead: "Every mentioned gene, ranked for each of your phrases and gene lists.",
    searched: ["gene", "symbol"],
    placeholder: "Filter by gene",
    columns: [
      { key: "query", label: "Phrase or list" },
      count("rank", "Rank"),
      GENE,
      {
        key: "score",
        label: "Score",
        digits: 2,
        hint: "How well the gene’s abstracts fit. Compare scores only within one phrase or list.",
      },
      evidence(),
    ],
    filters: [oneOf("query", "Phrase or list"), UNANNOTATED],
  },
  go_terms: {
    title: "GO terms",
    noun: ["GO term", "GO terms"],
    lead: "The terms that your genes are annotated to or suggested for, and those above them.",
    searched: ["id", "name", "synonyms"],
    columns: [
      { key: "name", label: "GO term", wide: true, cell: ({ id, name }) => named("go", id, name) },
      ASPECT,
      count(
        "genes",
        "Annotated genes",
        "Genes annotated to this very term, under any evidence code.",
      ),
      count("suggestions", "Suggestions"),
    ],
    filters: [oneOf("aspect", "Aspect", ASPECTS)],
  },
  gene_annotations: {
    noun: ["annotation", "annotations"],
    searched: ["gene", "symbol", "term", "name", "evidence"],
    columns: [
      GENE,
      {
        key: "name",
        label: "GO term",
        wide: true,
        cell: (row) =>
          html`${row.negated && html`<b>NOT </b>`}<${Link} kind="go" id=${row.term}>${row.name}<//>`,
      },
      ASPECT,
      { key: "evidence", label: "Evidence code" },
    ],
    filters: [oneOf("aspect", "Aspect", ASPECTS)],
  },
  telling_terms: {
    noun: ["term", "terms"],
    searched: ["term"],
    columns: [
      count("rank", "Rank"),
      {
        key: "term",
        label: "Term",
        wide: true,
        cell: ({ term }) => html`<a href=${address("search", "", { q: term })}>${term}</a>`,
      },
      count("genes", "Genes"),
    ],
  },
  aliases: {
    title: "Gene aliases",
    noun: ["alias", "aliases"],
    lead: "Which words were taken for a gene’s name, and which were refused. To overrule one, list it under genes.exclude_aliases or genes.pin_aliases.",
    searched: ["alias", "gene", "symbol", "reason"],
    columns: [
      { key: "alias", label: "Alias" },
      GENE,
      {
        key: "status",
        label: "Outcome",
        wide: true,
        cell: ({ status, reason }) => stacked(status, reason),
      },
      count("count", "Mentions"),
      count("documents", "Abstracts"),
      {
        key: "example",
        label: "Example",
        cell: (row) =>
          stacked(
            row.example,
            html`<${Link} kind="abstract" id=${row.example_document} options=${{ focus: `gene:${row.gene}` }} />`,
          ),
      },
    ],
    filters: [oneOf("status", "Outcome"), oneOf("reason", "Reason")],
  },
  compounds: {
    title: "Noun compounds",
    noun: ["compound", "compounds"],
    headers: { id: "compound" },
    lead: "Runs of nouns, such as “lung cancer risk”, and what they probably mean.",
    searched: ["id", "paraphrase"],
    columns: [
      {
        key: "id",
        label: "Compound",
        cell: ({ id, bracketing }) =>
          html`<${Link} kind="compound" id=${id}>${bracketing || id}<//>`,
      },
      { key: "paraphrase", label: "Meaning", wide: true },
      {
        key: "relation",
        label: "Relation",
        cell: ({ relation }) => html`<${RelationLink} relation=${relation} />`,
      },
      probability("How sure the classifier is of the relation."),
      abstractsOf("compound"),
      count("count", "Mentions"),
    ],
    filters: [oneOf("relation", "Relation"), BY_PROBABILITY, BY_ABSTRACTS],
  },
  relations: {
    title: "Relations",
    noun: ["relation", "relations"],
    lead: "How the last part of a compound can relate to its first part.",
    searched: ["relation", "definition"],
    columns: [
      {
        key: "relation",
        label: "Relation",
        cell: ({ relation }) => html`<${RelationLink} relation=${relation} />`,
      },
      { key: "definition", label: "Definition", wide: true },
      { key: "example", label: "Example" },
      count("compounds", "Compounds"),
    ],
  },
  abstracts: {
    title: "Abstracts",
    noun: ["abstract", "abstracts"],
    placeholder: "Find words in the text",
    lead: "Every abstract of the corpus, the newest first.",
    searched: ["id", "title", "abstract"],
    columns: [
      {
        key: "abstract",
        label: "Abstract",
        wide: true,
        unsorted: true,
        cell: ({ id, title, abstract }) =>
          stacked(
            html`<${Link} kind="abstract" id=${id}>${title || `${abstract.slice(0, 160)}…`}<//>`,
            excerpt(abstract, filterWords()),
          ),
      },
      { key: "id", label: "Id" },
      { ...count("year", "Year"), cell: ({ year }) => year ?? "–" },
    ],
    filters: [
      {
        name: "year",
        label: "Year",
        columns: ["year"],
        test: (value, cell) => cell === Number(value),
        options: () => YEARS.map(({ year }) => [year, year]),
      },
    ],
  },
  duplicates: {
    title: "Merged duplicates",
    noun: ["record", "records"],
    lead: "Records that were the same paper as another, and so were counted once.",
    searched: ["document", "merged_id", "title", "file"],
    columns: [
      inAbstract("document", "Kept as"),
      { key: "title", label: "Title", wide: true },
      {
        key: "merged_id",
        label: "Merged record",
        cell: (row) => stacked(row.merged_id, row.file?.split("/").at(-1)),
      },
      { key: "reason", label: "Why" },
    ],
    filters: [oneOf("reason", "Why")],
  },
  decisions: {
    noun: ["decision", "decisions"],
    searched: ["gene", "symbol", "term", "name"],
    columns: [
      { ...GENE, key: "gene" },
      {
        key: "term",
        label: "GO term",
        wide: true,
        cell: ({ term, name }) => named("go", term, name),
      },
      inAbstract("pmid", "Abstract"),
      { ...DECISION, key: "decision", unsorted: false },
    ],
  },
  search: {
    noun: ["result", "results"],
    searched: [],
    columns: [
      {
        key: "name",
        label: "Name",
        wide: true,
        cell: (hit) =>
          stacked(
            html`<a class="hit" href=${address(hit.kind, hit.id)}>${hit.name}</a>`,
            hit.matched,
          ),
      },
      {
        key: "kind",
        label: "Kind",
        cell: ({ kind }) => html`<${Tag} type=${kind}>${KIND_NAMES[kind]}<//>`,
      },
      count("documents", "Abstracts"),
    ],
  },
};
for (const [name, list] of Object.entries(LISTS)) list.table = name;

const definitionOf = (relation) => STUDY.relations.find((each) => each.relation === relation);

const RelationLink = ({ relation }) =>
  html`<a href=${address("relation", relation ?? "")} title=${definitionOf(relation)?.definition}>${relation}</a>`;

function ListPage({ list }) {
  return html`<${Heading} title=${list.title}><p class="lead">${list.lead}</p><//>
    <${DataTable} list=${list} size=${list.size} />
    ${list.after && html`<${list.after} />`}`;
}
