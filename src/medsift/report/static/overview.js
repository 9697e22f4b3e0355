// The first page: what the study holds, and what leads each list. It reads only first pieces.
"use strict";

const LEADERS = 8;

function Leaders({ title, type, rows, kind, all }) {
  const most = Math.max(...rows.slice(0, LEADERS).map(({ documents }) => documents));
  return (
    rows.length > 0 &&
    html`<section class="card">
    <h2>${title}</h2>
    <ul class="ranked" data-type=${type}>
      ${rows.slice(0, LEADERS).map(
        (row) => html`<li>
        <${ShortLink} kind=${kind} ...${row} /><${Meter} share=${row.documents / most}>${number(row.documents)}<//>
      </li>`,
      )}
    </ul>
    <a class="more" href=${all}>See all</a>
  </section>`
  );
}

function Overview() {
  const first = (name, columns) => TABLES[name]?.head(TABLES[name].parts[0].size, columns) ?? [];
  const { value } = useLoaded(
    () =>
      Promise.all([
        first("terms", ["id", "documents", "mesh", "trend"]),
        first("concepts", ["id", "name", "type", "documents", "_usual"]),
        first("genes", ["id", "name", "documents"]),
      ]),
    [],
  );
  const [terms, concepts, genes] = (value ?? [[], [], []]).map((rows) =>
    rows.filter(({ documents }) => documents),
  );
  // Among the best-ranked tenth only, or words of style would lead.
  const rising = terms
    .slice(0, TABLES.terms?.rows / 10)
    .filter(({ trend }) => trend > 0)
    .sort((a, b) => b.trend - a.trend);
  const ofType = (type, title) => html`<${Leaders} title=${title} type=${type} kind="concept"
    rows=${concepts.filter((concept) => concept.type === type)} all=${address("concepts", "", { type })} />`;
  const figure = (name, options) => {
    const { rows, mentioned } = TABLES[name] ?? {};
    return (
      rows > 0 &&
      html`<a href=${address(name, "", options)}><b>${number(mentioned ?? rows)}</b>${LISTS[name].noun[(mentioned ?? rows) === 1 ? 0 : 1]}</a>`
    );
  };
  const bars = CHART_YEARS.map((year) => ({
    year,
    value: documentsIn(year),
    label: `${year}: ${counted(documentsIn(year), "abstract")}`,
    href: address("abstracts", "", { year }),
  }));
  const span = YEARS.length > 0 && [...new Set([YEARS.at(-1).year, YEARS[0].year])].join(" to ");
  return html`<${Heading} title=${TABLES.abstracts ? `What is in ${counted(TABLES.abstracts.rows, "abstract")}` : "Your noun compounds"}>
      <p class="lead">${[STUDY.source, span && `published ${span}`].filter(Boolean).join(", ")}</p>
    <//>
    <div class="figures">
      ${figure("terms")}${figure("concepts", { documents: 1 })}${figure("genes", { documents: 1 })}
      ${figure("acronyms")}${figure("compounds")}
    </div>
    ${bars.length > 0 && html`<${Section} title="Abstracts per year"><${YearChart} bars=${bars} format=${number} /><//>`}
    ${terms.length > 0 && html`<p class="note">Each number counts abstracts. Open any name to read its sentences.</p>`}
    <div class="cards">
      <${Leaders} title="Genes" type="gene" kind="gene" rows=${genes} all=${address("genes")} />
      <${Leaders} title="Leading terms" kind="term" rows=${terms} all=${address("terms")} />
      <${Leaders} title="Terms that MeSH lacks" type="new" kind="term" rows=${terms.filter(({ mesh }) => !mesh)} all=${address("terms", "", { new: "yes" })} />
      <${Leaders} title="Rising terms" kind="term" rows=${rising} all=${address("terms", "", { sort: "-trend" })} />
      ${ofType("chemical", "Chemicals")}${ofType("disease", "Diseases")}${ofType("organism", "Organisms")}
      ${ofType("anatomy", "Anatomy")}${ofType("process", "Processes")}${ofType("procedure", "Methods")}
    </div>
    <footer class="note">A program found all of this, so read a row’s sentences before you rely on it.
      MeSH is courtesy of the U.S. National Library of Medicine.</footer>`;
}
