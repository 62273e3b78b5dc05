/* global document, history, location */
"use strict";

const form = /** @type {HTMLFormElement} */ (document.getElementById("filter"));
const nothing = /** @type {HTMLElement} */ (document.getElementById("nothing"));

/** @param {Element | null} element */
const textOf = (element) => (element?.textContent ?? "").toLowerCase();

const specs = [.../** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".spec"))].map((element) => ({
  element,
  startsOpen: element.open,
  text: [...element.querySelectorAll("h2, summary > code")].map(textOf).join(" "),
  categories: [...element.querySelectorAll("section")].map((section) => ({
    section,
    text: textOf(section.firstElementChild),
    rows: [...section.querySelectorAll("li")].map((row) => ({ row, text: textOf(row) })),
  })),
}));

/** Shows the results that have the chosen status and every word of the filter. */
function applyFilter() {
  const choices = new FormData(form);
  const status = String(choices.get("status"));
  const words = String(choices.get("text")).toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {(element: Element, text: string) => boolean} */
  const matches = (element, text) => (!status || element.classList.contains(status)) && words.every((word) => text.includes(word));

  for (const spec of specs) {
    for (const category of spec.categories) {
      for (const { row, text } of category.rows) {
        row.hidden = !matches(row, `${spec.text} ${category.text} ${text}`);
      }
      category.section.hidden = category.rows.every(({ row }) => row.hidden);
    }
    spec.element.hidden = spec.categories.length > 0
      ? spec.categories.every(({ section }) => section.hidden)
      : !matches(spec.element, spec.text);
    spec.element.open = spec.startsOpen || words.length > 0 || status === "skip";
  }
  nothing.hidden = specs.some(({ element }) => !element.hidden);
}

// The address keeps the filter, so that a link can point at one failure.
form.addEventListener("input", () => {
  history.replaceState(null, "", `#${new URLSearchParams([...new FormData(form)].map(([name, choice]) => [name, String(choice)]))}`);
  applyFilter();
});
for (const [name, choice] of new URLSearchParams(location.hash.slice(1))) {
  const control = form.elements.namedItem(name);
  if (control && "value" in control) control.value = choice;
}
applyFilter();
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
