// The language server: starting it, and keeping it told of the world files that are being edited.

import * as vscode from "vscode";
import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  LanguageClient,
} from "vscode-languageclient/node";

import { locate } from "./locate";

/** The `ltlc` to run. If there is none, says how to get one. */
export function findLtlc(): string | undefined {
  const setting = vscode.workspace.getConfiguration("ltlc").get<string>("path", "");
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const found = locate({
    setting,
    searchPath: process.env.PATH ?? "",
    trustedFolders: folders.map((folder) => folder.uri.fsPath),
  });
  if (found === undefined) {
    const problem = setting ? "The setting ltlc.path names no program." : "ltlc was not found.";
    const advice =
      "Run `make build` in a clone of ltlc, then put its target/release on PATH or set ltlc.path." +
      (vscode.workspace.isTrusted ? "" : " This workspace's own ltlc is used once you trust it.");
    void vscode.window.showErrorMessage(`${problem} ${advice}`, "Open Settings").then((choice) => {
      if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", "ltlc.path");
    });
  }
  return found;
}

export class Server implements vscode.Disposable {
  client: LanguageClient | undefined;
  private readonly log = vscode.window.createOutputChannel("ltlc", { log: true });
  /** Restarts take turns, so that two never leave two servers. */
  private turn = Promise.resolve();
  private readonly subscriptions = [
    this.log,
    vscode.workspace.onDidOpenTextDocument((document) => {
      this.shareWorld(document, "open");
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      this.shareWorld(document, "change");
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      this.shareWorld(document, "close");
    }),
  ];

  restart(): Promise<void> {
    // The client has shown the user any failure already.
    this.turn = this.turn
      .then(() => this.start())
      .catch((error: unknown) => {
        this.log.error(String(error));
      });
    return this.turn;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  private async start(): Promise<void> {
    await this.stop();
    const command = findLtlc();
    if (command === undefined) return;
    const options = { documentSelector: [{ language: "ltl" }], outputChannel: this.log };
    this.client = new LanguageClient("ltlc", { command, args: ["lsp"] }, options);
    await this.client.start();
    for (const document of vscode.workspace.textDocuments) this.shareWorld(document, "open");
  }

  /** Were TOML in the document selector, ltlc would be offered as a formatter for it. */
  private shareWorld(document: vscode.TextDocument, event: "open" | "change" | "close"): void {
    const { client } = this;
    if (!client?.isRunning() || !document.uri.path.endsWith(".toml")) return;
    const convert = client.code2ProtocolConverter;
    if (event === "open") {
      void client.sendNotification(
        DidOpenTextDocumentNotification.type,
        convert.asOpenTextDocumentParams(document),
      );
    } else if (event === "change") {
      void client.sendNotification(
        DidChangeTextDocumentNotification.type,
        convert.asChangeTextDocumentParams(document),
      );
    } else {
      void client.sendNotification(
        DidCloseTextDocumentNotification.type,
        convert.asCloseTextDocumentParams(document),
      );
    }
  }
}
