// A panel beside the text that shows a heading, a remark and a picture.

import * as vscode from "vscode";

/** What `media/panel.js` shows. A picture that is left out stays as it was, greyed. */
export interface Contents {
  heading: string;
  remark: string;
  /** SVG from ltlc, which is drawn in the editor's theme. */
  drawing?: string;
  /** A data URL, which is shown as it is. */
  image?: string;
}

export class Panel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private contents: Contents | undefined;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly title: string,
  ) {}

  get isOpen(): boolean {
    return this.panel !== undefined;
  }

  /** Brings the panel into view, and leaves the focus in the text. */
  reveal(): void {
    this.panel ??= this.create();
    this.panel.reveal(undefined, true);
  }

  show(contents: Contents): void {
    this.contents = contents;
    void this.panel?.webview.postMessage(contents);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(): vscode.WebviewPanel {
    const media = vscode.Uri.joinPath(this.extension, "media");
    const panel = vscode.window.createWebviewPanel(
      "ltlc",
      this.title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [media] },
    );
    const { webview } = panel;
    const address = (name: string) =>
      webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString();
    const own = webview.cspSource;
    const policy = `default-src 'none'; img-src data:; style-src ${own}; script-src ${own}`;
    webview.html = `<!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="${policy}">
      <link rel="stylesheet" href="${address("panel.css")}">
      <h2></h2><p></p><figure></figure>
      <script src="${address("panel.js")}"></script>`;
    // The page says when it has loaded, which it does anew each time that it comes into view.
    webview.onDidReceiveMessage(() => {
      if (this.contents) this.show(this.contents);
    });
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }
}
