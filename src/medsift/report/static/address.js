// The view lives in the address, as #/page/id?name=value, so Back, reload and bookmarks all work.
"use strict";

function currentView() {
  const [, page, id, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return {
    page: page || "overview",
    // As a query, since that never throws on a stray percent sign.
    id: new URLSearchParams(`id=${id.replace(/[+&]/g, encodeURIComponent)}`).get("id"),
    options: Object.fromEntries(new URLSearchParams(query)),
  };
}

function address(page, id = "", options = {}) {
  const query = String(new URLSearchParams(Object.entries(options).filter(([, value]) => value)));
  return `#/${page}${id && "/" + encodeURIComponent(id)}${query && "?" + query}`;
}

// The present address with some options changed. An empty value removes its option.
function changedAddress(changes) {
  const { page, id, options } = currentView();
  return address(page, id, { ...options, ...changes });
}

let lastTypedIn = null;

// What is typed into one box in one go makes one step of history, not one per letter.
function go(target, typedIn = null) {
  const replace = typedIn !== null && typedIn === lastTypedIn;
  history[replace ? "replaceState" : "pushState"](null, "", target);
  dispatchEvent(new Event("viewchange"));
  lastTypedIn = typedIn;
}

const change = (changes, typedIn) => go(changedAddress(changes), typedIn);

addEventListener("focusout", () => (lastTypedIn = null));
addEventListener("hashchange", () => {
  lastTypedIn = null;
  dispatchEvent(new Event("viewchange"));
});
