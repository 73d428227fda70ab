//! A policy runs once for each of its bindings, and for each param that the binding finds.

use std::sync::Arc;

use super::bindings::{Binding, Bound};
use super::findings::Speaker;
use super::params::{self, Found, Param};
use super::served::Served;
use super::subject::Subject;
use crate::cel::language::policy::Work;
use crate::server::Lookup;
use crate::server::rules::prelude::*;

const UNKNOWN_NAMESPACE: &str =
    "it selects namespaces by their labels, and this Namespace is not among the objects";
const UNKNOWN_PARAMS: &str = "its params are not among the objects";
/// The effort of one, before its expressions.
const INVOKING: usize = 500;

pub(super) struct Invocation<'a> {
    pub speaker: Speaker<'a>,
    pub binding: &'a Binding,
    pub param: Arc<Param>,
}

/// Reports the bindings that cannot run. Those refuse a request whatever their actions are.
pub(super) fn of<'a>(
    bound: &'a Bound,
    subject: &'a Subject,
    work: &Work,
    check: &mut Check,
) -> Vec<Invocation<'a>> {
    let doubt = bound.matched.is_doubtful.then_some(UNKNOWN_NAMESPACE);
    let policy =
        Speaker { subject, source: &bound.source, binding: "", doubt: doubt.map(String::from) };
    let fails = !bound.policy.ignores_failures;
    let kind = bound.policy.param_kind.as_ref().map(|(api_version, kind)| {
        (api_version, kind, Served::find(subject.server, subject.objects, api_version, kind))
    });
    if let Some((api_version, kind, Lookup::Absent)) = kind {
        if fails {
            let what = format!(
                "takes params of the kind {} in {}, which the cluster does not serve",
                quoted(kind),
                quoted(api_version)
            );
            policy.refuse(Code::POLICY_MISCONFIGURED, Reason::Invalid, &[], &what, check);
        }
        return Vec::new();
    }
    let mut all = Vec::new();
    for (binding, is_doubtful) in &bound.bindings {
        let doubt = doubt.or(is_doubtful.then_some(UNKNOWN_NAMESPACE)).map(String::from);
        let mut speaker = Speaker { binding: &binding.name, doubt, ..policy.clone() };
        let found = match kind.as_ref().zip(binding.params.as_ref()) {
            None => Found::These(vec![Param::null().into()]),
            Some(((.., Lookup::Found(kind)), wanted)) => params::find(wanted, kind, subject, work),
            Some(_) => Found::Unknown,
        };
        let params = match found {
            Found::These(params) => params,
            Found::Unknown => {
                if fails && binding.params.as_ref().is_some_and(|wanted| wanted.is_required) {
                    speaker.leave_unchecked(&[], UNKNOWN_PARAMS, check);
                }
                speaker.doubt = Some(UNKNOWN_PARAMS.into());
                vec![Param::unknown().into()]
            }
            Found::Fault(code, what) if fails => {
                speaker.refuse(code, Reason::Invalid, &[], &what, check);
                continue;
            }
            Found::Fault(..) => continue,
        };
        if !work.afford(params.len().saturating_mul(INVOKING)) {
            speaker.leave_unchecked(&[], &format!("it {}", Work::TOO_MUCH), check);
            break;
        }
        all.extend(params.into_iter().map(|param| Invocation {
            speaker: speaker.clone(),
            binding,
            param,
        }));
    }
    all
}
