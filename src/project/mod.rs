//! Many objects together, from their text to findings that are placed in it.

pub(crate) mod apply;
mod change;
mod earlier;
pub(crate) mod ignoring;
mod index;
mod judging;
mod kubelet;
pub(crate) mod manifest;
mod mutations;
mod quotas;
mod references;
#[cfg(feature = "cli")]
pub(crate) mod rendered;
mod sending;
mod source;
mod verdict;

use std::sync::{Arc, OnceLock};

pub use apply::Apply;
#[cfg(feature = "cli")]
pub(crate) use apply::ToolOptions;
pub use change::Change;
#[cfg(feature = "cli")]
pub(crate) use change::loss;
pub(crate) use earlier::Earlier;
#[cfg(feature = "cli")]
pub(crate) use earlier::Unpaired;
use index::Index;
#[cfg(feature = "rehearse")]
pub(crate) use index::{Coverage, USUAL_KINDS};
pub(crate) use index::{Notes, State};
pub(crate) use judging::default_namespace;
pub use manifest::NonManifest;
pub use mutations::Mutation;
use quotas::Ledger;
use sending::Sending;
pub(crate) use source::EachSource;
#[cfg(feature = "cli")]
pub(crate) use source::Rendering;
pub use source::Source;
pub use verdict::{Diagnostic, Identity, Status, Verdict};

use crate::model::{DEFAULT_NAMESPACE, Error};
use crate::server::Settings;

/// Manifests that are deployed together. Threads may share it, and check one source each.
///
/// ```
/// use kubeverdict::{Project, Settings, Source, Status};
///
/// let text = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports:\n  - port: 0\n";
/// let (settings, sources) = (Settings::default(), [Source::new("web.yaml", text)]);
/// let verdicts = Project::new(&settings, &sources).check(sources[0]);
/// assert_eq!(verdicts[0].status, Status::Refused);
/// let first = &verdicts[0].diagnostics[0];
/// assert_eq!((first.finding.field.as_str(), first.line), ("spec.ports[0].port", 6));
/// ```
pub struct Project<'a> {
    given: &'a Settings,
    /// With the definitions among the sources, which are looked for once a custom resource appears.
    completed: OnceLock<Settings>,
    each_source: Arc<EachSource<'a>>,
    index: OnceLock<Index<'a>>,
    /// Made once an object's namespace has a quota.
    ledger: OnceLock<Ledger>,
    state: Option<State<'a>>,
    is_complete: bool,
    /// Set under `--render`, whose tools create these themselves.
    pub(crate) created_namespaces: Option<std::collections::BTreeSet<String>>,
    namespace: Option<String>,
    earlier: Earlier,
    /// The tool that is named, or else kubectl once there are earlier forms.
    apply: Option<Apply>,
    sending: Sending,
    keeps_objects: bool,
    notes_webhooks: bool,
    is_triaged: bool,
}

impl<'a> Project<'a> {
    /// CustomResourceDefinitions in any of the `sources` define their kinds for all of them.
    pub fn new(settings: &'a Settings, sources: &'a [Source<'a>]) -> Self {
        Self::reading(settings, each_of(sources))
    }

    pub(crate) fn reading(given: &'a Settings, each_source: Arc<EachSource<'a>>) -> Self {
        let (completed, index, state, is_complete, namespace, earlier, apply, keeps_objects) =
            Default::default();
        Self {
            given,
            completed,
            each_source,
            index,
            ledger: OnceLock::new(),
            created_namespaces: None,
            state,
            is_complete,
            namespace,
            earlier,
            apply,
            sending: Sending::default(),
            keeps_objects,
            notes_webhooks: false,
            is_triaged: false,
        }
    }

    /// For the objects that name none. Call it before [`after`](Self::after).
    #[must_use]
    pub fn in_namespace(self, namespace: &str) -> Self {
        Self { namespace: Some(namespace.into()), ..self }
    }

    /// The sources are all that the cluster holds, apart from what every cluster has.
    #[must_use]
    pub fn complete(self) -> Self {
        Self { is_complete: true, ..self }
    }

    /// Adds an export of the cluster. Of the kinds and namespaces that it covers, what it lacks is absent.
    ///
    /// # Errors
    /// If a document does not parse.
    pub fn beside(self, export: &'a [Source<'a>]) -> Result<Self, Error> {
        let read = |&source: &Source| {
            let mut notes = Notes::of_export(source);
            notes.reading.problem.take().map_or(Ok(notes), |problem| Err(source.error(&problem)))
        };
        let notes = export.iter().map(read).collect::<Result<_, _>>()?;
        Ok(self.with_state(State::new(notes, each_of(export))))
    }

