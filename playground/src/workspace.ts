// The user's work: both texts and the cluster. Whatever replaces it is one step of the editor's history.

import { invertedEffects } from "@codemirror/commands";
import { EditorState, StateEffect, type Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";

import { byId } from "./dom";
import { type Draft, type Work, writeDraft } from "./draft";
import { Editor } from "./editor";
import { isUntouchedExample, withoutExample } from "./examples";
import { dismiss, notify } from "./notice";
import { type Cluster, type State, isSame } from "./state";

const MOST_EARLIER = 5;
const SAVE_DELAY_MS = 300;

/** What goes with a change of the manifest's text, and comes back when that is undone. */
const swap = StateEffect.define<{ from: Work; to: Work }>();

function swapsOf(transaction: Transaction): { from: Work; to: Work }[] {
  return transaction.effects.flatMap((effect) => (effect.is(swap) ? [effect.value] : []));
}

export class Workspace {
  readonly manifest: Editor;
  readonly old: Editor;
  earlier: Work[];
  /** Its texts are outdated by each keystroke. */
  private held: Work;
  private timer?: number;
  private readonly isUpdate = byId<HTMLInputElement>("is-update");

  constructor(
    { current, earlier }: Draft,
    private readonly listener: () => void,
  ) {
    [this.held, this.earlier] = [current, earlier];
    const follow = EditorView.updateListener.of((update) => this.follow(update));
    this.manifest = new Editor(byId("manifest"), "Manifest", current.state.manifest, [
      follow,
      invertedEffects.of((transaction) => swapsOf(transaction).map(({ from, to }) => swap.of({ from: to, to: from }))),
      EditorState.transactionExtender.of((transaction) => ({ effects: this.leavingExample(transaction) })),
    ]);
    this.old = new Editor(byId("old"), "Manifest applied before", current.state.old ?? current.hiddenOld, follow);
    this.showOld(current.state.old !== null);
    this.isUpdate.addEventListener("change", () => {
      this.showOld(this.isUpdate.checked);
      if (this.isUpdate.checked && !this.old.text) this.old.replace(this.manifest.text);
      this.changed();
    });
    addEventListener("pagehide", () => this.save());
  }

  get work(): Work {
    const [manifest, old, isUpdate] = [this.manifest.text, this.old.text, this.isUpdate.checked];
    const state = { ...this.held.state, manifest, old: isUpdate ? old : null };
    return { ...this.held, state, hiddenOld: isUpdate ? "" : old };
  }

  get state(): State {
    return this.work.state;
  }

  change(part: Partial<Cluster>): void {
    this.held = { ...this.held, state: { ...this.held.state, ...part } };
    this.changed();
  }

  /** `news` says what has come in the place of the work. */
  replace(to: Work, news: string): void {
    const from = this.work;
    if (isSame(from.state, to.state)) return;
    const isOwn = from.state.manifest.trim() !== "" && !isUntouchedExample(from);
    const others = this.earlier.filter(({ state }) => !isSame(state, from.state) && !isSame(state, to.state));
    this.earlier = [...(isOwn ? [from] : []), ...others].slice(0, MOST_EARLIER);
    this.manifest.replace(to.state.manifest, swap.of({ from, to }));
    if (isOwn) notify(news, () => this.manifest.undo());
  }

  /** What is pasted over an example is not judged on the cluster that the example chose. */
  private leavingExample(transaction: Transaction): StateEffect<unknown>[] {
    const isByHand = transaction.isUserEvent("input") || transaction.isUserEvent("delete");
    if (!isByHand || !this.held.example) return [];
    let kept = 0;
    transaction.changes.iterGaps((_from, _to, length) => (kept += length));
    return kept < transaction.startState.doc.length / 5 ? [swap.of({ from: this.work, to: withoutExample(this.work) })] : [];
  }

  private follow({ transactions, docChanged }: ViewUpdate): void {
    const to = transactions.flatMap(swapsOf).at(-1)?.to;
    if (to) {
      const old = to.state.old ?? to.hiddenOld;
      this.held = to;
      this.showOld(to.state.old !== null);
      if (old !== this.old.text) this.old.replace(old);
    }
    if (to || docChanged) this.changed();
  }

  private showOld(isUpdate: boolean): void {
    this.isUpdate.checked = isUpdate;
    byId("old-card").hidden = !isUpdate;
  }

  private changed(): void {
    dismiss();
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.save(), SAVE_DELAY_MS);
    this.listener();
  }

  private save(): void {
    if (!writeDraft({ current: this.work, earlier: this.earlier })) {
      notify("The browser has no room for this draft, so a reload would lose it.");
    }
  }
}
