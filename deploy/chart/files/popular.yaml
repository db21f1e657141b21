# Written by `make generate`. Do not edit.
cert-manager.io:
  whole: true
  plurals:
    Certificate: certificates
    CertificateRequest: certificaterequests
    ClusterIssuer: clusterissuers
    Issuer: issuers
acme.cert-manager.io:
  whole: true
  plurals:
    Challenge: challenges
    Order: orders
trust.cert-manager.io:
  whole: true
  plurals:
    Bundle: bundles
external-secrets.io:
  whole: false
  plurals:
    ClusterExternalSecret: clusterexternalsecrets
    ClusterPushSecret: clusterpushsecrets
    ExternalSecret: externalsecrets
    PushSecret: pushsecrets
bitnami.com:
  whole: true
  plurals:
    SealedSecret: sealedsecrets
secrets.hashicorp.com:
  whole: false
  plurals:
    HCPAuth: hcpauths
    HCPVaultSecretsApp: hcpvaultsecretsapps
    SecretTransformation: secrettransformations
    VaultDynamicSecret: vaultdynamicsecrets
    VaultPKISecret: vaultpkisecrets
    VaultStaticSecret: vaultstaticsecrets
onepassword.com:
  whole: true
  plurals:
    OnePasswordItem: onepassworditems
argoproj.io:
  whole: false
  plurals:
    AppProject: appprojects
    Application: applications
    ApplicationSet: applicationsets
    Experiment: experiments
    Rollout: rollouts
source.toolkit.fluxcd.io:
  whole: true
  plurals:
    Bucket: buckets
    ExternalArtifact: externalartifacts
    GitRepository: gitrepositories
    HelmChart: helmcharts
    HelmRepository: helmrepositories
    OCIRepository: ocirepositories
kustomize.toolkit.fluxcd.io:
  whole: true
  plurals:
    Kustomization: kustomizations
helm.toolkit.fluxcd.io:
  whole: true
  plurals:
    HelmRelease: helmreleases
image.toolkit.fluxcd.io:
  whole: true
  plurals:
    ImagePolicy: imagepolicies
    ImageRepository: imagerepositories
    ImageUpdateAutomation: imageupdateautomations
notification.toolkit.fluxcd.io:
  whole: false
  plurals:
    Alert: alerts
flagger.app:
  whole: false
  plurals:
    Canary: canaries
    MetricTemplate: metrictemplates
pkg.crossplane.io:
  whole: true
  plurals:
    Configuration: configurations
    ConfigurationRevision: configurationrevisions
    ControllerConfig: controllerconfigs
    DeploymentRuntimeConfig: deploymentruntimeconfigs
    Function: functions
    FunctionRevision: functionrevisions
    ImageConfig: imageconfigs
    Lock: locks
    Provider: providers
    ProviderRevision: providerrevisions
upgrade.cattle.io:
  whole: true
  plurals:
    Plan: plans
keda.sh:
  whole: false
  plurals:
    ScaledJob: scaledjobs
    ScaledObject: scaledobjects
eventing.keda.sh:
  whole: true
  plurals:
    CloudEventSource: cloudeventsources
    ClusterCloudEventSource: clustercloudeventsources
http.keda.sh:
  whole: true
  plurals:
    HTTPScaledObject: httpscaledobjects
autoscaling.k8s.io:
  whole: true
  plurals:
    VerticalPodAutoscaler: verticalpodautoscalers
    VerticalPodAutoscalerCheckpoint: verticalpodautoscalercheckpoints
karpenter.sh:
  whole: false
  plurals:
    NodeClaim: nodeclaims
    NodeOverlay: nodeoverlays
    NodePool: nodepools
cluster.x-k8s.io:
  whole: true
  plurals:
    Cluster: clusters
    ClusterClass: clusterclasses
    Machine: machines
    MachineDeployment: machinedeployments
    MachineDrainRule: machinedrainrules
    MachineHealthCheck: machinehealthchecks
    MachinePool: machinepools
    MachineSet: machinesets
