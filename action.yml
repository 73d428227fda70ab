name: kubeverdict
description: The Kubernetes API server's verdict on your manifests, without the API server
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Files and folders to check, one on each line
    default: .
  kubernetes-version:
    description: A release in quotes, a range such as 1.31..1.36, or a list
    default: ""
  args:
    description: More flags for `kubeverdict check`, separated by spaces
    default: ""

runs:
  using: composite
  steps:
    # The ref may be a branch, so the cache goes by the source itself.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src -type f | sort | xargs cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/kubeverdict
        key: kubeverdict-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --force --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/kubeverdict"

    # Before the check, since a job that fails saves no cache afterwards.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/kubeverdict
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        RELEASES: ${{ inputs.kubernetes-version }}
        ARGS: ${{ inputs.args }}
      run: |
        echo "$RUNNER_TEMP/kubeverdict/bin" >> "$GITHUB_PATH"
        paths=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then paths+=("$path"); fi
        done <<< "$PATHS"
        set -o noglob
        # shellcheck disable=SC2086 # ARGS holds several words.
        "$RUNNER_TEMP/kubeverdict/bin/kubeverdict" check --output github \
          ${RELEASES:+"--kubernetes-version=$RELEASES"} $ARGS -- "${paths[@]}"
