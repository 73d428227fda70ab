//! A Pod's tolerations together with those of its class, less each that another makes needless.

use api::core_v1::Toleration;

use crate::server::rules::prelude::*;

/// Each is compared with all others. Past this many, all are kept, which tolerates the same taints.
const MOST_COMPARED: usize = 500;

#[derive(Clone, PartialEq)]
pub(super) struct Tolerance {
    key: String,
    operator: String,
    value: String,
    effect: String,
    seconds: Option<i64>,
}

impl Tolerance {
    pub fn of(item: At<Toleration>) -> Self {
        let [key, operator, value, effect] =
            [item.key(), item.operator(), item.value(), item.effect()].map(|it| it.get().into());
        Self { key, operator, value, effect, seconds: item.toleration_seconds().opt() }
    }

    fn write(&self, item: At<Toleration>) {
        item.ensure_present();
        let fields = [item.key(), item.operator(), item.value(), item.effect()];
        let texts = [&self.key, &self.operator, &self.value, &self.effect];
        for (field, text) in fields.into_iter().zip(texts).filter(|(_, text)| !text.is_empty()) {
            field.set(text);
        }
        self.seconds.inspect(|&seconds| item.toleration_seconds().set(seconds));
    }

    /// Whether it tolerates all that a different one does, as far as the server can tell.
    fn covers(&self, other: &Self) -> bool {
        let has_its_taints = match self.operator.as_str() {
            "Exists" => self.key.is_empty() || self.key == other.key,
            "" | "Equal" => {
                other.operator == "Equal" && (&self.key, &self.value) == (&other.key, &other.value)
            }
            _ => false,
        };
        let limit = self.seconds.filter(|_| self.effect == "NoExecute");
        has_its_taints
            && (self.effect.is_empty() || self.effect == other.effect)
            && limit.is_none_or(|limit| other.seconds.is_some_and(|seconds| seconds <= limit))
    }
}

pub(super) fn merge(list: At<List<Toleration>>, added: &[Tolerance]) {
    added.iter().for_each(|tolerance| tolerance.write(list.push()));
    if list.len() > MOST_COMPARED {
        return;
    }
    let all: Vec<_> = list.iter().map(Tolerance::of).collect();
    let (mut later, mut kept) = (all.iter(), Vec::<&Tolerance>::new());
    list.retain(|_| {
        let Some(own) = later.next() else { return true };
        let is_needless = kept.iter().any(|&other| other == own || other.covers(own))
            || later.clone().any(|other| other != own && other.covers(own));
        kept.extend((!is_needless).then_some(own));
        !is_needless
    });
}
