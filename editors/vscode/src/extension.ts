// Opening a `.ltl` file starts the language server and nothing else.

import * as vscode from "vscode";

import { Panel } from "./panel";
import { Preview } from "./preview";
import { run } from "./run";
import { Server } from "./server";

let server: Server | undefined;

export async function activate({
  extensionUri,
  subscriptions,
}: vscode.ExtensionContext): Promise<void> {
  server = new Server();
  const restart = server.restart.bind(server);
  const preview = new Preview(extensionUri, server);
  const paths = new Panel(extensionUri, "Paths");
  subscriptions.push(
    server,
    preview,
    paths,
    vscode.commands.registerCommand("ltlc.restart", restart),
    vscode.commands.registerCommand("ltlc.showAutomaton", preview.open.bind(preview)),
    vscode.commands.registerCommand("ltlc.run", (uri: string, spec: string) =>
      run(paths, uri, spec),
    ),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("ltlc.path")) await restart();
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