kueue.x-k8s.io:
  whole: true
  plurals:
    AdmissionCheck: admissionchecks
    ClusterQueue: clusterqueues
    Cohort: cohorts
    LocalQueue: localqueues
    MultiKueueCluster: multikueueclusters
    MultiKueueConfig: multikueueconfigs
    ProvisioningRequestConfig: provisioningrequestconfigs
    ResourceFlavor: resourceflavors
    Topology: topologies
    Workload: workloads
    WorkloadPriorityClass: workloadpriorityclasses
nvidia.com:
  whole: true
  plurals:
    ClusterPolicy: clusterpolicies
    NVIDIADriver: nvidiadrivers
nfd.k8s-sigs.io:
  whole: true
  plurals:
    NodeFeature: nodefeatures
    NodeFeatureGroup: nodefeaturegroups
    NodeFeatureRule: nodefeaturerules
gateway.networking.k8s.io:
  whole: true
  plurals:
    BackendTLSPolicy: backendtlspolicies
    GRPCRoute: grpcroutes
    Gateway: gateways
    GatewayClass: gatewayclasses
    HTTPRoute: httproutes
    ListenerSet: listenersets
    ReferenceGrant: referencegrants
    TCPRoute: tcproutes
    TLSRoute: tlsroutes
    UDPRoute: udproutes
networking.istio.io:
  whole: false
  plurals:
    DestinationRule: destinationrules
    Gateway: gateways
    ProxyConfig: proxyconfigs
    ServiceEntry: serviceentries
    Sidecar: sidecars
    VirtualService: virtualservices
    WorkloadEntry: workloadentries
    WorkloadGroup: workloadgroups
security.istio.io:
  whole: true
  plurals:
    AuthorizationPolicy: authorizationpolicies
    PeerAuthentication: peerauthentications
    RequestAuthentication: requestauthentications
telemetry.istio.io:
  whole: true
  plurals:
    Telemetry: telemetries
policy.linkerd.io:
  whole: true
  plurals:
    AuthorizationPolicy: authorizationpolicies
    EgressNetwork: egressnetworks
    HTTPLocalRateLimitPolicy: httplocalratelimitpolicies
    HTTPRoute: httproutes
    MeshTLSAuthentication: meshtlsauthentications
    NetworkAuthentication: networkauthentications
    Server: servers
    ServerAuthorization: serverauthorizations
cilium.io:
  whole: false
  plurals:
    CiliumBGPAdvertisement: ciliumbgpadvertisements
    CiliumBGPClusterConfig: ciliumbgpclusterconfigs
    CiliumBGPNodeConfig: ciliumbgpnodeconfigs
    CiliumBGPNodeConfigOverride: ciliumbgpnodeconfigoverrides
    CiliumBGPPeerConfig: ciliumbgppeerconfigs
    CiliumBGPPeeringPolicy: ciliumbgppeeringpolicies
    CiliumCIDRGroup: ciliumcidrgroups
    CiliumClusterwideNetworkPolicy: ciliumclusterwidenetworkpolicies
    CiliumEgressGatewayPolicy: ciliumegressgatewaypolicies
    CiliumL2AnnouncementPolicy: ciliuml2announcementpolicies
    CiliumLoadBalancerIPPool: ciliumloadbalancerippools
    CiliumLocalRedirectPolicy: ciliumlocalredirectpolicies
    CiliumNetworkPolicy: ciliumnetworkpolicies
    CiliumNode: ciliumnodes
    CiliumNodeConfig: ciliumnodeconfigs
    CiliumPodIPPool: ciliumpodippools
operator.tigera.io:
  whole: true
  plurals:
    APIServer: apiservers
    ImageSet: imagesets
    Installation: installations
    TigeraStatus: tigerastatuses
metallb.io:
  whole: false
  plurals:
    BFDProfile: bfdprofiles
    BGPAdvertisement: bgpadvertisements
    Community: communities
    IPAddressPool: ipaddresspools
    L2Advertisement: l2advertisements
