source: mongodb/mongodb-atlas-kubernetes
generation: In status.observedGeneration only.
cases:
  - story: The Atlas side is ready and waits for the customer to set up their own endpoint.
    files: [internal/controller/atlasprivateendpoint/atlasprivateendpoint_controller.go]
    expect: quiet
    columns:
      - {name: Provider, jsonPath: .spec.provider}
      - {name: Region, jsonPath: .spec.region}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    object:
      apiVersion: atlas.mongodb.com/v1
      kind: AtlasPrivateEndpoint
      metadata: {generation: 1}
      spec:
        projectRef: {name: shop}
        provider: AWS
        region: EU_WEST_1
      status:
        observedGeneration: 1
        serviceId: 67a1f0c2
        serviceStatus: AVAILABLE
        serviceName: com.amazonaws.vpce.eu-west-1.vpce-svc-0a1b
        conditions:
          - {type: Ready, status: 'False'}
          - {type: ResourceVersionIsValid, status: 'True'}
          - {type: PrivateEndpointServiceReady, status: 'True'}
          - {type: PrivateEndpointReady, status: 'False', reason: PrivateEndpointConfigurationPending, message: waiting
              for private endpoint configuration from customer side}
