// The reader's choices. This runs before the first paint, so that the wrong theme never flashes.
/* exported settings, switchTheme */
"use strict";

// A browser may refuse storage, above all to a file. A choice then lasts until the page closes.
const settings = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(`craftbox-guide:${key}`);
    } catch {
      return null;
    }
  },

  /** @param {string} key @param {string} value */
  set(key, value) {
    try {
      localStorage.setItem(`craftbox-guide:${key}`, value);
    } catch {
      // See above.
    }
  },
};

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  settings.set("theme", dataset.theme);
}

document.documentElement.dataset.theme = settings.get("theme") ?? "";
