// Each object's verdict on each release. Rows are reused, since a keystroke seldom changes one.

import type { Release, Verdict } from "kubeverdict";

import { byId, counted, element, fill } from "./dom";
import { MOST_SHOWN, OUTCOMES, type Outcome, signOf, titleOf, worstOf } from "./outcome";

export class Matrix {
  private readonly table = byId<HTMLTableElement>("matrix");
  private readonly corner = element("th", { scope: "col" });
  private readonly body = element("tbody", {});
  private readonly columns: { release: Release; head: HTMLElement; radio: HTMLInputElement }[];
  private verdicts: Verdict[] = [];
  private hasRemark = false;

  constructor(
    releases: Release[],
    private readonly choose: (version: string) => void,
    private readonly jumpTo: (line: number) => void,
  ) {
    // Radio buttons are one tab stop, and the arrow keys step through them.
    this.columns = releases.map((release) => {
      const radio = element("input", { type: "radio", name: "matrix", className: "unseen", onchange: () => choose(release.version) });
      const label = element("label", {}, radio, signOf("pending"), release.version);
      return { release, radio, head: element("th", { scope: "col", className: "pending" }, label) };
    });
    this.table.append(element("thead", {}, element("tr", {}, this.corner, ...this.columns.map(({ head }) => head))), this.body);
    const legend = (["accepted", "warned", "refused", "unchecked", "pending"] as const).map((outcome) =>
      element("li", { className: outcome }, signOf(outcome), OUTCOMES[outcome].words.toLowerCase()),
    );
    fill(byId("legend"), legend);
  }

  select(version: string): void {
    const column = this.columns.find(({ release }) => release.version === version);
    if (!column || column.radio.checked) return;
    column.radio.checked = true;
    this.table.parentElement?.scrollTo({ left: column.head.offsetLeft - this.corner.offsetWidth - 2 * column.head.offsetWidth });
  }

  /** Until it is false again, what the table shows may be outdated. */
  set isPending(isPending: boolean) {
    const count = this.verdicts.length;
    const shown = count > MOST_SHOWN ? `First ${MOST_SHOWN} of ${count}` : counted(count, "object");
    this.table.ariaBusy = String(isPending);
    setText(this.corner, isPending ? "Judging…" : shown);
  }

  showObjects(verdicts: Verdict[], hasRemark: boolean): void {
    [this.verdicts, this.hasRemark] = [verdicts, hasRemark];
    const rows = [...this.body.rows];
    for (const row of rows.slice(verdicts.length)) row.remove();
    verdicts.slice(0, MOST_SHOWN).forEach((verdict, index) => {
      const row = rows[index] ?? this.body.appendChild(this.row(index));
      const [head, ...cells] = row.cells;
      if (head?.firstElementChild && setText(head.firstElementChild, titleOf(verdict))) {
        head.title = titleOf(verdict);
        for (const cell of cells) mark(cell, "pending");
      }
    });
  }

  showRelease(version: string, outcomes: Outcome[]): void {
    const index = this.columns.findIndex(({ release }) => release.version === version);
    const column = this.columns[index];
    if (!column) return;
    const worst = worstOf(outcomes, this.hasRemark);
    const { words } = OUTCOMES[worst];
    if (column.head.className !== worst) {
      column.head.className = worst;
      column.head.title = column.release.verified ? words : `${words}. This release is not verified for every kind.`;
      column.radio.ariaLabel = `${version}: ${words}`;
      column.radio.nextElementSibling?.replaceWith(signOf(worst));
    }
    [...this.body.rows].forEach((row, at) => mark(row.cells[index + 1] as HTMLElement, outcomes[at] ?? "none"));
  }

  private row(index: number): HTMLTableRowElement {
    const name = element("button", { className: "link", onclick: () => this.jumpTo(this.verdicts[index]?.line ?? 1) });
    const cells = this.columns.map(({ release }) => element("td", { onclick: () => this.choose(release.version) }));
    return element("tr", {}, element("th", { scope: "row" }, name), ...cells);
  }
}

/** Whether it was another text. */
function setText(node: Element, text: string): boolean {
  const differs = node.textContent !== text;
  if (differs) node.textContent = text;
  return differs;
}

function mark(cell: HTMLElement, outcome: Outcome): void {
  const { sign, words } = OUTCOMES[outcome];
  if (cell.className !== outcome) Object.assign(cell, { className: outcome, textContent: sign, ariaLabel: words, title: words });
}
