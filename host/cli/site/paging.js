// Shows a part of a long list, so that no page grows with the pack.
/* exported paged, growing */
"use strict";

/**
 * The page of `list` that the address names under `key`, and the controls that turn it, which wrap around.
 * @template T @param {T[]} list @param {number} size @param {string} key @param {string} label
 */
function paged(list, size, key, label) {
  const pages = Math.ceil(list.length / size);
  /** @param {string | undefined} text */
  const pageOf = (text) => Math.max(1, Math.min(pages, Math.trunc(Number(text)) || 1));
  const page = pageOf(here[key]);
  /** @param {number} next */
  const turnTo = (next) => {
    amend({ [key]: next === 1 ? undefined : String(next) });
    byId("status").textContent = `${label}: page ${next} of ${pages}`;
  };

  const field = el("input", { id: `${key}-number`, value: String(page), inputmode: "numeric", "aria-label": "Page" });
  // Pressing a button takes the focus from the field. Turning then would remove the button before its click.
  let isPressed = false;
  const turnToTyped = () => field.isConnected && !isPressed && turnTo(pageOf(field.value));
  // Later, since a change also comes as the field loses focus, when it may not be removed.
  field.addEventListener("change", () => setTimeout(turnToTyped));
  field.addEventListener("focus", () => field.select());
  const pager = el(
    "nav",
    { class: "pager", "aria-label": label },
    button({ id: `${key}-previous`, class: "previous", "aria-label": "Previous page" }, () => turnTo(pageOf(field.value) - 1 || pages)),
    styled(field, { digits: String(pages).length }),
    el("span", "", `of ${numeral(pages)}`),
    button({ id: `${key}-next`, class: "next", "aria-label": "Next page" }, () => turnTo((pageOf(field.value) % pages) + 1)),
  );
  pager.addEventListener("pointerdown", (event) => {
    isPressed = event.target !== field;
    addEventListener("pointerup", () => (isPressed = false), { once: true });
  });
  const start = (page - 1) * size;
  return { shown: list.slice(start, start + size), start, pager: pages > 1 && pager, turnTo };
}

/**
 * Fills `parent` with the first entries of `list`, and a button for more.
 * @template T @param {HTMLElement} parent @param {T[]} list @param {number} size @param {(each: T) => HTMLElement} draw
 */
function growing(parent, list, size, draw) {
  /** @param {number} start */
  const addFrom = (start) => {
    const [added, end] = [list.slice(start, start + size).map(draw), start + size];
    const showMore = () => {
      more.remove();
      const [first] = addFrom(end);
      (first.querySelector("a") ?? first).focus();
    };
    const more = el("li", "more", button({}, showMore, `Show more (${numeral(Math.max(0, list.length - end))} left)`));
    parent.append(...added, ...(end < list.length ? [more] : []));
    return added;
  };
  addFrom(0);
  return parent;
}
