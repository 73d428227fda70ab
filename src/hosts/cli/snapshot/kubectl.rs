//! Asks a cluster with the user's own kubectl, which knows how to reach it and sign in.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::hosts::cli::input::Pieces;
use crate::model::Object;
use crate::project::Source;

#[derive(clap::Args)]
pub(super) struct Kubectl {
    /// As for kubectl
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
    /// As for kubectl
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
}

/// The last line that kubectl wrote before it failed.
pub(super) type Complaint = String;

impl Kubectl {
    /// Runs it, and gives `each` the objects that it prints, one by one.
    pub fn objects(
        &self,
        arguments: &[&str],
        each: &mut dyn FnMut(Object) -> io::Result<()>,
    ) -> io::Result<Option<Complaint>> {
        let mut command = Command::new("kubectl");
        command.args(arguments).arg("--output=json");
        command.args(self.context.iter().map(|name| format!("--context={name}")));
        command.args(self.kubeconfig.iter().flat_map(|file| [Path::new("--kubeconfig"), file]));
        let spawned = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child =
            spawned.map_err(|it| io::Error::other(format!("snapshot needs kubectl: {it}")))?;
        let (out, errors) = (child.stdout.take(), child.stderr.take());
        let mut said = Vec::new();
        let read = std::thread::scope(|threads| {
            threads.spawn(|| errors.map(|mut errors| errors.read_to_end(&mut said)));
            out.map_or(Ok(()), |out| read(Box::new(out), each))
        });
        let has_failed = !child.wait()?.success();
        let complaint =
            String::from_utf8_lossy(&said).trim().lines().last().unwrap_or_default().into();
        read.map(|()| has_failed.then_some(complaint))
    }
}

fn read(
    out: Box<dyn Read + Send>,
    each: &mut dyn FnMut(Object) -> io::Result<()>,
) -> io::Result<()> {
    for piece in Pieces::of_snapshot(Path::new("kubectl"), out) {
        let (piece, mut objects) = (piece?, Vec::new());
        let reading =
            Source::new("", &piece.text).each_object(&mut |object, _| objects.push(object));
        if reading.problem.is_some() {
            return Err(io::Error::other("kubectl printed something that is not JSON"));
        }
        objects.into_iter().try_for_each(&mut *each)?;
    }
    Ok(())
}
