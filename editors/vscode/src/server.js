// The client of `shc lsp`.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { SECTION, program } = require("./program");

class Server {
  /** The running client, if `shc` could be started. */
  #client;
  /** One start or stop at a time, or a server would be left running. */
  #changing = Promise.resolve();
  #restarted = new vscode.EventEmitter();
  #executed = new vscode.EventEmitter();

  /** A new server knows nothing of what the last was told. */
  onDidRestart = this.#restarted.event;
  /** Gives the name and arguments of each command that the editor has run on the server, as a code action does. */
  onDidExecute = this.#executed.event;

  get isRunning() {
    return Boolean(this.#client);
  }

  execute(command, ...values) {
    return this.#client.sendRequest("workspace/executeCommand", { command, arguments: values });
  }

  restart() {
    return (this.#changing = this.stop().then(() => this.#start()));
  }

  stop() {
    return (this.#changing = this.#changing.then(async () => {
      const running = this.#client;
      this.#client = undefined;
      // A server that has died cannot be asked to stop.
      await running?.dispose().catch(() => {});
    }));
  }

  async #start() {
    const { command, cwd } = program();
    const executeCommand = async (name, values, next) => {
      const result = await next(name, values);
      this.#executed.fire({ name, values });
      return result;
    };
    const client = new LanguageClient(
      SECTION,
      "SL",
      { command, args: ["lsp"], options: { cwd } },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "sl" })),
        synchronize: { configurationSection: SECTION },
        middleware: { executeCommand },
      },
    );
    try {
      await client.start();
      this.#client = client;
    } catch {
      vscode.window.showWarningMessage(
        `"${command} lsp" did not start, so SL files are only highlighted. ` +
          `Install shaderlang with its "lsp" extra, or set "${SECTION}.path".`,
      );
    }
    this.#restarted.fire();
  }
}

module.exports = { Server };
