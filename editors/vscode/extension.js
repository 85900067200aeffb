// Starts `stance lsp` for the AntBASIC files that VS Code has open.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {import("vscode").FileSystemWatcher} watcher */
function start(watcher) {
  const settings = workspace.getConfiguration("antbasic");
  client = new LanguageClient(
    "antbasic",
    "AntBASIC",
    { command: settings.get("program", "stance"), args: ["lsp", ...settings.get("options", [])] },
    { documentSelector: [{ language: "antbasic" }], synchronize: { fileEvents: watcher } },
  );
  // The client itself tells the user of a failure, and a change of the settings tries again.
  return client.start().catch(() => undefined);
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

/** @param {import("vscode").ExtensionContext} context */
function activate(context) {
  const watcher = workspace.createFileSystemWatcher("**/*.{bas,glb,gltf,fbx,bvh}");
  let started = start(watcher);
  const listener = workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("antbasic"))
      started = started.then(deactivate).then(() => start(watcher));
  });
  context.subscriptions.push(watcher, listener);
  return started;
}

module.exports = { activate, deactivate };
