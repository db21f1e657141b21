# Written by `make generate`. Do not edit.
builtIn:
- group: apps
  kind: Deployment
  plural: deployments
  namespaced: true
- group: apps
  kind: StatefulSet
  plural: statefulsets
  namespaced: true
- group: apps
  kind: DaemonSet
  plural: daemonsets
  namespaced: true
- group: batch
  kind: Job
  plural: jobs
  namespaced: true
- group: batch
  kind: CronJob
  plural: cronjobs
  namespaced: true
- group: ''
  kind: Pod
  plural: pods
  namespaced: true
- group: ''
  kind: Service
  plural: services
  namespaced: true
- group: ''
  kind: ServiceAccount
  plural: serviceaccounts
  namespaced: true
- group: ''
  kind: PersistentVolumeClaim
  plural: persistentvolumeclaims
  namespaced: true
- group: ''
  kind: LimitRange
  plural: limitranges
  namespaced: true
- group: ''
  kind: ResourceQuota
  plural: resourcequotas
  namespaced: true
- group: networking.k8s.io
  kind: Ingress
  plural: ingresses
  namespaced: true
- group: networking.k8s.io
  kind: NetworkPolicy
  plural: networkpolicies
  namespaced: true
- group: policy
  kind: PodDisruptionBudget
  plural: poddisruptionbudgets
  namespaced: true
- group: rbac.authorization.k8s.io
  kind: Role
  plural: roles
  namespaced: true
- group: rbac.authorization.k8s.io
  kind: RoleBinding
  plural: rolebindings
  namespaced: true
- group: rbac.authorization.k8s.io
  kind: ClusterRole
  plural: clusterroles
  namespaced: false
- group: rbac.authorization.k8s.io
  kind: ClusterRoleBinding
  plural: clusterrolebindings
  namespaced: false
- group: admissionregistration.k8s.io
  kind: MutatingWebhookConfiguration
  plural: mutatingwebhookconfigurations
  namespaced: false
- group: admissionregistration.k8s.io
  kind: ValidatingWebhookConfiguration
  plural: validatingwebhookconfigurations
  namespaced: false
- group: coordination.k8s.io
  kind: Lease
  plural: leases
  namespaced: true
- group: ''
  kind: ConfigMap
  plural: configmaps
  namespaced: true
  optIn: config_maps
- group: ''
  kind: Secret
  plural: secrets
  namespaced: true
  optIn: secrets
- group: ''
  kind: Namespace
  plural: namespaces
  namespaced: false
  optIn: team_keys
needingRestart:
- watch
- profiles
- canaries
- team_keys
bulky:
- '*.wgpolicyk8s.io'
- '*.openreports.io'
- '*.reports.kyverno.io'
- '*Report.kyverno.io'
- '*Report.aquasecurity.github.io'
- '*Reports.aquasecurity.github.io'
- '*.spdx.softwarecomposition.kubescape.io'
- CiliumEndpoint.cilium.io
- CiliumEndpointSlice.cilium.io
- CiliumIdentity.cilium.io
builtInGroups:
- admissionregistration.k8s.io
- apiextensions.k8s.io
- apiregistration.k8s.io
- authentication.k8s.io
- authorization.k8s.io
- certificates.k8s.io
- coordination.k8s.io
- custom.metrics.k8s.io
- discovery.k8s.io
- events.k8s.io
- external.metrics.k8s.io
- flowcontrol.apiserver.k8s.io
- internal.apiserver.k8s.io
- metrics.k8s.io
- networking.k8s.io
- node.k8s.io
- rbac.authorization.k8s.io
- resource.k8s.io
- scheduling.k8s.io
- storage.k8s.io
- storagemigration.k8s.io
