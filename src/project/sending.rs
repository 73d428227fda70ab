//! Which tool sends the objects of a source, and what it asks of the server.

use std::sync::OnceLock;

use super::apply::{Apply, Sender, ToolOptions};
use super::{Project, Source};
use crate::model::cluster::{FieldValidation, Gate};
use crate::server::Settings;

/// What was said of the tool, for all sources.
#[derive(Default)]
pub(super) struct Sending {
    pub named: Option<Apply>,
    pub has_earlier_forms: bool,
    options: ToolOptions,
    field_manager: Option<String>,
    /// The given settings and the completed ones, for a tool that lets unknown fields pass.
    lenient: [OnceLock<Settings>; 2],
}

impl Project<'_> {
    #[cfg(feature = "cli")]
    pub(crate) fn sent_with(mut self, options: ToolOptions, field_manager: Option<String>) -> Self {
        (self.sending.options, self.sending.field_manager) = (options, field_manager);
        self
    }

    #[cfg(feature = "cli")]
    pub(crate) fn named_tool(&self) -> Option<Apply> {
        self.sending.named
    }

    /// None unless the objects are judged as changes.
    #[cfg(feature = "cli")]
    pub(crate) fn earlier(&self) -> Option<&super::Earlier> {
        self.sending.has_earlier_forms.then_some(&self.earlier)
    }

    pub(crate) fn sender(&self, source: Source) -> Sender<'_> {
        let Sending { named, has_earlier_forms, options, field_manager, .. } = &self.sending;
        let own = source.rendering.map(|it| it.options).unwrap_or_default();
        Sender {
            tool: source.rendering.and_then(|it| it.apply).or(*named),
            assumes_kubectl: *has_earlier_forms,
            options: ToolOptions {
                forces_conflicts: own.forces_conflicts || options.forces_conflicts,
                takes_ownership: own.takes_ownership || options.takes_ownership,
                ..own
            },
            field_manager: field_manager.as_deref(),
        }
    }

    /// A server that is not asked for strict field validation only warns. Before servers could be
    /// asked, the tools refused such a field themselves.
    pub(super) fn lenient(&self, settings: &Settings) -> &Settings {
        let [given, completed] = &self.sending.lenient;
        (if std::ptr::eq(settings, self.given) { given } else { completed }).get_or_init(|| {
            let mut settings = settings.clone();
            let targets = settings.targets.iter_mut().map(|target| &mut target.cluster);
            for cluster in targets.chain([&mut settings.cluster]) {
                if cluster.field_validation == FieldValidation::Strict
                    && cluster.enabled(Gate::ServerSideFieldValidation)
                {
                    cluster.field_validation = FieldValidation::Warn;
                }
            }
            settings
        })
    }
}
