source: kubernetes-sigs/gateway-api
generation: Only in conditions, which implementations must restamp. The default conditions of the CRD have none,
  and the time 1970. A controller may touch only its own entries in parents, so those of a removed controller lag
  for good. These cases follow the API's contract; the repository has no controller.
cases:
  - story: A controller rejects the parameters of its class.
    files: [apis/v1/gatewayclass_types.go]
    expect: stuck
    blame: object
    columns:
      - {name: Accepted, jsonPath: '.status.conditions[?(@.type=="Accepted")].status'}
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: GatewayClass
      metadata: {generation: 1}
      spec: {controllerName: example.com/a, parametersRef: {group: '', kind: ConfigMap, name: typo}}
      status:
        conditions:
          - {type: Accepted, status: 'False', reason: InvalidParameters, observedGeneration: 1}
  - story: A gateway is accepted, and never gets an address.
    files: [apis/v1/gateway_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Programmed, jsonPath: '.status.conditions[?(@.type=="Programmed")].status'}
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {generation: 1}
      spec: {gatewayClassName: a}
      status:
        conditions:
          - {type: Accepted, status: 'True', reason: Accepted, observedGeneration: 1}
          - {type: Programmed, status: 'False', reason: AddressNotAssigned, observedGeneration: 1}
  - story: A gateway is programmed, and has no routes yet.
    files: [apis/v1/gateway_types.go]
    expect: quiet
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {generation: 1}
      spec: {gatewayClassName: a}
      status:
        conditions:
          - {type: Accepted, status: 'True', reason: Accepted, observedGeneration: 1}
          - {type: Programmed, status: 'True', reason: Programmed, observedGeneration: 1}
        listeners: [{name: http, attachedRoutes: 0, conditions: [{type: Accepted, status: 'True', reason: Accepted,
                observedGeneration: 1}, {type: ResolvedRefs, status: 'True', reason: ResolvedRefs, observedGeneration: 1},
              {type: Conflicted, status: 'False', reason: NoConflicts, observedGeneration: 1}, {type: Programmed,
                status: 'True', reason: Programmed, observedGeneration: 1}]}]
  - story: A route's gateway was deleted, and its entry with it.
    files: [apis/v1/shared_types.go]
    expect: quiet
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {generation: 2}
      spec: {parentRefs: [{name: edge}]}
      status:
        parents: []
  - story: A removed controller left a stale refusal beside the current answer.
    files: [apis/v1/shared_types.go]
    expect: quiet
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {generation: 3}
      spec: {parentRefs: [{name: edge}]}
      status:
        parents: [{parentRef: {name: edge}, controllerName: example.com/old, conditions: [{type: Accepted, status: 'False',
                reason: NotAllowedByListeners, observedGeneration: 1}]}, {parentRef: {name: edge}, controllerName: example.com/a,
            conditions: [{type: Accepted, status: 'True', reason: Accepted, observedGeneration: 3}, {type: ResolvedRefs,
                status: 'True', reason: ResolvedRefs, observedGeneration: 3}]}]
  - story: A route names a Service that does not exist.
    files: [apis/v1/shared_types.go]
    expect: stuck
    blame: object
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {generation: 1}
      spec: {parentRefs: [{name: edge}]}
      status:
        parents: [{parentRef: {name: edge}, controllerName: example.com/a, conditions: [{type: Accepted, status: 'True',
                reason: Accepted, observedGeneration: 1}, {type: ResolvedRefs, status: 'False', reason: BackendNotFound,
                observedGeneration: 1}]}]
  - story: An edit of an attached route is never stamped.
    files: [apis/v1/shared_types.go]
    expect: unanswered
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {generation: 2}
      spec: {parentRefs: [{name: edge}]}
      status:
        parents: [{parentRef: {name: edge}, controllerName: example.com/a, conditions: [{type: Accepted, status: 'True',
                reason: Accepted, observedGeneration: 1}, {type: ResolvedRefs, status: 'True', reason: ResolvedRefs,
                observedGeneration: 1}]}]
