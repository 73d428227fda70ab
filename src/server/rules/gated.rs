//! Fields that exist only behind a feature gate.

use crate::diagnostic::Check;
#[cfg(any(feature = "cli", feature = "web"))]
use crate::model::cluster::Release;
use crate::model::cluster::{Gate, Releases};
use crate::model::document::Cursor;
use crate::model::schema::FieldId;

/// A row that ties a gate to a field, wherever in an object and in whichever version it occurs.
#[derive(Clone, Copy)]
pub(crate) struct Gated {
    pub gate: Gate,
    pub field: FieldId,
    effect: Effect,
    releases: Releases,
    applies: fn(Cursor) -> bool,
    is_use: fn(Cursor) -> bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Drop,
    /// The field stays, and once stored it keeps the gate's other fields too.
    Keep,
    Rule,
}

impl Gated {
    /// With the gate off the field is dropped, unless the old object uses a field of that gate.
    pub const fn field(gate: Gate, field: FieldId) -> Self {
        let (effect, releases) = (Effect::Drop, Releases::since(18));
        Self { gate, field, effect, releases, applies: |_| true, is_use: |_| true }
    }

    /// The gate changes a rule about the field, or a rule drops it in its own way. The row only
    /// lists the gate for users, and `tests/gates.rs` keeps such rows in step with the rules.
    pub const fn rule(gate: Gate, field: FieldId) -> Self {
        Self { effect: Effect::Rule, ..Self::field(gate, field) }
    }

    /// The server looks for this field alone in the old object, so its kind drops it, by this row.
    pub const fn alone(gate: Gate, field: FieldId) -> Self {
        Self::rule(gate, field)
    }

    /// The server forgets to drop the field, but takes it as a use of the gate.
    pub const fn kept(gate: Gate, field: FieldId) -> Self {
        Self { effect: Effect::Keep, ..Self::field(gate, field) }
    }

    /// Only those occurrences of the field count for which `applies` holds.
    pub const fn only_if(self, applies: fn(Cursor) -> bool) -> Self {
        Self { applies, ..self }
    }

    /// Of the stored occurrences, only those for which `is_use` holds keep the gate's fields.
    pub const fn in_use_if(self, is_use: fn(Cursor) -> bool) -> Self {
        Self { is_use, ..self }
    }

    pub const fn only_in(self, releases: Releases) -> Self {
        Self { releases, ..self }
    }

    /// Whether the row holds in the release, and any version of its type has the field there.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub fn matters_in(&self, release: Release) -> bool {
        self.releases.contains(release) && self.field.in_any_version().contains(release)
    }

    fn covers(&self, node: Cursor) -> bool {
        node.is_field(self.field) && node.is_set() && (self.applies)(node)
    }
}

/// Drops the fields below `new` whose gate is off and is not in use below `old`.
pub(crate) fn drop_disabled(
    tables: &[&[Gated]],
    new: Cursor,
    old: Option<Cursor>,
    check: &mut Check,
) {
    let rows = tables.iter().copied().flatten();
    let mut off: Vec<&Gated> = rows
        .filter(|row| row.effect != Effect::Rule)
        .filter(|row| check.release_in(row.releases) && !check.enabled(row.gate))
        .collect();
    if let Some(old) = old.filter(|_| !off.is_empty()) {
        old.visit_descendants(&mut |node| {
            while let Some(in_use) = gate_of(node, &off, |row| (row.is_use)(node)) {
                off.retain(|row| row.gate != in_use);
            }
        });
    }
    off.retain(|row| row.effect == Effect::Drop);
    if off.is_empty() {
        return;
    }
    let names = off.iter().fold(0, |bits, row| bits | row.field.get().name.bit());
    let is_named = |node: &Cursor| node.field_name().is_some_and(|name| names & name.bit() != 0);
    let closed_gate = |node: Cursor| gate_of(node, &off, |_| true);
    // An object may have many parts, and each must not cost a look at the whole.
    let is_part = new.parent().is_some();
    if is_part || new.document().ever_held().filter(is_named).any(|it| closed_gate(it).is_some()) {
        new.visit_descendants(&mut |node| {
            if let Some(gate) = Some(node).filter(is_named).and_then(closed_gate) {
                check.drop_gated(node, gate);
            }
        });
    }
}

/// Runs for each node of an object, so it first compares the names alone.
fn gate_of(node: Cursor, rows: &[&Gated], counts: impl Fn(&Gated) -> bool) -> Option<Gate> {
    let name = node.field_name()?;
    let mut named = rows.iter().filter(|row| row.field.get().name == name);
    named.find(|row| row.covers(node) && counts(row)).map(|row| row.gate)
}
