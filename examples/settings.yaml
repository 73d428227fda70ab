# The cluster whose verdict `make run` gives. docs/settings.md describes every key.
kubernetesVersion: "1.34"
serviceClusterIPRanges: [10.96.0.0/12]
# The objects of the files stand for those in the cluster.
lookups: true
