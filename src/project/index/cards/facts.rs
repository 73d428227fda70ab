//! What others may ask of an object, as sorted triples in one string. It holds no value of a Secret.

use std::ops::Range;

use crate::project::manifest::unknown::{has_mark, is_encrypted};

/// Whether a tool or the cluster has yet to give this text its value.
pub(in crate::project) fn is_unsettled(text: &str) -> bool {
    text.contains(['$', '{']) || text.contains('z') && has_mark(text) || is_encrypted(text)
}

/// What a fact's name and value are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::project) enum Topic {
    /// The object will have more than is known here.
    Partial,
    /// The kind and name of the object that makes it.
    Maker,
    /// The key and value of one that tells when it is deployed.
    Annotation,
    /// A field's name and its value, or one of its values.
    Field,
    /// A key, and the field that has it.
    Key,
    /// Of a workload's Pods.
    Label,
    /// Of the workload itself.
    OwnLabel,
    /// A container that keeps running.
    Container,
    /// A container, or nothing for the whole Pod, and a resource that it requests.
    Request,
    /// A port's name and protocol.
    PortName,
    /// A Service's or a listener's port, and where that leads.
    Port,
    /// A node port or an address, which only one Service can have.
    Allocation,
    /// A resource that a role allows to create, or nothing for all.
    Creatable,
    /// A name that the object hands to a program, which may make something of that name.
    Word,
}

#[derive(Clone, PartialEq)]
pub(in crate::project) struct Facts {
    text: String,
    /// Each with where its name starts, and where its value starts and ends.
    rows: Vec<(Topic, [u32; 3])>,
}

#[derive(Default)]
pub(super) struct Draft {
    text: String,
    rows: Vec<(Topic, [u32; 3])>,
}

impl Draft {
    /// What could not be a name is left out, since it may be a secret that has slipped.
    pub fn add(&mut self, topic: Topic, name: &str, value: &str) {
        const LONGEST: usize = 317;
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
        let may_be_shown = topic == Topic::Allocation || name.bytes().all(is_plain);
        if may_be_shown && name.len().max(value.len()) <= LONGEST {
            self.push(topic, name, value);
        }
        if matches!(topic, Topic::Field | Topic::Key | Topic::PortName)
            && (is_unsettled(name) || is_unsettled(value))
        {
            self.push(Topic::Partial, "", "");
        }
    }

    fn push(&mut self, topic: Topic, name: &str, value: &str) {
        let start = self.text.len();
        self.text.extend([name, value]);
        self.rows.push((topic, [start, start + name.len(), self.text.len()].map(|at| at as u32)));
    }
}

fn read<'t>(
    text: &'t str,
    &(topic, [start, middle, end]): &(Topic, [u32; 3]),
) -> (Topic, &'t str, &'t str) {
    let part = |range: Range<u32>| text.get(range.start as usize..range.end as usize);
    (topic, part(start..middle).unwrap_or_default(), part(middle..end).unwrap_or_default())
}

impl Facts {
    pub(super) const NONE: Self = Self { text: String::new(), rows: Vec::new() };

    pub(super) fn of(write: &dyn Fn(&mut Draft)) -> Self {
        let mut draft = Draft::default();
        write(&mut draft);
        // A set sorts with far less code than a slice does.
        let mut sorted = std::collections::BTreeSet::new();
        draft.rows.iter().for_each(|row| _ = sorted.insert(read(&draft.text, row)));
        let text = String::with_capacity(draft.text.len());
        let mut all = Draft { text, rows: Vec::with_capacity(sorted.len()) };
        sorted.into_iter().for_each(|(topic, name, value)| all.push(topic, name, value));
        Self { text: all.text, rows: all.rows }
    }

    fn from<'f>(
        &'f self,
        first: (Topic, &str, &str),
    ) -> impl Iterator<Item = (&'f str, &'f str)> + Clone + use<'f> {
        let (start, topic) =
            (self.rows.partition_point(|row| read(&self.text, row) < first), first.0);
        let rows = self.rows.iter().skip(start).take_while(move |row| row.0 == topic);
        rows.map(|row| read(&self.text, row)).map(|(_, name, value)| (name, value))
    }

    /// The names and values of a topic.
    pub fn all(&self, topic: Topic) -> impl Iterator<Item = (&str, &str)> + Clone {
        self.from((topic, "", ""))
    }

    pub fn names(&self, topic: Topic) -> impl Iterator<Item = &str> + Clone {
        self.all(topic).map(|(name, _)| name)
    }

    /// The first value under this name.
    pub fn get(&self, topic: Topic, name: &str) -> Option<&str> {
        self.from((topic, name, "")).next().filter(|it| it.0 == name).map(|(_, value)| value)
    }

    pub fn has(&self, topic: Topic, name: &str, value: &str) -> bool {
        self.from((topic, name, value)).next() == Some((name, value))
    }

    /// Empty if it is not set.
    pub fn field(&self, name: &str) -> &str {
        self.get(Topic::Field, name).unwrap_or_default()
    }

    pub fn is_partial(&self) -> bool {
        self.rows.first().is_some_and(|row| row.0 == Topic::Partial)
    }
}
