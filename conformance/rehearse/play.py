#!/usr/bin/env python3
"""usage: PYTHONPATH=conformance conformance/rehearse/play.py [PART]...

Plays each part's scenarios on a real control plane, and rewrites its file in answers/.
"""

import gzip
import json
import sys
from pathlib import Path

import admission
import eviction
import kubelet
import mirroring
import node_ranges
import scheduling
import services

PARTS = {
    "admission": admission.record,
    "eviction": eviction.record,
    "kubelet": kubelet.record,
    "mirroring": mirroring.record,
    "node_ranges": node_ranges.record,
    "preemption": scheduling.record_preemption,
    "scheduling": scheduling.record,
    "services": services.record,
}

if not set(sys.argv[1:]) <= set(PARTS):
    sys.exit(f"{__doc__}The parts: {', '.join(PARTS)}")
for part in sys.argv[1:] or PARTS:
    cases = list(PARTS[part]())
    text = "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
    path = Path(__file__).parent / "answers" / f"{part}.jsonl.gz"
    path.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(f"{part}: {sum(len(case.get('trials', [case])) for case in cases)} trials")
