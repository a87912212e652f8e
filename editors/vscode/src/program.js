// Finds and starts `shc`. No shell is involved, so a file's name is only ever an argument.
const { spawn } = require("node:child_process");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");

const SECTION = "shaderlang";

const setting = (name) => vscode.workspace.getConfiguration(SECTION).get(name);
const workspaceFolder = () => vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;

/** A folder that is not trusted must not supply the program, and Windows looks for one in the current folder first. */
function program() {
  const given = setting("path") || "shc";
  const cwd = (vscode.workspace.isTrusted && workspaceFolder()) || os.homedir();
  return { command: path.basename(given) === given ? given : path.resolve(cwd, given), cwd };
}

/** Whether the workspace is trusted. If not, says that this needs it. */
function requireTrust(title) {
  if (!vscode.workspace.isTrusted) {
    vscode.window.showWarningMessage(`${title} needs a trusted workspace.`);
  }
  return vscode.workspace.isTrusted;
}

/** The child process, and a promise of its status and standard error. A failure to start has no status. */
function start(args) {
  const { command, cwd } = program();
  const env = { ...process.env, PYTHONIOENCODING: "utf-8" };
  const child = spawn(command, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
  let errors = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
  const ended = new Promise((resolve) => {
    const advice = `Install shaderlang, or set "${SECTION}.path".`;
    child.on("error", ({ code }) => resolve({ errors: `"${command}" did not start (${code}). ${advice}` }));
    child.on("close", (status) => resolve({ status, errors: errors.trim() }));
  });
  return { child, ended };
}

/** VS Code makes a link of `[a](command:b)` in a notification, and a message may quote a file. */
function showError(text) {
  vscode.window.showErrorMessage(text.replaceAll("](", "] ("));
}

module.exports = { SECTION, program, requireTrust, setting, showError, start };
