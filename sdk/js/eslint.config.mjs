import { createRequire } from "node:module";
import process from "node:process";

// check.sh installs the packages outside the repository, and says where.
const { configs } = createRequire(`${process.env.CRAFTBOX_LINT_TOOLS}/`)("@eslint/js");

export default [
  { ignores: ["**/target/", "**/.craftbox/"] },
  configs.recommended,
  {
    languageOptions: { sourceType: "module", globals: { console: "readonly" } },
    rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  {
    // Classic scripts, since a page in a folder may not import. They share one scope, whose names tsc checks.
    files: ["host/cli/site/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      strict: ["error", "global"],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Use el()." })),
      ],
    },
  },
  {
    // Some of their functions run in the browser.
    files: ["tests/guide/*.mjs"],
    languageOptions: {
      globals: Object.fromEntries(["document", "Event", "performance", "URL", "window"].map((name) => [name, "readonly"])),
    },
  },
];
