# The API groups of popular operators, which the chart grants without asking the cluster. Each comes from CRDs alone.
#
# `kinds` may be read. `left_out` has the kinds with a field that is meant for a credential or commonly holds one, and
# says which. A group with any of those is granted kind by kind; the others whole, with the kinds that they gain later.
# `plurals` has those that English does not give.
#
# A free-form field, such as a Pod template, a header or Helm values, is no reason to leave a kind out where its
# project offers a Secret for the purpose: the exporter reads Pods too.

# Certificates and secrets

cert-manager.io:
  # A Certificate's keystore password guards nothing: the same Secret holds the key in the clear.
  kinds: [Certificate, CertificateRequest, ClusterIssuer, Issuer]
acme.cert-manager.io:
  # A challenge's token is published, for the authority to fetch.
  kinds: [Challenge, Order]
trust.cert-manager.io:
  kinds: [Bundle]
external-secrets.io:
  kinds: [ClusterExternalSecret, ClusterPushSecret, ExternalSecret, PushSecret]
  left_out:
    ClusterSecretStore: several providers take a key or a password as a literal `value`
    SecretStore: several providers take a key or a password as a literal `value`
bitnami.com:
  # Encrypted, so that it can be published.
  kinds: [SealedSecret]
secrets.hashicorp.com:
  kinds: [HCPAuth, HCPVaultSecretsApp, SecretTransformation, VaultDynamicSecret, VaultPKISecret, VaultStaticSecret]
  left_out:
    VaultAuth: "`headers` are sent with the login to Vault"
    VaultAuthGlobal: "`headers` are sent with the login to Vault"
    VaultConnection: "`headers` are sent with every request to Vault"
onepassword.com:
  kinds: [OnePasswordItem]

# Delivery

argoproj.io:
  kinds: [AppProject, Application, ApplicationSet, Experiment, Rollout]
  left_out:
    AnalysisRun: a metric's `oauth2.clientSecret`
    AnalysisTemplate: a metric's `oauth2.clientSecret`
    ClusterAnalysisTemplate: a metric's `oauth2.clientSecret`
    ClusterWorkflowTemplate: an artifact's `oss.securityToken`
    CronWorkflow: an artifact's `oss.securityToken`
    EventBus: its spec has no schema to rule one out
    EventSource: its spec has no schema to rule one out
    Sensor: its spec has no schema to rule one out
    Workflow: it holds a copy of its template, and each step's parameters
    WorkflowArtifactGCTask: an artifact's `oss.securityToken`
    WorkflowEventBinding: an artifact's `oss.securityToken`
    WorkflowTaskResult: an artifact's `oss.securityToken`
    WorkflowTaskSet: an artifact's `oss.securityToken`
    WorkflowTemplate: an artifact's `oss.securityToken`
source.toolkit.fluxcd.io:
  kinds: [Bucket, ExternalArtifact, GitRepository, HelmChart, HelmRepository, OCIRepository]
kustomize.toolkit.fluxcd.io:
  kinds: [Kustomization]
helm.toolkit.fluxcd.io:
  kinds: [HelmRelease]
image.toolkit.fluxcd.io:
  kinds: [ImagePolicy, ImageRepository, ImageUpdateAutomation]
notification.toolkit.fluxcd.io:
  kinds: [Alert]
  left_out:
    Provider: "`address` can be a chat webhook's URL, which is its password"
    Receiver: whoever knows `status.webhookPath` can call a generic receiver
flagger.app:
  kinds: [Canary, MetricTemplate]
  left_out:
    AlertProvider: "`address` can be a chat webhook's URL, which is its password"
pkg.crossplane.io:
  kinds: [Configuration, ConfigurationRevision, ControllerConfig, DeploymentRuntimeConfig, Function, FunctionRevision,
    ImageConfig, Lock, Provider, ProviderRevision]
upgrade.cattle.io:
  kinds: [Plan]

# Scaling and nodes

keda.sh:
  kinds: [ScaledJob, ScaledObject]
  left_out:
    ClusterTriggerAuthentication: "`hashiCorpVault.credential.token`"
    TriggerAuthentication: "`hashiCorpVault.credential.token`"
eventing.keda.sh:
  kinds: [CloudEventSource, ClusterCloudEventSource]
http.keda.sh:
  kinds: [HTTPScaledObject]
autoscaling.k8s.io:
  kinds: [VerticalPodAutoscaler, VerticalPodAutoscalerCheckpoint]
