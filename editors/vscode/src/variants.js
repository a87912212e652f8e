// The variant picker in the status bar.
const vscode = require("vscode");
const { showError } = require("./program");

const DEFINITIONS = "shaderlang.definitions";
const LIST = "shaderlang.options";
const SWITCH = "shaderlang.variant";

const spelled = ([name, value]) => `${name}=${value}`;

class Variants {
  #server;
  #item = vscode.window.createStatusBarItem("shaderlang.variant", vscode.StatusBarAlignment.Right, 200);
  /** By an open file's URI, the values that the server was told to show it with. */
  #chosen = new Map();
  #refreshes = 0;

  constructor(server, subscriptions) {
    this.#server = server;
    this.#item.name = "SL Variant";
    this.#item.command = "shaderlang.pickVariant";
    const refresh = () => this.#refresh();
    subscriptions.push(
      this.#item,
      server.onDidRestart(() => {
        this.#chosen.clear();
        refresh();
      }),
      server.onDidExecute(({ name, values }) => name === SWITCH && this.#switched(...values)),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      // The server reports diagnostics whenever it has read a change.
      vscode.languages.onDidChangeDiagnostics(refresh),
      vscode.workspace.onDidSaveTextDocument(refresh),
      vscode.workspace.onDidCloseTextDocument((document) => this.#chosen.delete(document.uri.toString())),
    );
  }

  /** `NAME=VALUE` for each of a file's options that is not left to its default. */
  definitions(uri) {
    return this.#list(DEFINITIONS, uri);
  }

  async pick() {
    const uri = activeShader();
    const options = await this.#list(LIST, uri);
    if (!options.length) {
      vscode.window.showWarningMessage("This needs an SL file with options, and a running language server.");
      return;
    }
    const chosen = this.#chosen.get(uri) ?? {};
    const items = options.map((option) => ({ label: option.name, description: option.value ?? "", option }));
    const reset = Object.keys(chosen).length ? [{ label: "$(discard) Reset all" }] : [];
    const item = await vscode.window.showQuickPick([...items, ...reset], { placeHolder: "The option to change" });
    const value = item?.option && (await askValue(item.option));
    if (value) {
      await this.#switch(uri, { ...chosen, [item.option.name]: value });
    } else if (item && !item.option) {
      await this.#switch(uri, {});
    }
  }

  async #switch(uri, chosen) {
    try {
      await this.#server.execute(SWITCH, uri, chosen);
    } catch (error) {
      showError(error.message);
      return;
    }
    await this.#switched(uri, chosen);
  }

  #switched(uri, chosen) {
    this.#chosen.set(uri, chosen ?? {});
    return this.#refresh();
  }

  /** Empty, if the server cannot say: the file may just have been deleted. */
  async #list(command, uri) {
    return uri && this.#server.isRunning ? this.#server.execute(command, uri).catch(() => []) : [];
  }

  async #refresh() {
    const turn = ++this.#refreshes;
    const uri = activeShader();
    const options = await this.#list(LIST, uri);
    if (turn !== this.#refreshes) {
      return;
    }
    const chosen = Object.entries(this.#chosen.get(uri) ?? {}).map(spelled);
    const summary = chosen.length > 3 ? `${chosen.length} options set` : chosen.join(" ");
    this.#item.text = `$(versions) ${summary || "Variant"}`;
    this.#item.tooltip = options.map(({ name, value }) => spelled([name, value ?? "(none)"])).join("\n");
    if (options.length) {
      this.#item.show();
    } else {
      this.#item.hide();
    }
  }
}

function activeShader() {
  const document = vscode.window.activeTextEditor?.document;
  return document?.languageId === "sl" ? document.uri.toString() : undefined;
}

function askValue({ name, value, values }) {
  if (!values) {
    return vscode.window.showInputBox({ prompt: `The value of ${name}, as after -D`, value: value ?? "" });
  }
  // The present value comes last, so that Enter flips a switch.
  const items = [...values.filter((each) => each !== value), ...values.filter((each) => each === value)];
  return vscode.window.showQuickPick(items, { placeHolder: `${name} is ${value ?? "not set"}` });
}

module.exports = { Variants };
