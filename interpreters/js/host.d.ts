// The modules that only the interpreter's own JavaScript imports.

/** interpreters/wit describes these. */
declare module "craftbox:script/host" {
  function mainFile(): string;
  function source(path: string): Uint8Array;
  function at(file: string, line: number): void;
  function define(content: Wit.Nodes): void;
  function write(isError: boolean, text: Uint8Array): void;
  function fail(isSyntaxError: boolean, message: string, frames: string): never;
}

/** main.c defines these. */
declare module "craftbox:script/natives" {
  function runJobs(): void;
  function innermostFrame(): string;
  function plainThrowFrames(): string;
  function decode(bytes: Uint8Array): string;
  function random(): number;
}
