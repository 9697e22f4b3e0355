// Abstracts and sentences, with what was found in them marked.
"use strict";

// An abstract's row, with its `text` and `spans`.
async function loadAbstract(row) {
  const [[record], spans] = await Promise.all([
    TABLES.abstracts.get([row]),
    TABLES.spans.between(row),
  ]);
  const text = `${record.title} ${record.abstract}`;
  // Offsets count characters, and JavaScript counts some characters twice.
  const places =
    /[\ud800-\udbff]/.test(text) && [...text.matchAll(/./gsu)].map(({ index }) => index);
  const place = (offset) => (places ? (places[offset] ?? text.length) : offset);
  return {
    ...record,
    text,
    spans: spans.map(({ start, length, entity }) => ({
      start: place(start),
      end: place(start + length),
      entity,
    })),
  };
}

const SENTENCE_END =
  /(?<!\b(?:al|vs|cf|ca|cv|pv|sp|spp|var|Figs?|No|St|e\.g|i\.e))[.?!]["'”’)\]]*\s+(?=[("“]?(?:\p{Lu}|\d|\p{Ll}{1,3}-?[\p{Lu}\d]))/gu;

// The start and end of each sentence. The title is one, and no sentence ends inside a span.
function sentencesOf({ title, text, spans }) {
  const cuts = [...text.matchAll(SENTENCE_END)]
    .map((match) => match.index + match[0].length)
    .filter(
      (cut) => cut > title.length + 1 && !spans.some(({ start, end }) => start < cut && cut < end),
    );
  const starts = [0, title.length + 1, ...cuts];
  return starts.map((start, i) => ({ start, end: starts[i + 1] ?? text.length }));
}

// A stretch of text with `draw(span, words)` for each span. Of two that overlap, the first listed wins.
function marked(text, { start, end }, spans, draw) {
  const taken = new Uint8Array(end - start);
  const kept = spans.filter((span) => {
    const place = [span.start - start, span.end - start];
    return (
      span.start >= start &&
      span.end <= end &&
      !taken.subarray(...place).includes(1) &&
      taken.fill(1, ...place)
    );
  });
  let done = start;
  const drawn = kept
    .sort((a, b) => a.start - b.start)
    .flatMap((span) => [
      text.slice(done, span.start),
      draw(span, text.slice(span.start, (done = span.end))),
    ]);
  return [...drawn, text.slice(done, end)];
}

// The text around the first of these words, with all of them marked.
function excerpt(text, words) {
  const found = words.length
    ? [...text.matchAll(new RegExp(words.map(literally).join("|"), "gi"))]
    : [];
  if (found.length === 0) return null;
  const spans = found.map((match) => ({ start: match.index, end: match.index + match[0].length }));
  const start = text.lastIndexOf(" ", spans[0].start - 80) + 1;
  const end = Math.max(spans[0].end, text.lastIndexOf(" ", spans[0].end + 120));
  return html`…${marked(text, { start, end }, spans, (_, words) => html`<mark>${words}</mark>`)}…`;
}

const colourOf = ({ kind, type }) => (kind === "concept" ? type || "other" : kind);

const citation = ({ id, year }) => `${id}${year ? ` · ${year}` : ""}`;

// The sentence behind a suggestion or a ranking, with the gene's name marked in it.
function Evidence({ sentence, gene, alias, documents }) {
  const cited = documents.filter(Boolean);
  const { value: found } = useLoaded(async () => {
    const [entity, ...abstracts] = await Promise.all([
      findNumber("gene", gene),
      ...cited.map((id) => findNumber("abstract", id)),
    ]);
    for (const number of abstracts.filter((number) => sentence && number !== undefined)) {
      const abstract = await loadAbstract(number - kindNamed("abstract").first);
      const start = abstract.text.indexOf(sentence);
      if (start >= 0)
        return {
          ...abstract,
          start,
          spans: abstract.spans.filter((span) => span.entity === entity),
        };
    }
    return null;
  }, [sentence, gene]);
  const mark = (_, words) => html`<mark data-type="gene">${words}</mark>`;
  const at = alias && sentence ? sentence.toLowerCase().indexOf(alias.toLowerCase()) : -1;
  const drawn = found?.spans.length
    ? marked(
        found.text,
        { start: found.start, end: found.start + sentence.length },
        found.spans,
        mark,
      )
    : marked(
        sentence ?? "",
        { start: 0, end: sentence?.length ?? 0 },
        at < 0 ? [] : [{ start: at, end: at + alias.length }],
        mark,
      );
  const source = (id) =>
    html`<${Link} kind="abstract" id=${id} options=${{ focus: `gene:${gene}` }} />`;
  const own = found?.id ?? cited[0];
  const more = cited.filter((id) => id !== own).map(source);
  return html`<span class="sentence">${drawn}</span> <small>${source(own)}${more.length > 0 && html`; see also ${joined(more)}`}</small>`;
}

