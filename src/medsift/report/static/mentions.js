// Where an entity is mentioned: its years, what it is mentioned with, and its sentences.
"use strict";

const ABSTRACTS_PER_PAGE = 10;
const SENTENCES_SHOWN = 2;
const COMPANIONS = 8;
const PIECES_UNASKED = 40; // A larger scan for companions waits for a click.

const toSentences = () => document.getElementById("sentences")?.scrollIntoView();

// The abstracts that mention an entity, newest first, each with its `count` of mentions.
async function loadPostings(entity, task) {
  const postings = [];
  const collect = (piece, start, stop) => {
    for (const document of piece.column("document").subarray(start, stop)) {
      if (postings.at(-1)?.document === document) postings.at(-1).count++;
      else postings.push({ document, count: 1 });
    }
  };
  await TABLES.postings.scanBetween(entity, entity, collect, task);
  return postings;
}

function Mentions({ entity, children }) {
  const { value: postings } = useLoaded((task) => loadPostings(entity.entity, task), []);
  if (!postings) return null;
  if (postings.length === 0) {
    return html`<p class="empty">No abstract in this corpus mentions it.</p>${children}`;
  }
  return html`
    ${CHART_YEARS.length > 0 && html`<${Trend} postings=${postings} />`}
    <${Companions} entity=${entity} postings=${postings} />
    ${children}
    <${Sentences} entity=${entity} postings=${postings} />`;
}

function Trend({ postings }) {
  const { options } = currentView();
  const byYear = useMemo(
    () => Map.groupBy(postings, ({ document }) => yearOf(document)),
    [postings],
  );
  const bars = CHART_YEARS.map((year) => {
    const count = byYear.get(year)?.length ?? 0;
    const share = count && count / documentsIn(year);
    const href = changedAddress({ year: options.year !== String(year) && year, page: "" });
    return {
      year,
      value: options.share ? share : count,
      href,
      label: `${year}: ${counted(count, "abstract")}, ${percent(share)} of that year’s`,
    };
  });
  return html`<${Section} title="Abstracts per year">
    <${Flag} checked=${!!options.share} onChange=${(on) => change({ share: on && "yes" })}>As a share of each year’s abstracts<//>
    <${YearChart} bars=${bars} format=${options.share ? percent : number} chosen=${Number(options.year)} />
  <//>`;
}

// The genes and concepts that share more of these abstracts than chance would give them.
async function findCompanions(entity, postings, ranges, task) {
  const total = TABLES.abstracts.rows;
  const inside = new Uint8Array(total);
  for (const { document } of postings) inside[document] = 1;
  const fewest = Math.max(2, postings.length / 50);
  const found = [];
  for (const [low, high] of ranges) {
    const [shared, all] = [new Uint32Array(high - low + 1), new Uint32Array(high - low + 1)];
    let [lastKey, lastDocument] = [-1, -1];
    const count = (piece, start, stop) => {
      const [keys, documents] = [piece.column("key"), piece.column("document")];
      for (let i = start; i < stop; i++) {
        if (keys[i] === lastKey && documents[i] === lastDocument) continue;
        lastKey = keys[i];
        lastDocument = documents[i];
        all[keys[i] - low]++;
        shared[keys[i] - low] += inside[documents[i]];
      }
    };
    await TABLES.postings.scanBetween(low, high, count, task);
    shared.forEach((together, i) => {
      const lift = together / ((all[i] * postings.length) / total);
      if (together >= fewest && lift > 1.5 && low + i !== entity) {
        found.push({ entity: low + i, together, weight: together * Math.log(lift) });
      }
    });
  }
  const best = [
    ...Map.groupBy(
      found.sort((a, b) => b.weight - a.weight),
      ({ entity }) => kindOf(entity),
    ).values(),
  ].flatMap((group) => group.slice(0, 400));
  const known = await describeEntities(best.map(({ entity }) => entity));
  return best.map((each) => ({ ...each, ...known.get(each.entity) }));
}

function Companions({ entity, postings }) {
  const ranges = ["gene", "concept"]
    .map(kindNamed)
    .filter(Boolean)
    .map(({ first, table }) => [first, first + TABLES[table].rows - 1]);
  const isQuick =
    ranges.flatMap((range) => TABLES.postings.piecesBetween(...range)).length <= PIECES_UNASKED;
  const [asked, setAsked] = useState(isQuick);
  const { value: companions, progress } = useLoaded(
    async (task) => asked && findCompanions(entity.entity, postings, ranges, task),
    [asked],
  );
  if (!asked)
    return html`<p><button onClick=${() => setAsked(true)}>Find what it is mentioned with</button></p>`;
  if (!companions) return !isQuick && html`<p class="empty">Reading… ${percent(progress)}</p>`;
  const others = companions.filter(({ id }) => id !== entity.mesh);
  const groups = Map.groupBy(others, (each) =>
    MARKED_AT_FIRST.includes(colourOf(each)) ? colourOf(each) : "other",
  );
  const item = (each) => html`<li>
    <${ShortLink} ...${each} />
    <a class="count" href=${changedAddress({ with: `${each.kind}:${each.id}`, page: "" })} onClick=${toSentences}
      aria-label=${`${counted(each.together, "abstract")} with ${each.name}`}>${number(each.together)}</a>
  </li>`;
  return (
    others.length > 0 &&
    html`<${Section} title="Often mentioned with"
    note="The strongest associations. Each number counts the abstracts that name both, and opens their sentences.">
    <div class="columns">
      ${[...MARKED_AT_FIRST, "other"]
        .filter((type) => groups.has(type))
        .map(
          (
            type,
          ) => html`<div><h3><${Tag} type=${type}>${type === "other" ? "other concepts" : type + "s"}<//></h3>
          <ul class="ranked">${groups.get(type).slice(0, COMPANIONS).map(item)}</ul></div>`,
        )}
    </div>
  <//>`
  );
}

