// Usage: node vscode.js EXTENSION SCENARIO. Runs the extension against stand-ins for VS Code and its language client,
// and prints what it did as JSON. The programs that it starts are real. `tests/editor/in_vscode.py` uses no stand-ins.
const Module = require("node:module");
const { setTimeout } = require("node:timers/promises");

const [extensionPath, text] = process.argv.slice(2);
const { folder, file, settings, steps, answers = [], isTrusted = true, serverStarts = true } = JSON.parse(text);
const seen = { commands: [], messages: [], shown: [], offered: [], requests: [], problems: [], panels: [], status: [] };
const commands = {};
let provider, middleware;

class EventEmitter {
  #listeners = [];
  event = (listener) => this.#listeners.push(listener);
  fire = (value) => this.#listeners.forEach((listener) => listener(value));
}
const never = () => {};
const uriOf = (fsPath) => ({ scheme: "file", fsPath, toString: () => `file://${fsPath}` });
const document = { uri: uriOf(file), languageId: file.endsWith(".sl") ? "sl" : "plaintext" };

async function showQuickPick(items) {
  const labels = (await items).map((item) => item.label ?? item);
  seen.offered.push(labels);
  return (await items)[labels.indexOf(answers.shift())];
}

function createWebviewPanel() {
  const disposed = new EventEmitter();
  const panel = { webview: {}, reveal: never, onDidDispose: disposed.event };
  panel.dispose = () => {
    panel.isClosed = true;
    disposed.fire();
  };
  seen.panels.push(panel);
  return panel;
}

const vscode = {
  EventEmitter,
  Diagnostic: class { constructor(range, message, severity) { Object.assign(this, { range, message, severity }); } },
  DiagnosticSeverity: { Error: "error" },
  ProgressLocation: {},
  Range: Array,
  StatusBarAlignment: {},
  UIKind: { Web: "web" },
  Uri: {
    file: uriOf,
    parse: (address) => new URL(address),
    from: (parts) => ({ ...parts, toString: () => JSON.stringify(parts) }),
  },
  ViewColumn: {},
  commands: {
    registerCommand: (name, run) => seen.commands.push(name) && (commands[name] = run),
    executeCommand: never,
  },
  env: { asExternalUri: async (uri) => uri },
  languages: {
    createDiagnosticCollection: () => ({
      clear: never,
      set: (entries) => (seen.problems = entries.map(([uri, [each]]) => ({ path: uri.fsPath, ...each }))),
    }),
    onDidChangeDiagnostics: never,
  },
  window: {
    activeTextEditor: { document },
    createStatusBarItem: () => ({ show() { seen.status.push(this.text); }, hide: never }),
    createWebviewPanel,
    onDidChangeActiveTextEditor: never,
    showErrorMessage: (message) => seen.messages.push(message),
    showInformationMessage: (message) => seen.messages.push(message),
    showInputBox: () => answers.shift(),
    showQuickPick,
    showTextDocument: (uri) => seen.shown.push(uri.fsPath ?? [uri.path, provider.provideTextDocumentContent(uri)]),
    showWarningMessage: (message, question) => seen.messages.push(message) && question && answers.shift(),
    withProgress: (_, run) => run({}, { onCancellationRequested: never }),
  },
  workspace: {
    isTrusted,
    textDocuments: [document],
    workspaceFolders: [{ uri: uriOf(folder) }],
    getConfiguration: () => ({ get: (name) => settings[name] }),
    onDidChangeConfiguration: never,
    onDidChangeTextDocument: never,
    onDidCloseTextDocument: never,
    onDidGrantWorkspaceTrust: never,
    onDidSaveTextDocument: never,
    openTextDocument: async () => document,
    registerTextDocumentContentProvider: (_, given) => (provider = given),
  },
};

const REPLIES = {
  "shaderlang.definitions": ["Fog=true"],
  "shaderlang.targets": ["wgsl"],
  "shaderlang.generate": [{ name: "a.wgsl", text: "code" }],
  "shaderlang.options": [
    { name: "Fog", value: "false", values: ["false", "true"] },
    { name: "Steps", value: "1", values: null },
  ],
};

class LanguageClient {
  constructor(_id, _name, server, options) {
    seen.server = server;
    middleware = options.middleware;
  }
  async start() {
    if (!serverStarts) throw new Error("not found");
  }
  async dispose() {}
  async sendRequest(_, { command, arguments: values }) {
    seen.requests.push([command, ...values]);
    return REPLIES[command];
  }
}

const load = Module._load;
Module._load = (name, ...rest) =>
  ({ vscode, "vscode-languageclient/node": { LanguageClient } })[name] ?? load(name, ...rest);

/** The steps that are not commands. */
const ACTIONS = {
  closePanel: () => seen.panels.at(-1).dispose(),
  codeAction() {
    REPLIES["shaderlang.definitions"].push("Steps=4");
    return middleware.executeCommand("shaderlang.variant", [`${document.uri}`, { Steps: 4 }], never);
  },
  async waitForPanel() {
    while (!seen.panels.at(-1).webview.html && !seen.panels.at(-1).isClosed) await setTimeout(10);
  },
};

(async () => {
  await require(extensionPath).activate({ subscriptions: [] });
  for (const step of steps) {
    await (ACTIONS[step] ?? commands[`shaderlang.${step}`])();
  }
  // Node.js ends only once every child has.
  process.on("exit", () => console.log(JSON.stringify(seen)));
})();
