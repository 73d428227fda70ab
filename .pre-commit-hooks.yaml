- id: kubeverdict
  name: kubeverdict
  description: Gives the Kubernetes API server's verdict on manifests, without the API server
  language: rust
  entry: kubeverdict check --skip-non-manifests
  types_or: [yaml, json]
  # One run uses every core, and sees the definitions among all the files.
  require_serial: true