    pub(crate) fn with_state(self, state: State<'a>) -> Self {
        Self { state: Some(state), ..self }
    }

    /// For a host that has read the sources' notes itself, on several cores.
    #[cfg(feature = "cli")]
    pub(crate) fn with_notes(self, notes: Vec<Notes>) -> Self {
        let index = Index::new(notes, self.each_source.clone(), self.namespace());
        Self { index: index.into(), ..self }
    }

    /// Without this, the objects may as well be sent by Helm or `kubectl create`, so what only
    /// `kubectl apply` refuses is advice.
    #[must_use]
    pub fn sent_by(mut self, apply: Apply) -> Self {
        self.sending.named = Some(apply);
        Self { apply: Some(apply), ..self }
    }

    /// Judges each object that `earlier` has too as a change of that one. Unless a tool is named,
    /// that is `kubectl apply`.
    ///
    /// # Errors
    /// If a document does not parse, since what it held would pass as new.
    pub fn after(self, earlier: &[Source<'_>]) -> Result<Self, Error> {
        let mut forms = Earlier::new(self.namespace());
        for &source in earlier {
            if let Some(problem) = forms.add(source).problem {
                return Err(source.error(&problem));
            }
        }
        Ok(self.changing(forms))
    }

    pub(crate) fn changing(mut self, mut earlier: Earlier) -> Self {
        self.sending.has_earlier_forms = true;
        earlier.is_namespace_assumed = self.namespace.is_none();
        Self { earlier, apply: self.apply.or(Some(Apply::Client)), ..self }
    }

    /// Fills in [`Verdict::sent`], `stored` and `mutations`, which hold the values of Secrets.
    #[must_use]
    pub fn keeping_objects(self) -> Self {
        Self { keeps_objects: true, ..self }
    }

    /// Fills in [`Verdict::webhooks`].
    #[must_use]
    pub fn noting_webhooks(self) -> Self {
        Self { notes_webhooks: true, ..self }
    }

    /// For a host that may excuse more findings. It must then `settle` each verdict.
    #[cfg(feature = "cli")]
    pub(crate) fn triaged(self, is_triaged: bool) -> Self {
        Self { is_triaged, ..self }
    }

    /// A verdict on each object of `source`, and on each document that gives none. What a comment
    /// `# kubeverdict: ignore CODE` or the annotation `kubeverdict/ignore` names is left out.
    pub fn check(&self, source: Source<'_>) -> Vec<Verdict> {
        let judge = &mut |object, verdict: &mut _| self.judge(source, object, verdict, false);
        let mut verdicts = manifest::examine(source, judge);
        ignoring::apply(self, source, &mut verdicts);
        verdicts
    }

    pub(crate) fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or(DEFAULT_NAMESPACE)
    }

    fn index(&self) -> &Index<'a> {
        self.index.get_or_init(|| {
            let mut notes = Vec::new();
            (self.each_source)(&mut |source| {
                notes.push(Notes::of_manifest(source, self.namespace()))
            });
            Index::new(notes, self.each_source.clone(), self.namespace())
        })
    }
}

fn each_of<'a>(sources: &'a [Source<'a>]) -> Arc<EachSource<'a>> {
    Arc::new(|visit| sources.iter().copied().for_each(visit))
}
