source: clastix/kamaji
generation: These states have it in status.observedGeneration.
cases:
  - story: The control plane is asked to have no replicas.
    files: [internal/resources/k8s_deployment_resource.go]
    expect: quiet
    object:
      apiVersion: kamaji.clastix.io/v1alpha1
      kind: TenantControlPlane
      metadata: {generation: 2}
      status:
        observedGeneration: 2
        addons: {coreDNS: {enabled: false}, kubeProxy: {enabled: false}, konnectivity: {enabled: false}}
        kubernetesResources:
          version: {version: v1.33.2, status: Sleeping}
          deployment:
            name: sandbox
            namespace: tenants
            lastUpdate: '2026-09-01T11:30:00Z'
            observedGeneration: 3
            conditions:
              - {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}
              - {type: Available, status: 'True', reason: MinimumReplicasAvailable}
  - story: Neither replica of the control plane is ready.
    files: [internal/resources/k8s_deployment_resource.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: kamaji.clastix.io/v1alpha1
      kind: TenantControlPlane
      metadata: {generation: 1}
      status:
        observedGeneration: 1
        addons: {coreDNS: {enabled: false}, kubeProxy: {enabled: false}, konnectivity: {enabled: false}}
        kubernetesResources:
          version: {version: v1.33.2, status: NotReady}
          deployment:
            name: analytics
            namespace: tenants
            lastUpdate: '2026-09-01T11:30:00Z'
            observedGeneration: 2
            conditions:
              - type: Progressing
                status: 'True'
                reason: NewReplicaSetAvailable
                message: ReplicaSet "analytics-7c9d8b6f54" has successfully progressed.
              - type: Available
                status: 'False'
                reason: MinimumReplicasUnavailable
                message: Deployment does not have minimum availability.
            replicas: 2
            updatedReplicas: 2
            unavailableReplicas: 2
