// The live picture of the plan and the automaton of the spec under the cursor.

import * as vscode from "vscode";

import { Panel } from "./panel";
import type { Server } from "./server";

/** The answer to `ltlc/preview`. */
type Picture = { spec: string; svg: string | null } | null;

/** How long typing must pause before the picture is drawn again, in milliseconds. */
const PAUSE = 80;

export class Preview implements vscode.Disposable {
  private readonly panel: Panel;
  /** The source that was last active, which the picture follows while other files are. */
  private editor: vscode.TextEditor | undefined;
  private timer: NodeJS.Timeout | undefined;
  private request: vscode.CancellationTokenSource | undefined;
  private readonly subscriptions = [
    vscode.window.onDidChangeActiveTextEditor(() => {
      this.schedule();
    }),
    vscode.window.onDidChangeTextEditorSelection(() => {
      this.schedule();
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (/\.(ltl|toml)$/.test(document.uri.path) || document.languageId === "ltl") this.schedule();
    }),
  ];

  constructor(
    extension: vscode.Uri,
    private readonly server: Server,
  ) {
    this.panel = new Panel(extension, "Plan and automaton");
  }

  /** Opens the preview. A code lens says which spec; otherwise it is the one under the cursor. */
  async open(uri?: unknown, line?: unknown, character?: unknown): Promise<void> {
    if (typeof uri === "string" && typeof line === "number" && typeof character === "number") {
      const selection = new vscode.Range(line, character, line, character);
      await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection });
    }
    this.panel.reveal();
    this.schedule();
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.panel, ...this.subscriptions).dispose();
  }

  private schedule(): void {
    const active = vscode.window.activeTextEditor;
    if (active?.document.languageId === "ltl") this.editor = active;
    clearTimeout(this.timer);
    if (this.panel.isOpen) this.timer = setTimeout(() => void this.draw(), PAUSE);
  }

  private async draw(): Promise<void> {
    const {
      editor,
      server: { client },
    } = this;
    if (!editor || editor.document.isClosed) return;
    if (!client) {
      this.panel.show({ heading: "", remark: "The language server is not running.", drawing: "" });
      return;
    }
    this.request?.cancel();
    const { token } = (this.request = new vscode.CancellationTokenSource());
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(
      editor.document,
      editor.selection.active,
    );
    try {
      const picture = await client.sendRequest<Picture>("ltlc/preview", place, token);
      if (token.isCancellationRequested) return;
      if (!picture)
        this.panel.show({ heading: "", remark: "This file has no spec yet.", drawing: "" });
      else if (picture.svg === null)
        this.panel.show({ heading: picture.spec, remark: "This spec has an error." });
      else this.panel.show({ heading: picture.spec, remark: "", drawing: picture.svg });
    } catch (error) {
      if (!token.isCancellationRequested) this.panel.show({ heading: "", remark: String(error) });
    }
  }
}
