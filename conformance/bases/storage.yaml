# Valid objects for mutate.py: every volume source, claims, and the storage.k8s.io group.
apiVersion: v1
kind: Pod
metadata: {name: drivers}
spec:
  serviceAccountName: app
  containers:
  - {name: app, image: 'app:1'}
  volumes:
  - name: hostpath
    hostPath: {path: /data, type: Directory}
  - name: gcepersistentdisk
    gcePersistentDisk: {pdName: disk, partition: 1}
  - name: awselasticblockstore
    awsElasticBlockStore: {volumeID: vol-1, partition: 1}
  - name: nfs
    nfs: {server: nfs.example.com, path: /exports}
  - name: iscsi
    iscsi:
      targetPortal: portal:3260
      iqn: iqn.2001-04.com.example:disk
      lun: 1
      initiatorName: eui.0123456789abcdef
      chapAuthSession: true
      secretRef: {name: chap}
  - name: glusterfs
    glusterfs: {endpoints: gluster, path: data}
  - name: flocker
    flocker: {datasetName: data}
  - name: rbd
    rbd:
      monitors: ['ceph:6789']
      image: data
  - name: cinder
    cinder:
      volumeID: vol-1
      secretRef: {name: cloud}
  - name: cephfs
    cephfs:
      monitors: ['ceph:6789']
  - name: quobyte
    quobyte: {registry: 'a:7861,[fd00::1]:7861', volume: data, tenant: team}
  - name: fc
    fc:
      targetWWNs: [500a0982991b8dc5]
      lun: 2
  - name: flexvolume
    flexVolume:
      driver: example.com/lvm
      options: {size: 1g}
  - name: azurefile
    azureFile: {secretName: azure, shareName: data}
  - name: vspherevolume
    vsphereVolume: {volumePath: data.vmdk}
  - name: photonpersistentdisk
    photonPersistentDisk: {pdID: disk}
  - name: portworxvolume
    portworxVolume: {volumeID: vol-1}
  - name: azuredisk
    azureDisk: {diskName: disk, diskURI: /subscriptions/1/disk, kind: Managed, cachingMode: None}
  - name: storageos
    storageos:
      volumeName: data
      volumeNamespace: team
      secretRef: {name: api}
  - name: scaleio
    scaleIO:
      gateway: gateway
      system: scaleio
      volumeName: data
      secretRef: {name: api}
---
apiVersion: v1
kind: Pod
metadata: {name: files}
spec:
  serviceAccountName: app
  containers:
  - {name: app, image: 'app:1'}
  volumes:
  - name: empty
    emptyDir: {medium: Memory, sizeLimit: 1Gi}
  - name: git
    gitRepo: {repository: repo, directory: src}
  - name: secret
    secret:
      secretName: tls
      defaultMode: 256
      items:
      - {key: a, path: a}
      - {key: b, path: a/b, mode: 256}
  - name: config
    configMap:
      name: app
      items:
      - {key: a, path: conf/a}
      - {key: b, path: conf/b}
  - name: claim
    persistentVolumeClaim: {claimName: data}
  - name: csi
    csi:
      driver: csi.example.com
      nodePublishSecretRef: {name: key}
  - name: downward
    downwardAPI:
      items:
      - path: labels
        fieldRef: {fieldPath: metadata.labels}
      - path: cpu
        resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}
  - name: scratch
    ephemeral:
      volumeClaimTemplate:
        metadata:
          labels: {app: web}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 1Gi}
          dataSource: {kind: PersistentVolumeClaim, name: seed}
  - name: projected
    projected:
      sources:
      - secret:
          name: tls
          items:
          - {key: a, path: a}
      - configMap:
          name: app
          items:
          - {key: b, path: b}
      - downwardAPI:
          items:
          - path: name
            fieldRef: {fieldPath: metadata.name}
      - serviceAccountToken: {path: token, expirationSeconds: 600}
---
apiVersion: v1
kind: Pod
metadata: {name: trust}
spec:
  serviceAccountName: app
  containers:
  - {name: app, image: 'app:1'}
  volumes:
  - name: trust
    projected:
      sources:
      - clusterTrustBundle: {name: 'example.com:signer:one', path: one.pem}
      - clusterTrustBundle:
          signerName: example.com/signer
          labelSelector:
            matchLabels: {live: 'yes'}
          path: two.pem
---
apiVersion: v1
kind: Pod
metadata: {name: image}
spec:
  serviceAccountName: app
  containers:
  - {name: app, image: 'app:1'}
  volumes:
  - name: image
    image: {reference: 'example.com/data:1', pullPolicy: Never}
