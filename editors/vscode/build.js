// Fills dist/ with all that the extension needs at run time.
const fs = require("node:fs");
const esbuild = require("esbuild");

esbuild.buildSync({
  entryPoints: ["src/extension.js"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
fs.copyFileSync("../../grammar/sl.tmLanguage.json", "dist/sl.tmLanguage.json");
