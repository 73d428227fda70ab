//! From the command line and the file to one pass over the input for each environment.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::{ArgMatches, Command, FromArgMatches};

use super::arguments::{Arguments, complaint};
use super::file::{File, Layer, overlaid};
use super::folder::Patterns;
use super::keys::NEED_FILES;
use super::{Flags, Share, command};
use crate::hosts::cli::check::Check;
use crate::hosts::cli::{repository, tell};
use crate::model::wording::{did_you_mean, quoted};
use crate::server::Settings;

pub(super) struct Plan {
    /// The first is for the files of no environment, or for the only one that is asked for.
    pub passes: Vec<(Check, Settings)>,
    pub extent: Extent,
}

/// How much of what the file describes a run is about.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::hosts::cli) enum Extent {
    Whole,
    Named,
    /// Whatever files a hook was given, which need hold no object.
    Staged,
    /// None of those is among the file's paths.
    Nothing,
}

struct Planner<'a> {
    command: Command,
    file: Option<&'a File>,
    typed: Arguments,
}

pub(super) fn plan(matches: &ArgMatches) -> io::Result<Plan> {
    let command = command();
    let typed = Arguments::typed(&command, matches);
    let file = File::find(typed.get("settings").first().map(Path::new))?;
    let mut planner = Planner { command, file: file.as_ref(), typed };
    let is_named = !planner.typed.get("paths").is_empty();
    let (mut extent, surroundings) = planner.choose_paths()?;
    let environments = || file.iter().flat_map(|file| &file.environments);
    let excluded = file.as_ref().and_then(|file| file.shared.excluded.clone());
    let share = Share { excluded, surroundings, ..Share::default() };
    let own = |paths: &Patterns| Share { own: Some(paths.clone()), ..share.clone() };

    let mut passes = Vec::new();
    if let Some(wanted) = planner.typed.get("environment").first().map(|it| it.to_string_lossy()) {
        let (name, (paths, layer)) =
            environments().find(|(name, _)| **name == wanted).ok_or_else(|| {
                let hint = did_you_mean(&wanted, environments().map(|(name, _)| name.as_str()));
                io::Error::other(format!("no environment is named {}{hint}", quoted(&wanted)))
            })?;
        let takes_all = extent != Extent::Whole && (is_named || planner.is_piped());
        passes.push(
            planner
                .pass(Some((name, layer)), if takes_all { share.clone() } else { own(paths) })?,
        );
        extent = if extent == Extent::Whole { Extent::Named } else { extent };
        return Ok(Plan { passes, extent });
    }
    let others = environments().map(|(_, (paths, _))| paths.clone()).collect();
    passes.push(planner.pass(None, Share { others, ..share.clone() })?);
    // A pipe can be read only once, and is in no environment.
    let paths = planner.typed.get("paths").iter().map(Path::new);
    let on_disk =
        Vec::from_iter(paths.filter(|it| it.is_dir() || it.is_file()).map(OsString::from));
    if !on_disk.is_empty() {
        planner.typed.insert("paths".into(), on_disk);
        for (name, (paths, layer)) in environments() {
            passes.push(planner.pass(Some((name, layer)), own(paths))?);
        }
    }
    Ok(Plan { passes, extent })
}

impl Planner<'_> {
    fn is_piped(&self) -> bool {
        self.typed.get("paths").iter().all(|path| path == "-")
    }

    /// Settles which paths are checked, and gives those that are read around them.
    fn choose_paths(&mut self) -> io::Result<(Extent, Vec<PathBuf>)> {
        let of_file = |key| self.file.map_or(&[][..], |file| file.shared.arguments.get(key));
        let (listed, named) = (of_file("paths"), self.typed.get("paths"));
        let real = |path: &OsString| fs::canonicalize(path).ok();
        let is_home =
            |path| self.file.is_some_and(|it| real(path).as_ref() == Some(&it.folder.path));
        let is_whole = match named {
            [] => !listed.is_empty(),
            [only] => is_home(only),
            _ => false,
        };
        if is_whole && !listed.is_empty() {
            if named.is_empty() && has_piped_input() {
                tell("checking the paths of the settings file; for standard input, name -");
            }
            self.typed.insert("paths".into(), listed.to_vec());
            return Ok((Extent::Whole, Vec::new()));
        }
        let is_wide = [self.typed.get("withRepository"), of_file("withRepository")]
            .iter()
            .any(|it| *it == ["true"]);
        if is_whole || !is_wide || named.is_empty() {
            return Ok((if is_whole { Extent::Whole } else { Extent::Named }, Vec::new()));
        } else if listed.is_empty() {
            let here = fs::canonicalize(".")?;
            let root = repository::relative(repository::root_of(&here).unwrap_or(&here), &here);
            return Ok((Extent::Staged, vec![Path::new(".").join(root)]));
        }
        // What a plain run would not check must not stop a commit.
        let folders = Vec::from_iter(listed.iter().filter_map(real));
        let is_listed = |path: &&OsString| {
            let file = Path::new(path);
            let place =
                repository::folder_of(file).zip(file.file_name()).filter(|_| file.is_file());
            place.is_none_or(|(folder, name)| {
                folders.iter().any(|it| folder.join(name).starts_with(it))
            })
        };
        let kept = Vec::from_iter(named.iter().filter(is_listed).cloned());
        let extent = if kept.is_empty() { Extent::Nothing } else { Extent::Staged };
        self.typed.insert("paths".into(), kept);
        Ok((extent, listed.iter().map(PathBuf::from).collect()))
    }

    fn pass(
        &self,
        environment: Option<(&String, &Layer)>,
        share: Share,
    ) -> io::Result<(Check, Settings)> {
        let shared = self.file.map(|file| &file.shared);
        let layers = || shared.into_iter().chain(environment.map(|(_, layer)| layer));
        let stack = |lower: Arguments, upper: &Arguments| lower.under(upper, &self.command);
        let mut arguments = layers().map(|it| &it.arguments).fold(Arguments::default(), stack);
        NEED_FILES.iter().filter(|_| self.is_piped()).for_each(|key| arguments.remove(key));
        let words = stack(arguments, &self.typed).words(&self.command);
        let origin = self.file.map(|file| match environment {
            Some((name, _)) => {
                format!("the environment {} of {}", quoted(name), file.path.display())
            }
            None => file.path.display().to_string(),
        });
        let matches = self.command.clone().try_get_matches_from(words);
        let Flags { mut check, .. } =
            matches.and_then(|it| Flags::from_arg_matches(&it)).map_err(|error| {
                let origin = origin.iter().map(|origin| format!(" (from the flags and {origin})"));
                io::Error::other(complaint(&error) + &String::from_iter(origin))
            })?;
        check.input.share = share;
        check.triage.rules = layers().flat_map(|layer| layer.rules.iter().cloned()).collect();
        let server = layers().map(|layer| layer.server.clone()).reduce(overlaid);
        let settings = check.settings.on_top_of(server.unwrap_or_default(), origin)?;
        Ok((check, settings))
    }
}

/// As opposed to a terminal, or to none at all.
fn has_piped_input() -> bool {
    #[cfg(unix)]
    return fs::metadata("/dev/stdin")
        .is_ok_and(|it| it.is_file() || std::os::unix::fs::FileTypeExt::is_fifo(&it.file_type()));
    #[cfg(not(unix))]
    !io::IsTerminal::is_terminal(&io::stdin())
}
