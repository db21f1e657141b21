source: istio/istio
generation: Most objects never get a status. With analysis on (off by default), status.observedGeneration is written
  only when an object has messages or has just lost them, so it lags for good after later clean edits. It is a protobuf
  int64, which JSON gives as a string. In ambient mode, conditions of policies carry their own.
cases:
  - story: A mistake was fixed at generation 2. Later edits had nothing to report, and were never stamped.
    files: [pkg/config/analysis/incluster/controller.go, pilot/pkg/status/resourcelock.go]
    expect: quiet
    object:
      apiVersion: networking.istio.io/v1
      kind: VirtualService
      metadata: {generation: 5}
      spec: {hosts: [web]}
      status:
        observedGeneration: '2'
  - story: A virtual service names a gateway that does not exist.
    files: [pkg/config/analysis/incluster/controller.go, pilot/pkg/status/resourcelock.go, pkg/config/analysis/diag/message.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: networking.istio.io/v1
      kind: VirtualService
      metadata: {generation: 1}
      spec: {hosts: [web], gateways: [typo]}
      status:
        observedGeneration: '1'
        validationMessages: [{level: ERROR, type: {code: IST0101}}]
  - story: A waypoint has accepted a policy.
    files: [pilot/pkg/serviceregistry/ambient/policies.go, pilot/pkg/model/service.go]
    expect: quiet
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      metadata: {generation: 1}
      spec: {targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: w}]}
      status:
        conditions:
          - {type: WaypointAccepted, status: 'True', reason: Accepted, observedGeneration: '1'}
  - story: A policy's target does not exist.
    files: [pilot/pkg/serviceregistry/ambient/policies.go, pilot/pkg/model/service.go]
    expect: stuck
    blame: object
    object:
      apiVersion: security.istio.io/v1
      kind: AuthorizationPolicy
      metadata: {generation: 1}
      spec: {targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: typo}]}
      status:
        conditions:
          - {type: WaypointAccepted, status: 'False', reason: TargetNotFound, observedGeneration: '1'}
  - story: A wildcard entry has no waypoint. That matters only to ambient clients; sidecars still use it.
    files: [pilot/pkg/model/service.go]
    expect: quiet
    needs_profile: true
    object:
      apiVersion: networking.istio.io/v1
      kind: ServiceEntry
      metadata: {generation: 1}
      spec: {hosts: ['*.example.com'], resolution: NONE}
      status:
        conditions:
          - {type: istio.io/WaypointMissing, status: 'True', reason: NoWaypointForWildcardService}
  - story: An entry asks for a waypoint that is not ready.
    files: [pilot/pkg/model/service.go, pilot/pkg/serviceregistry/ambient/status.go]
    expect: stuck
    blame: object
    limit: true
    object:
      apiVersion: networking.istio.io/v1
      kind: ServiceEntry
      metadata: {generation: 1, labels: {istio.io/use-waypoint: typo}}
      spec: {hosts: [api.example.com]}
      status:
        conditions:
          - {type: istio.io/WaypointBound, status: 'False', reason: WaypointIsNotReady}
  - story: A virtual machine passes its health check.
    files: [pilot/pkg/autoregistration/internal/health/controller.go]
    expect: quiet
    object:
      apiVersion: networking.istio.io/v1
      kind: WorkloadEntry
      metadata: {generation: 1}
      spec: {address: 192.0.2.1}
      status:
        conditions:
          - {type: Healthy, status: 'True'}
  - story: A virtual machine fails its health check.
    files: [pilot/pkg/autoregistration/internal/health/controller.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: networking.istio.io/v1
      kind: WorkloadEntry
      metadata: {generation: 1}
      spec: {address: 192.0.2.1}
      status:
        conditions:
          - {type: Healthy, status: 'False'}
