//! One object of a project: as its tool sends it, through the server, and then among the others.

use super::apply::{self, Action, Apply, Plan};
use super::earlier::Pairing;
use super::index::View;
use super::mutations::Recorder;
use super::quotas::Ledger;
use super::{NonManifest, Project, Source, Status, Verdict, references};
use crate::diagnostic::{Code, Finding, Report};
use crate::model::Object;
use crate::model::cluster::Cluster;
use crate::model::document::{Cursor, Raw};
use crate::model::schema::{Resource, group_of};
use crate::server::admission::resource_quota::QUOTAS;
use crate::server::admission::webhooks;
use crate::server::{Context, Server, Settings};

impl Project<'_> {
    /// With `goes_on`, the stages after one that fails run too.
    pub(super) fn judge(
        &self,
        source: Source,
        object: Object,
        verdict: &mut Verdict,
        goes_on: bool,
    ) -> Report {
        let (earlier, doubt) = match self.earlier.pair(source.path, &object) {
            Pairing::New => (None, None),
            Pairing::With(earlier) => (Some(earlier), None),
            Pairing::Unknown(why) => (None, Some(Finding::new(Code::UNCHECKED_RULE, why))),
        };
        let plan = Plan::of(&object, earlier.as_ref(), self.sender(source));
        let mut others = View::new(self, source.short_path(), verdict.line, &object);
        others.is_sent_in_order &= self.sender(source).tool.is_none_or(|it| it == Apply::Client);
        match plan.action {
            Action::Skip => {
                verdict.status = Status::Skipped(NonManifest::NotApplied);
                return Report::accepted();
            }
            Action::Recreate | Action::Leave => others = others.judging_as_new(),
            Action::Create => {}
            Action::Update | Action::UpdateOrRecreate => verdict.is_update = true,
        }
        let mut settings = self.settings_for(&object);
        if plan.lets_unknown_fields_pass(&object) {
            settings = self.lenient(settings);
        }
        let releases = source.rendering.and_then(|it| it.releases);
        let mut context = Context::new(settings).among(&others).only_on(releases);
        let recorder = Recorder::new(&settings.cluster);
        let watcher = |plugin, it: Cursor, cluster: &Cluster| recorder.see(plugin, it, cluster);
        context.watcher = self.keeps_objects.then_some(&watcher);
        context.goes_past_errors = goes_on;
        let sent = self.keeps_objects.then(|| Box::new(object.clone()));
        self.namespace.as_deref().inspect(|namespace| default_namespace(&object, namespace));
        let (mut review, change) = apply::deploy(context, object, earlier.as_ref(), plan);
        verdict.change = self.sending.has_earlier_forms.then_some(change);
        review.report.checked &= doubt.is_none() || !review.report.allowed;
        review.report.advice.extend(doubt);
        if let Some(namespace) = others.comes_later.take() {
            for error in
                review.report.errors.iter_mut().filter(|it| it.code == Code::NAMESPACE_MISSING)
            {
                error.message +=
                    " (kubectl applies objects in their order; put the Namespace first)";
                error.related = Some(Box::new(namespace.related()));
            }
        }
        if let Some(object) = review.object.as_ref().filter(|_| self.notes_webhooks) {
            verdict.webhooks =
                webhooks::matching(Server::first_of(context), object, earlier.as_ref());
        }
        if let Some(object) = review.object.as_ref().filter(|_| review.report.allowed)
            && self.has_quotas(&others.asker.namespace)
        {
            let place = (source.short_path(), verdict.line, &others.asker);
            self.ledger.get_or_init(|| Ledger::of(self)).report(place, object, &mut review.report);
        }
        if let Some(object) = review.object.as_ref().filter(|_| review.report.allowed || goes_on) {
            review.report = references::report(&others, object, review.report);
        }
        if let Some(sent) = sent.filter(|_| review.report.allowed && review.report.checked) {
            (verdict.sent, verdict.stored) = (Some(sent), review.stored().map(Box::new));
            verdict.mutations = recorder.mutations.take();
        }
        review.report
    }

    /// In any environment.
    pub(super) fn has_quotas(&self, namespace: &str) -> bool {
        let of = QUOTAS.within(namespace);
        !namespace.is_empty()
            && (self.index().has_any(of) || self.state.iter().any(|it| it.has_any(of)))
    }

    pub(super) fn settings_for(&self, object: &Object) -> &Settings {
        let api_version = object.api_version();
        if !group_of(api_version).contains('.')
            || Resource::find(api_version, object.kind()).is_some()
        {
            return self.given;
        }
        self.completed.get_or_init(|| {
            let mut settings = self.given.clone();
            (self.each_source)(&mut |source| {
                if source.text.contains("CustomResourceDefinition") {
                    source.each_object(&mut |object, _| _ = settings.define(&object));
                }
            });
            settings
        })
    }
}

/// The server takes it away again from a kind that has none.
pub(crate) fn default_namespace(object: &Object, namespace: &str) {
    let metadata = object.0.root().child("metadata").filter(|metadata| metadata.raw() == Raw::Map);
    let field = metadata.map(|metadata| metadata.entry_of("namespace"));
    if let Some(field) = field.filter(|field| !field.is_present() || field.raw() == Raw::Text("")) {
        field.set_raw(Raw::Text(namespace));
    }
}
