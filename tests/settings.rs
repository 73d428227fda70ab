//! Settings that cannot be used say where, and what to write instead.

use kubeverdict::Settings;
use serde_json::{Value, json};

fn problem(settings: Value) -> String {
    Settings::from_json(&settings.to_string()).unwrap_err().to_string()
}

#[test]
fn mistakes_name_the_way_out() {
    let cases = [
        (json!([]), "must be a map"),
        (json!({"kubernetesVerison": "1.34"}), r#"did you mean "kubernetesVersion"?"#),
        (json!({"kubernetesVersion": 1.3}), "put the release in quotes"),
        (json!({"kubernetesVersion": "1.12"}), r#"the nearest is "1.18""#),
        (json!({"featureGates": {"ImageVolumes": true}}), r#"did you mean "ImageVolume"?"#),
        (json!({"featureGates": "SidecarContainers"}), "needs =true or =false"),
        (json!({"kubernetesVersion": "1.34", "featureGates": "SidecarContainers=false"}), "locked"),
        (
            json!({"serviceClusterIPRanges": ["10.0.0.0/16", "10.1.0.0/16"]}),
            "one IPv4 and one IPv6",
        ),
        (json!({"serviceNodePortRange": "32767-30000"}), "write 30000-32767"),
        (json!({"serviceNodePortRange": "1-70000"}), "a range of ports"),
        (json!({"allowPrivileged": "yes"}), "allowPrivileged: must be true or false"),
        (
            json!({"enforcement": "Warn"}),
            r#"enforcement: must be deny or warn; did you mean "warn"?"#,
        ),
        (json!({"targets": "1.30"}), "targets: must be a map or a list"),
        (json!({"targets": {"edge": "1.30"}}), "targets: edge: must be a map"),
        (
            json!({"targets": {"edge": {"kubernetesVersion": 1.3}}}),
            "targets: edge: kubernetesVersion: ",
        ),
        (json!({"targets": {"edge": {"featureGate": {}}}}), r#"did you mean "featureGates"?"#),
        (json!({"targets": {"edge": {"enforcement": "warn"}}}), "move it to the top level"),
        (json!({"targets": {"edge": {"targets": {}}}}), "move it to the top level"),
        (json!({"targets": [{"kubernetesVersion": "1.30"}]}), "needs a name"),
        (json!({"targets": [{"name": "a"}, {"name": "a"}]}), r#"two targets are named "a""#),
    ];
    for (settings, wanted) in cases {
        let problem = problem(settings);
        assert!(problem.contains(wanted), "{problem}");
    }
}

#[test]
fn the_servers_own_spellings_are_read() {
    let cases = [
        json!(null),
        json!({"kubernetesVersion": null, "targets": {}}),
        json!({"kubernetesVersion": "v1.34.2-gke.100", "featureGates": "AllAlpha=true, ImageVolume=false"}),
        json!({"serviceClusterIPRanges": "10.96.0.0/12,fd00::/108", "serviceNodePortRange": "20000+99"}),
    ];
    for settings in cases {
        assert!(Settings::from_json(&settings.to_string()).is_ok(), "{settings}");
    }
}

#[test]
fn a_shared_gate_is_held_to_each_targets_release() {
    let mut settings = json!({
        "featureGates": {"SidecarContainers": false},
        "targets": {"edge": {"kubernetesVersion": "1.30"}},
    });
    assert!(Settings::from_json(&settings.to_string()).is_ok());

    settings["targets"]["next"] = json!({"kubernetesVersion": "1.34"});
    assert!(problem(settings.clone()).contains("targets: next: featureGates: "));

    settings["targets"]["next"]["featureGates"] = json!({});
    assert!(Settings::from_json(&settings.to_string()).is_ok());
}
