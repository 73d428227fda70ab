//! Replays what `conformance/rehearse` recorded of a real API server, controller manager and scheduler.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::IpAddr;

use flate2::read::GzDecoder;
use kubeverdict::rehearse::node_ranges::ClusterCidr;
use kubeverdict::rehearse::scheduling::{Fit, Placement};
use kubeverdict::rehearse::{Action, Step};
use serde_json::{Value, from_value, json};

use crate::{plan, play};

struct Trial<'a> {
    case: &'a Value,
    own: &'a Value,
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

impl Trial<'_> {
    fn state(&self) -> &[Value] {
        items(&self.case["state"])
    }

    fn answer(&self) -> &Value {
        &self.own["answer"]
    }

    fn steps_against(&self, state: &[Value]) -> Vec<Step> {
        let own = self.own;
        let mut plan = plan(&[], items(&own["apply"]));
        plan.deletions = from_value(own["delete"].clone()).unwrap();
        plan.drain = own["drain"].as_str().map(String::from);
        let mask = own["masks"][0].as_u64().map(|bits| bits as u8);
        plan.cluster_cidr =
            own["clusterCIDR"].as_str().map(|it| ClusterCidr::new(it, mask, None).unwrap());
        if let Ok(types) = from_value(own["addressTypes"].clone()) {
            plan.kubelet.address_types = types;
        }
        plan.kubelet.port = from_value(own["kubeletPort"].clone()).unwrap_or(plan.kubelet.port);
        play(&self.case["settings"], state, plan).0
    }

    fn steps(&self) -> Vec<Step> {
        self.steps_against(self.state())
    }

    /// In the recorder's words.
    fn fit(&self, placement: &Placement) -> Value {
        // Of a Pod that never preempts, the scheduler may say no more than this.
        let is_vague = self.answer()["fit"] == "nowhere";
        match placement.refusal.as_ref().map(|refusal| refusal.fit) {
            None if placement.preempted.is_empty() => json!("fits"),
            None => json!("preempts"),
            Some(Fit::Unschedulable | Fit::Unresolvable) if is_vague => json!("nowhere"),
            Some(fit) => json!(fit),
        }
    }

    /// One for each manifest.
    fn applied(&self) -> Vec<Step> {
        let mut steps = self.steps();
        steps.retain(|step| matches!(step.action, Action::Create | Action::Update));
        assert_eq!(steps.len(), items(&self.own["apply"]).len());
        steps
    }
}

/// `compare` gives our answer and the real one, in the same form. The trials in which they differ
/// must be just those of `known-differences.txt`.
fn replay(part: &str, fewest: usize, compare: impl Fn(&Trial) -> (Value, Value)) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/conformance/rehearse");
    let path = format!("{folder}/answers/{part}.jsonl.gz");
    let (mut count, mut differences) = (0, BTreeSet::new());
    for line in BufReader::new(GzDecoder::new(File::open(path).unwrap())).lines() {
        let case: Value = serde_json::from_str(&line.unwrap()).unwrap();
        for (index, own) in items(&case["trials"]).iter().enumerate() {
            let (ours, real) = compare(&Trial { case: &case, own });
            count += 1;
            if ours != real {
                let name = &case["name"];
                differences.insert(format!("{part} {name} {index}: ours {ours}, real {real}"));
            }
        }
    }
    assert!(count >= fewest, "only {count} trials");
    let known = fs::read_to_string(format!("{folder}/known-differences.txt")).unwrap();
    let known = known.lines().filter(|line| line.split(' ').next() == Some(part));
    let known: BTreeSet<String> = known.map(String::from).collect();
    let new = differences.difference(&known).map(|line| format!("new: {line}\n"));
    let mended = known.difference(&differences).map(|line| format!("no longer: {line}\n"));
    let surprises: String = new.chain(mended).collect();
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
fn services_get_what_the_server_gives() {
    replay("services", 25, |trial| {
        let ours = trial.applied().into_iter().map(|step| {
            let Some(held) = step.allocation else { return Value::Null };
            let ports = held.node_ports.into_iter().chain([held.health_check_node_port]);
            json!({"clusterIPs": held.cluster_ips, "nodePorts": Vec::from_iter(ports.flatten())})
        });
        let real = items(trial.answer())
            .iter()
            .map(|it| if it["ok"] == true { it.clone() } else { Value::Null });
        let outline = |answers: Vec<Value>| {
            let pairs = answers.iter().zip(items(&trial.own["apply"]));
            pairs.map(|(answer, manifest)| without_chance(answer, manifest, trial.case)).collect()
        };
        (outline(ours.collect()), outline(real.collect()))
    });
}

/// A server chooses at random, so an automatic value counts only by its family and its band.
fn without_chance(answer: &Value, manifest: &Value, case: &Value) -> Value {
    if answer.is_null() || manifest["spec"]["clusterIP"].is_string() {
        return json!([answer["clusterIPs"], answer["nodePorts"]]);
    }
    let ranges = &case["settings"]["serviceClusterIPRanges"];
    let addresses = items(&answer["clusterIPs"]).iter().map(|address| {
        match address.as_str().unwrap().parse().unwrap() {
            IpAddr::V4(address) => {
                json!(["IPv4", !ranges.to_string().contains("/28") && address.octets()[3] > 16])
            }
            IpAddr::V6(address) => json!(["IPv6", address.to_bits() as u64 > 256]),
        }
    });
    let ports = items(&answer["nodePorts"]);
    let is_wide = case["settings"]["serviceNodePortRange"] == "30000-32767";
    let is_upper = |port: &Value| port.as_u64() >= Some(if is_wide { 30086 } else { 30016 });
    let sharing =
        ports.iter().map(|port| json!([ports.iter().position(|it| it == port), is_upper(port)]));
    json!([Value::from_iter(addresses), Value::from_iter(sharing)])
}

