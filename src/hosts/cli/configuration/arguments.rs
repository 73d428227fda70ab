//! Flags and their values, from a file or from the command line, as one list for clap.

use std::collections::BTreeMap;
use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

use super::keys::{is_list, is_switch, key_of};

/// By key. A switch has `true` or `false`.
#[derive(Clone, Default)]
pub(super) struct Arguments(BTreeMap<String, Vec<OsString>>);

impl Arguments {
    pub fn typed(command: &Command, matches: &ArgMatches) -> Self {
        let typed = command.get_arguments().filter_map(|flag| {
            let id = flag.get_id().as_str();
            matches.value_source(id).filter(|source| *source == ValueSource::CommandLine)?;
            Some((key_of(flag), matches.get_raw(id)?.map(OsString::from).collect()))
        });
        Self(typed.collect())
    }

    pub fn get(&self, key: &str) -> &[OsString] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn insert(&mut self, key: String, values: Vec<OsString>) {
        self.0.insert(key, values);
    }

    pub fn remove(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// A list adds to ours. Anything else replaces ours, and what cannot stand beside it.
    pub fn under(mut self, upper: &Self, command: &Command) -> Self {
        let conflict = |one, other| command.get_arg_conflicts_with(one).contains(&other);
        let is_on = |flag: &&clap::Arg| !is_switch(flag) || upper.get(&key_of(flag)) == ["true"];
        let given = || command.get_arguments().filter(|flag| upper.0.contains_key(&key_of(flag)));
        for flag in given().filter(is_on) {
            let rivals =
                command.get_arguments().filter(|&it| conflict(flag, it) || conflict(it, flag));
            rivals.for_each(|rival| self.remove(&key_of(rival)));
        }
        for flag in given() {
            let (key, adds) = (key_of(flag), is_list(flag) && !flag.is_positional());
            let earlier = if adds { self.get(&key) } else { &[] };
            self.insert(key.clone(), [earlier, upper.get(&key)].concat());
        }
        self
    }

    /// No value can become a flag, since each is joined to its own or stands after `--`.
    pub fn words(&self, command: &Command) -> Vec<OsString> {
        let (mut words, mut paths) = (Vec::new(), Vec::new());
        for flag in command.get_arguments() {
            let values = self.get(&key_of(flag)).iter();
            match flag.get_long() {
                None => paths.extend(values.cloned()),
                Some(long) if is_switch(flag) => {
                    words.extend(
                        values.filter(|it| *it == "true").map(|_| format!("--{long}").into()),
                    );
                }
                Some(long) => words.extend(values.map(|value| {
                    let mut word = OsString::from(format!("--{long}="));
                    word.push(value);
                    word
                })),
            }
        }
        [words, vec!["--".into()], paths].concat()
    }
}

/// clap's message on one line, without its usage.
pub(super) fn complaint(error: &clap::Error) -> String {
    let whole = error.to_string();
    let parts = whole
        .split("\n\n")
        .take_while(|it| !it.starts_with("Usage") && !it.starts_with("For more"));
    let words = parts.flat_map(str::split_whitespace).skip_while(|word| *word == "error:");
    Vec::from_iter(words).join(" ")
}
