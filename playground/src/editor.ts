import { defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory, undo } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import type { Extension, StateEffect } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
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

export type Place = Pick<PlacedFinding, "line" | "column" | "endColumn">;

export function startOf(line: number): Place {
  return { line, column: 1, endColumn: 1 };
}

export class Editor {
  private readonly view: EditorView;

  constructor(parent: HTMLElement, label: string, doc: string, extension: Extension) {
    this.view = new EditorView({
      parent,
      doc,
      extensions: [
        lineNumbers(),
        highlightSpecialChars(),
        history(),
        yaml(),
        syntaxHighlighting(colours),
        keys,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        placeholder("Paste YAML or JSON, or drop files here."),
        extension,
      ],
    });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** One step of the history, whatever is typed just before or after. */
  replace(insert: string, ...effects: StateEffect<unknown>[]): void {
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
      effects,
    });
  }

  undo(): void {
    undo(this.view);
  }

  focus(): void {
    this.view.focus();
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

  select(place: Place): void {
    const { from, to } = this.rangeOf(place);
    this.view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { yMargin: 80 }) });
    this.view.focus();
  }

  /** Columns count code points, and the editor counts UTF-16 units. */
  private rangeOf({ line, column, endColumn }: Place): { from: number; to: number } {
    const { doc } = this.view.state;
    const { from, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
    const offset = (at: number): number =>
      from + Array.from(text.slice(0, 2 * at)).slice(0, at - 1).join("").length;
    return { from: offset(column), to: offset(endColumn) };
  }
}
