# Written by `make generate`. Do not edit.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reconcile-exporter:monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - ''
  resources:
  - limitranges
  - persistentvolumeclaims
  - pods
  - resourcequotas
  - serviceaccounts
  - services
  verbs:
  - list
  - watch
- apiGroups:
  - acme.cert-manager.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resources:
  - mutatingwebhookconfigurations
  - validatingwebhookconfigurations
  verbs:
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - daemonsets
  - deployments
  - statefulsets
  verbs:
  - list
  - watch
- apiGroups:
  - argoproj.io
  resources:
  - applications
  - applicationsets
  - appprojects
  - experiments
  - rollouts
  verbs:
  - list
  - watch
- apiGroups:
  - autoscaling.k8s.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - barmancloud.cnpg.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - batch
  resources:
  - cronjobs
  - jobs
  verbs:
  - list
  - watch
- apiGroups:
  - bitnami.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - ceph.rook.io
  resources:
  - cephblockpoolradosnamespaces
  - cephblockpools
  - cephbucketnotifications
  - cephclients
  - cephclusters
  - cephcosidrivers
  - cephfilesystemmirrors
  - cephfilesystems
  - cephfilesystemsubvolumegroups
  - cephnfses
  - cephobjectrealms
  - cephobjectstores
  - cephobjectstoreusers
  - cephobjectzonegroups
  - cephobjectzones
  - cephrbdmirrors
  verbs:
  - list
  - watch
- apiGroups:
  - cert-manager.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - cilium.io
  resources:
  - ciliumbgpadvertisements
  - ciliumbgpclusterconfigs
  - ciliumbgpnodeconfigoverrides
  - ciliumbgpnodeconfigs
  - ciliumbgppeerconfigs
  - ciliumbgppeeringpolicies
  - ciliumcidrgroups
  - ciliumclusterwidenetworkpolicies
  - ciliumegressgatewaypolicies
  - ciliuml2announcementpolicies
  - ciliumloadbalancerippools
  - ciliumlocalredirectpolicies
  - ciliumnetworkpolicies
  - ciliumnodeconfigs
  - ciliumnodes
  - ciliumpodippools
  verbs:
  - list
  - watch
- apiGroups:
  - cluster.x-k8s.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - list
  - watch
- apiGroups:
  - core.strimzi.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - dragonflydb.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - elasticsearch.k8s.elastic.co
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - elbv2.k8s.aws
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - eventing.keda.sh
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - eventing.knative.dev
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - external-secrets.io
  resources:
  - clusterexternalsecrets
  - clusterpushsecrets
  - externalsecrets
  - pushsecrets
  verbs:
  - list
  - watch
- apiGroups:
  - externaldns.k8s.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - flagger.app
  resources:
  - canaries
  - metrictemplates
  verbs:
  - list
  - watch
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - grafana.integreatly.org
  resources:
  - grafanaalertrulegroups
  - grafanadashboards
  - grafanafolders
  - grafanalibrarypanels
  - grafanamutetimings
  - grafananotificationpolicies
  - grafananotificationpolicyroutes
  - grafananotificationtemplates
  verbs:
  - list
  - watch
- apiGroups:
  - helm.toolkit.fluxcd.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - http.keda.sh
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - image.toolkit.fluxcd.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - k8s.mariadb.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - kafka.strimzi.io
  resources:
  - kafkabridges
  - kafkaconnects
  - kafkamirrormaker2s
  - kafkanodepools
  - kafkarebalances
  - kafkas
  - kafkatopics
  - kafkausers
  verbs:
  - list
  - watch
- apiGroups:
  - karpenter.sh
  resources:
  - nodeclaims
  - nodeoverlays
  - nodepools
  verbs:
  - list
  - watch
- apiGroups:
  - keda.sh
  resources:
  - scaledjobs
  - scaledobjects
  verbs:
  - list
  - watch
- apiGroups:
  - kibana.k8s.elastic.co
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - kueue.x-k8s.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - kustomize.toolkit.fluxcd.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - kyverno.io
  resources:
  - cleanuppolicies
  - clustercleanuppolicies
  - clusterpolicies
  - globalcontextentries
  - policies
  - policyexceptions
  verbs:
  - list
  - watch
- apiGroups:
  - metallb.io
  resources:
  - bfdprofiles
  - bgpadvertisements
  - communities
  - ipaddresspools
  - l2advertisements
  verbs:
  - list
  - watch
- apiGroups:
  - mongodbcommunity.mongodb.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - monitoring.coreos.com
  resources:
  - alertmanagers
  - podmonitors
  - probes
  - prometheusrules
  - scrapeconfigs
  - servicemonitors
  verbs:
  - list
  - watch
