// Starts `shc lsp`, and shows generated code. Highlighting is declared in package.json, and needs none of this.
const path = require("node:path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SECTION = "shaderlang";
const GENERATED = "sl-generated";

/** The running client, if `shc` could be started. */
let client;
/** The text of each generated file that has been shown, by its URI. */
const generated = new Map();
const regenerated = new vscode.EventEmitter();

function program() {
  const given = vscode.workspace.getConfiguration(SECTION).get("path") || "shc";
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return folder && path.basename(given) !== given ? path.resolve(folder, given) : given;
}

async function stop() {
  const running = client;
  client = undefined;
  await running?.dispose();
}

async function restart() {
  await stop();
  const command = program();
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "sl" }));
  const starting = new LanguageClient(
    SECTION,
    "SL",
    { command, args: ["lsp"] },
    { documentSelector, synchronize: { configurationSection: SECTION } },
  );
  try {
    await starting.start();
    client = starting;
  } catch {
    vscode.window.showWarningMessage(
      `"${command} lsp" did not start, so SL files are only highlighted. ` +
        `Install shaderlang with its "lsp" extra, or set "${SECTION}.path".`,
    );
  }
}

function execute(command, ...values) {
  return client.sendRequest("workspace/executeCommand", { command, arguments: values });
}

async function showGeneratedCode() {
  const document = vscode.window.activeTextEditor?.document;
  if (!client || document?.languageId !== "sl") {
    vscode.window.showWarningMessage("This needs an SL file, and a running language server.");
    return;
  }
  const target = await vscode.window.showQuickPick(execute("shaderlang.targets"), { placeHolder: "Target" });
  if (!target) {
    return;
  }
  for (const { name, text } of await execute("shaderlang.generate", document.uri.toString(), target)) {
    const uri = vscode.Uri.from({ scheme: GENERATED, path: `/${name}`, query: document.uri.toString() });
    generated.set(uri.toString(), text);
    regenerated.fire(uri);
    const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    await vscode.window.showTextDocument(uri, options);
  }
}

async function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("shaderlang.showGeneratedCode", showGeneratedCode),
    vscode.commands.registerCommand("shaderlang.restart", restart),
    vscode.workspace.registerTextDocumentContentProvider(GENERATED, {
      onDidChange: regenerated.event,
      provideTextDocumentContent: (uri) => generated.get(uri.toString()),
    }),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(`${SECTION}.path`) && restart()),
  );
  await restart();
}

module.exports = { activate, deactivate: stop };
