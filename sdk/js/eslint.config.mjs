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
];
