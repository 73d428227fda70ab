import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { PlacedFinding, Severity } from "kubeverdict";

const SEVERITIES: Record<Severity, Diagnostic["severity"]> = {
  error: "error",
  warning: "warning",
  dropped: "warning",
  advice: "info",
  unchecked: "info",
};

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--key)" },
  { tag: tags.string, color: "var(--string)" },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: "var(--muted)" },
]);

/** Tab is left to move the focus, so that the page works by keyboard. */
const keys = keymap.of([
  { key: "Mod-]", run: indentMore },
  { key: "Mod-[", run: indentLess },
  ...defaultKeymap,
  ...historyKeymap,
  ...lintKeymap,
]);

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, label: string, changed: () => void) {
    this.view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        highlightSpecialChars(),
        history(),
        yaml(),
        syntaxHighlighting(colours),
        keys,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of((update) => update.docChanged && changed()),
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  set text(insert: string) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
  }

  underline(findings: PlacedFinding[]): void {
    const diagnostics = findings.map((finding) => ({
      ...this.rangeOf(finding),
      severity: SEVERITIES[finding.severity],
      markClass: finding.severity,
      message: finding.message,
    }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  select(finding: PlacedFinding): void {
    const { from, to } = this.rangeOf(finding);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.view.focus();
  }

  /** Columns count code points, and the editor counts UTF-16 units. */
  private rangeOf({ line, column, endColumn }: PlacedFinding): { from: number; to: number } {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.min(line, doc.lines));
    const offset = (at: number): number =>
      from + Array.from(text.slice(0, 2 * at)).slice(0, at - 1).join("").length;
    return { from: offset(column), to: offset(endColumn) };
  }
}
