// Usage: node textmate.js GRAMMAR FILE. Prints the scopes of each UTF-16 code unit, line by line, as JSON.
const fs = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function main(grammarPath, path) {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => textmate.parseRawGrammar(fs.readFileSync(grammarPath, "utf8"), grammarPath),
  });
  const grammar = await registry.loadGrammar("source.sl");
  let stack = textmate.INITIAL;
  const lines = fs.readFileSync(path, "utf8").split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.flatMap((token) => Array(token.endIndex - token.startIndex).fill(token.scopes.at(-1)));
  });
  console.log(JSON.stringify(lines));
}

main(...process.argv.slice(2));
