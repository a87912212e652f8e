// "Convert GLSL to SL": runs `shc import` on a file or a folder, and writes the result in the same place.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");
const { program, requireTrust, setting, showError, start } = require("./program");

const STAGES = "vert frag comp tesc tese geom task mesh rgen rchit rahit rmiss rint rcall".split(" ");
const SEVERITIES = { error: "Error", warning: "Warning", note: "Information" };

/** What `shc import` calls the result of a file. */
const resultOf = (file) =>
  path.join(path.dirname(file), `${path.basename(file).replace(/\.glsl$/, "").replaceAll(".", "_")}.sl`);

class Converter {
  #problems = vscode.languages.createDiagnosticCollection("shc import");

  constructor(subscriptions) {
    subscriptions.push(
      this.#problems,
      // Nothing keeps them in step with the text.
      vscode.workspace.onDidChangeTextDocument(({ contentChanges, document }) => {
        if (contentChanges.length) {
          this.#problems.delete(document.uri);
        }
      }),
    );
  }

  async convert(uri = vscode.window.activeTextEditor?.document.uri) {
    if (!requireTrust("Converting GLSL")) {
      return;
    }
    if (uri?.scheme !== "file" || /\.(nz)?sl$/.test(uri.fsPath)) {
      vscode.window.showWarningMessage("This needs a GLSL file that has been saved.");
      return;
    }
    const document = vscode.workspace.textDocuments.find((each) => each.uri.fsPath === uri.fsPath);
    if (document?.isDirty && !(await document.save())) {
      return;
    }
    const isFolder = fs.statSync(uri.fsPath).isDirectory();
    const output = isFolder ? uri.fsPath : path.dirname(uri.fsPath);
    const args = ["import", uri.fsPath, "-o", output, "--diagnostics", "json"];
    args.push(...setting("glslInclude").flatMap((folder) => ["-I", folder]));

    let outcome = await run(args);
    for (const ask of [askStage, askToReplace]) {
      const flags = outcome && (await ask(outcome.problems));
      if (flags) {
        args.push(...flags);
        outcome = await run(args);
      }
    }
    if (outcome) {
      await this.#report(outcome, uri, isFolder);
    }
  }

  async #report({ status, problems, rest }, uri, isFolder) {
    this.#problems.clear();
    const fileOf = (problem) => vscode.Uri.file(path.resolve(program().cwd, problem.path));
    this.#problems.set(problems.map((each) => [fileOf(each), [diagnostic(each)]]));
    if (problems.length) {
      await vscode.commands.executeCommand("workbench.actions.view.problems");
    }
    if (status !== 0) {
      showError(rest || problems.find(({ severity }) => severity === "error")?.message || "`shc import` failed.");
    } else if (isFolder) {
      vscode.window.showInformationMessage("Each shader has been converted, to a file beside it.");
    } else {
      const options = { viewColumn: vscode.ViewColumn.Beside, preview: false };
      await vscode.window.showTextDocument(vscode.Uri.file(resultOf(uri.fsPath)), options);
    }
  }
}

/** The status, the diagnostics and what else was said; or nothing, if the user cancels. */
function run(args) {
  const options = { location: vscode.ProgressLocation.Notification, title: "Converting GLSL", cancellable: true };
  return vscode.window.withProgress(options, async (_, token) => {
    const { child, ended } = start(args);
    token.onCancellationRequested(() => child.kill());
    const { status, errors } = await ended;
    if (token.isCancellationRequested) {
      return undefined;
    }
    const lines = errors.split(/\r?\n/);
    const isJson = (line) => line.startsWith('{"');
    const problems = lines.filter(isJson).map((line) => JSON.parse(line));
    return { status, problems, rest: lines.filter((line) => !isJson(line)).join("\n") };
  });
}

async function askStage(problems) {
  const isNeeded = problems.some(({ severity, message }) => severity === "error" && message.includes("`--stage`"));
  const stage = isNeeded && (await vscode.window.showQuickPick(STAGES, { placeHolder: "The shader's stage" }));
  return stage && ["--stage", stage];
}

async function askToReplace(problems) {
  const conflicts = problems.filter(({ code, help }) => code === "output-conflict" && help?.includes("`--force`"));
  const options = { modal: true, detail: conflicts.map(({ message }) => message).join("\n") };
  const answer = conflicts.length && (await vscode.window.showWarningMessage("Replace SL files?", options, "Replace"));
  return answer && ["--force"];
}

function diagnostic({ severity, code, message, help, line, column, end_line, end_column }) {
  const range = new vscode.Range(line - 1, column - 1, end_line - 1, end_column - 1);
  const text = help ? `${message}\nhelp: ${help}` : message;
  const made = new vscode.Diagnostic(range, text, vscode.DiagnosticSeverity[SEVERITIES[severity]]);
  return Object.assign(made, { code, source: "shc import" });
}

module.exports = { Converter, STAGES };
