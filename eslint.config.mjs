import js from "@eslint/js";
import globals from "globals";

export default [
  // The editors have their own configuration.
  { ignores: ["editors/", "dist/", "_build/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
];
