//! Feature gates: their history, and their state under the settings.

use super::{Gate, Release, Releases};
use crate::model::generated::gates::HISTORY;
use crate::model::wording::{did_you_mean, quoted};

/// In which releases a gate has each property.
pub(crate) struct History {
    gate: Gate,
    name: &'static str,
    alpha: Releases,
    beta: Releases,
    stable: Releases,
    deprecated: Releases,
    on_by_default: Releases,
    locked: Releases,
}

impl History {
    pub const fn new(gate: Gate, name: &'static str, masks: [u32; 6]) -> Self {
        let [alpha, beta, stable, deprecated, on_by_default, locked] = masks;
        Self {
            gate,
            name,
            alpha: Releases::from_mask(alpha),
            beta: Releases::from_mask(beta),
            stable: Releases::from_mask(stable),
            deprecated: Releases::from_mask(deprecated),
            on_by_default: Releases::from_mask(on_by_default),
            locked: Releases::from_mask(locked),
        }
    }

    fn known(&self) -> Releases {
        self.alpha.and(self.beta).and(self.stable).and(self.deprecated)
    }

    fn default_in(&self, release: Release) -> bool {
        let last_known = self.known().last_up_to(release);
        last_known.is_some_and(|known| self.on_by_default.contains(known))
    }
}

impl Gate {
    #[expect(clippy::indexing_slicing, reason = "the enum is generated together with the table")]
    fn history(self) -> &'static History {
        &HISTORY[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.history().name
    }
}

#[cfg(any(feature = "cli", feature = "web"))]
impl Gate {
    /// Alpha, Beta, GA or Deprecated. None if the release does not have the gate.
    pub fn stage_in(self, release: Release) -> Option<&'static str> {
        let History { alpha, beta, stable, deprecated, .. } = self.history();
        let stages = [(alpha, "Alpha"), (beta, "Beta"), (stable, "GA"), (deprecated, "Deprecated")];
        stages.into_iter().find(|(releases, _)| releases.contains(release)).map(|(_, stage)| stage)
    }

    pub fn is_default_in(self, release: Release) -> bool {
        self.history().default_in(release)
    }

    pub fn is_locked_in(self, release: Release) -> bool {
        self.history().locked.contains(release)
    }
}

/// What `--feature-gates` says.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Overrides {
    all_alpha: Option<bool>,
    all_beta: Option<bool>,
    named: Vec<(Gate, bool)>,
}

impl Overrides {
    pub fn set(&mut self, name: &str, on: bool, release: Release) -> Result<(), String> {
        match name {
            "AllAlpha" => self.all_alpha = Some(on),
            "AllBeta" => self.all_beta = Some(on),
            _ => {
                let gate = settable(name, on, release)?;
                self.named.retain(|(other, _)| *other != gate);
                self.named.push((gate, on));
            }
        }
        Ok(())
    }

    pub fn enabled(&self, gate: Gate, release: Release) -> bool {
        let history = gate.history();
        let named = self.named.iter().find(|(other, _)| *other == gate).map(|(_, on)| *on);
        named
            .or(self.all_alpha.filter(|_| history.alpha.contains(release)))
            .or(self.all_beta.filter(|_| history.beta.contains(release)))
            .unwrap_or_else(|| history.default_in(release))
    }
}

/// The gate of this name, unless the release would refuse to start with it set so.
fn settable(name: &str, on: bool, release: Release) -> Result<Gate, String> {
    let Some(history) = HISTORY.iter().find(|history| history.name == name) else {
        let known = HISTORY.iter().filter(|history| history.known().contains(release));
        let names = known.map(|history| history.name).chain(["AllAlpha", "AllBeta"]);
        return Err(format!("{} is not a feature gate{}", quoted(name), did_you_mean(name, names)));
    };
    if !history.known().contains(release) {
        return Err(format!(
            "{release} has no gate {name}: it {}",
            history.known().describe_absence(release)
        ));
    }
    if history.locked.contains(release) && on != history.default_in(release) {
        return Err(format!("{name} is locked to {} in {release}", !on));
    }
    Ok(history.gate)
}
