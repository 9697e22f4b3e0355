// A table that can be filtered, sorted, paged and saved. On a phone, each row becomes a card.
"use strict";

// A list (see lists.js) has a `table`, a `noun` for its rows, and:
//   columns   {key, label, hint, digits, cell(row), unsorted, wide}; one that the table lacks is left out
//   searched  the columns that the filter box looks in
//   filters   {name, label, columns, test(value, ...cells), options}; without `options`, a checkbox
// `within` is a {column, value} that every row shown has. Tables that share a page need a `prefix`.
function DataTable({
  list,
  table = TABLES[list.table],
  within,
  hide = [],
  prefix = "",
  size = 25,
  empty,
}) {
  const { options } = currentView();
  const option = (name) => options[prefix + name] ?? "";
  const set = (changes, typedIn) => {
    const named = Object.entries({ page: "", ...changes }).map(([name, value]) => [
      prefix + name,
      value,
    ]);
    change(Object.fromEntries(named), typedIn);
  };
  const columns = list.columns.filter(({ key }) => table.has(key) && !hide.includes(key));
  const filters = (list.filters ?? []).filter(
    ({ name, columns, options }) =>
      columns.every((column) => table.has(column) && !hide.includes(column)) &&
      (!options || options(table).length > 1 || option(name)),
  );
  const active = filters.filter(({ name }) => option(name));
  const sort = columns.find(
    ({ key, unsorted }) => !unsorted && key === option("sort").replace(/^-/, ""),
  )?.key;
  const descending = option("sort").startsWith("-");
  const words = option("filter").split(/\s+/).filter(Boolean);

  const select = async (task) => {
    const fixed = within
      ? [{ columns: [within.column], test: (cell) => cell === within.value }]
      : [];
    const chosen = active.map(({ name, columns, test }) => {
      const value = option(name);
      return { columns, test: (...cells) => test(value, ...cells) };
    });
    const searched = list.searched.filter((column) => table.has(column));
    const rows = await table.select(
      { tests: [...fixed, ...chosen], words, searched, sort, descending },
      task,
    );
    const narrowed = chosen.length + words.length > 0;
    return {
      table,
      rows,
      whole: narrowed ? (await table.select({ tests: fixed }, task)).length : rows.length,
    };
  };
  const asked = JSON.stringify([
    within,
    words,
    sort,
    descending,
    active.map(({ name }) => [name, option(name)]),
  ]);
  const selection = useLoaded(select, [table, asked]);
  const paging = pageOf(selection.value?.rows ?? [], prefix + "page", size);
  const page = useLoaded(
    async () =>
      selection.value && {
        ...selection.value,
        paging,
        records: await selection.value.table.get(paging.shown),
      },
    [selection.value, paging.page],
  );
  if (page.value?.whole === 0)
    return html`<p class="empty">${empty ?? `There are no ${list.noun[1]}.`}</p>`;

  const { rows, whole, records } = page.value ?? {};
  const isShort =
    (within && !(whole > 15) && active.length + words.length === 0) || !list.searched.length;
  const status =
    !page.value || (selection.loading && selection.progress)
      ? `Reading… ${selection.progress ? percent(selection.progress) : ""}`
      : `${rows.length < whole ? number(rows.length) + " of " : ""}${counted(whole, ...list.noun)}`;
  const sortBy = ({ key, digits }) => {
    const downwards = sort === key ? !descending : digits !== undefined;
    set({ sort: (downwards ? "-" : "") + key });
  };
  const header = (column) => html`<th scope="col" class=${cellClass(column)} title=${column.hint}
    aria-sort=${sort === column.key ? (descending ? "descending" : "ascending") : undefined}>
    ${column.unsorted ? column.label : html`<button onClick=${() => sortBy(column)}>${column.label}</button>`}
  </th>`;
  const explained = columns.filter(({ hint }) => hint);

  return html`<div class="paged" data-list=${list.table}>
    ${
      !isShort &&
      html`<div class="controls">
      <input type="search" placeholder=${list.placeholder ?? `Filter ${list.noun[1]}`} aria-label=${`Filter ${list.noun[1]}`}
        value=${option("filter")} onInput=${(event) => set({ filter: event.target.value }, event.target)} />
      ${filters.map(({ name, label, options }) =>
        options
          ? html`<${Choice} label=${label} value=${option(name)} options=${[["", "Any"], ...options(table)]}
              onChange=${(value) => set({ [name]: value })} />`
          : html`<${Flag} checked=${!!option(name)} onChange=${(on) => set({ [name]: on && "yes" })}>${label}<//>`,
      )}
      <span class="phone-only"><${Choice} label="Order" value=${sort ? option("sort") : ""}
        options=${sortOptions(columns)} onChange=${(sort) => set({ sort })} /></span>
    </div>`
    }
    <div class="status">
      <output>${status}</output>
      ${
        active.length + words.length > 0 &&
        html`<button class="plain" onClick=${() => set(Object.fromEntries(["filter", ...active.map(({ name }) => name)].map((name) => [name, ""])))}>Clear filters</button>`
      }
      ${rows?.length > 0 && html`<${SaveButtons} table=${page.value.table} rows=${rows} name=${list.table} headers=${list.headers} />`}
    </div>
    ${rows?.length === 0 && html`<p class="empty">Nothing matches. All ${counted(whole, ...list.noun)} were checked.</p>`}
    ${
      rows?.length > 0 &&
      html`<table>
        <thead><tr>${columns.map(header)}</tr></thead>
        <tbody>${records.map(
          (record) =>
            html`<tr key=${record.row}>${columns.map(
              (column) =>
                html`<td class=${cellClass(column)} data-label=${column.label}>${drawCell(column, record)}</td>`,
            )}</tr>`,
        )}</tbody>
      </table>
      <${Pager} ...${page.value.paging} />`
    }
    ${!within && explained.length > 0 && html`<div class="legend"><${Facts} facts=${explained.map(({ label, hint }) => [label, hint])} /></div>`}
  </div>`;
}

const cellClass = ({ digits, wide }) =>
  digits !== undefined ? "number" : wide ? "wide" : undefined;

function drawCell({ key, digits, cell }, record) {
  if (cell) return cell(record);
  return digits === undefined ? record[key] : number(record[key], digits);
}

const sortOptions = (columns) => [
  ["", "Standard"],
  ...columns
    .filter(({ unsorted }) => !unsorted)
    .flatMap(({ key, label, digits }) =>
      digits === undefined
        ? [
            [key, `${label}, A to Z`],
            [`-${key}`, `${label}, Z to A`],
          ]
        : [
            [`-${key}`, `${label}, highest first`],
            [key, `${label}, lowest first`],
          ],
    ),
];
