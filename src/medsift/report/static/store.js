// Reads the tables that report/pieces.py wrote, a piece at a time. STUDY describes them.
"use strict";

const CACHE_BYTES = 150e6;
const PIECES_AT_ONCE = 8;
const cachedPieces = new Map(); // The least recently used comes first.
const arrivals = new Map();
let cachedBytes = 0;

// A page opened from disk may not fetch files, but it may run them. Each piece calls this.
function piece(name, base64) {
  arrivals.get(name)?.(base64);
}

function loadScript(path) {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path });
    script.onload = () => resolve(script.remove());
    script.onerror = () =>
      reject(
        new Error(`${path.split("?")[0]} is missing. Copy or unzip the whole explorer folder.`),
      );
    document.head.append(script);
  });
}

async function readPiece(name, version) {
  let base64;
  arrivals.set(name, (text) => (base64 = text));
  await loadScript(`data/${name}.js?${version}`).finally(() => arrivals.delete(name));
  const binary = atob(base64);
  const packed = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
  const stream = new Response(packed).body.pipeThrough(new DecompressionStream("gzip"));
  const bytes = await new Response(stream).arrayBuffer();
  const arrow = fl.tableFromIPC(bytes);
  const columns = {};
  return {
    bytes: bytes.byteLength,
    column: (name) => (columns[name] ??= arrow.getChild(name).toArray()),
    cells: (name) => columns[name] ?? arrow.getChild(name), // Decodes only those asked for by `at`.
  };
}

function cachedPiece(name, version) {
  let entry = cachedPieces.get(name);
  if (!entry) {
    entry = { bytes: 0, loaded: readPiece(name, version) };
    entry.loaded.then(
      ({ bytes }) => {
        cachedBytes += entry.bytes = bytes;
        for (const [oldest, { bytes }] of cachedPieces) {
          if (cachedBytes <= CACHE_BYTES) break;
          if (bytes && cachedPieces.delete(oldest)) cachedBytes -= bytes;
        }
      },
      () => cachedPieces.delete(name),
    );
  }
  cachedPieces.delete(name);
  cachedPieces.set(name, entry);
  return entry.loaded;
}

const upTo = (stop, start = 0) => Array.from({ length: stop - start }, (_, i) => start + i);

const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"); // In a regular expression.