// PubTator's four main types are marked from the start. The rest wait for a tick.
const MARKED_AT_FIRST = ["gene", "chemical", "disease", "organism"];
const KIND_PRIORITY = ["gene", "concept", "compound", "term", "acronym"];

function AbstractPage({ entity: record }) {
  const { options } = currentView();
  const { value: abstract } = useLoaded(() => loadAbstract(record.row), []);
  const isNamed = (entity) => ["gene", "concept"].includes(kindOf(entity).kind);
  const layers = options.show === undefined ? MARKED_AT_FIRST : options.show.split(",");
  // Terms and compounds are many, so their names are looked up only when they are marked.
  const { value } = useLoaded(async () => {
    if (!abstract) return null;
    const focus = options.focus && (await findNumber(...options.focus.split(/:(.*)/s, 2)));
    const wanted = (entity) =>
      isNamed(entity) || entity === focus || layers.includes(kindOf(entity).kind);
    return {
      focus,
      known: await describeEntities(abstract.spans.map(({ entity }) => entity).filter(wanted)),
    };
  }, [abstract, options.show, options.focus]);
  if (!value) return null;

  const { focus, known } = value;
  const layerOf = ({ entity }) =>
    known.has(entity) ? colourOf(known.get(entity)) : kindOf(entity).kind;
  const rank = (span) =>
    span.entity === focus ? -1 : KIND_PRIORITY.indexOf(kindOf(span.entity).kind);
  const visible = abstract.spans
    .filter(
      (span) => known.has(span.entity) && (span.entity === focus || layers.includes(layerOf(span))),
    )
    .sort((a, b) => rank(a) - rank(b) || b.end - b.start - (a.end - a.start));
  const draw = ({ entity }, words) => {
    const found = known.get(entity);
    // The list beside the text has the same links, for the keyboard.
    return html`<a href=${address(found.kind, found.id)} tabindex="-1" title=${`${found.name} (${colourOf(found)})`}
      ><mark data-type=${colourOf(found)} class=${entity === focus ? "focus" : ""}>${words}</mark></a>`;
  };
  const place = (layer) =>
    MARKED_AT_FIRST.includes(layer)
      ? MARKED_AT_FIRST.indexOf(layer)
      : 10 + KIND_PRIORITY.indexOf(layer);
  const groups = [...Map.groupBy(abstract.spans, layerOf)].sort(
    ([a], [b]) => place(a) - place(b) || a.localeCompare(b),
  );
  const toggle = (layer, on) =>
    change({
      show:
        (on ? [...layers, layer] : layers.filter((other) => other !== layer)).join(",") || "none",
    });
  const members = (spans) =>
    [...Map.groupBy(spans, ({ entity }) => entity)]
      .filter(([entity]) => known.has(entity))
      .sort((a, b) => b[1].length - a[1].length)
      .map(
        ([entity, { length }]) =>
          html`<li><${Link} ...${known.get(entity)}>${known.get(entity).name}<//> <small>${length}</small></li>`,
      );
  const { text, title } = abstract;
  document.title = `${title || abstract.id} · medsift`;

  return html`<div class="reader">
    <article>
      <header class="heading">
        ${title && html`<p class="kicker">Abstract ${citation(abstract)}</p>`}
        <h1>${title ? marked(text, { start: 0, end: title.length }, visible, draw) : `Abstract ${citation(abstract)}`}</h1>
        <p class="links"><${Outside} kind="abstract" id=${abstract.id} /></p>
      </header>
      <p class="abstract">${marked(text, { start: title.length + 1, end: text.length }, visible, draw)}</p>
      <${Facts} facts=${[["Indexed under", few(abstract.mesh, 30)]]} />
    </article>
    <aside aria-label="Found in this abstract">
      <h2>Found in this abstract</h2>
      ${groups.length === 0 && html`<p class="empty">Nothing.</p>`}
      ${groups.map(
        ([layer, spans]) => html`<div class="layer" key=${layer}>
        <${Flag} checked=${layers.includes(layer)} onChange=${(on) => toggle(layer, on)}>
          <${Tag} type=${layer} /> <small>${spans.length}</small>
        <//>
        ${layers.includes(layer) && html`<ul>${members(spans)}</ul>`}
      </div>`,
      )}
    </aside>
  </div>`;
}
