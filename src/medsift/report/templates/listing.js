// Search, sort and pages for the long tables. It only moves the rows that the page came with.
"use strict";

const collator = new Intl.Collator("en", { numeric: true });

function describe(element) {
  const cells = Array.from(element.cells, (cell) => cell.textContent.trim());
  return { element, cells, text: cells.join("\n").toLowerCase() };
}

function toNumber(text) {
  const number = parseFloat(text.replaceAll(",", "").replace("−", "-"));
  return Number.isNaN(number) ? -Number.MAX_VALUE : number;
}

class Listing {
  constructor(figure) {
    this.body = figure.querySelector("tbody");
    this.headings = [...figure.querySelectorAll("thead th")];
    this.search = figure.querySelector("input[type=search]");
    this.shortcut = figure.querySelector("input[type=checkbox]");
    this.status = figure.querySelector("output");
    this.steps = [...figure.querySelectorAll("[data-step]")];
    this.pageSize = Number(figure.dataset.page);
    const waiting = figure.querySelector("template").content.children;
    this.rows = [...this.body.rows, ...waiting].map(describe);

    this.search.addEventListener("input", () => this.select());
    this.shortcut?.addEventListener("change", () => {
      const column = this.shortcut.checked ? Number(this.shortcut.dataset.column) : -1;
      this.sortBy(column, "descending");
    });
    for (const step of this.steps) {
      step.addEventListener("click", () => this.show(this.page + Number(step.dataset.step)));
    }
    this.headings.forEach((heading, column) => this.makeSortable(heading, column));
    this.select();
  }

  makeSortable(heading, column) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const first = heading.matches(".n") ? "descending" : "ascending";
      const second = first === "ascending" ? "descending" : "ascending";
      this.sortBy(column, heading.ariaSort === first ? second : first);
    });
  }

  sortBy(column, direction) {
    this.headings.forEach((heading, i) => (heading.ariaSort = i === column ? direction : null));
    this.select();
  }

  select() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    this.selected = this.rows.filter(
      ({ element, text }) =>
        words.every((word) => text.includes(word)) &&
        (!this.shortcut?.checked || element.hasAttribute("data-marked")),
    );
    const column = this.headings.findIndex((heading) => heading.ariaSort);
    if (column >= 0) {
      const heading = this.headings[column];
      const sign = heading.ariaSort === "ascending" ? 1 : -1;
      const compare = heading.matches(".n") ? (a, b) => toNumber(a) - toNumber(b) : collator.compare;
      this.selected.sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
    }
    this.show(0);
  }

  show(page) {
    const total = this.selected.length;
    const start = page * this.pageSize;
    const end = Math.min(start + this.pageSize, total);
    const [first, last, all] = [start + 1, end, total].map((n) => n.toLocaleString("en"));
    this.page = page;
    this.body.replaceChildren(...this.selected.slice(start, end).map((row) => row.element));
    this.status.value = total ? `Rows ${first} to ${last} of ${all}` : "No row matches";
    this.steps[0].disabled = start === 0;
    this.steps[1].disabled = end === total;
  }
}

document.querySelectorAll(".listing:has(table)").forEach((figure) => new Listing(figure));