// The sentences of an abstract that name the entities, those that name most of them first.
function sentencesNaming(abstract, entities) {
  const spans = abstract.spans.filter(({ entity }) => entities.includes(entity));
  const named = ({ start, end }) =>
    new Set(
      spans.filter((span) => span.start >= start && span.start < end).map(({ entity }) => entity),
    ).size;
  const sentences = sentencesOf(abstract).map((sentence) => ({
    ...sentence,
    named: named(sentence),
  }));
  return {
    ...abstract,
    spans,
    sentences: sentences.filter(({ named }) => named).sort((a, b) => b.named - a.named),
  };
}

function Sentences({ entity, postings }) {
  const { options } = currentView();
  const { value: chosen } = useLoaded(
    async (task) => {
      const other = options.with && (await findEntity(...options.with.split(/:(.*)/s, 2)));
      let kept = options.year
        ? postings.filter(({ document }) => yearOf(document) === Number(options.year))
        : [...postings];
      if (other) {
        const theirs = await loadPostings(other.entity, task);
        const counts = new Map(theirs.map(({ document, count }) => [document, count]));
        kept = kept.filter(({ document }) => counts.has(document));
        kept = kept.map(({ document, count }) => ({
          document,
          count: Math.min(count, counts.get(document)),
        }));
      }
      if (options.order !== "newest") kept.sort((a, b) => b.count - a.count);
      return {
        entities: other ? [entity, other] : [entity],
        rows: kept.map(({ document }) => document),
      };
    },
    [options.with, options.year, options.order],
  );
  const paging = pageOf(chosen?.rows ?? [], "page", ABSTRACTS_PER_PAGE);
  const { value: shown } = useLoaded(async () => {
    if (!chosen) return null;
    const numbers = chosen.entities.map(({ entity }) => entity);
    const abstracts = await Promise.all(paging.shown.map(loadAbstract));
    return {
      ...chosen,
      paging,
      abstracts: abstracts.map((abstract) => sentencesNaming(abstract, numbers)),
    };
  }, [chosen, paging.page]);
  if (!shown) return null;

  const { entities, rows, abstracts } = shown;
  const years = [...new Set(postings.map(({ document }) => yearOf(document)))].filter(Boolean);
  const mark = (span, words) =>
    html`<mark data-type=${colourOf(entities.find(({ entity }) => entity === span.entity))}>${words}</mark>`;
  const quote = (abstract) => {
    const { id, title, text, spans, sentences } = abstract;
    const target = address("abstract", id, { focus: `${entity.kind}:${entity.id}` });
    const body = sentences.filter(({ start }) => start > title.length);
    return html`<li key=${id}>
      ${title && html`<a class="title" href=${target}>${marked(text, { start: 0, end: title.length }, spans, mark)}</a>`}
      ${body
        .slice(0, SENTENCES_SHOWN)
        .sort((a, b) => a.start - b.start)
        .map((sentence) => html`<p class="sentence">${marked(text, sentence, spans, mark)}</p>`)}
      <small><a href=${target}>${citation(abstract)}</a>
        ${body.length > SENTENCES_SHOWN && ` · ${counted(body.length - SENTENCES_SHOWN, "more sentence")} there`}</small>
    </li>`;
  };
  return html`<${Section} title="Sentences" id="sentences"><div class="paged">
    ${
      years.length > 0 &&
      html`<div class="controls">
      <${Choice} label="Year" value=${options.year ?? ""} options=${[["", "Any"], ...years.map((year) => [year, year])]}
        onChange=${(year) => change({ year, page: "" })} />
      <${Choice} label="Order" value=${options.order ?? ""} options=${[
        ["", "Most mentions"],
        ["newest", "Newest"],
      ]}
        onChange=${(order) => change({ order, page: "" })} />
    </div>`
    }
    <div class="status">
      <output>${rows.length < postings.length && `${number(rows.length)} of `}${counted(postings.length, "abstract")}
        ${entities[1] && `, also naming ${entities[1].name}`}</output>
      ${(options.with || options.year) && html`<button class="plain" onClick=${() => change({ with: "", year: "", page: "" })}>Show all</button>`}
      ${rows.length > 0 && html`<${SaveButtons} table=${TABLES.abstracts} rows=${rows} name="abstracts" label="Save the abstracts as" />`}
    </div>
    <ol class="quotes">${abstracts.map(quote)}</ol>
    <${Pager} ...${shown.paging} />
  </div><//>`;
}
