//! Why a Pod goes nowhere.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::obstacle::Obstacle;
use crate::rehearse::step::counted;
use crate::rehearse::work::{self, Work};

const MOST_REASONS_SHOWN: usize = 10;

/// How far a Pod is from fitting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fit {
    /// There is no room now. Preemption may help.
    Unschedulable,
    /// No Node can ever take it, as the Nodes are.
    Unresolvable,
    /// The server refuses the Pod, so no scheduler sees it.
    Refused,
    /// It is past a limit of the rehearsal.
    Unknown,
}

/// Displayed as one sentence with its reasons.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Unresolvable only if every Node is.
    pub fit: Fit,
    /// The most widespread first.
    pub reasons: Vec<Reason>,
    /// Why preemption does not help, where it was considered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preemption: Option<String>,
}

/// What some Nodes have against a Pod.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reason {
    /// Whether preemption is worth trying on these Nodes.
    pub fit: Fit,
    /// The scheduler's plugin, such as `NodeResourcesFit`. Empty if no Node was looked at.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub filter: &'static str,
    /// How many Nodes.
    pub nodes: usize,
    /// With the details of the first Node.
    pub message: String,
}

impl Refusal {
    pub(super) fn new(fit: Fit, message: String) -> Self {
        Self { fit, reasons: vec![Reason { fit, filter: "", nodes: 0, message }], preemption: None }
    }

    pub(super) fn outright(message: String) -> Self {
        Self::new(Fit::Unresolvable, message)
    }

    pub(super) fn past_limit(limit: fmt::Arguments) -> Self {
        Self::new(Fit::Unknown, format!("a rehearsal {limit}"))
    }

    /// Fails once the work is spent.
    pub(super) fn unless_within(work: &Work) -> Result<(), Self> {
        work.check().map_err(|_| Self::past_limit(format_args!("{}", work::LIMIT)))
    }

    pub(super) fn on_nodes<'a>(
        obstacles: impl Iterator<Item = (&'a str, &'a Obstacle<'a>)>,
    ) -> Self {
        let mut groups = BTreeMap::new();
        for (node, obstacle) in obstacles {
            let fit =
                if obstacle.is_unresolvable() { Fit::Unresolvable } else { Fit::Unschedulable };
            groups.entry((fit, obstacle.filter())).or_insert((0, node, obstacle)).0 += 1;
        }
        let reason = |((fit, (filter, _)), (nodes, first, obstacle))| {
            let message = match nodes {
                1 => format!("on {first}, {obstacle}"),
                _ => format!("on {nodes} Nodes, such as {first}, {obstacle}"),
            };
            Reason { fit, filter, nodes, message }
        };
        let mut reasons: Vec<Reason> = groups.into_iter().map(reason).collect();
        reasons.sort_by_key(|reason| (reason.fit, Reverse(reason.nodes)));
        match reasons.first() {
            Some(best) => Self { fit: best.fit, reasons, preemption: None },
            None => Self::outright("there are no Nodes; put them in the snapshot".into()),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self.fit {
            Fit::Unschedulable => "unschedulable, as there is no room now",
            Fit::Unresolvable => "unresolvable, as no node can ever take it",
            Fit::Refused => "refused by the server",
            Fit::Unknown => "past a limit",
        })?;
        for (index, reason) in self.reasons.iter().take(MOST_REASONS_SHOWN).enumerate() {
            write!(out, "{} {}", if index == 0 { ':' } else { ';' }, reason.message)?;
        }
        if let Some(more @ 1..) = self.reasons.len().checked_sub(MOST_REASONS_SHOWN) {
            write!(out, "; and {}", counted(more, "more reason"))?;
        }
        self.preemption.iter().try_for_each(|why| write!(out, "; preemption does not help: {why}"))
    }
}