projectcontour.io:
  whole: true
  plurals:
    ContourConfiguration: contourconfigurations
    ContourDeployment: contourdeployments
    ExtensionService: extensionservices
    HTTPProxy: httpproxies
    TLSCertificateDelegation: tlscertificatedelegations
elbv2.k8s.aws:
  whole: true
  plurals:
    IngressClassParams: ingressclassparams
    TargetGroupBinding: targetgroupbindings
externaldns.k8s.io:
  whole: true
  plurals:
    DNSEndpoint: dnsendpoints
tailscale.com:
  whole: true
  plurals:
    Connector: connectors
    DNSConfig: dnsconfigs
    ProxyClass: proxyclasses
    ProxyGroup: proxygroups
    Recorder: recorders
postgresql.cnpg.io:
  whole: true
  plurals:
    Backup: backups
    Cluster: clusters
    ClusterImageCatalog: clusterimagecatalogs
    Database: databases
    FailoverQuorum: failoverquorums
    ImageCatalog: imagecatalogs
    Pooler: poolers
    Publication: publications
    ScheduledBackup: scheduledbackups
    Subscription: subscriptions
barmancloud.cnpg.io:
  whole: true
  plurals:
    ObjectStore: objectstores
postgres-operator.crunchydata.com:
  whole: true
  plurals:
    CrunchyBridgeCluster: crunchybridgeclusters
    PGAdmin: pgadmins
    PGUpgrade: pgupgrades
    PostgresCluster: postgresclusters
k8s.mariadb.com:
  whole: true
  plurals:
    Backup: backups
    Connection: connections
    Database: databases
    ExternalMariaDB: externalmariadbs
    Grant: grants
    MariaDB: mariadbs
    MaxScale: maxscales
    PhysicalBackup: physicalbackups
    Restore: restores
    SqlJob: sqljobs
    User: users
pxc.percona.com:
  whole: true
  plurals:
    PerconaXtraDBCluster: perconaxtradbclusters
    PerconaXtraDBClusterBackup: perconaxtradbclusterbackups
    PerconaXtraDBClusterRestore: perconaxtradbclusterrestores
psmdb.percona.com:
  whole: false
  plurals: {}
mongodbcommunity.mongodb.com:
  whole: true
  plurals:
    MongoDBCommunity: mongodbcommunity
redis.redis.opstreelabs.in:
  whole: true
  plurals:
    Redis: redis
    RedisCluster: redisclusters
    RedisReplication: redisreplications
    RedisSentinel: redissentinels
dragonflydb.io:
  whole: true
  plurals:
    Dragonfly: dragonflies
elasticsearch.k8s.elastic.co:
  whole: true
  plurals:
    Elasticsearch: elasticsearches
kibana.k8s.elastic.co:
  whole: true
  plurals:
    Kibana: kibanas
kafka.strimzi.io:
  whole: false
  plurals:
    Kafka: kafkas
    KafkaBridge: kafkabridges
    KafkaConnect: kafkaconnects
    KafkaMirrorMaker2: kafkamirrormaker2s
    KafkaNodePool: kafkanodepools
    KafkaRebalance: kafkarebalances
    KafkaTopic: kafkatopics
    KafkaUser: kafkausers
core.strimzi.io:
  whole: true
  plurals:
    StrimziPodSet: strimzipodsets
rabbitmq.com:
  whole: true
  plurals:
    Binding: bindings
    Exchange: exchanges
    Federation: federations
    OperatorPolicy: operatorpolicies
    Permission: permissions
    Policy: policies
    Queue: queues
    RabbitmqCluster: rabbitmqclusters
    SchemaReplication: schemareplications
    Shovel: shovels
    SuperStream: superstreams
    TopicPermission: topicpermissions
    User: users
    Vhost: vhosts
