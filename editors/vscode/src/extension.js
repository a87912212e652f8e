// Joins the commands to their parts. Highlighting is declared in package.json, and needs none of this.
const vscode = require("vscode");
const { Converter } = require("./convert");
const { GeneratedCode } = require("./generated");
const { Previews } = require("./preview");
const { SECTION } = require("./program");
const { Server } = require("./server");
const { Variants } = require("./variants");

const server = new Server();

async function activate({ subscriptions }) {
  const generated = new GeneratedCode(server, subscriptions);
  const variants = new Variants(server, subscriptions);
  const previews = new Previews(variants, subscriptions);
  const converter = new Converter(subscriptions);
  const commands = {
    openPreview: (uri) => previews.show(uri),
    pickVariant: () => variants.pick(),
    showGeneratedCode: () => generated.show(),
    convertGlsl: (uri) => converter.convert(uri),
    restart: () => server.restart(),
  };
  subscriptions.push(
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(`${SECTION}.${name}`, run)),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(`${SECTION}.path`)) {
        server.restart();
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
  );
  await server.restart();
}

module.exports = { activate, deactivate: () => server.stop() };
