// "Open Live Preview": the page of `shc preview --live`, in a panel beside the file. The two end together.
const path = require("node:path");
const readline = require("node:readline");
const vscode = require("vscode");
const { requireTrust, setting, showError, start } = require("./program");

const ADDRESS = /^http:\/\/127\.0\.0\.1:\d+\/$/;

class Previews {
  #variants;
  /** By a file's path: its panel, and the command line that it shows. */
  #open = new Map();

  constructor(variants, subscriptions) {
    this.#variants = variants;
    subscriptions.push({ dispose: () => this.#open.forEach(({ close }) => close()) });
  }

  async show(uri = vscode.window.activeTextEditor?.document.uri) {
    if (!requireTrust("The live preview")) {
      return;
    }
    const document = uri?.scheme === "file" ? await vscode.workspace.openTextDocument(uri) : undefined;
    if (document?.languageId !== "sl") {
      vscode.window.showWarningMessage("The live preview needs an SL file that has been saved.");
      return;
    }
    const args = [
      ...["preview", "--live", "--no-open"],
      ...(await this.#variants.definitions(uri.toString())).map((each) => `-D${each}`),
      ...setting("include").flatMap((folder) => ["-I", folder]),
      uri.fsPath,
    ];
    const earlier = this.#open.get(uri.fsPath);
    if (earlier?.key === JSON.stringify(args)) {
      earlier.panel.reveal(undefined, true);
      return;
    }
    earlier?.close();
    this.#start(uri.fsPath, args);
  }

  #start(file, args) {
    const panel = vscode.window.createWebviewPanel(
      "shaderlang.preview",
      `Preview ${path.basename(file)}`,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      // A frame inherits these. The camera and the values live in the page, so it is kept while hidden.
      { enableScripts: true, enableForms: true, localResourceRoots: [], retainContextWhenHidden: true },
    );
    const { child, ended } = start(args);
    let isOpen = true;
    const close = () => {
      if (isOpen) {
        isOpen = false;
        this.#open.delete(file);
        child.kill();
        panel.dispose();
      }
    };
    this.#open.set(file, { key: JSON.stringify(args), panel, close });
    panel.onDidDispose(close);

    readline.createInterface(child.stdout).on("line", async (line) => {
      const address = ADDRESS.test(line) && (await reachable(line));
      if (address && isOpen) {
        panel.webview.html = framing(new URL(address));
      }
    });
    ended.then(({ errors }) => {
      if (isOpen) {
        close();
        showError(errors || "The live preview has stopped.");
      }
    });
  }
}

/** A remote window on the desktop forwards the port. One in a browser would offer a proxy, whose host `shc` refuses. */
async function reachable(address) {
  const isInBrowser = vscode.env.uiKind === vscode.UIKind.Web;
  return isInBrowser ? address : (await vscode.env.asExternalUri(vscode.Uri.parse(address))).toString(true);
}

/** A `URL` has its quotes and angle brackets escaped. */
function framing({ href, origin }) {
  return `<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; frame-src ${origin}">
<iframe title="Live preview" src="${href.replaceAll("&", "&amp;")}" allow="clipboard-write"
  style="position: fixed; inset: 0; width: 100%; height: 100%; border: 0"></iframe>`;
}

module.exports = { Previews };
