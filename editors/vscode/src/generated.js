// "Show Generated Code".
const vscode = require("vscode");

const SCHEME = "sl-generated";

/** What VS Code asks for the text of a generated file. */
class GeneratedCode {
  #server;
  /** The text of each generated file that has been shown, by its URI. */
  #texts = new Map();
  #changed = new vscode.EventEmitter();

  onDidChange = this.#changed.event;

  constructor(server, subscriptions) {
    this.#server = server;
    subscriptions.push(vscode.workspace.registerTextDocumentContentProvider(SCHEME, this));
  }

  provideTextDocumentContent(uri) {
    return this.#texts.get(uri.toString());
  }

  async show() {
    const document = vscode.window.activeTextEditor?.document;
    if (!this.#server.isRunning || document?.languageId !== "sl") {
      vscode.window.showWarningMessage("This needs an SL file, and a running language server.");
      return;
    }
    const targets = this.#server.execute("shaderlang.targets");
    const target = await vscode.window.showQuickPick(targets, { placeHolder: "Target" });
    if (!target) {
      return;
    }
    for (const { name, text } of await this.#server.execute("shaderlang.generate", document.uri.toString(), target)) {
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}`, query: document.uri.toString() });
      this.#texts.set(uri.toString(), text);
      this.#changed.fire(uri);
      const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
      await vscode.window.showTextDocument(uri, options);
    }
  }
}

module.exports = { GeneratedCode };
