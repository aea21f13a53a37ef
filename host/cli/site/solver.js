// Asks the library itself for trees and rates. It is compiled to WebAssembly, and runs in a worker so that the page stays responsive.
/* exported showAnswer, showAtOnce */
"use strict";

/** The worker's whole program. It is passed as text, since a page in a folder may not start a worker from a file. */
function work() {
  /** @param {string} base64 */
  const bytesOf = (base64) => {
    const text = atob(base64);
    return new Uint8Array(text.length).map((_, place) => text.charCodeAt(place));
  };
  /** @type {PlannerExports} */
  let planner;
  /** @param {Uint8Array} bytes */
  const write = (bytes) => {
    const address = planner.buffer(bytes.length) >>> 0;
    new Uint8Array(planner.memory.buffer, address).set(bytes);
  };
  /** @param {PlannerFile} file */
  const start = ({ code, catalog }) => {
    // It needs nothing of the system, so each import does nothing and reports success.
    const system = new Proxy({}, { get: () => () => 0 });
    const instance = new WebAssembly.Instance(new WebAssembly.Module(bytesOf(code)), { wasi_snapshot_preview1: system });
    planner = /** @type {PlannerExports} */ (instance.exports);
    write(bytesOf(catalog));
    planner.load();
  };
  onmessage = ({ data: { file, question } }) => {
    if (file) start(file);
    write(new TextEncoder().encode(JSON.stringify(question)));
    const length = planner.ask() >>> 0;
    const address = planner.buffer(length) >>> 0;
    postMessage(JSON.parse(new TextDecoder().decode(new Uint8Array(planner.memory.buffer, address, length))));
  };
}

/** The page's policy lets only this make a script's address, and it is given no text from the pack or the link. */
const scriptAddresses = window.trustedTypes?.createPolicy("solver", { createScriptURL: (address) => address });
/** @param {string} address */
const trusted = (address) => scriptAddresses?.createScriptURL(address) ?? address;

/** It is large, so it is loaded only when it is needed. @returns {Promise<PlannerFile | undefined>} */
function loadPlannerFile() {
  return new Promise((done) => {
    const script = document.createElement("script");
    script.onload = script.onerror = () => done(window.CRAFTBOX_PLANNER);
    script.src = trusted("planner.js");
    document.head.append(script);
  });
}

/** @type {Worker | undefined} */
let worker;

/** @param {object} question @returns {Promise<{ error?: string }>} */
async function askWorker(question) {
  const file = worker ? undefined : (window.CRAFTBOX_PLANNER ?? (await loadPlannerFile()));
  if (!worker && !file) return { error: "the file planner.js is missing or cut short; run `craftbox guide` again" };
  const asked = (worker ??= new Worker(trusted(URL.createObjectURL(new Blob([`(${work})()`], { type: "text/javascript" })))));
  return new Promise((done) => {
    asked.onmessage = ({ data }) => done(data);
    asked.onerror = (event) => {
      asked.terminate();
      worker = undefined;
      done({ error: `the planner has failed: ${event.message}` });
    };
    asked.postMessage({ file, question });
  });
}

/** Only the latest question is worth answering. @type {Asked | undefined} */
let latestQuestion;
let isAnswering = false;

/** @param {HTMLElement} target @param {Child} content */
function showAtOnce(target, content) {
  const focusedId = target.contains(document.activeElement) ? document.activeElement?.id : undefined;
  latestQuestion = undefined;
  fill(target, content);
  target.removeAttribute("aria-busy");
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
}

/**
 * Fills `target` from the answer, or with the reason that there is none. Until then it keeps what it has.
 * @param {HTMLElement} target @param {object} question @param {(answer: never) => Child} draw
 */
async function showAnswer(target, question, draw) {
  latestQuestion = { target, question, draw };
  target.setAttribute("aria-busy", "true");
  if (!target.hasChildNodes()) fill(target, el("p", "empty", "Working it out…"));
  while (latestQuestion && !isAnswering) {
    /** @type {Asked} */
    const asked = latestQuestion;
    isAnswering = true;
    const answer = await askWorker(asked.question);
    isAnswering = false;
    if (asked !== latestQuestion) continue;
    const reason = answer.error?.replaceAll("`", "").replace(/^./, (first) => first.toUpperCase());
    showAtOnce(asked.target, reason ? el("p", { class: "empty", role: "alert" }, `${reason}.`) : asked.draw(/** @type {never} */ (answer)));
  }
}
