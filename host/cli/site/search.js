// Finds items by the rules of the library's `Guide::search`.
/* exported searchItems, prepareSearch */
"use strict";

/** @type {string[] | undefined} */
let lowerNames;

function prepareSearch() {
  return (lowerNames ??= guide.items.map((_, item) => itemName(item).toLowerCase()));
}

/** @param {string} word @param {string[]} names @returns {(item: number) => boolean} */
function matcherOf(word, names) {
  const part = word.slice(1);
  if (word.startsWith("#")) {
    const isTagged = new Uint8Array(names.length);
    for (const [id, items] of guide.tags) {
      if (id.includes(part)) items.forEach((item) => (isTagged[item] = 1));
    }
    return (item) => isTagged[item] === 1;
  }
  if (word.startsWith("@")) {
    const isMeant = guide.mods.map((mod) => mod.id.includes(part));
    return (item) => isMeant[guide.items[item][2]];
  }
  return (item) => names[item].includes(word) || itemId(item).includes(word);
}

/** The items that meet every word: names that start with the query first, then the shortest. @param {string} text */
function searchItems(text) {
  const query = text.trim().toLowerCase();
  const names = prepareSearch();
  const matchers = query.split(/\s+/).map((word) => matcherOf(word, names));
  // Buckets, since one letter can match every item and a comparison sort of those would be felt.
  /** @type {number[][][]} */
  const ranks = [[], []];
  for (let item = 0; item < names.length; item++) {
    if (matchers.every((matches) => matches(item))) {
      (ranks[names[item].startsWith(query) ? 0 : 1][names[item].length] ??= []).push(item);
    }
  }
  return ranks.flat(2);
}