---
apiVersion: v1
kind: Pod
metadata: {name: identity}
spec:
  serviceAccountName: app
  containers:
  - {name: app, image: 'app:1'}
  volumes:
  - name: identity
    projected:
      sources:
      - podCertificate: {signerName: example.com/signer, keyType: ED25519, maxExpirationSeconds: 3600, keyPath: key.pem,
          certificateChainPath: chain.pem}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: hostpath}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /data, type: Directory}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: gcepersistentdisk}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  gcePersistentDisk: {pdName: disk, partition: 1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: awselasticblockstore}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  awsElasticBlockStore: {volumeID: vol-1, partition: 1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: nfs}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  nfs: {server: nfs.example.com, path: /exports}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  iscsi:
    targetPortal: portal:3260
    iqn: iqn.2001-04.com.example:disk
    lun: 1
    initiatorName: eui.0123456789abcdef
    chapAuthSession: true
    secretRef: {name: chap, namespace: team}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: glusterfs}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  glusterfs: {endpoints: gluster, path: data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flocker}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  flocker: {datasetName: data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: rbd}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  rbd:
    monitors: ['ceph:6789']
    image: data
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cinder}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cinder:
    volumeID: vol-1
    secretRef: {name: cloud, namespace: team}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cephfs}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  cephfs:
    monitors: ['ceph:6789']
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: quobyte}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  quobyte: {registry: 'a:7861,[fd00::1]:7861', volume: data, tenant: team}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: fc}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  fc:
    targetWWNs: [500a0982991b8dc5]
    lun: 2
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flexvolume}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  flexVolume:
    driver: example.com/lvm
    options: {size: 1g}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azurefile}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureFile: {secretName: azure, shareName: data}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: vspherevolume}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  vsphereVolume: {volumePath: data.vmdk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: photonpersistentdisk}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  photonPersistentDisk: {pdID: disk}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: portworxvolume}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  portworxVolume: {volumeID: vol-1}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azuredisk}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  azureDisk: {diskName: disk, diskURI: /subscriptions/1/disk, kind: Managed, cachingMode: None}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: storageos}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  storageos:
    volumeName: data
    volumeNamespace: team
    secretRef: {name: api, namespace: team}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: scaleio}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  scaleIO:
    gateway: gateway
    system: scaleio
    volumeName: data
    secretRef: {name: api, namespace: team}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi:
    driver: csi.example.com
    volumeHandle: vol-1
    controllerPublishSecretRef: {name: a, namespace: team}
    nodePublishSecretRef: {name: b, namespace: team}
    nodeStageSecretRef: {name: c, namespace: team}
  storageClassName: fast
  volumeMode: Block
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: tuned}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  csi: {driver: csi.example.com, volumeHandle: vol-1}
  volumeAttributesClassName: gold
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /mnt/disk}
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions:
        - key: failure-domain.beta.kubernetes.io/zone
          operator: In
          values: [a]
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: annotated
  annotations: {volume.beta.kubernetes.io/mount-options: ro, volume.beta.kubernetes.io/storage-class: slow}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  nfs: {server: nfs, path: /}
  persistentVolumeReclaimPolicy: Recycle
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: bound}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  volumeName: data
  storageClassName: fast
status:
  phase: Bound
  capacity: {storage: '2'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: tuned}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  volumeName: data
  volumeAttributesClassName: gold
status:
  phase: Bound
  capacity: {storage: 5Gi}
  currentVolumeAttributesClassName: gold
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: annotated
  annotations: {volume.beta.kubernetes.io/storage-class: other}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  selector:
    matchExpressions:
    - key: tier
      operator: In
      values: [a]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: snapshot}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: night}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: populated}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  dataSourceRef: {apiGroup: example.com, kind: Backup, name: night}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: foreign}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
  dataSourceRef: {kind: PersistentVolumeClaim, name: seed, namespace: team}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: zoned}
provisioner: example.com/Disk
parameters: {type: ssd}
reclaimPolicy: Retain
allowedTopologies:
- matchLabelExpressions:
  - key: failure-domain.beta.kubernetes.io/zone
    values: [a, b]
  - key: rack
    values: [other]
- matchLabelExpressions:
  - key: rack
    values: [a]
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: plain}
provisioner: example.com/disk
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: csi.example.com}
spec:
  fsGroupPolicy: File
  volumeLifecycleModes: [Persistent, Ephemeral]
  tokenRequests:
  - {audience: a, expirationSeconds: 600}
  - {audience: other}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: plain}
spec: {}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: node-1}
spec:
  drivers:
  - name: csi.example.com
    nodeID: one
    topologyKeys: [example.com/zone, other]
    allocatable: {count: 8}
  - {name: other, nodeID: one}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: zone-a}
storageClassName: fast
capacity: 1Ti
maximumVolumeSize: 1Gi
nodeTopology:
  matchLabels: {beta.kubernetes.io/os: linux}
  matchExpressions:
  - key: beta.kubernetes.io/arch
    operator: In
    values: [arm64]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: named}
spec:
  attacher: csi.example.com
  nodeName: node-1
  source: {persistentVolumeName: data}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: inline}
spec:
  attacher: csi.example.com
  nodeName: node-1
  source:
    inlineVolumeSpec:
      accessModes: [ReadWriteOnce]
      persistentVolumeReclaimPolicy: Retain
      volumeMode: Filesystem
      csi: {driver: csi.example.com, volumeHandle: vol-1}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: csi.example.com
parameters: {iops: '500'}
---
apiVersion: storage.k8s.io/v1beta1
kind: VolumeAttributesClass
metadata: {name: goldbeta1}
driverName: csi.example.com
parameters: {iops: '500'}
---
apiVersion: storage.k8s.io/v1alpha1
kind: VolumeAttributesClass
metadata: {name: goldalpha1}
driverName: csi.example.com
parameters: {iops: '500'}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: growing}
spec:
  accessModes: [ReadWriteOnce]
  volumeName: disk
  volumeAttributesClassName: gold
  resources: {requests: {storage: 100Gi}}
status:
  phase: Bound
  capacity: {storage: "2"}
  allocatedResources: {storage: 100Gi}
  currentVolumeAttributesClassName: gold