#[test]
fn preemption_has_the_victims_of_the_scheduler() {
    replay("preemption", 80, |trial| {
        let (placement, real) = (trial.applied().remove(0).placement.unwrap(), trial.answer());
        let name = |victim: &String| json!(victim.split_once('/').unwrap().1);
        let ours = json!([trial.fit(&placement), sorted(placement.preempted.iter().map(name))]);
        (ours, json!([real["fit"], sorted(items(&real["victims"]).iter().cloned())]))
    });
}

#[test]
fn pods_fit_where_the_scheduler_places_them() {
    replay("scheduling", 400, |trial| {
        let (step, real) = (trial.applied().remove(0), trial.answer());
        let placement = step.placement.unwrap_or_else(|| panic!("{:?}", step.errors));
        if real["fit"].is_null() {
            let placed: u64 = placement.nodes.values().sum();
            return (json!({"wanted": placement.wanted, "placed": placed}), real.clone());
        }
        // Among equals, the scheduler chooses its victims by their age.
        let victims = items(&real["victims"]).len();
        (json!([trial.fit(&placement), placement.preempted.len()]), json!([real["fit"], victims]))
    });
}

fn codes(steps: Vec<Step>) -> Value {
    let answers =
        steps.into_iter().filter_map(|step| Some((step.name, json!(step.eviction?.code))));
    Value::Object(answers.collect())
}

#[test]
fn evictions_get_the_codes_of_the_eviction_api() {
    replay("eviction", 70, |trial| (codes(trial.steps()), trial.answer().clone()));
}

#[test]
fn a_status_is_worked_out_as_the_controller_does() {
    replay("eviction", 70, |trial| {
        let (mut state, mut statuses) = (trial.state().to_vec(), BTreeMap::new());
        let is_worked_out = trial.own["isWorkedOut"] == true;
        for budget in
            state.iter_mut().filter(|it| is_worked_out && it["kind"] == "PodDisruptionBudget")
        {
            statuses.insert(
                budget["metadata"]["name"].as_str().unwrap().to_owned(),
                budget["status"].take(),
            );
        }
        let steps = trial.steps_against(&state);
        let reviewed = steps.iter().filter(|step| is_worked_out && step.budget.is_some());
        let (ours, real): (Vec<Value>, Vec<Value>) = reviewed
            .map(|step| {
                let fields =
                    ["currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"];
                let pick = |status: &Value| json!(fields.map(|field| &status[field]));
                (pick(&json!(step.budget)), pick(&statuses[&step.name]))
            })
            .unzip();
        (json!([ours, codes(steps)]), json!([real, trial.answer()]))
    });
}

#[test]
fn nodes_get_the_blocks_that_the_controller_gives() {
    replay("node_ranges", 30, |trial| {
        (trial.applied().into_iter().map(|step| step.pod_cidrs).collect(), trial.answer().clone())
    });
}

#[test]
fn kubelets_are_where_the_server_connects() {
    replay("kubelet", 60, |trial| {
        (json!(trial.applied().remove(0).kubelet.map(|it| it.to_string())), trial.answer().clone())
    });
}

#[test]
fn slices_are_those_of_the_mirroring_controller() {
    replay("mirroring", 80, |trial| {
        let old = trial.state().iter().filter(|item| item["kind"] == "EndpointSlice");
        let name = |slice: &Value| slice["metadata"]["name"].to_string();
        let mut slices: BTreeMap<String, Value> = old.map(|it| (name(it), it.clone())).collect();
        let old_names: BTreeSet<String> = slices.keys().cloned().collect();
        for change in
            trial.steps().into_iter().filter_map(|step| step.mirror).flat_map(|it| it.changes)
        {
            let slice = json!(change.slice);
            match (change.done, change.verb.to_string().as_str()) {
                (false, _) => {}
                (true, "delete") => _ = slices.remove(&name(&slice)),
                (true, _) => _ = slices.insert(name(&slice), slice),
            }
        }
        let outline = |slices: Vec<&Value>| {
            let reused = slices.iter().filter(|slice| old_names.contains(&name(slice))).count();
            json!([reused, sorted(slices.into_iter().map(contents))])
        };
        (outline(slices.values().collect()), outline(items(trial.answer()).iter().collect()))
    });
}

fn sorted(values: impl Iterator<Item = Value>) -> Vec<Value> {
    let mut values: Vec<Value> = values.collect();
    values.sort_by_cached_key(Value::to_string);
    values
}

fn contents(slice: &Value) -> Value {
    let (metadata, list) = (&slice["metadata"], |key| sorted(items(&slice[key]).iter().cloned()));
    let owner = &metadata["ownerReferences"][0];
    json!([
        [&metadata["labels"], &metadata["annotations"], &slice["addressType"]],
        [&owner["kind"], &owner["name"], &owner["controller"]],
        [list("ports"), list("endpoints")],
    ])
}