// The first place in a sorted list at which `isPast` holds.
function bisect(list, isPast) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isPast(list[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

// Orders text by code point, as the database that sorted the keys does.
function compareKeys(a, b) {
  if (typeof a === "number") return a - b;
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  return (a.codePointAt(i) ?? -1) - (b.codePointAt(i) ?? -1);
}

// A table's columns are stored in parts, so that long texts are read only for the rows on show.
// A `task` has a `signal` that stops the work and a `progress` callback.
class Table {
  constructor(description) {
    Object.assign(this, description); // rows, parts, version, choices and, if sorted by a key, keys
    this.columns = this.parts.flatMap((part) => part.columns);
  }

  has(column) {
    return this.columns.includes(column) && !this.empty?.includes(column);
  }

  piece(part, number) {
    return cachedPiece(`${part.folder}/${number}`, this.version);
  }

  async visit(part, numbers, visitor, task) {
    for (let done = 0; done < numbers.length; done += PIECES_AT_ONCE) {
      task?.signal.throwIfAborted();
      task?.progress(done / numbers.length);
      const some = numbers.slice(done, done + PIECES_AT_ONCE);
      const pieces = await Promise.all(some.map((number) => this.piece(part, number)));
      pieces.forEach((piece, i) => visitor(piece, some[i]));
    }
  }

  // Calls `visitor(row, ...cells)` for every row. The columns belong to one part.
  scan(columns, visitor, task) {
    const part = this.parts.find((part) => part.columns.includes(columns[0]));
    const visitPiece = (piece, number) => {
      const [first, second, third] = columns.map((column) => piece.column(column));
      for (let i = 0; i < first.length; i++)
        visitor(number * part.size + i, first[i], second?.[i], third?.[i]);
    };
    return this.visit(part, upTo(Math.ceil(this.rows / part.size)), visitPiece, task);
  }

  // These rows, as objects that also hold their number as `row`.
  async get(rows, columns = this.columns, task) {
    const found = Array.from(rows, (row) => ({ row }));
    const fill = (part) => {
      const wanted = part.columns.filter((column) => columns.includes(column));
      const byPiece = Map.groupBy(wanted.length ? found : [], ({ row }) =>
        Math.floor(row / part.size),
      );
      const visitPiece = (piece, number) => {
        for (const column of wanted) {
          const cells = piece.cells(column);
          for (const each of byPiece.get(number)) each[column] = cells.at(each.row % part.size);
        }
      };
      return this.visit(part, [...byPiece.keys()], visitPiece, task);
    };
    await Promise.all(this.parts.map(fill));
    return found;
  }

  head(count, columns) {
    return this.get(upTo(Math.min(count, this.rows)), columns);
  }

  // In a table sorted by its `key` column, the pieces that may hold keys from `low` to `high`.
  piecesBetween(low, high) {
    const first = Math.max(0, bisect(this.keys, (key) => compareKeys(key, low) >= 0) - 1);
    return upTo(
      bisect(this.keys, (key) => compareKeys(key, high) > 0),
      first,
    );
  }

  // Calls `visitor(piece, start, stop)` for the rows with keys from `low` to `high`.
  scanBetween(low, high, visitor, task) {
    const visitPiece = (piece) => {
      const keys = piece.column("key");
      const start = bisect(keys, (key) => compareKeys(key, low) >= 0);
      visitor(
        piece,
        start,
        bisect(keys, (key) => compareKeys(key, high) > 0),
      );
    };
    return this.visit(this.parts[0], this.piecesBetween(low, high), visitPiece, task);
  }

  async between(low, high = low, task) {
    const found = [];
    const collect = (piece, start, stop) => {
      const columns = this.columns.map((name) => [name, piece.cells(name)]);
      for (let i = start; i < stop; i++) {
        const row = {};
        for (const [name, cells] of columns) row[name] = cells.at(i);
        found.push(row);
      }
    };
    await this.scanBetween(low, high, collect, task);
    return found;
  }

  // The numbers of the rows that pass every test and hold every word, in the order asked for.
  async select({ tests = [], words = [], searched = [], sort, descending }, task) {
    const failed = new Uint8Array(this.rows);
    for (const { columns, test } of tests) {
      await this.scan(columns, (row, ...cells) => (failed[row] ||= !test(...cells)), task);
    }
    const patterns = words.slice(0, 30).map((word) => new RegExp(literally(word), "i"));
    const seen = new Uint32Array(this.rows); // A bit per word.
    const note = (row, cell) => {
      if (failed[row] || cell === null) return;
      patterns.forEach((pattern, bit) => (seen[row] |= pattern.test(cell) << bit));
    };
    for (const column of patterns.length ? searched : []) await this.scan([column], note, task);
    const rows = [];
    for (let row = 0; row < this.rows; row++) {
      if (!failed[row] && seen[row] === 2 ** patterns.length - 1) rows.push(row);
    }
    return sort ? this.sorted(rows, sort, descending, task) : rows;
  }

  // Empty cells come last either way, and ties keep their order.
  async sorted(rows, column, descending, task) {
    const cells = new Array(this.rows);
    const keep = (row, cell) => (cells[row] = typeof cell === "string" ? alphabetical(cell) : cell);
    await this.scan([column], keep, task);
    const sign = descending ? -1 : 1;
    const filled = rows.filter((row) => cells[row] !== null && cells[row] !== "");
    filled.sort((a, b) => (cells[a] < cells[b] ? -sign : cells[a] > cells[b] ? sign : 0));
    return filled.concat(rows.filter((row) => cells[row] === null || cells[row] === ""));
  }
}

// Puts PIN2 before PIN10, many times faster than Intl.Collator does.
const alphabetical = (text) =>
  text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(10, "0"));

// Rows that the page has worked out itself, to be filtered, sorted and saved like any others.
class MemoryTable extends Table {
  constructor(records, columns) {
    super({ rows: records.length, parts: [{ columns, size: records.length || 1 }] });
    this.records = records;
  }

  async piece() {
    const column = (name) => this.records.map((record) => record[name]);
    return { column, cells: column };
  }
}

const TABLES = Object.fromEntries(
  Object.entries(STUDY.tables).map(([name, description]) => [name, new Table(description)]),
);

// Whatever has a page is an entity. Entities are numbered through their tables, one after another.
const KINDS = STUDY.kinds; // [{kind, table, first}]
const kindNamed = (name) => KINDS.find(({ kind }) => kind === name);
const kindOf = (entity) => KINDS[bisect(KINDS, ({ first }) => first > entity) - 1];

async function describeEntities(entities, columns = ["id", "name", "type", "documents", "_usual"]) {
  const described = new Map();
  const describe = async ([{ kind, table, first }, members]) => {
    for (const row of await TABLES[table].get(
      members.map((entity) => entity - first),
      columns,
    )) {
      described.set(first + row.row, {
        ...row,
        name: row.name ?? row.id,
        kind,
        entity: first + row.row,
      });
    }
  };
  await Promise.all([...Map.groupBy(new Set(entities), kindOf)].map(describe));
  return described;
}

async function findNumber(kind, id) {
  const hits = await TABLES.addresses.between(id ?? "");
  return hits.find(({ entity }) => kindOf(entity).kind === kind)?.entity;
}

// The whole row of the entity with this id, or null.
async function findEntity(kind, id) {
  const entity = await findNumber(kind, id);
  if (entity === undefined) return null;
  return (await describeEntities([entity], TABLES[kindOf(entity).table].columns)).get(entity);
}
