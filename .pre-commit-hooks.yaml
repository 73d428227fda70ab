- id: kubeverdict
  name: kubeverdict
  description: Gives the Kubernetes API server's verdict on manifests, without the API server
  language: rust
  entry: kubeverdict check --with-repository --skip-non-manifests
  types_or: [yaml, json]
  # One run uses every core, and reads the repository once.
  require_serial: true