karpenter.sh:
  kinds: [NodeClaim, NodeOverlay, NodePool]
  left_out:
    Provisioner: "`provider` can hold a node's user data"
cluster.x-k8s.io:
  kinds: [Cluster, ClusterClass, Machine, MachineDeployment, MachineDrainRule, MachineHealthCheck, MachinePool,
    MachineSet]
kueue.x-k8s.io:
  kinds: [AdmissionCheck, ClusterQueue, Cohort, LocalQueue, MultiKueueCluster, MultiKueueConfig,
    ProvisioningRequestConfig, ResourceFlavor, Topology, Workload, WorkloadPriorityClass]
nvidia.com:
  kinds: [ClusterPolicy, NVIDIADriver]
nfd.k8s-sigs.io:
  kinds: [NodeFeature, NodeFeatureGroup, NodeFeatureRule]

# Networking

gateway.networking.k8s.io:
  kinds: [BackendTLSPolicy, GRPCRoute, Gateway, GatewayClass, HTTPRoute, ListenerSet, ReferenceGrant, TCPRoute,
    TLSRoute, UDPRoute]
networking.istio.io:
  # Each `privateKey` is a file's path.
  kinds: [DestinationRule, Gateway, ProxyConfig, ServiceEntry, Sidecar, VirtualService, WorkloadEntry, WorkloadGroup]
  left_out:
    EnvoyFilter: raw Envoy configuration, which takes keys and tokens inline
security.istio.io:
  kinds: [AuthorizationPolicy, PeerAuthentication, RequestAuthentication]
telemetry.istio.io:
  kinds: [Telemetry]
policy.linkerd.io:
  kinds: [AuthorizationPolicy, EgressNetwork, HTTPLocalRateLimitPolicy, HTTPRoute, MeshTLSAuthentication,
    NetworkAuthentication, Server, ServerAuthorization]
cilium.io:
  kinds: [CiliumBGPAdvertisement, CiliumBGPClusterConfig, CiliumBGPNodeConfig, CiliumBGPNodeConfigOverride,
    CiliumBGPPeerConfig, CiliumBGPPeeringPolicy, CiliumCIDRGroup, CiliumClusterwideNetworkPolicy,
    CiliumEgressGatewayPolicy, CiliumL2AnnouncementPolicy, CiliumLoadBalancerIPPool, CiliumLocalRedirectPolicy,
    CiliumNetworkPolicy, CiliumNode, CiliumNodeConfig, CiliumPodIPPool]
  left_out:
    CiliumClusterwideEnvoyConfig: raw Envoy configuration, which takes keys and tokens inline
    CiliumEnvoyConfig: raw Envoy configuration, which takes keys and tokens inline
operator.tigera.io:
  kinds: [APIServer, ImageSet, Installation, TigeraStatus]
metallb.io:
  kinds: [BFDProfile, BGPAdvertisement, Community, IPAddressPool, L2Advertisement]
  left_out:
    BGPPeer: "`password`"
projectcontour.io:
  kinds: [ContourConfiguration, ContourDeployment, ExtensionService, HTTPProxy, TLSCertificateDelegation]
elbv2.k8s.aws:
  kinds: [IngressClassParams, TargetGroupBinding]
  plurals: {IngressClassParams: ingressclassparams}
externaldns.k8s.io:
  kinds: [DNSEndpoint]
tailscale.com:
  kinds: [Connector, DNSConfig, ProxyClass, ProxyGroup, Recorder]

# Databases and queues

postgresql.cnpg.io:
  # A Cluster's promotion and demotion tokens describe a checkpoint, and open nothing.
  kinds: [Backup, Cluster, ClusterImageCatalog, Database, FailoverQuorum, ImageCatalog, Pooler, Publication,
    ScheduledBackup, Subscription]
barmancloud.cnpg.io:
  kinds: [ObjectStore]
postgres-operator.crunchydata.com:
  kinds: [CrunchyBridgeCluster, PGAdmin, PGUpgrade, PostgresCluster]
k8s.mariadb.com:
  kinds: [Backup, Connection, Database, ExternalMariaDB, Grant, MariaDB, MaxScale, PhysicalBackup, Restore, SqlJob, User]
pxc.percona.com:
  kinds: [PerconaXtraDBCluster, PerconaXtraDBClusterBackup, PerconaXtraDBClusterRestore]
