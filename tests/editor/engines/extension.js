// Usage: node extension.js EXTENSION starts|fails. Runs the extension against stand-ins for VS Code and its language
// client, asks it for generated code, and prints what it did as JSON.
const Module = require("node:module");

const [extensionPath, outcome] = process.argv.slice(2);
const seen = { commands: [], warnings: [], shown: [] };
const commands = {};
let provider;

const vscode = {
  EventEmitter: class { fire() {} },
  Uri: { from: (parts) => ({ ...parts, toString: () => JSON.stringify(parts) }) },
  ViewColumn: {},
  commands: { registerCommand: (name, run) => seen.commands.push(name) && (commands[name] = run) },
  window: {
    activeTextEditor: { document: { languageId: "sl", uri: "file:///a.sl" } },
    showWarningMessage: (message) => seen.warnings.push(message),
    showQuickPick: async (choices) => (await choices)[0],
    showTextDocument: (uri) => seen.shown.push([uri.path, provider.provideTextDocumentContent(uri)]),
  },
  workspace: {
    workspaceFolders: [{ uri: { fsPath: "/game" } }],
    getConfiguration: () => ({ get: () => "tools/shc" }),
    onDidChangeConfiguration() {},
    registerTextDocumentContentProvider: (_, given) => (provider = given),
  },
};

class LanguageClient {
  constructor(_id, _name, server) {
    seen.server = [server.command, ...server.args];
  }
  async start() {
    if (outcome === "fails") throw new Error("not found");
  }
  async sendRequest(_, { command, arguments: values }) {
    return command === "shaderlang.targets" ? ["wgsl"] : [{ name: command, text: values.join(" ") }];
  }
}

const load = Module._load;
Module._load = (name, ...rest) =>
  ({ vscode, "vscode-languageclient/node": { LanguageClient } })[name] ?? load(name, ...rest);

require(extensionPath)
  .activate({ subscriptions: [] })
  .then(() => commands["shaderlang.showGeneratedCode"]())
  .then(() => console.log(JSON.stringify(seen)));
