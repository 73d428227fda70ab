//! Shows what a client of a cluster with the policy would see.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use kubeverdict::Object;
use kubeverdict::hosts::policy::{Reply, as_sent};
use kubeverdict_runner::{Cluster, Policy};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(long)]
    module: PathBuf,
    /// The policy's settings, as YAML or JSON
    #[arg(long)]
    settings: PathBuf,
    #[arg(required = true)]
    manifests: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let policy = Policy::load(&arguments.module)?;
    let settings = settings(arguments, &policy)?;
    let mut out = io::stdout().lock();
    let (mut admitted, mut refused) = (0, 0);
    let mut objects = Vec::new();
    for path in &arguments.manifests {
        let own = Object::from_manifest(&crate::read_text(path)?)
            .with_context(|| format!("in {}", path.display()))?;
        objects.extend(own.into_iter().map(|object| (path, object)));
    }
    let cluster = Cluster::holding(objects.iter().map(|(_, object)| json!(as_sent(object))));
    for (path, object) in &objects {
        let user = json!({"username": "kubeverdict-runner"});
        let request = json!({"operation": "CREATE", "object": as_sent(object), "userInfo": user});
        let payload = json!({"settings": settings, "request": request});
        let reply = policy.validate_in(&cluster, payload.to_string().as_bytes())?;
        write!(out, "{}: ", path.display())?;
        print(&mut out, object, &reply)?;
        *(if reply.accepted { &mut admitted } else { &mut refused }) += 1;
    }
    writeln!(out, "\n{admitted} admitted, {refused} refused")?;
    Ok(ExitCode::from(u8::from(refused > 0)))
}

fn settings(arguments: &Arguments, policy: &Policy) -> Result<Value> {
    let mut settings = crate::read_yaml(&arguments.settings)?;
    // No server has filled these objects in.
    if settings.is_null() || settings.is_object() && settings["objectSource"].is_null() {
        settings["objectSource"] = "Manifest".into();
    }
    let answer = policy.call("validate_settings", settings.to_string().as_bytes())?;
    match serde_json::from_slice::<Value>(&answer)?["message"].as_str() {
        Some(problem) => bail!("in {}: {problem}", arguments.settings.display()),
        None => Ok(settings),
    }
}

fn print(out: &mut impl Write, object: &Object, reply: &Reply) -> io::Result<()> {
    match &reply.message {
        Some(message) if !reply.accepted => writeln!(out, "{}", message.replace('\n', "\n  "))?,
        _ => writeln!(out, "{} {:?} is admitted", object.kind().escape_debug(), object.name())?,
    }
    reply.warnings.iter().flatten().try_for_each(|warning| writeln!(out, "  warning: {warning}"))
}