psmdb.percona.com:
  kinds: []
  left_out:
    PerconaServerMongoDB: a backup storage's `sseCustomerKey`
    PerconaServerMongoDBBackup: a backup storage's `sseCustomerKey`
    PerconaServerMongoDBRestore: a backup storage's `sseCustomerKey`
mongodbcommunity.mongodb.com:
  kinds: [MongoDBCommunity]
  plurals: {MongoDBCommunity: mongodbcommunity}
redis.redis.opstreelabs.in:
  kinds: [Redis, RedisCluster, RedisReplication, RedisSentinel]
  plurals: {Redis: redis}
dragonflydb.io:
  kinds: [Dragonfly]
elasticsearch.k8s.elastic.co:
  kinds: [Elasticsearch]
kibana.k8s.elastic.co:
  kinds: [Kibana]
kafka.strimzi.io:
  kinds: [Kafka, KafkaBridge, KafkaConnect, KafkaMirrorMaker2, KafkaNodePool, KafkaRebalance, KafkaTopic, KafkaUser]
  left_out:
    KafkaConnector: "`config` is where a connector takes its database's password"
core.strimzi.io:
  kinds: [StrimziPodSet]
rabbitmq.com:
  kinds: [Binding, Exchange, Federation, OperatorPolicy, Permission, Policy, Queue, RabbitmqCluster, SchemaReplication,
    Shovel, SuperStream, TopicPermission, User, Vhost]

# Storage and backups

snapshot.storage.k8s.io:
  kinds: [VolumeSnapshot, VolumeSnapshotClass, VolumeSnapshotContent]
ceph.rook.io:
  kinds: [CephBlockPool, CephBlockPoolRadosNamespace, CephBucketNotification, CephCOSIDriver, CephClient, CephCluster,
    CephFilesystem, CephFilesystemMirror, CephFilesystemSubVolumeGroup, CephNFS, CephObjectRealm, CephObjectStore,
    CephObjectStoreUser, CephObjectZone, CephObjectZoneGroup, CephRBDMirror]
  left_out:
    CephBucketTopic: an endpoint's `uri` can hold the broker's password
velero.io:
  kinds: [Backup, BackupRepository, BackupStorageLocation, DataDownload, DataUpload, DeleteBackupRequest,
    PodVolumeBackup, PodVolumeRestore, Restore, Schedule, ServerStatusRequest, VolumeSnapshotLocation]
  left_out:
    DownloadRequest: "`status.downloadURL` is a signed link to a backup, Secrets and all"
volsync.backube:
  kinds: [ReplicationDestination, ReplicationSource]

# Monitoring

monitoring.coreos.com:
  kinds: [Alertmanager, PodMonitor, Probe, PrometheusRule, ScrapeConfig, ServiceMonitor]
  left_out:
    AlertmanagerConfig: a webhook's `url` can hold its token
    Prometheus: "`remoteWrite.bearerToken`"
    PrometheusAgent: "`remoteWrite.bearerToken`"
    ThanosRuler: "`remoteWrite.bearerToken`"
grafana.integreatly.org:
  kinds: [GrafanaAlertRuleGroup, GrafanaDashboard, GrafanaFolder, GrafanaLibraryPanel, GrafanaMuteTiming,
    GrafanaNotificationPolicy, GrafanaNotificationPolicyRoute, GrafanaNotificationTemplate]
  left_out:
    Grafana: "`config` is grafana.ini, with the admin's password"
    GrafanaContactPoint: "`settings` holds the receiver's token"
    GrafanaDatasource: "`secureJsonData`"
    GrafanaManifest: it embeds any of Grafana's own resources
sloth.slok.dev:
  kinds: [PrometheusServiceLevel]

# Policy

kyverno.io:
  kinds: [CleanupPolicy, ClusterCleanupPolicy, ClusterPolicy, GlobalContextEntry, Policy, PolicyException]
  left_out:
    GenerateRequest: it holds the object that was admitted, which can be a Secret
    UpdateRequest: it holds the object that was admitted, which can be a Secret
templates.gatekeeper.sh:
  kinds: [ConstraintTemplate]

# Serving

serving.knative.dev:
  kinds: [Configuration, DomainMapping, Revision, Route, Service]
eventing.knative.dev:
  kinds: [Broker, EventPolicy, EventTransform, EventType, Trigger]
serving.kserve.io:
  kinds: [ClusterServingRuntime, ClusterStorageContainer, InferenceGraph, InferenceService, ServingRuntime, TrainedModel]
sparkoperator.k8s.io:
  kinds: [ScheduledSparkApplication, SparkApplication]
