use super::{finds, is_silent, object, pod, service, workload};

const RBAC: &str = "rbac.authorization.k8s.io/v1";

fn autoscaler(metrics: &str) -> String {
    let target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";
    object(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        "a",
        &format!("spec: {{maxReplicas: 3, {target}, metrics: [{metrics}]}}"),
    )
}

#[test]
fn an_autoscalers_target_can_be_scaled() {
    let text = autoscaler("") + &workload("StatefulSet", "", "");
    finds("", &text, ["reference/near-miss", "the StatefulSet of"], ["Deployment", "StatefulSet"]);
    let text = autoscaler("").replace("apps/v1", "extensions/v1beta1");
    finds("", &text, ["reference/unsuitable", "apps/v1"], ["extensions/v1beta1", "apps/v1"]);
}

#[test]
fn a_utilization_needs_requests_unless_a_limit_range_gives_them() {
    let web = workload("Deployment", "resources: {limits: {memory: 1Gi}}", "");
    let (text, fault) = (autoscaler("") + &web, ["reference/request-missing", "\"cpu\""]);
    finds("--complete", &text, fault, ["memory: 1Gi", "cpu: 1"]);
    is_silent("", &text);
    let range = object(
        "v1",
        "LimitRange",
        "a",
        "spec: {limits: [{type: Container, default: {ephemeral-storage: 1Gi}}]}",
    );
    finds("--complete", &(range + &text), fault, ["ephemeral-storage: 1Gi", "cpu: 1"]);
    let target = "target: {type: AverageValue, averageValue: 1}";
    let metric = format!(
        "{{type: ContainerResource, containerResource: {{name: cpu, container: ap, {target}}}}}"
    );
    finds(
        "--complete",
        &(autoscaler(&metric) + &web),
        ["reference/unsuitable", "no container"],
        [": ap,", ": app,"],
    );
}

#[test]
fn a_budget_protects_something() {
    let spec = "spec: {minAvailable: 1, selector: {matchExpressions: [{key: app, operator: NotIn, values: [shop]}]}}";
    let text =
        workload("Deployment", "", "") + &object("policy/v1", "PodDisruptionBudget", "a", spec);
    finds("--complete", &text, ["reference/no-pods", "protect nothing"], ["NotIn", "In"]);
}

#[test]
fn a_stateful_set_names_its_service() {
    let text =
        workload("StatefulSet", "", "serviceName: peer") + &service("pere", "clusterIP: None");
    finds("", &text, ["reference/near-miss", "DNS"], ["peer", "other"]);
}

#[test]
fn a_binding_needs_its_role_and_its_accounts() {
    let rest = "roleRef: {kind: Role, name: reader}\nsubjects: [{kind: User, name: a}, {kind: ServiceAccount, name: default}]";
    let text = object(RBAC, "RoleBinding", "a", rest) + &object(RBAC, "ClusterRole", "reader", "");
    finds(
        "",
        &text,
        ["reference/near-miss", "the ClusterRole of"],
        ["kind: Role,", "kind: ClusterRole,"],
    );
    let text =
        text.replace("Role, name: reader", "ClusterRole, name: view").replace("default", "web")
            + &object("v1", "ServiceAccount", "web, namespace: kube-public", "");
    finds(
        "--complete",
        &text,
        ["reference/missing", "one in \"kube-public\""],
        ["kube-public", "default"],
    );
}

fn claim(spec: &str) -> String {
    let spec = format!(
        "spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}, {spec}}}"
    );
    object("v1", "PersistentVolumeClaim", "data", &spec)
}

fn volume() -> String {
    let spec = "spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 1024Mi}, hostPath: {path: /a}}";
    object("v1", "PersistentVolume", "disk", spec)
}

#[test]
fn a_volume_must_fit_the_claim_that_names_it() {
    let good = volume() + &claim("storageClassName: local, volumeName: disk");
    for (right, wrong, words) in [
        ("1024Mi", "1000M", "capacity"),
        ("ReadWriteOnce", "ReadOnlyMany", "access mode"),
        ("local", "remote", "class"),
        ("hostPath", "volumeMode: Block, hostPath", "volumeMode"),
        ("hostPath", "claimRef: {name: other, namespace: default}, hostPath", "reserved"),
    ] {
        finds("", &good.replacen(right, wrong, 1), ["reference/unsuitable", words], [wrong, right]);
    }
    // The cluster's default class may be that of the volume.
    is_silent("", &(volume() + &claim("volumeName: disk")));
}

#[test]
fn a_class_is_an_object_or_that_of_a_volume() {
    let text = claim("storageClassName: fast") + &volume();
    finds("--complete", &text, ["reference/missing", "StorageClass"], ["fast", "local"]);
}

#[test]
fn a_pod_needs_its_claim_in_the_right_mode() {
    let user = pod(
        "volumeMounts: [{name: v, mountPath: /v}]",
        "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]",
    );
    finds(
        "",
        &(claim("volumeMode: Block") + &user),
        ["reference/unsuitable", "volumeDevices"],
        ["Block", "Filesystem"],
    );
    let text = user.replace("Name: data", "Name: v-db-0") + &workload("StatefulSet", "", "");
    finds("--complete", &text, ["reference/missing", "Pending"], ["db", "web"]);
}
