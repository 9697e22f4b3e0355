// Saves rows as a file that a spreadsheet can open, and in which it will run nothing.
"use strict";

const EXCEL_ROWS = 200_000; // The whole workbook is built in memory.
const EXCEL_CELL = 32_767;

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

function plainCell(cell) {
  if (typeof cell === "number") return Number.isFinite(cell) ? Number(cell.toFixed(6)) : null;
  return Array.isArray(cell) ? cell.join("|") : (cell ?? null);
}

// The same rules as medsift's own TSV files.
function tsvCell(cell) {
  if (typeof cell !== "string") return cell ?? "";
  const text = cell
    .replace(/\s+/g, " ")
    .trim()
    .replace(/^[=+\-@]/, "'$&");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

const tsvLines = (rows) => rows.map((cells) => cells.map(tsvCell).join("\t") + "\n").join("");

// `headers` gives other names to some columns.
async function saveRows(table, rows, { name, format, headers = {} }, task) {
  const columns = table.columns.filter((column) => table.has(column) && !column.startsWith("_"));
  const header = columns.map((column) => headers[column] ?? column);
  const batches = [];
  const BATCH = 50_000;
  for (let done = 0; done < rows.length; done += BATCH) {
    const progress = (share) =>
      task.progress((done + share * Math.min(BATCH, rows.length - done)) / rows.length);
    const records = await table.get(rows.slice(done, done + BATCH), columns, { ...task, progress });
    const cells = records.map((record) => columns.map((column) => plainCell(record[column])));
    batches.push(format === "tsv" ? new Blob([tsvLines(cells)]) : cells);
  }
  const blob =
    format === "tsv"
      ? new Blob([tsvLines([header]), ...batches])
      : await workbook(header, batches.flat());
  download(blob, `${name}.${format}`);
}

// Text cells stay text there, so the gene SEP3 does not become a date.
async function workbook(header, rows) {
  if (!window.writeXlsxFile) await loadScript("vendor/write-excel-file.js");
  const cell = (value) => (typeof value === "string" ? value.slice(0, EXCEL_CELL) : value);
  const sheet = [
    header.map((value) => ({ value, fontWeight: "bold" })),
    ...rows.map((row) => row.map(cell)),
  ];
  return writeXlsxFile(sheet, {
    stickyRowsCount: 1,
    columns: header.map(() => ({ width: 18 })),
  }).toBlob();
}

function SaveButtons({ table, rows, name, headers, label = "Save as" }) {
  const [request, setRequest] = useState(null);
  const { loading, progress } = useLoaded(
    async (task) => request && saveRows(table, rows, { name, headers, ...request }, task),
    [request],
  );
  const button = (format, program) =>
    html`<button aria-label=${`Save ${counted(rows.length, "row")} as ${program}`} onClick=${() => setRequest({ format })}>${program}</button>`;
  return html`<span class="save">
    <span>${request && loading ? `Saving… ${percent(progress)}` : label}</span>
    ${rows.length <= EXCEL_ROWS && button("xlsx", "Excel")}${button("tsv", "TSV")}
  </span>`;
}