snapshot.storage.k8s.io:
  whole: true
  plurals:
    VolumeSnapshot: volumesnapshots
    VolumeSnapshotClass: volumesnapshotclasses
    VolumeSnapshotContent: volumesnapshotcontents
ceph.rook.io:
  whole: false
  plurals:
    CephBlockPool: cephblockpools
    CephBlockPoolRadosNamespace: cephblockpoolradosnamespaces
    CephBucketNotification: cephbucketnotifications
    CephCOSIDriver: cephcosidrivers
    CephClient: cephclients
    CephCluster: cephclusters
    CephFilesystem: cephfilesystems
    CephFilesystemMirror: cephfilesystemmirrors
    CephFilesystemSubVolumeGroup: cephfilesystemsubvolumegroups
    CephNFS: cephnfses
    CephObjectRealm: cephobjectrealms
    CephObjectStore: cephobjectstores
    CephObjectStoreUser: cephobjectstoreusers
    CephObjectZone: cephobjectzones
    CephObjectZoneGroup: cephobjectzonegroups
    CephRBDMirror: cephrbdmirrors
velero.io:
  whole: false
  plurals:
    Backup: backups
    BackupRepository: backuprepositories
    BackupStorageLocation: backupstoragelocations
    DataDownload: datadownloads
    DataUpload: datauploads
    DeleteBackupRequest: deletebackuprequests
    PodVolumeBackup: podvolumebackups
    PodVolumeRestore: podvolumerestores
    Restore: restores
    Schedule: schedules
    ServerStatusRequest: serverstatusrequests
    VolumeSnapshotLocation: volumesnapshotlocations
volsync.backube:
  whole: true
  plurals:
    ReplicationDestination: replicationdestinations
    ReplicationSource: replicationsources
monitoring.coreos.com:
  whole: false
  plurals:
    Alertmanager: alertmanagers
    PodMonitor: podmonitors
    Probe: probes
    PrometheusRule: prometheusrules
    ScrapeConfig: scrapeconfigs
    ServiceMonitor: servicemonitors
grafana.integreatly.org:
  whole: false
  plurals:
    GrafanaAlertRuleGroup: grafanaalertrulegroups
    GrafanaDashboard: grafanadashboards
    GrafanaFolder: grafanafolders
    GrafanaLibraryPanel: grafanalibrarypanels
    GrafanaMuteTiming: grafanamutetimings
    GrafanaNotificationPolicy: grafananotificationpolicies
    GrafanaNotificationPolicyRoute: grafananotificationpolicyroutes
    GrafanaNotificationTemplate: grafananotificationtemplates
sloth.slok.dev:
  whole: true
  plurals:
    PrometheusServiceLevel: prometheusservicelevels
kyverno.io:
  whole: false
  plurals:
    CleanupPolicy: cleanuppolicies
    ClusterCleanupPolicy: clustercleanuppolicies
    ClusterPolicy: clusterpolicies
    GlobalContextEntry: globalcontextentries
    Policy: policies
    PolicyException: policyexceptions
templates.gatekeeper.sh:
  whole: true
  plurals:
    ConstraintTemplate: constrainttemplates
serving.knative.dev:
  whole: true
  plurals:
    Configuration: configurations
    DomainMapping: domainmappings
    Revision: revisions
    Route: routes
    Service: services
eventing.knative.dev:
  whole: true
  plurals:
    Broker: brokers
    EventPolicy: eventpolicies
    EventTransform: eventtransforms
    EventType: eventtypes
    Trigger: triggers
serving.kserve.io:
  whole: true
  plurals:
    ClusterServingRuntime: clusterservingruntimes
    ClusterStorageContainer: clusterstoragecontainers
    InferenceGraph: inferencegraphs
    InferenceService: inferenceservices
    ServingRuntime: servingruntimes
    TrainedModel: trainedmodels
sparkoperator.k8s.io:
  whole: true
  plurals:
    ScheduledSparkApplication: scheduledsparkapplications
    SparkApplication: sparkapplications
