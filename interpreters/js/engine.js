// What the SDK needs of its engine, for scripts. It stands in for sdk/js/src/engine.js.

import * as host from "craftbox:script/host";
import { innermostFrame, plainThrowFrames } from "craftbox:script/natives";
import { headline } from "./values.js";

/** A line of an Error's stack: `at name (file:line:column)`, or `at file:line:column` if the parser threw it. */
const FRAME = /^ +at (?:(.*?) \((.*):(\d+):\d+\)|(.*):(\d+):\d+)$/;

export const { define, write } = host;

export function noteSite() {
  const [file, line] = innermostFrame().split("\t");
  if (file) host.at(file, Number(line));
}

/** The frames that may be the mod's. @param {unknown} error */
function framesOf(error) {
  const lines = error instanceof Error ? String(error.stack).split("\n") : [];
  return lines.flatMap((text) => {
    const [, name = "", calledFile, calledLine, parsedFile, parsedLine] = FRAME.exec(text) ?? [];
    const file = calledFile ?? parsedFile;
    if (file === undefined || /^[/<]/.test(file)) return [];
    const shown = name.startsWith("<") ? "" : name;
    return [{ isParsed: parsedFile !== undefined, text: `${file}\t${calledLine ?? parsedLine}\t${shown}\n` }];
  });
}

/** @type {(thrown: unknown, site?: Error) => never} */
export const report = (thrown, site) => {
  const frames = framesOf(thrown);
  const own = thrown instanceof Error ? frames.map((frame) => frame.text).join("") : plainThrowFrames();
  const place = own || (framesOf(site)[0]?.text ?? "");
  const isSyntaxError = thrown instanceof SyntaxError && frames[0]?.isParsed === true;
  return host.fail(isSyntaxError, headline(thrown).toWellFormed(), place.toWellFormed());
};