- apiGroups:
  - networking.istio.io
  resources:
  - destinationrules
  - gateways
  - proxyconfigs
  - serviceentries
  - sidecars
  - virtualservices
  - workloadentries
  - workloadgroups
  verbs:
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  - networkpolicies
  verbs:
  - list
  - watch
- apiGroups:
  - nfd.k8s-sigs.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - notification.toolkit.fluxcd.io
  resources:
  - alerts
  verbs:
  - list
  - watch
- apiGroups:
  - nvidia.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - onepassword.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - operator.tigera.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - pkg.crossplane.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - list
  - watch
- apiGroups:
  - policy.linkerd.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - postgres-operator.crunchydata.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - postgresql.cnpg.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - projectcontour.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - pxc.percona.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - rabbitmq.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - clusterrolebindings
  - clusterroles
  - rolebindings
  - roles
  verbs:
  - list
  - watch
- apiGroups:
  - redis.redis.opstreelabs.in
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - secrets.hashicorp.com
  resources:
  - hcpauths
  - hcpvaultsecretsapps
  - secrettransformations
  - vaultdynamicsecrets
  - vaultpkisecrets
  - vaultstaticsecrets
  verbs:
  - list
  - watch
- apiGroups:
  - security.istio.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - serving.knative.dev
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - serving.kserve.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - sloth.slok.dev
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - snapshot.storage.k8s.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - source.toolkit.fluxcd.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - sparkoperator.k8s.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - tailscale.com
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - telemetry.istio.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - templates.gatekeeper.sh
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - trust.cert-manager.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - upgrade.cattle.io
  resources:
  - '*'
  verbs:
  - list
  - watch
- apiGroups:
  - velero.io
  resources:
  - backuprepositories
  - backups
  - backupstoragelocations
  - datadownloads
  - datauploads
  - deletebackuprequests
  - podvolumebackups
  - podvolumerestores
  - restores
  - schedules
  - serverstatusrequests
  - volumesnapshotlocations
  verbs:
  - list
  - watch
- apiGroups:
  - volsync.backube
  resources:
  - '*'
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reconcile-exporter:monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: reconcile-exporter:monitoring
subjects:
- kind: ServiceAccount
  name: reconcile-exporter
  namespace: monitoring
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
data:
  config.yaml: |
    {}
---
apiVersion: v1
kind: Service
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/component: metrics
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
spec:
  selector:
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/instance: reconcile-exporter
  ports:
  - name: metrics
    port: 9741
    targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: reconcile-exporter
  namespace: monitoring
  labels:
    app.kubernetes.io/instance: reconcile-exporter
    app.kubernetes.io/name: reconcile-exporter
    app.kubernetes.io/version: 0.1.0
    reconcile-exporter/shard: default
spec:
  replicas: 1
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels:
      app.kubernetes.io/instance: reconcile-exporter
      app.kubernetes.io/name: reconcile-exporter
      reconcile-exporter/shard: default
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: reconcile-exporter
        app.kubernetes.io/name: reconcile-exporter
        app.kubernetes.io/version: 0.1.0
        reconcile-exporter/shard: default
      annotations:
        checksum/config: 5bce9cf832f06a470802c6cda549f2e0207fdfc146ce0c76bea4f06d316180dd
    spec:
      serviceAccountName: reconcile-exporter
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
      - name: exporter
        image: reconcile-exporter:0.1.0
        imagePullPolicy: IfNotPresent
        args:
        - --web.listen-address=:9741
        - --config.file=/etc/reconcile-exporter/config/config.yaml
        - --web.grant-command=reconcile-exporter rbac | kubectl apply -f -
        - --storage.path=/var/lib/reconcile-exporter
        - --storage.retention.time=7d
        - --storage.retention.size=256MiB
        - --log.level=info
        - --log.format=logfmt
        ports:
        - name: metrics
          containerPort: 9741
        startupProbe:
          httpGet:
            path: /healthz
            port: metrics
            scheme: HTTP
          periodSeconds: 2
          timeoutSeconds: 2
          failureThreshold: 60
        livenessProbe:
          httpGet:
            path: /healthz
            port: metrics
            scheme: HTTP
          periodSeconds: 20
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: metrics
            scheme: HTTP
          periodSeconds: 10
          timeoutSeconds: 5
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 100m
            memory: 192Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: config
          mountPath: /etc/reconcile-exporter/config
          readOnly: true
        - name: history
          mountPath: /var/lib/reconcile-exporter
      volumes:
      - name: config
        configMap:
          name: reconcile-exporter
      - name: history
        emptyDir: {}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: reconcile-exporter
                  app.kubernetes.io/name: reconcile-exporter
                  reconcile-exporter/shard: default
      nodeSelector:
        kubernetes.io/os: linux
