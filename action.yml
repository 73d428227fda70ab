name: kubeverdict
description: The Kubernetes API server's verdict on your manifests, without the API server
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders to check, one on each line. If empty, .kubeverdict.yaml decides
    default: .
  kubernetes-version:
    description: A release in quotes, a range such as 1.31..1.36, or a list
    default: ""
  args:
    description: More flags for `kubeverdict check`, separated by spaces or lines. Quote a value that has spaces
    default: ""
  output-file:
    description: A file that takes the report instead of the log, such as for `--output sarif`
    default: ""

runs:
  using: composite
  steps:
    - id: download
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/download"'

    - id: cache
      if: steps.download.outputs.installed != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/kubeverdict
        key: ${{ steps.download.outputs.cache-key }}

    - if: steps.download.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/compile"'

    # Before the check, since a job that fails saves no cache afterwards.
    - if: steps.download.outputs.installed != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/kubeverdict
        key: ${{ steps.download.outputs.cache-key }}

    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        RELEASES: ${{ inputs.kubernetes-version }}
        ARGS: ${{ inputs.args }}
        OUTPUT_FILE: ${{ inputs.output-file }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/check"'
