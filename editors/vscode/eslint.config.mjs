import js from "@eslint/js";
import ts from "typescript-eslint";

export default ts.config({ ignores: ["out", ".test"] }, js.configs.recommended, {
  files: ["**/*.ts"],
  extends: [ts.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    // Names and cell values must stay text.
    "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
  },
});
