//! Runs helm, kustomize and git, within limits, and each build only once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;

use super::obstacle::{Attempt, Cause, Obstacle};
use super::repository::Repository;
use crate::model::cluster::Cluster;

const LONGEST_RUN: Duration = Duration::from_secs(300);
const LARGEST_OUTPUT: usize = 256 << 20;
const LARGEST_COMPLAINT: u64 = 64 << 10;

/// Each is worked out by the first thread that asks, while the others wait.
type Shared<T> = Mutex<HashMap<u64, Arc<OnceLock<Attempt<T>>>>>;

pub(super) struct Programs {
    pub may_fetch: bool,
    /// One for each release.
    pub clusters: Vec<Cluster>,
    scratch: TempDir,
    outputs: Shared<String>,
    downloads: Shared<Arc<Repository>>,
    has_kustomize: OnceLock<bool>,
}

pub(super) fn digest(value: impl Hash) -> u64 {
    let mut digest = DefaultHasher::new();
    value.hash(&mut digest);
    digest.finish()
}

fn once<T: Clone>(all: &Shared<T>, key: u64, make: impl FnOnce() -> Attempt<T>) -> Attempt<T> {
    let slot = all.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
    slot.get_or_init(make).clone()
}

impl Programs {
    pub fn new(may_fetch: bool, clusters: Vec<Cluster>) -> io::Result<Self> {
        let scratch = TempDir::with_prefix("kubeverdict-")?;
        let (outputs, downloads, has_kustomize) = Default::default();
        Ok(Self { may_fetch, clusters, scratch, outputs, downloads, has_kustomize })
    }

    /// An empty folder, which goes when it is dropped.
    pub fn folder(&self) -> io::Result<TempDir> {
        TempDir::new_in(fs::canonicalize(&self.scratch)?)
    }

    /// `key` is a digest of all that the output depends on.
    pub fn output(&self, key: u64, build: impl FnOnce() -> Attempt<String>) -> Attempt<String> {
        once(&self.outputs, key, build)
    }

    /// The folder that `fetch` fills. `what` names it in messages.
    pub fn download(
        &self,
        what: &str,
        key: u64,
        fetch: impl FnOnce(&Path) -> Attempt<()>,
    ) -> Attempt<Arc<Repository>> {
        if !self.may_fetch {
            return Err(Obstacle::remote(what));
        }
        once(&self.downloads, key, || {
            let folder = self.folder()?.keep();
            fetch(&folder).map_err(|it| it.in_doubt(&format!("{what} could not be fetched")))?;
            Ok(Arc::new(Repository::downloaded(&folder)?))
        })
    }

    pub fn kustomize(&self) -> Command {
        let has_own = self.has_kustomize.get_or_init(|| {
            let name = format!("kustomize{}", env::consts::EXE_SUFFIX);
            env::split_paths(&env::var_os("PATH").unwrap_or_default())
                .any(|it| it.join(&name).is_file())
        });
        let (program, verb) =
            if *has_own { ("kustomize", "build") } else { ("kubectl", "kustomize") };
        let mut command = self.command(program);
        command.arg(verb);
        command
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.scratch)
            .env("GIT_ALLOW_PROTOCOL", if self.may_fetch { "http:https:ssh:git" } else { "none" })
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("HELM_PLUGINS", self.scratch.path().join("no-plugins"))
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE")
            .env_remove("GIT_WORK_TREE")
            .env_remove("HELM_DEBUG")
            .env_remove("HELM_NAMESPACE");
        command
    }
}

/// What it prints, or else its complaint.
pub(super) fn run(command: &mut Command) -> Attempt<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let mut complaint = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(complaint.try_clone()?);
    let mut child = command.spawn().map_err(|error| {
        let needed = if program == "kubectl" { "kustomize or kubectl" } else { &program };
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "install it, or put it on PATH".into(),
            io::ErrorKind::InvalidInput | io::ErrorKind::ArgumentListTooLong => {
                return Obstacle::unknown(format!(
                    "{program} cannot be given its arguments: {error}"
                ));
            }
            _ => error.to_string(),
        };
        Obstacle::new(Cause::CouldNotRun, format!("--render needs {needed}: {cause}"))
    })?;
    let ((sender, receiver), pipe) = (mpsc::channel(), child.stdout.take());
    thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = pipe.map(|pipe| pipe.take(LARGEST_OUTPUT as u64 + 1).read_to_end(&mut bytes));
        sender.send(bytes)
    });
    let printed = receiver.recv_timeout(LONGEST_RUN).ok().filter(|it| it.len() <= LARGEST_OUTPUT);
    let Some(printed) = printed else {
        _ = child.kill().and_then(|()| child.wait());
        let (seconds, size) = (LONGEST_RUN.as_secs(), LARGEST_OUTPUT >> 20);
        return Err(Obstacle::unknown(format!(
            "{program} went past the limit of {seconds} seconds or {size} MiB"
        )));
    };
    let status = child.wait()?;
    if status.success() {
        return Ok(String::from_utf8(printed)
            .unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into()));
    }
    let mut said = Vec::new();
    complaint.rewind()?;
    complaint.take(LARGEST_COMPLAINT).read_to_end(&mut said)?;
    let said = error_in(&String::from_utf8_lossy(&said));
    Err(match status.code() {
        Some(_) if !said.starts_with("unknown flag") => {
            Obstacle::broken(format!("{program} says: {said}"))
        }
        Some(_) => {
            Obstacle::new(Cause::CouldNotRun, format!("--render needs a later {program}: {said}"))
        }
        None => Obstacle::unknown(format!("{program} ended by {status}")),
    })
}

/// On one line, without the warnings before it and the hints after it.
fn error_in(said: &str) -> String {
    let starts = |line: &&str| {
        ["Error: ", "error: ", "fatal: ", "panic: "].iter().any(|it| line.starts_with(it))
    };
    let skipped = said.lines().position(|line| starts(&line)).unwrap_or(0);
    let lines = said
        .lines()
        .skip(skipped)
        .take_while(|it| !it.starts_with("Use --debug") && !it.starts_with("goroutine "));
    let words = Vec::from_iter(lines.flat_map(str::split_whitespace));
    words.join(" ").trim_start_matches("Error: ").trim_start_matches("error: ").into()
}

/// Makes the folders above it too.
pub(super) fn put(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(path))
}

pub(super) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    // Unlike `fs::copy`, this leaves a copy that can be written.
    put(to, |to| io::copy(&mut fs::File::open(from)?, &mut fs::File::create(to)?).map(drop))
}
