apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Secret
  stringData: &all
    password: &password MARKER7!
    user: &user marker7
  metadata:
    name: *user
    labels: *all
- {apiVersion: v1, kind: Secret, metadata: {name: Bad}, data: {a: MARKER7}}
- apiVersion: v1
  kind: Pod
  metadata:
    generateName: *user
    labels: {<<: *all}
  spec:
    containers:
    - {name: *password, image: web, args: *password, imagePullPolicy: *user}
